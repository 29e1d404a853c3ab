#pragma once

#include "core/runtime/run_context.h"
#include "core/vision/pipeline/reader_options.h"
#include "core/vision/pipeline/region.h"
#include "core/vision/pipeline/settings.h"

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <set>

namespace glyphscope {

/// Pixels of four bytes: blue, green, red and one that is ignored.
struct ImageView {
    const std::uint8_t* pixels = nullptr;
    int width = 0;
    int height = 0;
    std::size_t bytesPerRow = 0;
};

/// Fills `target`, whose pixels must be writable, with the contents of `box` turned upright.
void cutOut(const ImageView& image, const Quad& box, const ImageView& target);

/// What a model's files say about it.
struct ModelTraits {
    Task task = Task::Text;
    std::string kind{}; ///< For people, such as "YOLOX detector".
    /// Every setting that applies to it, with the model's own value.
    Settings settings{};
    /// The keys whose values are only what is usual, because the files do not tell.
    std::set<std::string> guessed{};
    /// The keys that the network leaves no choice in.
    std::set<std::string> fixed{};
    std::vector<std::string> classNames{};
    /// A pose model's, for each class, if its file has them.
    std::vector<std::vector<std::string>> keyPointNames{};
    /// A PaddleOCR recogniser's, in its order.
    std::vector<std::string> dictionary{};
    bool lacksNames = false; ///< Its classes are only numbered.
    bool givesMasks = false;
    bool givesKeyPoints = false;
    bool lacksDetector = false; ///< The line finder stands in for a recogniser's detector.
    /// All that it was read from.
    std::vector<std::filesystem::path> files{};
    ReaderOptions readerOptions{};
};

struct NetworkInput;

class Session;

/// In pixels of the upright image.
struct Area {
    int left = 0;
    int top = 0;
    int width = 0;
    int height = 0;
};

/// Says what a person wants of an image. A model takes the parts that it understands, and refuses any other.
struct Prompt {
    std::optional<Quad> box{};
    std::vector<Point> points{};
    std::vector<std::string> words{};
    std::vector<Point> excluded{}; ///< They lie outside what is wanted.
    /// A lone point is answered with several outlines. With this, so is any other prompt.
    bool wantsChoices = false;

    friend bool operator==(const Prompt&, const Prompt&) = default;
};

struct ReadOptions {
    /// Changes to the model's own settings. Those that do not apply to it are ignored.
    Settings settings{};
    /// The most lines in one run of a network. It changes speed and memory, never the result. 0 suits the device.
    int batchSize = 0;
    RunContext run{};
    /// Called now and then with the share that is done: from any thread, but never from two at once.
    std::function<void(float)> progress{};
    /// Shown what each run of a network gets, from any thread.
    std::function<void(const NetworkInput&)> onNetworkInput{};
    /// The only part to read. Results keep the whole image's coordinates.
    std::optional<Area> area{};
    /// With any, the result is the answer to each in turn, whatever its score, and `area` does not apply.
    std::vector<Prompt> prompts{};
    /// A prompt's box is read from its first corner on, even if it would read better another way up.
    bool keepsDirection = false;
    /// Whether lines that are in doubt are read again with care, and decoded with the word lists.
    bool rereadsDoubts = true;
    /// Told of what a result leaves out, in a sentence that does not name the file. Only from the calling thread.
    std::function<void(const std::string&)> warn{};

    /// For a stage that covers [from, to] of the progress. It refers to these options.
    ReadOptions forStage(float from, float to) const {
        ReadOptions part = *this;
        part.progress = [this, from, to](float share) { report(std::lerp(from, to, share)); };
        return part;
    }

    void report(float share) const {
        if (progress) {
            progress(share);
        }
    }
};

/// A loaded model, from an image to its regions. Several threads may read with one at once.
class Pipeline {
public:
    Pipeline() = default;
    Pipeline(const Pipeline&) = delete;
    Pipeline& operator=(const Pipeline&) = delete;
    virtual ~Pipeline() = default;

    ModelTraits traits;

    /// Text comes in reading order and inside the image. Objects and classes come best first; a class's box is the
    /// whole image.
    std::vector<Region> read(const ImageView& image, const ReadOptions& options = {});

    /// A text reader's answer to a box: its contents as one line, however badly they read.
    Region readLine(const ImageView& image, const Quad& box, ReadOptions options);

    /// The network that does most of the work, if a sample of text can tell whether it stands a lower precision.
    virtual Session* checkableSession() { return nullptr; }
    /// The large network that sees a whole photo, if there is one. A sample photo can tell whether it stands a lower
    /// precision.
    virtual Session* encoderSession() { return nullptr; }
    /// Its other networks, for which only their own outputs can tell that.
    virtual std::vector<Session*> otherSessions() { return {}; }

private:
    /// By default, a text reader takes a box, and all else is refused.
    virtual std::vector<Region> answer(const ImageView& image, const Prompt& prompt, const ReadOptions& options);
    /// By default it reads the box as a small page.
    virtual Region recogniseBox(const ImageView& image, const Quad& box, const ReadOptions& options);
    /// In any order. `options` hold every setting of the traits.
    virtual std::vector<Region> findRegions(const ImageView& image, const ReadOptions& options) = 0;
};

} // namespace glyphscope
