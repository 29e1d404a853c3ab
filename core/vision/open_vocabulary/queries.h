#pragma once

#include "core/vision/pipeline/pipeline.h"

namespace glyphscope {

// What a detector with an open vocabulary is asked for. It is held in two settings, so it is saved with the others,
// and a change makes earlier results outdated.

struct ExampleObject {
    std::string name;
    std::vector<float> embedding;
};

inline bool findsByWords(const ModelTraits& traits) {
    return traits.settings.has("find");
}

/// The phrases of the setting "find", each once.
std::vector<std::string> phrasesIn(const Settings& settings);
/// Throws if the setting "examples" is damaged.
std::vector<ExampleObject> examplesIn(const Settings& settings);
void setExamples(Settings& settings, const std::vector<ExampleObject>& examples);
/// The phrases, and then the other names of the examples. A class's number is its place here.
std::vector<std::string> soughtNamesIn(const Settings& settings);

class OpenVocabularyDetector : public Pipeline {
public:
    /// For an ExampleObject: what the model sees in a box of an image.
    virtual std::vector<float> embeddingOf(const ImageView& image, const Quad& box, const ReadOptions& options) = 0;
    /// Does the work on the phrases ahead of the first image. Throws for one that is too long.
    virtual void prepareFor(const ReadOptions& options) = 0;
};

} // namespace glyphscope
