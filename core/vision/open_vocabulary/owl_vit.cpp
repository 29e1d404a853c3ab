#include "core/vision/open_vocabulary/owl_vit.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/graph/inference.h"
#include "core/runtime/session.h"
#include "core/vision/networks/huggingface_preprocessor.h"
#include "core/vision/objects/suppression.h"
#include "core/vision/open_vocabulary/clip_tokenizer.h"
#include "core/vision/open_vocabulary/queries.h"
#include "core/vision/pipeline/box.h"
#include "core/vision/pipeline/geometry.h"
#include "core/vision/pipeline/network_input.h"

#include <mutex>
#include <numeric>

namespace glyphscope {
namespace {

using Embedding = std::vector<float>;

float dotOf(std::span<const float> a, std::span<const float> b) {
    return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0F);
}

float lengthOfEmbedding(std::span<const float> values) {
    return std::sqrt(dotOf(values, values)) + 1e-6F;
}

Embedding unitEmbedding(std::span<const float> values) {
    Embedding unit(values.size());
    std::ranges::transform(values, unit.begin(),
                           [length = lengthOfEmbedding(values)](float value) { return value / length; });
    return unit;
}

/// The image network's outputs. Boxes are in the image's pixels.
struct Patches {
    Tensors outputs;
    Point imageSize;

    Dim count() const { return outputs[1].shape()[1]; }
    Dim depth() const { return outputs[1].shape()[2]; }
    std::span<const float> embeddingAt(Dim patch) const {
        return outputs[1].floats().subspan(patch * depth(), depth());
    }

    Detection boxAt(Dim patch) const {
        const std::span<const float> box = outputs[0].floats().subspan(patch * 4, 4);
        return {{box[0] * imageSize.x, box[1] * imageSize.y}, {box[2] * imageSize.x, box[3] * imageSize.y}};
    }

    float scoreOf(Dim patch, float cosine) const {
        const float raw = outputs[3].floats()[patch];
        return 1 / (1 + std::exp(-(cosine + outputs[2].floats()[patch]) * (raw > 0 ? raw + 1 : std::exp(raw))));
    }
};

struct Query {
    int classIndex;
    Embedding embedding; ///< Of length 1.
};

/// One box for each patch, with its best query.
std::vector<Detection> matchPatches(const Patches& patches, const std::vector<Query>& queries, float threshold) {
    std::vector<Detection> found;
    for (Dim patch = 0; patch < patches.count() && !queries.empty(); ++patch) {
        const std::span<const float> own = patches.embeddingAt(patch);
        Detection box = patches.boxAt(patch);
        float best = -std::numeric_limits<float>::infinity();
        for (const Query& query : queries) {
            require(query.embedding.size() == own.size(), "an example was picked with another model; pick it again");
            if (const float dot = dotOf(own, query.embedding); dot > best) {
                best = dot;
                box.classIndex = query.classIndex;
            }
        }
        box.score = patches.scoreOf(patch, best / lengthOfEmbedding(own));
        if (box.score >= threshold) {
            found.push_back(box);
        }
    }
    return found;
}

class OwlVit final : public OpenVocabularyDetector {
public:
    OwlVit(Network network, const std::shared_ptr<Backend>& backend)
        : backend_(backend), file_(network.file), weights_(network.weightFiles.front()) {
        traits = {.task = Task::Detection, .kind = translatable("OWL-ViT detector"), .files = network.sources()};
        const auto side = static_cast<int>(network.fixedSize(2));
        recipe_ = {
            .size = {side, side},
            .filter = InputRecipe::Filter::SmoothCubic,
            .normalisation = {{0.48145466F, 0.4578275F, 0.40821073F}, {0.26862954F, 0.26130258F, 0.27577711F}, true},
            .hasFixedSize = true};
        if (const auto file = findEntry(file_.parent_path(), "preprocessor_config.json"); !file.empty()) {
            recipe_ = readPreprocessorColours(file, recipe_);
            traits.files.push_back(file);
        }
        for (const std::string name : {"vocab.json", "merges.txt"}) {
            require(!traits.files.emplace_back(findEntry(file_.parent_path(), name)).empty(), file_.string(),
                    ": it needs its ", name, " beside it");
        }
        vocabulary_ = traits.files.end()[-2];
        merges_ = traits.files.back();
        traits.settings.set("find", "");
        traits.settings.set("examples", "");
        traits.settings.choose("nms", Suppression::Kind::None);
        traits.settings.set("nms-threshold", 0.5F);
        traits.settings.set("max-boxes", 300);
        traits.settings.set("threshold", 0.1F);
        session_ = network.intoSession(backend);
    }

    Session* encoderSession() override { return session_.get(); }

    // Of the boxes that fit nearly as well as the best, the one that is least like the rest of the image.
    Embedding embeddingOf(const ImageView& image, const Quad& box, const ReadOptions& options) override {
        constexpr float kLeastShareOfBest = 0.8F;
        const Patches patches = patchesOf(image, options);
        const Box wanted = Box::around(box);
        std::vector<float> overlaps;
        Embedding sum(patches.depth());
        for (Dim patch = 0; patch < patches.count(); ++patch) {
            const Box own = Box::around(patches.boxAt(patch).corners());
            overlaps.push_back(own.sharedArea(wanted) / (own.area() + wanted.area() - own.sharedArea(wanted)));
            std::ranges::transform(sum, patches.embeddingAt(patch), sum.begin(), std::plus());
        }
        const float least = kLeastShareOfBest * std::ranges::max(overlaps);
        std::pair best{std::numeric_limits<float>::infinity(), Dim{-1}};
        for (Dim patch = 0; patch < patches.count(); ++patch) {
            if (overlaps[patch] >= least && least > 0) {
                best = std::min(best, {dotOf(sum, patches.embeddingAt(patch)), patch});
            }
        }
        if (best.second < 0) {
            fail(ErrorKind::BadInput, "the model sees no object in the example's box");
        }
        return unitEmbedding(patches.embeddingAt(best.second));
    }

