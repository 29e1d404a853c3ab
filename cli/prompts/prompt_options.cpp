#include "cli/prompts/prompt_options.h"

#include "core/input/image_loader.h"
#include "core/input/image_view.h"
#include "core/qt/qt_strings.h"
#include "core/vision/open_vocabulary/queries.h"
#include "core/vision/pipeline/box.h"
#include "core/vision/segmentation/segmenter.h"

#include <QFileInfo>

namespace glyphscope::cli {
namespace {

/// None unless it is so many numbers with commas between.
std::vector<float> coordinatesIn(const QString& text, qsizetype count) {
    std::vector<float> numbers;
    for (const QString& part : text.split(',')) {
        bool isNumber = false;
        numbers.push_back(part.toFloat(&isNumber));
        if (!isNumber || !std::isfinite(numbers.back())) {
            return {};
        }
    }
    return std::ssize(numbers) == count ? numbers : std::vector<float>();
}

std::optional<Quad> promptBoxIn(const QString& text) {
    const std::vector<float> sides = coordinatesIn(text, 4);
    if (sides.empty() || sides[2] <= sides[0] || sides[3] <= sides[1]) {
        return std::nullopt;
    }
    return Box{sides[0], sides[1], sides[2], sides[3]}.corners();
}

std::optional<Quad> promptBoxOf(const Arguments& arguments) {
    const QStringList texts = arguments.texts("box");
    if (texts.size() > 1) {
        throw UsageError{"--box bounds one object, so it can be given only once"};
    }
    const std::optional<Quad> box = promptBoxIn(texts.value(0));
    if (!box && !texts.isEmpty()) {
        throw UsageError{"--box takes LEFT,TOP,RIGHT,BOTTOM in pixels, not '" + texts.front() + "'"};
    }
    return box;
}

bool endsInBox(const QString& text) {
    return promptBoxIn(text.section('@', -1)).has_value();
}

Quad boxOrWhole(const std::optional<Quad>& box, const QImage& image) {
    return box.value_or(wholeImage(image.width(), image.height()));
}

std::vector<Point> promptPointsOf(const Arguments& arguments, const QString& option) {
    std::vector<Point> points;
    for (const QString& text : arguments.texts(option)) {
        const std::vector<float> place = coordinatesIn(text, 2);
        if (place.empty()) {
            throw UsageError{"--" + option + " takes X,Y in pixels, not '" + text + "'"};
        }
        points.push_back({place[0], place[1]});
    }
    return points;
}

} // namespace

QList<QCommandLineOption> PromptOptions::optionsFor(Task task) {
    if (needsPrompts(task)) {
        return {{"point", "A pixel of the object. One alone gives three outlines to choose from.", "x,y"},
                {"exclude", "A pixel that is no part of it.", "x,y"},
                {"box", "A box around it.", "left,top,right,bottom"}};
    }
    if (findsObjects(task)) {
        return {{"example", "Finds what looks like this image, or like a box of it.",
                 "[name=]image[@left,top,right,bottom]"}};
    }
    return {};
}

PromptOptions::PromptOptions(const Arguments& arguments)
    : prompt_{.box = promptBoxOf(arguments),
              .points = promptPointsOf(arguments, "point"),
              .excluded = promptPointsOf(arguments, "exclude")} {
    if (!prompt_.excluded.empty() && prompt_.points.empty() && !arguments.has("box")) {
        throw UsageError{"--exclude needs a --point or a --box"};
    }
    if (prompt_ != Prompt() && arguments.has("region")) {
        throw UsageError{"--region does not go with --point or --box"};
    }
    if (arguments.has("find") && arguments.text("find").remove(',').trimmed().isEmpty()) {
        throw UsageError{"--find takes what to find, such as \"cat, traffic light\""};
    }
    for (const QString& text : arguments.texts("example")) {
        Example example{{}, text, promptBoxIn(text.section('@', -1))};
        example.image = endsInBox(text) ? text.section('@', 0, -2) : text;
        if (example.image.contains('=') && !QFileInfo::exists(example.image)) {
            example.name = example.image.section('=', 0, 0);
            example.image = example.image.section('=', 1);
        }
        example.name = example.name.isEmpty() ? QFileInfo(example.image).completeBaseName() : example.name;
        examples_.push_back(example);
    }
}

void PromptOptions::applyTo(ReadOptions& options, const LoadedModel& loaded,
                            const std::shared_ptr<PdfSource>& pdfSource) const {
    const bool isPrompted = dynamic_cast<Segmenter*>(loaded.pipeline.get()) != nullptr;
    if (isPrompted != (prompt_ != Prompt())) {
        throw UsageError{loaded.model + (isPrompted ? " needs a --point or a --box"
                                                    : " finds its own objects, and takes no --point or --box")};
    }
    if (isPrompted) {
        options.prompts = {prompt_};
    }
    auto* detector = dynamic_cast<OpenVocabularyDetector*>(loaded.pipeline.get());
    if (detector == nullptr) {
        return;
    }
    std::vector<ExampleObject> objects = examplesIn(options.settings);
    for (const Example& example : examples_) {
        const QImage image = loadImage(pageOfFile(example.image, 1, pdfSource));
        const Quad box = boxOrWhole(example.box, image);
        objects.push_back({example.name.toStdString(), within(example.image.toStdString(), [&] {
                               return detector->embeddingOf(viewOf(image), box, {});
                           })});
    }
    setExamples(options.settings, objects);
    if (soughtNamesIn(options.settings).empty()) {
        throw UsageError{loaded.model + " needs --find or --example"};
    }
    detector->prepareFor(options);
}

QByteArray PromptOptions::key() const {
    std::string facts;
    const auto add = [&](const char* kind, std::span<const Point> points) {
        for (const Point point : points) {
            facts += join(' ', kind, '=', point.x, ',', point.y);
        }
    };
    add("point", prompt_.points);
    add("exclude", prompt_.excluded);
    if (prompt_.box) {
        add("box", *prompt_.box);
    }
    return QByteArray::fromStdString(facts);
}

} // namespace glyphscope::cli
