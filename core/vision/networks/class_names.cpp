#include "core/vision/networks/class_names.h"

#include "core/base/files.h"
#include "core/base/utf8.h"
#include "core/import/darknet/config.h"
#include "core/vision/networks/huggingface_folder.h"
#include "core/vision/networks/network.h"

#include <algorithm>

#include <yaml-cpp/yaml.h>

namespace glyphscope {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;

/// Its path is relative to where Darknet was started, which is usually the folder above.
fs::path listNamedIn(const fs::path& dataFile) {
    return within(dataFile.string(), [&] {
        std::string stated = darknet::parseDataFile(readFile(dataFile, kMaxTextBytes))["names"];
        require(!stated.empty(), "it has no 'names' line");
        std::ranges::replace(stated, '\\', '/');
        const fs::path folder = fs::absolute(dataFile).parent_path();
        for (const fs::path& candidate :
             {folder / stated, folder.parent_path() / stated, folder / fs::path(stated).filename()}) {
            if (fs::path found = findEntry(candidate.parent_path(), candidate.filename().string()); !found.empty()) {
                return found;
            }
        }
        fail(ErrorKind::BadModel, "its list of names, ", stated, ", does not exist");
    });
}

Names readNames(const fs::path& file) {
    return within(file.string(), [&] { return parseNameList(readModelFile(file, kMaxTextBytes)); });
}

bool isNameList(const fs::path& file) {
    const std::string name = lowerCase(file.filename().string());
    const auto mentions = [&](const char* word) { return name.find(word) != std::string::npos; };
    const std::string extension = extensionOf(file);
    return extension == ".names" || extension == ".labels" ||
           (extension == ".txt" &&
            std::ranges::any_of(std::array{"categor", "class", "coco", "imagenet", "label", "name", "synset"},
                                mentions));
}

/// The lists in a folder, and those that its .data files name.
std::vector<fs::path> listsIn(const fs::path& folder) {
    std::vector<fs::path> lists;
    for (const fs::path& file : visibleEntries(folder)) {
        if (isNameList(file)) {
            lists.push_back(file);
        } else if (extensionOf(file) == ".data" && extensionOf(file.stem()) != ".onnx") {
            try {
                lists.push_back(listNamedIn(file));
            } catch (const Error&) {
                continue; // Darknet ships .data files for lists that it does not ship.
            }
        }
    }
    return lists;
}

/// The list with the network's own name; or else the nearest that fits; or else one beside it, to be reported.
fs::path listAround(const fs::path& network, Dim classes) {
    const fs::path folder = fs::absolute(network).parent_path();
    for (const char* extension : {".names", ".data"}) {
        if (fs::path own = findEntry(folder, network.stem().string() + extension); !own.empty()) {
            return own;
        }
    }
    const auto fits = [&](const fs::path& list) {
        try {
            return classes == 0 || std::ssize(readNames(list)) == classes;
        } catch (const Error&) {
            return false;
        }
    };
    std::vector<fs::path> beside = listsIn(folder);
    if (const fs::path own = findEntry(folder, network.stem().string() + ".txt"); !own.empty() && fits(own)) {
        beside.insert(beside.begin(), own);
    }
    std::vector<fs::path> lists = beside;
    if (lowerCase(folder.filename().string()) == "cfg") { // Darknet's own layout.
        for (const fs::path& other : {folder.parent_path(), folder.parent_path() / "data"}) {
            std::ranges::copy(listsIn(other), std::back_inserter(lists));
        }
    }
    const auto fitting = std::ranges::find_if(lists, fits);
    return fitting != lists.end() ? *fitting : beside.empty() ? fs::path() : beside.front();
}

} // namespace

