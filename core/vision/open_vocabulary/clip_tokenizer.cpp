#include "core/vision/open_vocabulary/clip_tokenizer.h"

#include "core/base/files.h"
#include "core/base/json.h"
#include "core/base/utf8.h"

#include <unicode/locid.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>

namespace glyphscope {
namespace {

std::string utf8Of(const icu::UnicodeString& text) {
    std::string bytes;
    return text.toUTF8String(bytes);
}

/// The vocabulary spells a printable byte as that code point, and the others as those from 256 on.
std::string letterForByte(int byte) {
    const auto isPrintable = [](int each) { return (each > 32 && each < 127) || (each > 160 && each != 173); };
    UChar32 letter = 256;
    for (int lower = 0; lower < byte; ++lower) {
        letter += isPrintable(lower) ? 0 : 1;
    }
    return utf8Of(icu::UnicodeString(isPrintable(byte) ? UChar32{byte} : letter));
}

enum class SignKind { Space, Letter, Number, Other };

SignKind kindOfSign(UChar32 sign) {
    const std::uint32_t category = U_GET_GC_MASK(sign);
    return u_isUWhiteSpace(sign) != 0      ? SignKind::Space
           : (category & U_GC_L_MASK) != 0 ? SignKind::Letter
           : (category & U_GC_N_MASK) != 0 ? SignKind::Number
                                           : SignKind::Other;
}

/// Runs of letters, single digits, runs of other signs, and English endings, all in lower case.
std::vector<std::string> clipWordsOf(const std::string& phrase) {
    UErrorCode status = U_ZERO_ERROR;
    const icu::Normalizer2* composer = icu::Normalizer2::getNFCInstance(status);
    require(composer != nullptr, "ICU has no tables of characters");
    icu::UnicodeString text = composer->normalize(icu::UnicodeString::fromUTF8(phrase), status);
    text.toLower(icu::Locale::getRoot());
    std::vector<std::string> words;
    for (int start = 0; start < text.length();) {
        const SignKind kind = kindOfSign(text.char32At(start));
        int end = text.moveIndex32(start, 1);
        while (kind != SignKind::Number && end < text.length() && kindOfSign(text.char32At(end)) == kind) {
            end = text.moveIndex32(end, 1);
        }
        for (const icu::UnicodeString ending : {"'s", "'t", "'re", "'ve", "'m", "'ll", "'d"}) {
            end = text.compare(start, ending.length(), ending) == 0 ? start + ending.length() : end;
        }
        if (kind != SignKind::Space) {
            words.push_back(utf8Of(text.tempSubStringBetween(start, end)));
        }
        start = end;
    }
    return words;
}

} // namespace

ClipTokenizer::ClipTokenizer(const std::filesystem::path& vocabulary, const std::filesystem::path& merges)
    : vocabularyFile_(vocabulary.string()) {
    within(vocabularyFile_, [&] {
        const Json root = parseJson(readModelFile(vocabulary, kMaxTextBytes));
        readingJson("a vocabulary", [&] {
            for (const auto& [piece, id] : root.get_ref<const Json::object_t&>()) {
                ids_[piece] = wholeNumber(id);
            }
        });
    });
    within(merges.string(), [&] {
        const std::string text = readModelFile(merges, kMaxTextBytes);
        requireUtf8(text);
        for (const std::string& line : splitLines(text)) {
            ranks_.emplace(trimmed(line), ranks_.size());
        }
        // Every piece of several letters comes from a merge, so a list that is cut short would spell words wrongly.
        constexpr std::size_t kUnmergedPieces = 2 * 256 + 2;
        require(ranks_.size() + kUnmergedPieces >= ids_.size(), "the file is cut short");
    });
}

Dim ClipTokenizer::idOf(const std::string& piece) const {
    const auto found = ids_.find(piece);
    require(found != ids_.end(), vocabularyFile_, ": it lacks the token '", piece, "'");
    return found->second;
}

std::vector<std::string> ClipTokenizer::piecesOf(const std::string& word) const {
    std::vector<std::string> pieces;
    for (const char byte : word) {
        pieces.push_back(letterForByte(static_cast<unsigned char>(byte)));
    }
    pieces.back() += "</w>";
    for (;;) {
        std::pair best{std::numeric_limits<std::size_t>::max(), pieces.size()};
        for (std::size_t first = 0; first + 1 < pieces.size(); ++first) {
            if (const auto rank = ranks_.find(pieces[first] + ' ' + pieces[first + 1]); rank != ranks_.end()) {
                best = std::min(best, {rank->second, first});
            }
        }
        if (best.second == pieces.size()) {
            return pieces;
        }
        pieces[best.second] += pieces[best.second + 1];
        pieces.erase(pieces.begin() + static_cast<Dim>(best.second) + 1);
    }
}

std::vector<Dim> ClipTokenizer::tokensOf(const std::string& text) const {
    std::vector<Dim> tokens{idOf("<|startoftext|>")};
    for (const std::string& word : clipWordsOf(text)) {
        for (const std::string& piece : piecesOf(word)) {
            tokens.push_back(idOf(piece));
        }
    }
    tokens.push_back(idOf("<|endoftext|>"));
    return tokens;
}

} // namespace glyphscope
