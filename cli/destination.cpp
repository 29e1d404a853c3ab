#include "cli/destination.h"

#include "core/workspace/interchange/conventions.h"
#include "core/workspace/labels/label_store.h"
#include "core/workspace/labels/predictions.h"
#include "core/workspace/qt_strings.h"
#include "core/workspace/result_image.h"

#include <QDir>

namespace glyphscope::cli {
namespace {

/// As opposed to a pipe or a device.
bool namesOwnFile(const QString& path) {
    const QFileInfo file(path);
    return !path.isEmpty() && !path.startsWith("/dev/") && (!file.exists() || file.isFile() || file.isDir());
}

} // namespace

QList<QCommandLineOption> Destination::optionsFor(Task task) {
    return {{"format", "One of " + formatNamesFor(task).join(", ") + ". Default: text.", "format"},
            {"output", "Where the results go; for png of several pages, a folder. Default: standard output.", "file"},
            {"resume", "Goes on with an interrupted run into the same output."}};
}

Destination::Destination(const Arguments& arguments, Task task)
    : task_(task),
      format_(static_cast<ResultFormat>(formatNamesFor(task).indexOf(arguments.oneOf("format", formatNamesFor(task))))),
      path_(arguments.text("output")), resumes_(arguments.has("resume")) {
    if (resumes_ && !namesOwnFile(path_)) {
        throw UsageError{"--resume needs --output FILE"};
    }
    if ((format_ == ResultFormat::Pdf || format_ == ResultFormat::Picture) && path_.isEmpty() && printsOnTerminal()) {
        throw UsageError{"--format " + arguments.text("format") + " needs --output FILE"};
    }
}

void Destination::protect(std::vector<Item>& items) const {
    if (format_ == ResultFormat::Picture && QFileInfo(path_).isDir()) {
        std::erase_if(items, [this](const Item& item) {
            return QFileInfo(item.folder()) == QFileInfo(path_) && isDrawnResult(item.path);
        });
    } else if (format_ == ResultFormat::Picture && items.size() > 1 && !namesOwnFile(path_)) {
        throw UsageError{"--format png needs --output FOLDER for several pages"};
    }
    refuseToOverwrite(path_, items, format_);
}

void Destination::open(const std::vector<Item>& items, const QString& model) {
    const bool isFile = namesOwnFile(path_);
    if (isFile && (format_ == ResultFormat::JsonLines || items.size() > 1)) {
        journal_ = std::make_unique<Journal>(
            format_ == ResultFormat::JsonLines ? path_ : QDir::cleanPath(path_) + ".journal", resumes_);
        journal_->expect(task_, model);
    }
    if (format_ == ResultFormat::Picture && (items.size() > 1 || QFileInfo(path_).isDir())) {
        if (!QDir().mkpath(path_)) {
            failOn(path_, ErrorKind::Storage, "this folder cannot be created");
        }
        for (const QString& stem : distinctStemsOf(items)) {
            pictureNames_ << QDir(path_).filePath(stem + "_boxes.png");
        }
        return;
    }
    if (isFile && format_ == ResultFormat::JsonLines) {
        return;
    }
    if (!isFile || format_ != ResultFormat::Pdf) {
        output_ = std::make_unique<Output>(path_);
        sink_ = [this](const QByteArray& bytes) { output_->write(bytes); };
    }
    writer_ = std::make_unique<ResultWriter>(format_, task_, items, [this](const QByteArray& bytes) { sink_(bytes); });
}

void Destination::add(const PageResult& page, std::size_t index) {
    if (journal_) {
        journal_->add(page);
    }
    // Rounded as in the journal, so that a resumed run writes the same as an unbroken one.
    const bool isExact = format_ == ResultFormat::JsonLines || !journal_;
    PageResult stored = isExact ? page : parsePage(formatPage(page, ResultFormat::JsonLines, false));
    stored.item = page.item;
    write(std::move(stored), index);
}

void Destination::repeat(const Item& item, std::size_t index) {
    if (format_ != ResultFormat::JsonLines) {
        write(journal_->resultOf(item), index);
    }
}

void Destination::write(PageResult page, std::size_t index) {
    if (writer_) {
        writer_->add(format_ == ResultFormat::Pdf ? corrected(std::move(page)) : page);
    } else if (!pictureNames_.isEmpty()) {
        const QString& name = pictureNames_[static_cast<qsizetype>(index)];
        refuseToOverwrite(name, {page.item}, format_);
        saveFile(name, drawResult(page));
    }
}

PageResult Destination::corrected(PageResult page) {
    if (!labels_ || labels_->folder() != page.item.folder()) {
        auto store = std::make_shared<LabelStore>(page.item.folder());
        store->open();
        labels_ = std::move(store);
    }
    if (labels_->summaryOf(page.item).state < LabelState::Edited) {
        return page;
    }
    const Sheet sheet = labels_->sheetOf(page.item);
    return std::ranges::all_of(sheet.shapes, &Annotation::isText) ? withLabels(std::move(page), sheet) : page;
}

void Destination::finish(bool isComplete) {
    if (writer_ && output_) {
        writer_->finish();
    } else if (writer_) {
        saveStreamed(path_, [this](const ByteSink& file) {
            sink_ = file;
            writer_->finish();
        });
    }
    if (journal_ && isComplete && format_ != ResultFormat::JsonLines) {
        journal_->remove();
    }
}

} // namespace glyphscope::cli
