// Each task's command, which runs a model over images.

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/destination.h"
#include "cli/document_options.h"
#include "cli/inputs.h"
#include "cli/model_options.h"
#include "cli/profiling.h"
#include "cli/prompts/prompt_options.h"
#include "core/batch/run_key.h"
#include "core/batch/runner.h"
#include "core/batch/time_estimate.h"
#include "core/export/result_image.h"
#include "core/input/image_loader.h"
#include "core/qt/qt_strings.h"

#include <QDir>
#include <QImage>
#include <QJsonDocument>

namespace glyphscope::cli {
namespace {

/// Where PaddleOCR's demo puts it. Several images get a folder, and numbers that keep equal names apart.
void saveDrawing(const Item& item, const QByteArray& drawing, std::size_t index, std::size_t count) {
    const QString path = count == 1 ? QStringLiteral("ocr_vis.png")
                                    : QStringLiteral("ocr_vis/%1_%2.png")
                                          .arg(QString::number(index + 1), QFileInfo(item.path).completeBaseName());
    if (QFileInfo(path) == QFileInfo(item.path)) {
        failOn(path, ErrorKind::Storage, "this is the input, and will not be overwritten");
    }
    QDir().mkpath(QFileInfo(path).path());
    replaceFile(path, drawing);
    warn("the image with its boxes is " + path);
}

/// Up to A4 at 300 dpi. One that cannot be read is reported in its turn.
bool isSmall(const Item& item) {
    constexpr qint64 kMostPixels = 9'000'000;
    try {
        const QSize size = readImageHeader(item).size;
        return qint64{size.width()} * size.height() <= kMostPixels;
    } catch (const Error&) {
        return true;
    }
}

class ImageCommand final : public BatchSink {
public:
    ImageCommand(const Arguments& arguments, Task task)
        : arguments_(arguments), inputs_(arguments), destination_(arguments, task),
          document_(arguments, destination_.format()), prompts_(arguments), profiling_(arguments),
          // Unless the user says otherwise, a page that is timed has the machine to itself.
          requestedPages_(arguments.count("pages-in-flight", profiling_.isWanted() ? 1 : 0)), model_(arguments, task) {
        batch_.options.batchSize = arguments.count("batch-size", batch_.options.batchSize);
        batch_.options.area = inputs_.area();
        batch_.isRecorded = profiling_.isWanted();
        batch_.rounds = profiling_.rounds();
    }

    ExitStatus run() {
        ExitStatus status = kDone;
        std::vector<Item>& items = batch_.items;
        items = inputs_.items(status);
        if (model_.drawsBoxes()) {
            std::erase_if(items, [](const Item& item) { return QFileInfo(item.folder()) == QFileInfo("ocr_vis"); });
        }
        destination_.claim(items);
        if (items.empty()) {
            return status;
        }
        profiling_.protect(items);
        if (items.size() == 1 && !profiling_.isWanted() && isSmall(items.front())) {
            model_.keepOffGpus();
        }
        const LoadedModel loaded = model_.load();
        batch_.options.settings = model_.settings();
        prompts_.applyTo(batch_.options, loaded, items.front().pdfSource);
        const QByteArray leftOut = readForm(loaded);
        batch_.reader = document_.readerOn(loaded.runsOn);
        if (destination_.needsKeys(items.size())) {
            batch_.key =
                &key_.emplace(digestOfModel(loaded.pipeline->traits) + leftOut + document_.key() + prompts_.key(),
                              batch_.options.settings, inputs_.area());
        }
        destination_.open(items, loaded, key_ ? key_->run() : QString());
        unread_ = std::ranges::count_if(items, [this](const Item& item) { return !destination_.mentions(item); });

        readAll(loaded);
        if (failures_ > 0 && items.size() > kFewItems) {
            warn(QStringLiteral("%1 of %2 pages failed, as listed above").arg(failures_).arg(items.size()));
        }
        const bool isWhole = destination_.finish(failures_ == 0);
        profiling_.finish();
        clearProgress();
        return failures_ > 0 || !isWhole ? kFailed : status;
    }

private:
    static constexpr std::size_t kFewItems = 10;

    /// Reads the page that the zones were drawn on, if there are any. Returns what stands for them in a run's key,
    /// which is nothing unless they leave something out of the results.
    QByteArray readForm(const LoadedModel& loaded) {
        const std::optional<ZoneSet>& zones = destination_.zones();
        if (!zones) {
            return {};
        }
        const QString path = arguments_.text("zones");
        const auto form = within(path.toStdString(), [&] {
            const Item item = pageOfFile(zones->image, zones->page, batch_.items.front().pdfSource);
            return std::make_shared<const Form>(*zones,
                                                readPage(loaded, item, {}, {.settings = batch_.options.settings}));
        });
        if (!zones->fieldNames().isEmpty() && !form->hasPrintedWords()) {
            warn(path + ": the form has no printed words outside its zones, so they cannot follow a scan's shift");
        }
        destination_.setForm(form);
        return zones->leavesOut() ? QJsonDocument(zonesToJson(*zones, QFileInfo(zones->image).path())).toJson()
                                  : QByteArray();
    }

