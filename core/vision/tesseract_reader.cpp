#include "core/vision/tesseract_reader.h"

#include "core/import/files.h"
#include "core/import/tessdata/importer.h"
#include "core/vision/line_finder.h"
#include "core/vision/line_recogniser.h"
#include "core/vision/pixels.h"

#include <opencv2/imgproc.hpp>

namespace glyphscope {
namespace {

constexpr int kSurroundings = 2;
/// The networks are very sensitive to this: it is the white around a line, as a share of its height.
constexpr double kMargin = 0.15;
constexpr int kLeastWidth = 8;
constexpr int kMostWidth = 16000;

/// Stretches the contrast as Tesseract does, from the peaks and troughs of the middle row.
Tensor normalised(const cv::Mat& line) {
    const auto* row = line.ptr<std::uint8_t>(line.rows / 2);
    std::vector<float> troughs;
    std::vector<float> peaks;
    for (int x = 1; x + 1 < line.cols; ++x) {
        const auto [low, high] = std::minmax(row[x - 1], row[x + 1]);
        if (row[x] <= low && row[x] < high) {
            troughs.push_back(row[x]);
        }
        if (row[x] >= high && row[x] > low) {
            peaks.push_back(row[x]);
        }
    }
    std::ranges::sort(troughs);
    std::ranges::sort(peaks, std::greater{});
    const float black = troughs.empty() ? 0 : troughs[troughs.size() / 4];
    const float white = peaks.empty() ? 255 : peaks[peaks.size() / 4];
    const float scale = 2 / std::max(white - black, 1.0F);

    Tensor tensor(DataType::Float, {1, 1, line.rows, line.cols});
    std::transform(line.data, line.data + line.total(), tensor.floats().begin(),
                   [=](float value) { return std::clamp((value - black) * scale - 1, -1.0F, 1.0F); });
    return tensor;
}

cv::Rect frameOf(const cv::Rect& box) {
    return grown(box, std::max(cvRound(kMargin * box.height), kSurroundings));
}

int scaledWidth(const cv::Rect& frame, int height) {
    return std::clamp(cvRound(static_cast<double>(frame.width) * height / frame.height), kLeastWidth, kMostWidth);
}

LineInput inputOf(const InkPage& page, const cv::Rect& box, int height) {
    const cv::Rect frame = frameOf(box);
    const cv::Rect seen = grown(box, kSurroundings) & cv::Rect({}, page.ink.size());
    cv::Mat line(frame.size(), CV_8U, cv::Scalar(255));
    cv::bitwise_not(page.ink(seen), line(seen - frame.tl()));
    cv::resize(line, line, {scaledWidth(frame, height), height}, 0, 0,
               frame.height > height ? cv::INTER_AREA : cv::INTER_CUBIC);
    return {normalised(line), page.placeInImage(frame)};
}

/// Specks and leftovers of drawings come out as punctuation.
bool hasLetterOrDigit(const Region& line) {
    return std::ranges::any_of(line.characters, [](const Character& character) {
        const auto among = [&](const char* first, const char* last) {
            return character.text >= first && character.text <= last;
        };
        return among("0", "9") || among("A", "Z") || among("a", "z") || among("\u00C0", "\u1FFF") ||
               among("\u3040", "\uD7FF");
    });
}

class TesseractReader final : public Pipeline {
public:
    TesseractReader(std::string name, TesseractModel model, const std::shared_ptr<Backend>& backend)
        : lineHeight_(static_cast<int>(sampleInputShapes(model.graph, 1).front()[2])),
          recogniser_(std::move(name), std::move(model.graph), {model.blankClass, std::move(model.codes)}, backend) {
        traits.kind = "Tesseract language";
        traits.settings.set("threshold", 0.8F);
    }

private:
    std::vector<Region> findRegions(const ImageView& image, const ReadOptions& options) override {
        cv::Mat grey;
        cv::cvtColor(matOf(image), grey, cv::COLOR_BGRA2GRAY);
        const InkPage page = extractInk(grey, options.run);
        const std::vector<cv::Rect> boxes = findLines(page.blobs, page.letterHeight);
        std::vector<int> widths(boxes.size());
        std::ranges::transform(boxes, widths.begin(),
                               [&](const cv::Rect& box) { return scaledWidth(frameOf(box), lineHeight_); });
        std::vector<Region> lines = recogniser_.read(
            widths, [&](std::size_t index) { return inputOf(page, boxes[index], lineHeight_); }, options);
        std::erase_if(lines, [](const Region& line) { return !hasLetterOrDigit(line); });
        return lines;
    }

    int lineHeight_;
    LineRecogniser recogniser_;
};

} // namespace

std::unique_ptr<Pipeline> loadTesseractReader(const std::filesystem::path& file,
                                              const std::shared_ptr<Backend>& backend) {
    return within(file.string(), [&] {
        auto reader =
            std::make_unique<TesseractReader>(file.filename().string(), parseTessdata(readModelFile(file)), backend);
        reader->traits.files = {file};
        return reader;
    });
}

} // namespace glyphscope
