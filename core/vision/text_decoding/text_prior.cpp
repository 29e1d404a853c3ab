#include "core/vision/text_decoding/text_prior.h"

#include "core/base/utf8.h"

namespace glyphscope {

namespace {

constexpr float kSureCharacter = 0.9F;
/// Names and abbreviations are often in no list, so capitals make that count for less.
constexpr float kUnknownWord = 4;
constexpr float kUnknownName = 2.5F;
constexpr float kUnknownCode = 1.5F;
/// Lists are full of these, and nearly any two letters are a word.
constexpr float kShortWord = 1;
/// For each odd change of case, and for a stray digit or letter.
constexpr float kMixedKinds = 1;
constexpr float kMixedScripts = 5;
constexpr float kForeignScript = 3;
/// Taken off for each Chinese character that goes on with a word: a wrong one breaks its word in two.
constexpr float kJoinedHan = 3;

/// From a small letter to a capital, and back after several.
int caseChangesIn(std::u32string_view word) {
    int changes = 0;
    for (std::size_t place = 1; place < word.size(); ++place) {
        const char32_t before = word[place - 1];
        const bool followsCapitals =
            place > 1 && isUpperCase(word[place - 2]) && isUpperCase(before) && isLowerCase(word[place]);
        changes += (isLowerCase(before) && isUpperCase(word[place])) || followsCapitals ? 1 : 0;
    }
    return changes;
}

/// One digit among letters, or one letter within a number. A word with more of both is a code, which can be anything.
bool hasStrayKind(std::u32string_view word) {
    const auto digits = std::ranges::count_if(word, isDigit);
    return word.size() > 1 &&
           (digits == 1 || (digits + 1 == std::ssize(word) && isDigit(word.front()) && isDigit(word.back())));
}

} // namespace

TextPrior::TextPrior(std::span<const Region* const> lines, std::u32string_view sureRuns, const WordLists& lists)
    : lists_(lists), pageWords_(lists.areUsed() ? sureRuns : std::u32string_view()) {
    constexpr char32_t kDoubtMark = U'ʬ'; // A letter, so that it spoils its whole word.

    for (const Region* line : lines) {
        std::u32string text;
        for (const Character& character : line->characters) {
            const std::u32string letters = codePointsOf(character.text);
            const bool spoils = character.score < kSureCharacter && std::ranges::any_of(letters, isLetterOrDigit) &&
                                !hasHanOrKana(letters);
            text += spoils ? std::u32string{kDoubtMark} : letters;
        }
        forEachWord(text, [&](std::u32string_view word) {
            if (word.size() < 2 || word.find(kDoubtMark) != std::u32string_view::npos) {
                return;
            }
            const Script script = scriptOf(word.front());
            if (script != Script::None &&
                std::ranges::all_of(word, [&](char32_t letter) { return scriptOf(letter) == script; })) {
                scripts_.insert(script);
                sureLetters_ += word.size();
                if (word.size() > 2 && script != Script::Han) {
                    sureWords_.emplace_back(word);
                }
            }
        });
    }
}

const WordList* TextPrior::language() const {
    std::call_once(languageIsChosen_,
                   [this] { language_ = lists_.areUsed() ? lists_.languageOf(sureWords_) : nullptr; });
    return language_;
}

bool TextPrior::knows(std::u32string_view word) const {
    return lists_.own().contains(word) || (word.size() > 2 && pageWords_.contains(word)) ||
           (language() != nullptr && language()->contains(word));
}

bool TextPrior::lacks(Script script) const {
    constexpr std::size_t kEnoughLetters = 20;
    return sureLetters_ >= kEnoughLetters && !scripts_.contains(script);
}

float TextPrior::costOf(std::u32string_view text) const {
    float cost = 0;
    forEachWord(text, [&](std::u32string_view word) { cost += costOfWord(inOneScript(word)); });
    return cost;
}

float TextPrior::costOfWord(std::u32string_view word) const {
    const auto* letter = std::ranges::find_if(word, [](char32_t each) { return scriptOf(each) != Script::None; });
    if (letter == word.end() || lists_.own().contains(word)) {
        return 0;
    }
    const Script script = scriptOf(*letter);
    float cost = lacks(script) ? kForeignScript : 0;
    if (script == Script::Han) {
        return cost - (lists_.areUsed() ? kJoinedHan * static_cast<float>(joinedHanIn(word)) : 0);
    }
    if (std::ranges::any_of(
            word, [&](char32_t each) { return scriptOf(each) != Script::None && scriptOf(each) != script; })) {
        cost = kMixedScripts;
    }
    const int changes = std::min(caseChangesIn(word), 2) + (hasStrayKind(word) ? 1 : 0);
    const bool isCode = std::ranges::any_of(word, isDigit);
    if (!isCode || !pageWords_.contains(word)) {
        cost += kMixedKinds * static_cast<float>(changes);
    }
    const bool isJudged = language() != nullptr ? language()->script() == script : lists_.own().script() == script;
    if (!isJudged) {
        return cost;
    }
    if (knows(word)) {
        return cost + (word.size() <= 2 ? kShortWord : 0);
    }
    return cost + (isCode ? kUnknownCode : isUpperCase(*letter) ? kUnknownName : kUnknownWord);
}

} // namespace glyphscope
