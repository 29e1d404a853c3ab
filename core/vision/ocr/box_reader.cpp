#include "core/vision/ocr/box_reader.h"

#include "core/vision/pipeline/geometry.h"
#include "core/vision/text_recognition/line_compression.h"
#include "core/vision/text_recognition/line_pieces.h"

namespace glyphscope {

namespace {

constexpr int kLeastLineWidth = 16;
/// The early recognisers, which are lower, have no columns to spare.
constexpr int kLeastSqueezedHeight = 48;
/// Attention costs the square of the width, so longer lines are squeezed, as in PaddleOCR,
constexpr int kMostLineWidth = 3200;
/// and from this many times their height on, read in pieces.
constexpr int kMostLineAspect = 80;

LineInput squeezedInputOf(const cv::Mat& image, const LineCut& cut) {
    const cv::Mat line = cropLine(image, cut.box, cut.size);
    const auto [kept, width] = compressionOf(line, kLeastLineWidth);
    const auto shareAt = [&](int column) { return static_cast<float>(column) / static_cast<float>(line.cols); };
    return {toTensor(resized(line.colRange(kept), {width, line.rows}), {}, width),
            partOf(cut.box, shareAt(kept.start), shareAt(kept.end))};
}

} // namespace

float evidenceIn(const Region& line) {
    return line.score * static_cast<float>(line.characters.size());
}

bool readsBetter(const Region& candidate, const Region& current) {
    return candidate.score > current.score && evidenceIn(candidate) > evidenceIn(current);
}

bool BoxReader::savesColumns(const PageImage& page) const {
    return fixedWidth_ == kDynamic && lineHeight_ >= kLeastSqueezedHeight && !page.isOnDevice();
}

std::vector<LineReading> BoxReader::read(PageImage& page, const std::vector<Quad>& wholeBoxes,
                                         const ReadOptions& options) const {
    std::vector<Quad> boxes;
    std::vector<std::size_t> firstPieces{0};
    for (const Quad& box : wholeBoxes) {
        std::ranges::copy(piecesOf(box, kMostLineAspect), std::back_inserter(boxes));
        firstPieces.push_back(boxes.size());
    }
    std::vector<LineCut> cuts(boxes.size());
    std::ranges::transform(boxes, cuts.begin(), [&](const Quad& box) {
        const cv::Size size =
            lineSize(box, lineHeight_, kLeastLineWidth, fixedWidth_ == kDynamic ? kMostLineWidth : fixedWidth_);
        return LineCut{box, size, std::max(size.width, fixedWidth_)}; // Only a network of fixed width sees padding.
    });
    LineSet inputs = LineSet::cutFrom(page, cuts, {});
    if (savesColumns(page) && !options.run.isExact && !options.run.isCareful) {
        inputs.inputOf = [&](std::size_t index) { return squeezedInputOf(page.pixels(), cuts[index]); };
    }
    std::vector<LineReading> pieces = recogniser_->read(inputs, options);

    std::vector<LineReading> readings(wholeBoxes.size());
    for (std::size_t index = 0; index < readings.size(); ++index) {
        std::vector<Region> parts;
        for (std::size_t piece = firstPieces[index]; piece < firstPieces[index + 1]; ++piece) {
            parts.push_back(std::move(pieces[piece].line));
            parts.back().box = boxes[piece];
            for (StepScores& steps : pieces[piece].pieces) {
                steps.box = boxes[piece];
                readings[index].pieces.push_back(std::move(steps));
            }
        }
        readings[index].line = joinPieces(wholeBoxes[index], parts);
    }
    return readings;
}

std::vector<LineReading> BoxReader::rereadDoubts(PageImage& page, const std::vector<LineReading*>& readings,
                                                 std::vector<Quad> others, ReadOptions options) const {
    constexpr float kMostGain = 0.15F;
    const bool wasExact = !savesColumns(page) && recogniser_->session().precision() == Precision::Float32;
    if (wasExact || !options.rereadsDoubts) {
        return read(page, others, options);
    }
    const std::size_t otherCount = others.size();
    const float threshold = options.settings.number("threshold");
    std::vector<LineReading*> doubtful;
    std::vector<Quad> boxes = std::move(others);
    for (LineReading* reading : readings) {
        if (reading->line.score < kSureScore && reading->line.score + kMostGain >= threshold) {
            doubtful.push_back(reading);
            boxes.push_back(reading->line.box);
        }
    }
    options.run.isCareful = true;
    std::vector<LineReading> again = read(page, boxes, options);
    for (std::size_t index = 0; index < doubtful.size(); ++index) {
        *doubtful[index] = std::move(again[otherCount + index]);
    }
    again.resize(otherCount);
    return again;
}

} // namespace glyphscope
