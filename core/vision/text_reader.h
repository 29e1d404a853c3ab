#pragma once

#include "core/runtime/run_context.h"
#include "core/vision/text_line.h"

#include <cstdint>
#include <functional>
#include <optional>

namespace glyphscope {

/// Pixels of four bytes: blue, green, red and one that is ignored.
struct ImageView {
    const std::uint8_t* pixels = nullptr;
    int width = 0;
    int height = 0;
    std::size_t bytesPerRow = 0;
};

struct ReadOptions {
    /// Lines with a lower score are dropped. Each kind of reader has its own default.
    std::optional<float> threshold{};
    /// The most lines in one run of a network. It changes speed and memory, never the result.
    int batchSize = 64;
    RunContext run{};
    /// Called now and then with the share that is done: from any thread, but never from two at once.
    std::function<void(float)> progress{};

    void report(float share) const {
        if (progress) {
            progress(share);
        }
    }
};

/// Finds the lines of text in an image and reads them.
class TextReader {
public:
    TextReader() = default;
    TextReader(const TextReader&) = delete;
    TextReader& operator=(const TextReader&) = delete;
    virtual ~TextReader() = default;

    /// In reading order, and inside the image.
    std::vector<TextLine> read(const ImageView& image, const ReadOptions& options = {});

private:
    /// In any order.
    virtual std::vector<TextLine> findAndRecognise(const ImageView& image, const ReadOptions& options) = 0;
    virtual float defaultThreshold() const = 0;
};

} // namespace glyphscope
