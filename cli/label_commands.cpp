#include "cli/commands.h"
#include "cli/console.h"
#include "core/labels/formats/label_exporter.h"
#include "core/qt/qt_strings.h"

#include <QFileInfo>

namespace glyphscope::cli {
namespace {

QStringList formatNames(const QString& option) {
    QStringList names;
    for (const LabelFormat& format : allLabelFormats()) {
        if (option == "to" || format.read != nullptr) {
            names << format.name;
        }
    }
    return names;
}

/// Also checks that there are two operands, the first a folder.
const LabelFormat& formatFrom(const Arguments& arguments, const QString& option) {
    arguments.required(option);
    const LabelFormat& format = labelFormatNamed(arguments.oneOf(option, formatNames(option)));
    if (arguments.operands().size() != 2) {
        throw UsageError{"name the folder of images, and then where the labels " +
                         QString(option == "to" ? "go" : "are")};
    }
    if (!QFileInfo(arguments.operands().front()).isDir()) {
        failOn(arguments.operands().front(), ErrorKind::BadInput, "this is not a folder");
    }
    return format;
}

ExitStatus reportTransfer(const QString& verb, const Transfer& done) {
    for (const QString& problem : done.remarks.problems()) {
        warn(problem);
    }
    print(verb + ' ' + done.amount() + '\n');
    for (const QString& note : done.remarks.notes()) {
        print(note + '\n');
    }
    return done.remarks.problemCount() == 0 ? kDone : kFailed;
}

ExportOptions exportOptionsFrom(const Arguments& arguments) {
    ExportOptions options;
    options.leastState = stateNamed(arguments.oneOf("include", {"confirmed", "edited", "predicted"}));
    options.model = arguments.text("model");
    options.usesUprightBoxes = arguments.has("boxes");
    options.leavesOutKeyPoints = arguments.has("no-key-points");
    options.longestText = arguments.count("max-text-length", ExportOptions::kUsualLongestText, 100'000);
    bool isNumber = false;
    options.validationShare = arguments.text("validation").toDouble(&isNumber) / 100;
    if (const bool isSound = isNumber && options.validationShare >= 0 && options.validationShare < 1; !isSound) {
        throw UsageError{"--validation takes a percentage from 0 to 99"};
    }
    if (arguments.has("dict")) {
        options.dictionary = dictionaryIn(arguments.text("dict"));
    }
    return options;
}

} // namespace

ExitStatus importCommand(Arguments& arguments) {
    arguments.parse(
        "Reads another tool's labels into the folder's glyphscope.sqlite. SOURCE is a file or a folder.",
        "FOLDER SOURCE",
        {{"from", "One of " + formatNames("from").join(", ") + ".", "format"},
         {"overwrite", "Replaces the labels of images that are edited or confirmed."},
         {"frame", "upright, or stored if the labels ignore the images' EXIF orientation.", "frame", "upright"},
         {"voc-origin", "The number of VOC's first pixel: auto, 0 or 1.", "origin", "auto"}});
    const LabelFormat& format = formatFrom(arguments, "from");
    const QStringList origins{"auto", "0", "1"};
    const LabelImportOptions options{
        arguments.has("overwrite"), arguments.oneOf("frame", {"upright", "stored"}) == "stored",
        static_cast<LabelImportOptions::VocOrigin>(origins.indexOf(arguments.oneOf("voc-origin", origins)))};
    LabelStore store(arguments.operands()[0]);
    return reportTransfer("Imported", importLabels(store, {&format, arguments.operands()[1]}, options));
}

ExitStatus exportCommand(Arguments& arguments) {
    arguments.parse(
        "Writes the folder's labels for training or for another tool. TARGET is a file for coco and jsonl, and else a "
        "folder.",
        "FOLDER TARGET",
        {{"to", "One of " + formatNames("to").join(", ") + ".", "format"},
         {"include", "confirmed (default); edited adds those; predicted adds a model's results too.", "state",
          "confirmed"},
         {"model", "Whose predictions; the latest by default.", "model"},
         {"validation", "The percentage of images set aside for validation; 20 by default.", "percent", "20"},
         {"boxes", "Writes every shape as its upright box."},
         {"no-key-points", "Leaves key points out, so that a yolo set keeps its outlines."},
         {"dict", "For ppocr: the recogniser's dictionary, in place of the labels' characters.", "file"},
         {"max-text-length", "For ppocr: as in the training config; 25 by default.", "count"},
         {"overwrite", "Replaces files without asking."}});
    const LabelFormat& format = formatFrom(arguments, "to");
    const ExportOptions options = exportOptionsFrom(arguments);
    LabelStore store(arguments.operands()[0]);
    store.open();
    const LabelExporter exporter(store, format, arguments.operands()[1], options);
    if (const QStringList& files = exporter.filesAtRisk(); !files.isEmpty() && !arguments.has("overwrite")) {
        const QString risk =
            files.front() + (files.size() > 1 ? QStringLiteral(" and %1 more").arg(files.size() - 1) : QString());
        if (!userAgrees("Overwrite " + risk + '?')) {
            failOn(risk, ErrorKind::Storage,
                   "the export would overwrite this, so nothing was written; --overwrite allows it");
        }
    }
    return reportTransfer("Exported", exporter.write({}, [](double share) { showProgress("Exporting", share); }));
}

} // namespace glyphscope::cli
