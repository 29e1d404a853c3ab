#pragma once

#include "core/vision/text_decoding/word_list.h"
#include "core/vision/text_detection/ink_mask.h"
#include "core/vision/text_recognition/line_recogniser.h"

namespace glyphscope {

class TextPrior;

/// Turns a page's readings into its final lines. Several threads may use it at once.
class LineDecoder {
public:
    /// Below `noiseScore`, which is the reader's own threshold, a reading is taken for noise. Throws as WordLists does.
    LineDecoder(const ReaderOptions& options, float noiseScore) : lists_(options), noiseScore_(noiseScore) {}

    /// In their order. Doubtful words are searched again with what the lists and the page's sure words tell, and keep
    /// their other readings. `ink` may be null. The lines are shared among the threads of `device`, if there is one.
    std::vector<Region> decode(const std::vector<LineReading>& readings, const Alphabet& alphabet, const InkMask* ink,
                               const ReadOptions& options, Device* device = nullptr) const;

private:
    Region finishLine(const LineReading& reading, const Alphabet& alphabet, const TextPrior& prior,
                      const InkMask* ink) const;

    WordLists lists_;
    float noiseScore_;
};

} // namespace glyphscope