    void prepareFor(const ReadOptions& options) override { queriesFor(phrasesIn(options.settings), options); }

private:
    Patches patchesOf(const ImageView& image, const ReadOptions& options) {
        Patches patches{recipe_.networkInput(*session_, matOf(image)).run(options).front(),
                        {static_cast<float>(image.width), static_cast<float>(image.height)}};
        require(patches.outputs[0].count() == 4 * patches.count(), weights_.string(),
                ": its heads give no classes or no boxes");
        return patches;
    }

    /// The text network is as large as the other and seldom needed, so it is loaded only for new phrases.
    void learn(const std::vector<std::string>& phrases, const ReadOptions& options) {
        constexpr std::size_t kLongestPhrase = 500;
        const ClipTokenizer tokenizer(vocabulary_, merges_);
        Graph graph = importModel(file_, {.weights = weights_, .wantsPromptNetwork = true}).graph;
        const Dim length = sampleInputShapes(graph, 1).front()[1];
        std::vector<Tensors> items;
        std::vector<Dim> ends;
        for (const std::string& words : phrases) {
            std::vector<Dim> tokens = words.size() <= kLongestPhrase ? tokenizer.tokensOf(words) : Shape(length + 1);
            if (std::ssize(tokens) > length) {
                fail(ErrorKind::Limit, "'", words.substr(0, kLongestPhrase),
                     "' is too long for the model, which takes ", length - 2,
                     " tokens; put commas between the things to find");
            }
            ends.push_back(std::ssize(tokens) - 1);
            tokens.resize(length);
            items.push_back({Tensor::of({1, length}, tokens)});
        }
        const std::vector<Tensors> states = within(weights_.string(), [&] {
            return Session::optimised("text encoder", std::move(graph), backend_)
                ->runPacked(items, {.stop = options.run.stop, .isExact = true});
        });
        for (std::size_t index = 0; index < phrases.size(); ++index) {
            const Tensor& own = states[index].front();
            known_[phrases[index]] = unitEmbedding(own.floats().subspan(ends[index] * own.shape()[2], own.shape()[2]));
        }
    }

    std::vector<Query> queriesFor(const std::vector<std::string>& phrases, const ReadOptions& options) {
        const std::scoped_lock lock(mutex_);
        std::vector<std::string> unknown = phrases;
        std::erase_if(unknown, [this](const std::string& words) { return known_.contains(words); });
        if (!unknown.empty()) {
            learn(unknown, options);
        }
        std::vector<Query> queries;
        queries.reserve(phrases.size());
        for (const std::string& words : phrases) {
            queries.push_back({static_cast<int>(queries.size()), known_.at(words)});
        }
        return queries;
    }

    std::vector<Region> findRegions(const ImageView& image, const ReadOptions& options) override {
        const Settings& settings = options.settings;
        const std::vector<std::string> names = soughtNamesIn(settings);
        if (names.empty()) {
            options.warn(phrase("nothing was looked for, since no words and no example were given"));
            return {};
        }
        const std::vector<Query> phrases = queriesFor(phrasesIn(settings), options);
        std::vector<Query> examples;
        for (const auto& [name, embedding] : examplesIn(settings)) {
            examples.push_back(
                {static_cast<int>(std::ranges::find(names, name) - names.begin()), unitEmbedding(embedding)});
        }
        const Patches patches = patchesOf(image, options);
        const float threshold = settings.number("threshold");
        // An example matches many patches of one object, so its boxes are always thinned.
        std::vector<Detection> found =
            suppress(matchPatches(patches, examples, threshold),
                     {.threshold = 0.3F, .mostBoxes = static_cast<std::size_t>(patches.count())});
        std::ranges::copy(matchPatches(patches, phrases, threshold), std::back_inserter(found));
        const Suppression suppression{.kind = settings.choice<Suppression::Kind>("nms"),
                                      .threshold = settings.number("nms-threshold"),
                                      .imageSize = patches.imageSize,
                                      .mostBoxes = static_cast<std::size_t>(settings.whole("max-boxes"))};
        std::vector<Region> regions;
        for (const Detection& box : suppress(std::move(found), suppression, options.warn)) {
            regions.push_back({.box = clampedTo(box.corners(), image.width, image.height),
                               .score = box.score,
                               .kind = RegionKind::Object,
                               .label = names.at(box.classIndex),
                               .classIndex = box.classIndex});
        }
        return regions;
    }

    std::shared_ptr<Backend> backend_;
    std::filesystem::path file_;
    std::filesystem::path weights_;
    std::filesystem::path vocabulary_;
    std::filesystem::path merges_;
    InputRecipe recipe_;
    std::unique_ptr<Session> session_;
    std::mutex mutex_;
    std::map<std::string, Embedding> known_; ///< By phrase.
};

} // namespace

std::unique_ptr<Pipeline> makeOwlVit(Network network, const std::shared_ptr<Backend>& backend) {
    return std::make_unique<OwlVit>(std::move(network), backend);
}

} // namespace glyphscope