    void readAll(const LoadedModel& loaded) {
        const BackendChoice backend = arguments_.backend();
        batch_.concurrency =
            concurrencyFor(*loaded.runsOn, {requestedPages_, backend.options.threads, backend.options.memoryMiB});
        timeEstimate_.resume();
        try {
            runBatch(loaded, batch_, *this);
        } catch (const Error& error) {
            batch_.first = delivered_;
            const LoadedModel onCpu = model_.moveToCpu(loaded, error);
            batch_.reader = document_.readerOn(onCpu.runsOn);
            readAll(onCpu);
        }
    }

    bool has(std::size_t index, const QString& key) override { return destination_.has(batch_.items[index], key); }

    Delivery repeat(std::size_t index) override {
        const Delivery output = destination_.repeat(batch_.items[index], index);
        const auto deliver = [this, index, write = output.run] {
            deliverPage(index, write);
            timeEstimate_.resume();
            showProgress(index, 1);
        };
        return {deliver, output.bytes};
    }

    Delivery prepare(std::size_t index, PageResult page) override {
        const QStringList warnings = page.warnings;
        const QByteArray drawing = model_.drawsBoxes() ? drawResult(page) : QByteArray();
        Delivery output = destination_.prepare(std::move(page), index);
        auto deliver = [this, index, warnings, drawing, write = std::move(output.run)] {
            const Item& item = batch_.items[index];
            for (const QString& warning : warnings) {
                warn(item.withPage(item.path) + ": " + warning);
            }
            if (deliverPage(index, write) && !drawing.isEmpty()) {
                try {
                    saveDrawing(item, drawing, index, batch_.items.size());
                } catch (const Error& error) {
                    fail(index, error);
                }
            }
            timeEstimate_.tick();
        };
        return {std::move(deliver), output.bytes + drawing.size()};
    }

    /// Throws only if the output fails, since all further work would be lost.
    bool deliverPage(std::size_t index, const std::function<void()>& write) {
        try {
            write();
            pass(index);
            return true;
        } catch (const Error& error) {
            if (error.kind() == ErrorKind::Storage) {
                throw;
            }
            fail(index, error);
            return false;
        }
    }

    void fail(std::size_t index, const Error& error) override {
        warn(explain(error));
        ++failures_;
        pass(index);
    }

    void pass(std::size_t index) {
        unread_ -= index == delivered_ && !destination_.mentions(batch_.items[index]) ? 1 : 0;
        delivered_ = index + 1;
    }

    void record(int round, const Profiling::Report& report) override { profiling_.add(round, report); }

    void showProgress(std::size_t index, float share) override {
        const QString left = timeEstimate_.timeLeft(unread_);
        const QString label = QStringLiteral("%1/%2%3 ")
                                  .arg(index + 1)
                                  .arg(batch_.items.size())
                                  .arg(left.isEmpty() ? left : ", " + left + ':');
        cli::showProgress(label + batch_.items[index].shortName(),
                          (static_cast<double>(index) + share) / static_cast<double>(batch_.items.size()));
    }

    const Arguments& arguments_;
    Inputs inputs_;
    Destination destination_;
    DocumentOptions document_;
    PromptOptions prompts_;
    Profiling profiling_;
    Batch batch_;
    int requestedPages_;
    ModelOptions model_;
    std::optional<RunKey> key_;
    std::size_t delivered_ = 0;
    std::size_t unread_ = 0;
    std::size_t failures_ = 0;
    TimeEstimate timeEstimate_;
};

} // namespace

ExitStatus imageCommand(Arguments& arguments, Task task) {
    const QList<QCommandLineOption> own{
        {"batch-size", "The most lines of text in one run of a network.", "count"},
        {"pages-in-flight", "How many pages are worked on at once. Default: what suits the backend.", "count"}};
    arguments.parse(
        QString(infoOf(task).help) +
            "\nAn input is an image, a PDF, a folder with its subfolders, or - for a list of those on standard input.",
        "INPUT...",
        Destination::optionsFor(task) + DocumentOptions::optionsFor(task) + PromptOptions::optionsFor(task) +
            Inputs::options() + ModelOptions::optionsFor(task) + own + Profiling::options());
    return ImageCommand(arguments, task).run();
}

} // namespace glyphscope::cli
