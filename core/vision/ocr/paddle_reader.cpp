#include "core/vision/ocr/paddle_reader.h"

#include "core/base/error.h"
#include "core/base/utf8.h"
#include "core/vision/ocr/page_direction.h"
#include "core/vision/ocr/vertical_writing.h"
#include "core/vision/pipeline/geometry.h"
#include "core/vision/pipeline/page_frame.h"
#include "core/vision/text_decoding/line_repair.h"
#include "core/vision/text_detection/box_repair.h"
#include "core/vision/text_detection/curved_lines.h"
#include "core/vision/text_detection/line_finder.h"
#include "core/vision/text_detection/missed_ink.h"
#include "core/vision/text_detection/stamps.h"
#include "core/vision/text_recognition/dictionary.h"
#include "core/vision/text_recognition/scripts.h"

#include <opencv2/imgproc.hpp>

namespace glyphscope {

namespace {

constexpr float kUsualThreshold = 0.5F;

/// Detectors have learnt that text has room around it, and miss or shatter a line that fills its image.
bool mayBeOneLine(const cv::Mat& image, const std::vector<Region>& found) {
    constexpr int kLowestCrop = 5; // No letter fits fewer rows.
    constexpr int kHighestCrop = 400;
    const auto fillsImage = [&](const Region& line) { return 2 * heightOf(line.box) > static_cast<float>(image.rows); };
    return image.rows >= kLowestCrop && image.rows <= kHighestCrop && 2 * image.cols >= image.rows &&
           (found.empty() || std::ranges::any_of(found, fillsImage)) && !isBlank(image);
}

bool readsBetterWhole(const Region& whole, const std::vector<Region>& parts) {
    float evidence = 0;
    for (const Region& part : parts) {
        evidence += evidenceIn(part);
    }
    return whole.score >= kSureScore && evidenceIn(whole) > evidence + (parts.size() == 1 ? 0.5F : -0.5F);
}

/// Recognisers are mostly tried on pictures of one word or line, which are then read whole.
std::vector<Quad> findLinesOrWhole(const cv::Mat& image, const RunContext& context) {
    constexpr int kHighestCrop = 64;
    constexpr double kMargin = 0.2;
    cv::Mat grey;
    cv::cvtColor(image, grey, cv::COLOR_BGRA2GRAY);
    const InkPage page = extractInk(grey, context);
    std::vector<Quad> boxes;
    for (const cv::Rect& line : findLines(page.blobs, page.letterHeight)) {
        boxes.push_back(
            clampedTo(page.placeInImage(grown(line, cvRound(kMargin * line.height))), image.cols, image.rows));
    }
    const auto fillsImage = [&](const Quad& box) { return 2 * heightOf(box) > static_cast<float>(image.rows); };
    const bool isCrop = (boxes.size() <= 1 && image.rows <= kHighestCrop && !page.blobs.empty()) ||
                        std::ranges::any_of(boxes, fillsImage);
    return isCrop ? std::vector{wholeImage(image.cols, image.rows)} : boxes;
}

/// Dirt, a tick box or a piece of a drawing also reads as something, but seldom as a number, a sign or a word.
bool isWorthKeeping(const Region& missed) {
    const std::u32string text = codePointsOf(missed.text);
    const bool hasDigit = std::ranges::any_of(text, isDigit);
    return missed.score >= kSureScore && (hasDigit || text == U"+" || std::ranges::count_if(text, isLetterOrDigit) > 1);
}

float legibleLettersIn(const std::vector<Region>& lines) {
    float letters = 0;
    for (const Region& line : lines) {
        letters += line.score * static_cast<float>(std::ranges::count_if(codePointsOf(line.text), isLetterOrDigit));
    }
    return letters;
}

/// No network has read it, so it is marked as doubtful.
Region dashAt(const Quad& box, Point along) {
    constexpr float kDashScore = 0.85F;
    const Quad directed = std::ranges::max({box, turned(box, 1), turned(box, 2), turned(box, 3)}, {},
                                           [&](const Quad& each) { return directionOf(each).dot(along); });
    Region dash{directed, "-", kDashScore};
    dash.characters.push_back({dash.text, dash.score, dash.box});
    return dash;
}

/// Puts `line` in the place of the lines that lie where it does, unless they read as well.
void replaceIfBetter(std::vector<Region>& lines, Region line) {
    const auto isRival = [&](const Region& other) {
        return contains(line.box, centreOf(other.box)) && heightOf(other.box) < 1.6F * heightOf(line.box);
    };
    float evidence = 0;
    for (const Region& other : lines) {
        evidence += isRival(other) ? evidenceIn(other) : 0;
    }
    const auto holdsIt = [&](const Region& other) {
        return !isRival(other) && other.text.find(line.text) != std::string::npos &&
               contains(other.box, centreOf(line.box));
    };
    if (evidenceIn(line) > evidence && std::ranges::none_of(lines, holdsIt)) {
        std::erase_if(lines, isRival);
        lines.push_back(std::move(line));
    }
}

} // namespace

PaddleReader::PaddleReader(std::optional<Network> detector, std::optional<Network> orientation, Network recogniser,
                           const std::filesystem::path& dictionary, const ReaderOptions& readerOptions,
                           const std::shared_ptr<Backend>& backend)
    : decoder_(readerOptions, kUsualThreshold) {
    const auto lineHeight = static_cast<int>(recogniser.sampleInput[2]);
    // A thin-plate spline gives one size of image, whatever it is given.
    const auto fixedWidth =
        static_cast<int>(recogniser.contains<op::GridSample>() ? recogniser.usualSize(3) : recogniser.fixedSize(3));
    traits = {.kind =
                  detector ? translatable("PaddleOCR text reader") : translatable("text recogniser with no detector"),
              .lacksDetector = !detector,
              .files = recogniser.sources()};
    std::filesystem::path used = dictionary;
    Alphabet alphabet = alphabetOf(recogniser, used);
    for (const auto& [code, character] : alphabet.codes) {
        traits.dictionary.push_back(character);
    }
    if (!traits.dictionary.empty() && traits.dictionary.back() == " ") {
        traits.dictionary.pop_back();
    }
    if (!used.empty()) {
        traits.files.push_back(used);
    }
    if (detector) {
        std::ranges::copy(detector->sources(), std::back_inserter(traits.files));
        detector_.emplace(std::move(*detector), backend, traits);
    }
    if (orientation) {
        std::ranges::copy(orientation->sources(), std::back_inserter(traits.files));
        orientation_.emplace(std::move(*orientation), backend);
        traits.settings.set("orientation-threshold", 0.5F);
    }
    traits.settings.choose("orientation", Turning::Auto);
    traits.settings.set("threshold", kUsualThreshold);
    traits.readerOptions = readerOptions;
    within(recogniser.file.string(), [&] {
        alphabet.restrictTo(readerOptions.allowed);
        reader_ = std::make_unique<BoxReader>(std::make_unique<LineRecogniser>(nameOf(recogniser.role),
                                                                               std::move(recogniser.graph),
                                                                               std::move(alphabet), backend),
                                              lineHeight, fixedWidth);
    });
}

std::vector<Session*> PaddleReader::otherSessions() {
    std::vector<Session*> sessions;
    if (detector_) {
        sessions.push_back(&detector_->session());
    }
    if (orientation_) {
        sessions.push_back(&orientation_->session());
    }
    return sessions;
}

std::vector<Region> PaddleReader::findRegions(const ImageView& view, const ReadOptions& options) {
    return splitAtRefusedSpaces(readImage(matOf(view), options), reader_->recogniser().alphabet());
}

std::vector<Region> PaddleReader::readImage(const cv::Mat& image, const ReadOptions& options) {
    PageImage page(image, &reader_->recogniser().session().device());
    const InkMask ink(image);
    if (!detector_) {
        return readBoxes(page, findLinesOrWhole(image, options.run), &ink, options);
    }
    std::vector<Region> lines = readDetected(page, ink, options);
    if (mayBeOneLine(image, lines)) {
        const std::vector<LineReading> whole =
            reader_->read(page, {wholeImage(image.cols, image.rows)}, options.forStage(1, 1));
        if (readsBetterWhole(whole.front().line, lines)) {
            return decoder_.decode(whole, reader_->recogniser().alphabet(), &ink, options);
        }
    }
    if (ink.isDocument() && options.rereadsDoubts) {
        rereadUpright(image, lines, options);
        rereadUnderStamps(image, lines, options);
    }
    markVerticalWriting(page, lines, *reader_, options.forStage(1, 1));
    return lines;
}

Region PaddleReader::recogniseBox(const ImageView& view, const Quad& box, const ReadOptions& options) {
    PageImage page(matOf(view)); // One line is not worth sending the page.
    if (options.keepsDirection) {
        return decoder_.decode(reader_->read(page, {box}, options), reader_->recogniser().alphabet(), nullptr, options)
            .front();
    }
    return readBoxes(page, {box}, nullptr, options).front();
}

std::vector<Region> PaddleReader::readBoxes(PageImage& page, const std::vector<Quad>& boxes, const InkMask* ink,
                                            const ReadOptions& options) {
    return decoder_.decode(readInPageDirection(page, boxes, *reader_, orientation_ ? &*orientation_ : nullptr, options),
                           reader_->recogniser().alphabet(), ink, options, &reader_->recogniser().session().device());
}

std::vector<Region> PaddleReader::readDetected(PageImage& page, const InkMask& ink, const ReadOptions& options) {
    std::vector<Quad> boxes;
    std::vector<Quad> covered;
    std::vector<CurvedBand> bands;
    const std::vector<Region> candidates =
        detector_ ? detector_->detect(page, options.forStage(0, 0.15F), true) : std::vector<Region>();
    for (const Region& found : candidates) {
        if (const auto* outline = std::get_if<PolygonOutline>(&found.outline)) {
            bands.push_back(CurvedBand::of(*outline));
            covered.push_back(found.box);
        } else {
            boxes.push_back(found.box);
        }
    }
    options.report(0.15F);
    mergeOverlappingBoxes(boxes);
    MissedInk missed;
    if (ink.isDocument()) {
        splitAtGutters(boxes, ink);
        extendOverMarks(boxes, ink);
        covered.insert(covered.end(), boxes.begin(), boxes.end());
        missed = findMissedInk(ink, covered);
        if (!reader_->recogniser().alphabet().allows("-")) {
            missed.dashes.clear();
        }
        for (const Quad& dash : missed.dashes) {
            std::erase_if(boxes, [&](const Quad& box) { return contains(box, centreOf(dash)); });
        }
    }

    const auto cap = static_cast<std::size_t>(options.settings.whole("max-boxes"));
    if (candidates.size() + missed.boxes.size() + missed.dashes.size() > cap) {
        missed = {};
        warnOfBoxesPastCap(cap, options);
    }

    const auto detected = std::ssize(boxes);
    boxes.insert(boxes.end(), missed.boxes.begin(), missed.boxes.end());
    std::vector<Region> lines = readBoxes(page, boxes, &ink, options.forStage(0.15F, 1));
    lines.erase(std::remove_if(lines.begin() + detected, lines.end(), std::not_fn(isWorthKeeping)), lines.end());
    const Point along = textDirection(lines);
    for (const Quad& box : missed.dashes) {
        lines.push_back(dashAt(box, along));
    }

    if (!bands.empty()) {
        const StraightenedLines straight(page.pixels(), std::move(bands));
        PageImage strips(straight.pixels());
        for (std::size_t index = 0;
             Region & line : readBoxes(strips, straight.boxes(), nullptr, options.forStage(1, 1))) {
            straight.bendBack(index, line);
            ++index;
            lines.push_back(std::move(line));
        }
    }
    return lines;
}

// On a turned page, a detector runs the digits of a table's column together, and takes words apart.
void PaddleReader::rereadUpright(const cv::Mat& image, std::vector<Region>& lines, const ReadOptions& options) {
    constexpr float kLeastShare = 0.9F;
    constexpr std::size_t kLeastLines = 4;
    const int turns = textRotation(lines) / 90;
    const auto columns = std::ranges::count_if(
        lines, [](const Region& line) { return hasHanOrKana(codePointsOf(line.text)) && line.characters.size() > 1; });
    if (turns == 0 || lines.size() < kLeastLines || (turns == 1 && 2 * columns > std::ssize(lines))) {
        return;
    }
    const cv::Mat upright = turnedAnticlockwise(image, turns);
    PageImage page(upright, &reader_->recogniser().session().device());
    std::vector<Region> again = readDetected(page, InkMask(upright), options.forStage(1, 1));
    if (legibleLettersIn(again) >= kLeastShare * legibleLettersIn(lines)) {
        for (Region& line : again) {
            changeBoxes(line, [&](const Quad& box) { return turnedBack(box, turns, upright.size()); });
        }
        lines = std::move(again);
    }
}

void PaddleReader::rereadUnderStamps(const cv::Mat& image, std::vector<Region>& lines, const ReadOptions& options) {
    constexpr float kTrustedScore = 0.97F;
    constexpr float kUsualLineHeight = 24;
    const Point along = textDirection(lines);
    std::vector<Quad> trusted;
    std::vector<float> heights;
    for (const Region& line : lines) {
        if (line.score >= kTrustedScore && directionOf(line.box).dot(along) > 0.995F) {
            trusted.push_back(bandOf(line.box, -0.3F, 1.3F));
            heights.push_back(heightOf(line.box));
        }
    }
    const float lineHeight = heights.empty() ? kUsualLineHeight : medianOf(heights);
    const std::vector<Point> places = findStampedInk(image, trusted, lineHeight);
    if (places.empty()) {
        return;
    }

    // Whole lines are read again, at the scale at which the page was searched.
    const bool isLevel = std::abs(along.x) >= std::abs(along.y);
    const auto across = isLevel ? &Point::y : &Point::x;
    const auto [first, last] = std::ranges::minmax(places, {}, across);
    const int from = cvFloor(first.*across - 2 * lineHeight);
    const int depth = cvCeil(last.*across + 2 * lineHeight) - from;
    const cv::Rect part = (isLevel ? cv::Rect(0, from, image.cols, depth) : cv::Rect(from, 0, depth, image.rows)) &
                          cv::Rect({}, image.size());
    ReadOptions closer = options.forStage(1, 1);
    closer.settings.set("min-side", options.settings.whole("min-side") * std::min(part.width, part.height) /
                                        std::min(image.cols, image.rows));
    const cv::Mat plain = withoutColouredInk(image(part));
    PageImage page(plain, &reader_->recogniser().session().device());
    for (Region& line : readDetected(page, InkMask(plain), closer)) {
        changeBoxes(line, [&](const Quad& box) {
            return movedBy(box, {static_cast<float>(part.x), static_cast<float>(part.y)});
        });
        const Quad reach = bandOf(line.box, -0.3F, 1.3F);
        if (line.score >= kSureScore &&
            std::ranges::any_of(places, [&](Point place) { return contains(reach, place); })) {
            replaceIfBetter(lines, std::move(line));
        }
    }
}

} // namespace glyphscope
