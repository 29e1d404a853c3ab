#include "core/import/files.h"

#include "core/graph/error.h"

#include <algorithm>
#include <bit>
#include <fstream>

namespace glyphscope {

static_assert(std::endian::native == std::endian::little, "Model files are read without swapping bytes.");

std::string readFile(const std::filesystem::path& file, std::uintmax_t maxBytes) {
    std::error_code problem;
    const std::uintmax_t size = std::filesystem::file_size(file, problem);
    if (problem) {
        fail(ErrorKind::BadInput, problem.message());
    }
    if (size > maxBytes) {
        fail(ErrorKind::Limit, "the file has ", size, " bytes, and the limit is ", maxBytes);
    }
    std::string bytes(size, '\0');
    std::ifstream stream(file, std::ios::binary);
    if (!stream.read(bytes.data(), static_cast<std::streamsize>(size))) {
        fail(ErrorKind::BadInput, "cannot be read: ", std::generic_category().message(errno));
    }
    return bytes;
}

bool isFolder(const std::filesystem::path& path) {
    std::error_code problem;
    return std::filesystem::is_directory(path, problem);
}

std::vector<std::filesystem::path> visibleEntries(const std::filesystem::path& folder) {
    std::vector<std::filesystem::path> entries;
    std::error_code problem;
    for (std::filesystem::directory_iterator entry(folder, problem), end; entry != end; entry.increment(problem)) {
        if (!entry->path().filename().string().starts_with('.')) {
            entries.push_back(entry->path());
        }
    }
    std::ranges::sort(entries);
    return entries;
}

std::string lowerCase(std::string text) {
    for (char& letter : text) {
        letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    }
    return text;
}

std::vector<std::string> splitLines(std::string_view text) {
    constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
    if (text.starts_with(kByteOrderMark)) {
        text.remove_prefix(kByteOrderMark.size());
    }
    std::vector<std::string> lines;
    while (!text.empty()) {
        const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
        lines.emplace_back(text.substr(0, end));
        text.remove_prefix(std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size()));
    }
    return lines;
}

std::string_view ByteReader::take(std::uint64_t count) {
    require(count <= rest_.size(), "the data ends early, so the file is cut short or damaged");
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
}

} // namespace glyphscope
