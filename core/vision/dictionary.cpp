#include "core/vision/dictionary.h"

#include "core/graph/error.h"
#include "core/import/files.h"

#include <set>

namespace glyphscope {
namespace {

constexpr std::uintmax_t kMostDictionaryBytes = 4 << 20;

bool fits(const std::vector<std::string>& entries, Dim classes) {
    return classes == std::ssize(entries) + 1 || classes == std::ssize(entries) + 2;
}

} // namespace

std::vector<std::string> parseDictionary(std::string_view text) {
    require(text.find('\0') == std::string_view::npos, "this is not UTF-8 text; save the dictionary as UTF-8");
    std::vector<std::string> entries = splitLines(text);
    for (std::string& entry : entries) {
        if (entry == " ") {
            continue;
        }
        entry.erase(entry.find_last_not_of(" \t") + 1);
        entry.erase(0, entry.find_first_not_of(" \t"));
    }
    std::erase(entries, "");
    return entries;
}

std::vector<std::string> readDictionary(const std::filesystem::path& file) {
    return within(file.string(), [&] { return parseDictionary(readFile(file, kMostDictionaryBytes)); });
}

std::vector<std::string> dictionaryBeside(const std::filesystem::path& network, Dim classes) {
    std::set<std::vector<std::string>> fitting;
    std::string others;
    for (const std::filesystem::path& file : visibleEntries(std::filesystem::absolute(network).parent_path())) {
        if (lowerCase(file.extension().string()) != ".txt") {
            continue;
        }
        try {
            const std::vector<std::string> entries = readDictionary(file);
            if (fits(entries, classes)) {
                fitting.insert(entries);
            }
            others += join("; ", file.filename().string(), " has ", entries.size());
        } catch (const Error& error) {
            others += join("; ", error.what());
        }
    }
    require(fitting.size() == 1, "the recogniser needs exactly one dictionary of ", classes - 2,
            " entries beside it, or --dict", others);
    return *fitting.begin();
}

Alphabet paddleAlphabet(const std::vector<std::string>& entries, Dim classes) {
    require(fits(entries, classes), "the dictionary has ", entries.size(), " entries, but the recogniser's ", classes,
            " classes need ", classes - 2);
    Alphabet alphabet;
    for (Dim label = 1; label < classes; ++label) {
        alphabet.codes.emplace_hint(alphabet.codes.end(), std::vector{label},
                                    label <= std::ssize(entries) ? entries[label - 1] : " ");
    }
    return alphabet;
}

} // namespace glyphscope
