#pragma once

#include "core/vision/pipeline/region.h"
#include "core/vision/text_decoding/word_list.h"

#include <mutex>
#include <set>
#include <span>

namespace glyphscope {

/// How likely some text is on one page, before its picture is looked at. Several threads may ask at once.
class TextPrior {
public:
    /// Learns the page's scripts and language from its sure characters, and its own words from `sureRuns`, which has no
    /// doubt about a space either. `lists` must outlive it.
    TextPrior(std::span<const Region* const> lines, std::u32string_view sureRuns, const WordLists& lists);

    /// In natural logarithms: about 0 for numbers and known words, and more for what is seldom written.
    float costOf(std::u32string_view text) const;
    bool knows(std::u32string_view word) const;
    /// Whether the page has enough text to tell, and no word of this script.
    bool lacks(Script script) const;

private:
    float costOfWord(std::u32string_view word) const;
    const WordList* language() const;

    const WordLists& lists_;
    std::vector<std::u32string> sureWords_; ///< Of letters only, and not Chinese or Japanese.
    WordList pageWords_;
    std::set<Script> scripts_;
    std::size_t sureLetters_ = 0;
    mutable std::once_flag languageIsChosen_;
    mutable const WordList* language_ = nullptr; ///< A page with no doubts never needs it.
};

} // namespace glyphscope
