#include "core/vision/paddle_reader.h"

#include "core/vision/geometry.h"

namespace glyphscope {
namespace {

/// A box this much higher than wide is first read as a column.
constexpr float kColumnAspect = 1.5F;
/// Up to here it may also be one narrow upright character.
constexpr float kNarrowCharacterAspect = 3;
/// A reading with this score needs no second opinion.
constexpr float kSureScore = 0.9F;
/// With this one it needs none even if the orientation model objects.
constexpr float kCertainScore = 0.98F;
constexpr int kLeastLineWidth = 16;
/// Attention costs the square of the width, so longer lines are squeezed, as in PaddleOCR.
constexpr int kMostLineWidth = 3200;

/// The options for a stage that covers [from, to] of the progress.
ReadOptions stage(const ReadOptions& options, float from, float to) {
    ReadOptions part = options;
    part.progress = [&options, from, to](float share) { options.report(std::lerp(from, to, share)); };
    return part;
}

/// A higher score alone is not enough: skipping the hard characters raises it too.
bool readsBetter(const TextLine& candidate, const TextLine& current) {
    const auto evidence = [](const TextLine& line) { return line.score * static_cast<float>(line.characters.size()); };
    return candidate.score > current.score && evidence(candidate) > evidence(current);
}

} // namespace

PaddleReader::PaddleReader(DbDetector detector, std::optional<OrientationClassifier> orientation,
                           std::unique_ptr<LineRecogniser> recogniser, int lineHeight)
    : detector_(std::move(detector)), orientation_(std::move(orientation)), recogniser_(std::move(recogniser)),
      lineHeight_(lineHeight) {}

std::vector<TextLine> PaddleReader::findAndRecognise(const ImageView& view, const ReadOptions& options) {
    const cv::Mat image = matOf(view);
    const std::vector<Quad> detected = detector_.detect(image, options.run);
    options.report(0.15F);
    std::vector<Quad> boxes = detected;
    for (Quad& box : boxes) {
        box = turned(box, heightOf(box) >= kColumnAspect * widthOf(box) ? 1 : 0);
    }
    const std::vector<float> upsideDown =
        orientation_ ? orientation_->upsideDownScores(image, boxes, stage(options, 0.15F, 0.2F))
                     : std::vector<float>(boxes.size());
    std::vector<TextLine> lines = recognise(image, boxes, stage(options, 0.2F, 0.9F));

    // The orientation model only nominates. A line is turned if the recogniser reads it better that way.
    std::vector<Quad> alternatives;
    std::vector<std::size_t> owners;
    for (std::size_t index = 0; index < lines.size(); ++index) {
        const bool unsure = lines[index].score < kSureScore;
        if (unsure || (upsideDown[index] > 0.5F && lines[index].score < kCertainScore)) {
            alternatives.push_back(turned(boxes[index], 2));
        }
        if (unsure && boxes[index] != detected[index] &&
            heightOf(detected[index]) < kNarrowCharacterAspect * widthOf(detected[index])) {
            alternatives.push_back(detected[index]);
        }
        owners.resize(alternatives.size(), index);
    }
    std::vector<TextLine> others = recognise(image, alternatives, stage(options, 0.9F, 1));
    for (std::size_t index = 0; index < others.size(); ++index) {
        if (readsBetter(others[index], lines[owners[index]])) {
            lines[owners[index]] = std::move(others[index]);
        }
    }
    return lines;
}

std::vector<TextLine> PaddleReader::recognise(const cv::Mat& image, const std::vector<Quad>& boxes,
                                              const ReadOptions& options) {
    const auto fixedWidth =
        static_cast<int>(recogniser_->graph().inputs.front().declaredShape.value_or(Shape{kDynamic}).back());
    const auto sizeOf = [&](const Quad& box) {
        return lineSize(box, lineHeight_, kLeastLineWidth, fixedWidth == kDynamic ? kMostLineWidth : fixedWidth);
    };
    std::vector<int> widths(boxes.size()); // Only a network of fixed width sees padding.
    std::ranges::transform(boxes, widths.begin(),
                           [&](const Quad& box) { return std::max(sizeOf(box).width, fixedWidth); });
    const auto inputOf = [&](std::size_t index) {
        const cv::Size size = sizeOf(boxes[index]);
        const int width = widths[index];
        return LineInput{toTensor(cropLine(image, boxes[index], size), {}, width),
                         partOf(boxes[index], 0, static_cast<float>(width) / static_cast<float>(size.width))};
    };
    std::vector<TextLine> lines = recogniser_->read(widths, inputOf, options);
    for (std::size_t index = 0; index < lines.size(); ++index) {
        lines[index].box = boxes[index];
    }
    return lines;
}

} // namespace glyphscope