Names parseNameList(std::string_view text) {
    requireUtf8(text);
    Names names;
    Names unnumbered;
    for (const std::string& line : splitLines(text)) {
        const std::string_view name = trimmed(line);
        if (name.empty()) {
            continue;
        }
        const std::string number = std::to_string(names.size());
        if (name.starts_with(number) && name.find_first_of(" \t:") == number.size() &&
            name.size() > number.size() + 1) {
            unnumbered.emplace_back(trimmed(name.substr(number.size() + 1)));
        }
        names.emplace_back(name);
    }
    return unnumbered.size() == names.size() ? unnumbered : names;
}

// As Python prints them, both are YAML too, but for a backslash in single quotes.
Names parsePythonNames(std::string_view text) {
    require(isUtf8(text), "the class names in its metadata are not UTF-8 text");
    std::string yaml;
    char quote = 0;
    for (std::size_t index = 0; index < text.size(); ++index) {
        const char letter = text[index];
        if (quote != 0 && letter == '\\' && index + 1 < text.size()) {
            const char escaped = text[++index];
            yaml += escaped == '\'' ? std::string("'") : std::string{letter, escaped};
        } else if (letter == quote || (quote == 0 && (letter == '\'' || letter == '"'))) {
            quote = quote == 0 ? letter : '\0';
            yaml += '"';
        } else {
            yaml += letter == '"' ? std::string("\\\"") : std::string(1, letter);
        }
    }
    try {
        const YAML::Node root = YAML::Load(yaml);
        Names names(root.size());
        std::size_t next = 0;
        for (const auto& entry : root) {
            const std::size_t index = root.IsMap() ? entry.first.as<std::size_t>() : next++;
            require(index < names.size(), "its metadata names ", names.size(), " classes, so there is no class ",
                    index);
            names[index] = root.IsMap() ? entry.second.as<std::string>() : entry.as<std::string>();
        }
        return names;
    } catch (const YAML::Exception& error) {
        fail(ErrorKind::BadModel, "the class names in its metadata are damaged: ", error.msg);
    }
}

Names exportedNamesOf(const Network& network, std::vector<fs::path>& files) {
    if (const std::string stated = network.metadata("names"); !stated.empty()) {
        return parsePythonNames(stated);
    }
    HuggingFaceLabels labels = labelsBeside(network.file);
    // transformers makes these up where it was given none. A list beside the network is better.
    if (std::ranges::all_of(labels.names, [](const std::string& name) { return name.starts_with("LABEL_"); })) {
        return {};
    }
    files.push_back(labels.file);
    return std::move(labels.names);
}

void nameClasses(ModelTraits& traits, const NameSources& sources, Dim classes) {
    fs::path file =
        sources.chosen.empty() && sources.embedded.empty() ? listAround(sources.network, classes) : sources.chosen;
    if (extensionOf(file) == ".data") {
        traits.files.push_back(file);
        file = listNamedIn(file);
    }
    traits.classNames = file.empty() ? sources.embedded : readNames(file);
    traits.lacksNames = file.empty() && sources.embedded.empty();
    if (!file.empty()) {
        traits.files.push_back(file);
    }
    require(traits.lacksNames || classes == 0 || std::ssize(traits.classNames) == classes,
            (file.empty() ? sources.network : file).string(), ": it lists ", traits.classNames.size(),
            " names, but the network has ", classes, " classes");
}

std::string classNameOf(const ModelTraits& traits, int classIndex) {
    const bool named = classIndex < std::ssize(traits.classNames) && !traits.classNames[classIndex].empty();
    return named ? traits.classNames[classIndex] : join("class ", classIndex);
}

std::vector<std::vector<std::string>> parseKeyPointNames(std::string_view text) {
    std::vector<std::vector<std::string>> lists;
    try {
        for (std::size_t start = text.find('['); start != std::string_view::npos; start = text.find('[', start + 1)) {
            const std::size_t end = std::min(text.find(']', start), text.size() - 1);
            lists.push_back(parsePythonNames(text.substr(start, end + 1 - start)));
            start = end;
        }
    } catch (const Error&) {
        lists.clear(); // The points are then numbered.
    }
    return lists;
}

} // namespace glyphscope
