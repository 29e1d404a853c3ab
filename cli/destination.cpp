#include "cli/destination.h"

#include "core/export/file_per_input.h"
#include "core/export/overwrite_check.h"
#include "core/labels/formats/conventions.h"
#include "core/labels/label_store.h"
#include "core/labels/predictions.h"
#include "core/models/model_loader.h"
#include "core/qt/qt_strings.h"
#include "core/results/result_json.h"
#include "core/results/upright.h"

#include <QDir>

namespace glyphscope::cli {
namespace {

/// As opposed to a pipe or a device.
bool namesOwnFile(const QString& path) {
    const QFileInfo file(path);
    return !path.isEmpty() && !path.startsWith("/dev/") && (!file.exists() || file.isFile() || file.isDir());
}

/// Fields are a table, and so make that the default.
const OutputFormat& chosenFormat(const Arguments& arguments, Task task, const std::optional<ZoneSet>& zones) {
    const bool hasFields = zones && !zones->fieldNames().isEmpty();
    const QString name =
        hasFields && !arguments.has("format") ? "csv" : arguments.oneOf("format", formatNamesFor(task));
    if (hasFields && name != "csv" && !zones->leavesOut()) {
        throw UsageError{"the fields of --zones need --format csv"};
    }
    return outputFormatNamed(name);
}

} // namespace

QList<QCommandLineOption> Destination::optionsFor(Task task) {
    QList<QCommandLineOption> options{
        {"format", "One of " + formatNamesFor(task).join(", ") + ". Default: text.", "format"},
        {"output",
         "Where the results go; for png of several pages, or a document for each input, a folder/. Default: standard "
         "output.",
         "file"},
        {"resume", "Goes on with an interrupted run into the same output."}};
    if (readsText(task)) {
        options.append(
            QCommandLineOption{"upright", "With --format pdf, turns each page so that its text is upright."});
        options.append(
            {"zones", "The zones of a form. With --format csv, each page is a row and each field a column.", "file"});
    }
    return options;
}

Destination::Destination(const Arguments& arguments, Task task)
    : task_(task), zones_(arguments.has("zones") ? std::optional(readZones(arguments.text("zones"))) : std::nullopt),
      format_(chosenFormat(arguments, task, zones_)), isUpright_(arguments.has("upright")),
      path_(arguments.text("output")), resumes_(arguments.has("resume")) {
    if (isUpright_ && !format_.canTurnPages) {
        throw UsageError{"--upright needs --format pdf"};
    }
    if (zones_ && !path_.isEmpty() && QFileInfo::exists(path_) &&
        QFileInfo(path_) == QFileInfo(arguments.text("zones"))) {
        failOn(path_, ErrorKind::Storage, "this is the file of the zones, and will not be overwritten");
    }
    if (resumes_ && !namesOwnFile(path_)) {
        throw UsageError{"--resume needs --output FILE"};
    }
    if (format_.isBinary && path_.isEmpty() && printsOnTerminal()) {
        throw UsageError{"--format " + arguments.text("format") + " needs --output FILE"};
    }
    const QStringList otherKinds{"csv", "doc", "docx", "hocr", "html", "json", "jsonl",
                                 "md",  "odt", "pdf",  "rtf",  "xls",  "xlsx"};
    if (!arguments.has("format") && format_.isBareText && otherKinds.contains(QFileInfo(path_).suffix().toLower())) {
        warn(path_ + ": it gets plain text, whatever its name; --format chooses another kind");
    }
}

void Destination::claim(std::vector<Item>& items) {
    if (format_.pageSuffix != nullptr && QFileInfo(path_).isDir()) {
        std::erase_if(items, [this](const Item& item) {
            return QFileInfo(item.folder()) == QFileInfo(path_) && format_.isEarlierResult(item);
        });
    } else if (format_.pageSuffix != nullptr && items.size() > 1 && !namesOwnFile(path_)) {
        throw UsageError{QStringLiteral("--format %1 needs --output FOLDER for several pages").arg(format_.name)};
    }
    refuseToOverwrite(path_, items, &format_);
    if (namesOwnFile(path_)) {
        lock_.emplace(path_);
    }
}

bool Destination::needsKeys(std::size_t items) const {
    return format_.isJournal || (namesOwnFile(path_) && items > 1);
}

QString Destination::journalPath() const {
    return QDir::cleanPath(path_) + ".journal";
}

void Destination::open(const std::vector<Item>& items, const LoadedModel& loaded, const QString& run) {
    for (const std::filesystem::path& file : loaded.pipeline->traits.files) {
        if (std::error_code problem; std::filesystem::equivalent(file, toPath(path_), problem)) {
            failOn(path_, ErrorKind::Storage, "this is a file of the model, and will not be overwritten");
        }
    }
    const bool isFolder = QFileInfo(path_).isDir();
    hasFilePerInput_ = format_.isDocument && (isFolder || path_.endsWith('/'));
    if (hasFilePerInput_) {
        makeFolder();
    } else if (isFolder && format_.pageSuffix == nullptr) {
        failOn(path_, ErrorKind::Storage, "this is a folder, and --output needs a file");
    }
    if (namesOwnFile(path_) && needsKeys(items.size())) {
        openJournal(items, loaded.model, run);
    }
    if (hasFilePerInput_) {
        openFilePerInput(items);
    } else if (format_.pageSuffix != nullptr && (items.size() > 1 || isFolder)) {
        makeFolder();
        for (const QString& stem : distinctStemsOf(items)) {
            pageFiles_ << QDir(path_).filePath(stem + format_.pageSuffix);
        }
        writer_ = format_.makeWriter({.task = task_});
    } else if (!format_.isJournal || !journal_) {
        openWriter(items);
    }
}

void Destination::makeFolder() const {
    if (!QDir().mkpath(path_)) {
        failOn(path_, ErrorKind::Storage, "this folder cannot be created");
    }
}

void Destination::openFilePerInput(const std::vector<Item>& items) {
    std::vector<Item> files;
    QHash<QString, QString> paths;
    for (const Item& item : items) {
        if (!paths.contains(item.path)) {
            paths.insert(item.path, {});
            files.push_back({item.path});
        }
    }
    for (std::size_t index = 0; const QString& stem : distinctStemsOf(files)) {
        paths[files[index++].path] = QDir(path_).filePath(stem + '.' + format_.suffixList().constFirst());
    }
    writer_ = makeWriterPerInput(format_, {.task = task_, .items = items}, paths);
}

void Destination::openJournal(const std::vector<Item>& items, const QString& model, const QString& run) {
    // A journal beside JSON Lines is that of a run which was to replace them.
    const bool isBeside =
        !format_.isJournal || QFileInfo::exists(journalPath()) || (!resumes_ && QFileInfo(path_).size() > 0);
    journal_ = std::make_unique<Journal>(isBeside ? journalPath() : path_, resumes_);
    journal_->expect(run, task_, model);
    journal_->recognise(items);
}

void Destination::openWriter(const std::vector<Item>& items) {

    if (namesOwnFile(path_) && (format_.isBinary || format_.isDocument || QFileInfo(path_).size() > 0)) {
        replacement_ = std::make_unique<SafeFile>(path_);
    } else {
        output_ = std::make_unique<Output>(path_);
    }
    const ByteSink sink = [this](const QByteArray& bytes) {
        replacement_ ? replacement_->write(bytes) : output_->write(bytes);
    };
    writer_ = format_.makeWriter({.task = task_,
                                  .items = items,
                                  .sink = sink,
                                  .path = namesOwnFile(path_) ? path_ : QString(),
                                  .isUpright = isUpright_,
                                  .form = form_});
}

Delivery Destination::prepare(PageResult page, std::size_t index) {
    if (form_) {
        page.regions = form_->linesToKeep(page);
    }
    if (!journal_) {
        return prepareOutput(std::move(page), index);
    }
    const QByteArray line = toJsonLine(page);
    Delivery output;
    if (!format_.isJournal) {
        // Rounded as in the journal, so that a resumed run writes the same as an unbroken one. That takes as long as
        // decoding the page, and plain lines of text have no numbers.
        PageResult stored = format_.isBareText && readsText(task_) ? page : parsePage(line);
        stored.item = page.item;
        output = prepareOutput(std::move(stored), index);
    }
    const auto deliver = [this, item = page.item, line, write = std::move(output.run)] {
        if (journal_->add(item, line)) {
            warn(item.withPage(item.path) + ": it has changed since its result was written, and was read again");
        }
        if (write) {
            write();
        }
    };
    return {deliver, output.bytes + line.size()};
}

Delivery Destination::repeat(const Item& item, std::size_t index) {
    return format_.isJournal ? Delivery{[] {}} : prepareOutput(journal_->resultOf(item), index);
}

Delivery Destination::prepareOutput(PageResult page, std::size_t index) {
    if (format_.isDocument) {
        page = corrected(std::move(page));
    }
    const QByteArray bytes = writer_->render(page, static_cast<int>(index + 1));
    std::size_t held = bytes.size();
    if (format_.embedsImages) {
        held = sizeof(std::uint32_t) * page.size.width() * page.size.height(); // The writer decodes the image again.
    } else {
        page = {page.item}; // All else is in the bytes.
    }
    auto deliver = [this, page = std::move(page), index, bytes] {
        if (pageFiles_.isEmpty()) {
            writer_->add(format_.embedsImages ? corrected(page) : page, bytes);
        } else {
            const QString& name = pageFiles_.at(static_cast<qsizetype>(index));
            refuseToOverwrite(name, {page.item}, &format_);
            replaceFile(name, bytes);
        }
        hasPages_ = true;
    };
    return {std::move(deliver), held};
}

PageResult Destination::corrected(PageResult page) {
    const std::scoped_lock lock(labelsMutex_);
    if (!labels_ || labels_->folder() != page.item.folder()) {
        auto store = std::make_shared<LabelStore>(page.item.folder());
        store->open();
        labels_ = std::move(store);
    }
    page.turn = labels_->turnOf(page.item).value_or(uprightTurnOf(page).quarters);
    if (page.layout && (std::lround(page.layout->frame.degrees() / 90) - *page.turn) % 4 != 0) {
        page.layout.reset(); // A person has turned the page.
    }
    if (labels_->summaryOf(page.item).state < LabelState::Edited) {
        return page;
    }
    const ImageLabels labels = labels_->labelsOf(page.item);
    return hasLabelsFor(labels, Task::Text) ? withLabels(std::move(page), labels) : page;
}

bool Destination::finish(bool isComplete) {
    const QStringList said = writer_ ? writer_->warnings() : QStringList();
    std::ranges::for_each(said, warn);
    if (output_) {
        writer_->finish();
        output_->finish();
    } else if (replacement_ && hasPages_) {
        writer_->finish();
        replacement_->commit();
    } else if (hasFilePerInput_) {
        writer_->finish();
    }
    std::ranges::for_each(writer_ ? writer_->warnings().mid(said.size()) : QStringList(), warn);
    if (journal_ && format_.isJournal && !journal_->isEmpty()) {
        journal_->publishAs(path_);
    } else if (journal_ && isComplete) {
        journal_->remove();
    }
    return !writer_ || writer_->isComplete();
}

} // namespace glyphscope::cli
