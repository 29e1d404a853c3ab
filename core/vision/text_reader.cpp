#include "core/vision/text_reader.h"

#include "core/vision/geometry.h"

#include <mutex>

#include <opencv2/core/utility.hpp>

namespace glyphscope {

std::vector<TextLine> TextReader::read(const ImageView& image, const ReadOptions& options) {
    // The backend's threads are the whole budget; a second pool would only compete with them for the cores.
    static std::once_flag limited;
    std::call_once(limited, [] { cv::setNumThreads(0); });

    std::vector<TextLine> lines = findAndRecognise(image, options);
    const float threshold = options.threshold.value_or(defaultThreshold());
    std::erase_if(lines, [threshold](const TextLine& line) { return line.text.empty() || !(line.score >= threshold); });
    for (TextLine& line : lines) {
        line.box = clampedTo(line.box, image.width, image.height);
        for (Character& character : line.characters) {
            character.box = clampedTo(character.box, image.width, image.height);
        }
    }
    sortIntoReadingOrder(lines);
    return lines;
}

} // namespace glyphscope
