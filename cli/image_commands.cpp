// The commands that run a model over images: ocr, detect and classify.

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/model_options.h"
#include "cli/profiling.h"
#include "core/workspace/qt_strings.h"
#include "core/workspace/result_formats.h"
#include "core/workspace/result_image.h"

#include <QDir>
#include <QImage>

namespace glyphscope::cli {
namespace {

void parseArguments(Arguments& arguments, Task task, const QString& description) {
    const QList<QCommandLineOption> options{{"format", "text (default) or jsonl.", "format"},
                                            {"output", "Where the results go. Default: standard output.", "file"},
                                            {"batch-size", "The most lines of text in one run of a network.", "count"}};
    arguments.parse(description + " An input is an image or a folder of images.", "INPUT...",
                    ModelOptions::optionsFor(task) + options + Profiling::options());
    if (arguments.operands().isEmpty()) {
        throw UsageError{"name an image or a folder to read"};
    }
}

std::vector<Item> itemsOf(const QStringList& inputs, ExitStatus& status) {
    std::vector<Item> items;
    for (const QString& input : inputs) {
        const std::vector<Item> found = itemsAt(input);
        items.insert(items.end(), found.begin(), found.end());
        if (found.empty()) {
            warn(input + ": there are no images in this folder");
            status = kFailed;
        }
    }
    return items;
}

/// Where PaddleOCR's demo puts it. Several images get a folder, and numbers that keep equal names apart.
void saveDrawing(const PageResult& page, std::size_t index, std::size_t count) {
    const QString path = count == 1
                             ? QStringLiteral("ocr_vis.png")
                             : QStringLiteral("ocr_vis/%1_%2.png")
                                   .arg(QString::number(index + 1), QFileInfo(page.item.path).completeBaseName());
    if (QFileInfo(path) == QFileInfo(page.item.path)) {
        failOn(path, ErrorKind::Storage, "this is the input, and will not be overwritten");
    }
    QDir().mkpath(QFileInfo(path).path());
    saveFile(path, drawResult(page));
    warn("the image with its boxes is " + path);
}

ExitStatus processImages(Arguments& arguments, Task task, const QString& description) {
    parseArguments(arguments, task, description);
    const ResultFormat format =
        arguments.oneOf("format", {"text", "jsonl"}) == "jsonl" ? ResultFormat::JsonLines : ResultFormat::Text;
    Profiling profiling(arguments);
    ReadOptions options{.batchSize = arguments.count("batch-size", ReadOptions{}.batchSize)};
    ModelOptions model(arguments, task);

    ExitStatus status = kDone;
    const std::vector<Item> items = itemsOf(arguments.operands(), status);
    if (items.empty()) {
        return status;
    }
    refuseToOverwrite(arguments.text("output"), items);
    profiling.protect(items);

    const LoadedModel loaded = model.load();
    options.settings = model.settings();
    Output output(arguments.text("output"));
    for (std::size_t index = 0; index < items.size(); ++index) {
        const QString label = QStringLiteral("%1/%2 ").arg(index + 1).arg(items.size()) + items[index].shortName();
        options.progress = [&](float share) {
            showProgress(label, (static_cast<double>(index) + share) / static_cast<double>(items.size()));
        };
        options.report(0);
        QByteArray text;
        try {
            PageResult page;
            profiling.measure([&](Recorder* recorder) {
                options.run.recorder = recorder;
                page = readPage(loaded, items[index], {}, options);
                return page.report;
            });
            text = formatPage(page, format, items.size() > 1);
            if (model.drawsBoxes()) {
                saveDrawing(page, index, items.size());
            }
        } catch (const Error& error) {
            warn(describe(error));
            status = kFailed;
        }
        output.write(text);
    }
    profiling.finish();
    return status;
}

} // namespace

ExitStatus ocrCommand(Arguments& arguments) {
    return processImages(arguments, Task::Text, "Reads the text in images.");
}

ExitStatus detectCommand(Arguments& arguments) {
    return processImages(arguments, Task::Detection,
                         "Finds objects in images, and prints each one's label, score, left, top, right and bottom.");
}

ExitStatus classifyCommand(Arguments& arguments) {
    return processImages(arguments, Task::Classification, "Prints the best classes of images, with their scores.");
}

} // namespace glyphscope::cli
