#include "core/workspace/item.h"

#include <QCollator>
#include <QCoreApplication>
#include <QDir>
#include <QImageReader>

#include <algorithm>

namespace glyphscope {
namespace {

/// Only TIFF has pages; further images in a GIF or WebP are an animation.
int pagesOf(const QString& file) {
    if (!QFileInfo(file).isFile()) {
        return 1;
    }
    QImageReader reader(file);
    reader.setDecideFormatFromContent(true);
    return reader.format() == "tiff" ? std::max(reader.imageCount(), 1) : 1;
}

QStringList imagesIn(const QDir& folder) {
    QStringList names = folder.entryList(imageNameFilters(), QDir::Files, QDir::Name);
    QCollator collator{QLocale(QLocale::English)}; // The C locale would put page10 before page2.
    collator.setNumericMode(true);
    std::ranges::stable_sort(names, collator);
    for (QString& name : names) {
        name = folder.filePath(name);
    }
    return names;
}

} // namespace

QString Item::withPage(const QString& file) const {
    return pageCount > 1 ? QCoreApplication::translate("Item", "%1, page %2").arg(file, QString::number(page)) : file;
}

QString Item::shortName() const {
    return withPage(QFileInfo(path).fileName());
}

QStringList imageNameFilters() {
    return {"*.png", "*.jpg", "*.jpeg", "*.jpe", "*.jfif", "*.tif", "*.tiff", "*.webp", "*.bmp", "*.gif"};
}

std::vector<Item> itemsAt(const QString& path, const std::stop_token& stop) {
    std::vector<Item> items;
    for (const QString& file : QFileInfo(path).isDir() ? imagesIn(path) : QStringList{path}) {
        if (stop.stop_requested()) {
            break;
        }
        for (int page = 1, pages = pagesOf(file); page <= pages; ++page) {
            items.push_back({file, page, pages});
        }
    }
    return items;
}

} // namespace glyphscope
