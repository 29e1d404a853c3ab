#pragma once

#include "core/vision/pipeline/pipeline.h"

#include "core/graph/shape.h"

namespace glyphscope {

/// One name per line. Blank lines and spaces around a name are ignored, and so is a line number before every name.
std::vector<std::string> parseNameList(std::string_view text);
/// A Python dict from numbers to names, or a list of names, as Ultralytics writes them into a model.
std::vector<std::string> parsePythonNames(std::string_view text);

struct Network;

/// Those in its metadata, or else in the id2label of a config.json beside it, which is then added to `files`.
std::vector<std::string> exportedNamesOf(const Network& network, std::vector<std::filesystem::path>& files);

/// Where a network's class names may come from, in order of priority.
struct NameSources {
    std::filesystem::path chosen;      ///< A list or a Darknet .data file that the user named.
    std::vector<std::string> embedded; ///< From the model's own files.
    std::filesystem::path network;     ///< Lists are looked for around it.
};

/// Sets the traits' names. `classes` is 0 if the network does not tell. Throws, with both counts, for a list of the
/// wrong length. With no list, the classes are numbered.
void nameClasses(ModelTraits& traits, const NameSources& sources, Dim classes);

/// Also for a class that the list lacks.
std::string classNameOf(const ModelTraits& traits, int classIndex);

/// Ultralytics' dict from the classes' numbers to lists of names. None if it has another form.
std::vector<std::vector<std::string>> parseKeyPointNames(std::string_view text);

} // namespace glyphscope
