#include "core/workspace/item.h"

#include "core/workspace/image_structure.h"
#include "core/workspace/pdf_pages.h"
#include "core/workspace/qt_strings.h"

#include <QDir>
#include <QImageReader>

#include <algorithm>

namespace glyphscope {
namespace {

/// Only PDF and TIFF have pages; further images in a GIF or WebP are an animation.
int pagesOf(const QString& file) {
    if (!QFileInfo(file).isFile()) {
        return 1;
    }
    if (isPdf(file)) {
        try {
            return pdfPageCount(file);
        } catch (const Error&) {
            return 1; // Loading it tells why.
        }
    }
    QFile device(file);
    return device.open(QIODevice::ReadOnly) && QImageReader::imageFormat(&device) == "tiff" ? tiffPageCount(device) : 1;
}

/// Sorts page2 before page10, and letters whatever their case. It is ten times as fast as a collator.
QString naturalKey(const QString& name) {
    const QString folded = name.toCaseFolded();
    QString key;
    key.reserve(2 * name.size() + 4);
    for (const QChar* next = folded.begin(); next != folded.end();) {
        const QChar* end = std::find_if(next, folded.end(), [](QChar each) { return each < '0' || each > '9'; });
        if (end == next) {
            key += *next++;
            continue;
        }
        next = std::find_if(next, end, [](QChar digit) { return digit != '0'; });
        key.append('0').append(QChar(static_cast<int>(end - next))).append(next, end - next);
        next = end;
    }
    return key.append(QChar()).append(name);
}

} // namespace

QString Item::withPage(const QString& file) const {
    return pageCount > 1 ? QCoreApplication::translate("Item", "%1, page %2").arg(file, QString::number(page)) : file;
}

QString Item::shortName() const {
    return withPage(fileName());
}

QStringList imageNameFilters() {
    return {"*.png", "*.jpg", "*.jpeg", "*.jpe", "*.jfif", "*.tif", "*.tiff", "*.webp", "*.bmp", "*.gif", "*.pdf"};
}

QStringList imageNamesIn(const QString& folder) {
    const QStringList filters = imageNameFilters();
    std::vector<std::pair<QString, QString>> found;
    std::error_code problem;
    for (std::filesystem::directory_iterator entry(toPath(folder), problem), end; entry != end;
         entry.increment(problem)) {
        const QString name = QString::fromStdString(entry->path().filename().string());
        const auto fits = [&](const QString& filter) {
            return name.endsWith(QStringView(filter).mid(1), Qt::CaseInsensitive);
        };
        if (!name.startsWith('.') && std::ranges::any_of(filters, fits) && entry->is_regular_file(problem)) {
            found.emplace_back(naturalKey(name), name);
        }
    }
    std::ranges::sort(found, {}, &std::pair<QString, QString>::first);
    QStringList names(std::ssize(found));
    std::ranges::transform(found, names.begin(), &std::pair<QString, QString>::second);
    return names;
}

std::vector<Item> itemsAt(const QString& path, const std::stop_token& stop) {
    const bool isFolder = QFileInfo(path).isDir();
    const QString prefix = isFolder ? QDir(path).filePath("x").chopped(1) : QString();
    std::vector<Item> items;
    for (const QString& name : isFolder ? imageNamesIn(path) : QStringList{QDir::fromNativeSeparators(path)}) {
        if (stop.stop_requested()) {
            break;
        }
        // Opening every file of a large folder would take seconds.
        const bool mayHavePages = !isFolder || name.right(5).contains(".tif", Qt::CaseInsensitive) ||
                                  name.endsWith(".pdf", Qt::CaseInsensitive);
        const QString file = prefix + name;
        for (int page = 1, pages = mayHavePages ? pagesOf(file) : 1; page <= pages; ++page) {
            items.push_back({file, page, pages});
        }
    }
    return items;
}

std::vector<Item> itemsBelow(const QString& path, const std::stop_token& stop) {
    std::vector<Item> items = itemsAt(path, stop);
    if (!QFileInfo(path).isDir() || stop.stop_requested()) {
        return items;
    }
    const QDir folder(path);
    QStringList names = folder.entryList(QDir::Dirs | QDir::NoDotAndDotDot | QDir::NoSymLinks, QDir::Unsorted);
    std::ranges::sort(names, {}, naturalKey);
    for (const QString& name : std::as_const(names)) {
        std::ranges::move(itemsBelow(folder.filePath(name), stop), std::back_inserter(items));
    }
    return items;
}

} // namespace glyphscope
