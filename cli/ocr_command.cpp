#include "cli/commands.h"
#include "cli/console.h"
#include "core/workspace/qt_strings.h"
#include "core/workspace/reader_loader.h"
#include "core/workspace/result_formats.h"

#include <QImage>

namespace glyphscope::cli {
namespace {

void parseOcrArguments(Arguments& arguments) {
    const QList<QCommandLineOption> options{
        {"model",
         "A catalogue name, tessdata:LANGUAGE, or a folder with a detector, a recogniser and optionally an orientation "
         "model. Default: PP-OCRv6-small, downloaded on first use.",
         "model"},
        {"det", "The text detector.", "file"},
        {"cls", "The line orientation model.", "file"},
        {"rec", "The text recogniser.", "file"},
        {"dict", "The recogniser's characters, one per line.", "file"},
        {"threshold", "The lowest score kept. Default: 0.5, and 0.8 for Tesseract languages.", "score"},
        {"batch-size", "The most lines in one run of a network.", "count"},
        {"format", "text (default) or jsonl.", "format"},
        {"output", "Where the results go. Default: standard output.", "file"}};
    arguments.parse("Reads the text in images. An input is an image or a folder of images.", "INPUT...",
                    options + Arguments::backendOptions());
    if (arguments.operands().isEmpty()) {
        throw UsageError{"name an image or a folder to read"};
    }
}

LoadedReader loadChosenReader(const Arguments& arguments, const BackendChoice& backend) {
    const ModelStore store;
    const ModelChoice choice{arguments.text("model"), arguments.text("det"), arguments.text("cls"),
                             arguments.text("rec"), arguments.text("dict")};
    LoadedReader loaded = loadReader(choice, store, openBackendWithWarning(backend), downloadWithProgress());
    if (!loaded.standInReason.isEmpty()) {
        warn(QStringLiteral("reading with Tesseract's English network, because %1. For better results, run "
                            "'glyphscope-cli models download %2' when you can, or use --model FOLDER.")
                 .arg(loaded.standInReason, store.defaultModel().name));
    }
    return loaded;
}

} // namespace

ExitStatus ocrCommand(Arguments& arguments) {
    parseOcrArguments(arguments);
    const BackendChoice backend = arguments.backend();
    const ResultFormat format =
        arguments.oneOf("format", {"text", "jsonl"}) == "jsonl" ? ResultFormat::JsonLines : ResultFormat::Text;
    std::vector<RunReport> reports;
    ReadOptions options{arguments.fraction("threshold"),
                        arguments.count("batch-size", ReadOptions{}.batchSize),
                        {.reports = arguments.has("profile") ? &reports : nullptr}};

    ExitStatus status = kDone;
    std::vector<Item> items;
    for (const QString& input : arguments.operands()) {
        const std::vector<Item> found = itemsAt(input);
        items.insert(items.end(), found.begin(), found.end());
        if (found.empty()) {
            warn(input + ": there are no images in this folder");
            status = kFailed;
        }
    }
    if (items.empty()) {
        return status;
    }
    refuseToOverwrite(arguments.text("output"), items);
    refuseToOverwrite(arguments.text("profile"), items);

    const LoadedReader loaded = loadChosenReader(arguments, backend);
    Output output(arguments.text("output"));
    for (std::size_t index = 0; index < items.size(); ++index) {
        const QString label = QStringLiteral("%1/%2 ").arg(index + 1).arg(items.size()) + items[index].shortName();
        options.progress = [&](float share) {
            showProgress(label, (static_cast<double>(index) + share) / static_cast<double>(items.size()));
        };
        options.report(0);
        QByteArray text;
        try {
            text = formatPage(readPage(loaded, items[index], {}, options), format, items.size() > 1);
        } catch (const Error& error) {
            warn(describe(error));
            status = kFailed;
        }
        output.write(text);
    }
    if (arguments.has("profile")) {
        saveFile(arguments.text("profile"), formatTrace(reports));
    }
    return status;
}

} // namespace glyphscope::cli
