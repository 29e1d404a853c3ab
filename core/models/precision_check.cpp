#include "core/models/precision_check.h"

#include "core/base/cache_file.h"
#include "core/base/edit_distance.h"
#include "core/input/image_loader.h"
#include "core/input/image_view.h"
#include "core/models/samples/sample_scene.h"
#include "core/qt/qt_strings.h"
#include "core/runtime/job_report.h"
#include "core/runtime/session.h"
#include "core/vision/pipeline/geometry.h"
#include "core/vision/pipeline/network_input.h"
#include "core/vision/segmentation/segmenter.h"

#include <QImage>
#include <QStandardPaths>

namespace glyphscope {
namespace {

/// The sample is a stack of lines of this height.
constexpr int kSampleLineHeight = 24;
constexpr float kMostScoreChange = 0.03F;
/// A share of the outputs. With more, the edges of masks and the scores of objects move visibly.
constexpr double kMostEncoderError = 0.015;

QImage loadSample() {
    return loadImage({":/resources/sample/lines.png"});
}

/// An overflow fails the check, although its run in f32 would pass.
RunContext contextNoting(bool& overflows, const std::stop_token& stop) {
    return {.stop = stop, .onOverflow = [&overflows](const std::string& /*network*/) { overflows = true; }};
}

std::vector<Region> readSampleLines(Pipeline& pipeline, const QImage& sample, const RunContext& context) {
    ReadOptions options{.run = context, .rereadsDoubts = false};
    options.settings.set("orientation", "off");
    std::vector<Region> lines;
    for (int top = 0; top < sample.height(); top += kSampleLineHeight) {
        const Quad box = movedBy(wholeImage(sample.width(), kSampleLineHeight), {0, static_cast<float>(top)});
        lines.push_back(pipeline.readLine(viewOf(sample), box, options));
    }
    return lines;
}

bool readsAlike(const std::vector<Region>& exact, const std::vector<Region>& rough) {
    constexpr float kLegibleScore = 0.8F; // A line in a script that the model lacks is noise in any precision.

    constexpr qsizetype kLeastCharacters = 40;
    qsizetype characters = 0;
    qsizetype changes = 0;
    for (std::size_t index = 0; index < exact.size(); ++index) {
        if (exact[index].score < kLegibleScore) {
            continue;
        }
        if (!(std::abs(rough[index].score - exact[index].score) <= kMostScoreChange)) {
            return false;
        }
        characters += std::ssize(exact[index].characters);
        changes += static_cast<qsizetype>(editDistance(exact[index].text, rough[index].text));
    }
    return characters >= kLeastCharacters && 100 * changes <= characters;
}

std::string verdictKeyFor(const Pipeline& pipeline, const Device& device) {
    constexpr int kRevisionOfChecks = 5;
    std::string key =
        join(GLYPHSCOPE_VERSION, kRevisionOfChecks, device.description(), pipeline.traits.readerOptions.allowed);
    for (const Precision precision : device.fasterPrecisions()) {
        key += nameOf(precision);
    }
    for (const std::filesystem::path& file : pipeline.traits.files) {
        std::error_code problem;
        key += join(std::filesystem::absolute(file, problem), std::filesystem::file_size(file, problem), ' ',
                    std::filesystem::last_write_time(file, problem).time_since_epoch().count());
    }
    return key;
}

/// With 8 bits, errors that are small on the whole still move the scores beside coordinates, and masks on photos.
double limitFor(Precision precision, double mostError) {
    return precision == Precision::Int8 || precision == Precision::BFloat16 ? mostError / 10 : mostError;
}

/// The root mean square of the difference is at most a share of that of the values, and integers are equal.
bool isAlike(const Tensor& exact, const Tensor& rough, double mostError) {
    if (exact.type() != DataType::Float || exact.shape() != rough.shape()) {
        return exact.shape() == rough.shape() && std::ranges::equal(exact.bytes(), rough.bytes());
    }
    double power = 0;
    double noise = 0;
    const std::span<const float> found = rough.floats();
    for (std::size_t index = 0; const double value : exact.floats()) {
        power += value * value;
        noise += std::pow(found[index++] - value, 2);
    }
    return noise <= mostError * mostError * power;
}

/// For a detector's maps, whose errors matter only where they move the edge of a line.
bool marksSameText(const Tensor& exact, const Tensor& rough) {
    constexpr float kMarked = 0.3F;
    constexpr Dim kLeastPixels = 1000;
    constexpr double kMostChanged = 0.01;
    if (exact.rank() != 4 || exact.shape()[1] != 1 || exact.type() != DataType::Float ||
        exact.shape() != rough.shape()) {
        return false;
    }
    Dim marked = 0;
    Dim changed = 0;
    const std::span<const float> found = rough.floats();
    for (std::size_t index = 0; const float value : exact.floats()) {
        marked += value > kMarked ? 1 : 0;
        changed += (value > kMarked) != (found[index++] > kMarked) ? 1 : 0;
    }
    return marked >= kLeastPixels && static_cast<double>(changed) <= kMostChanged * static_cast<double>(marked);
}

/// Objects and classes are listed from this score on. Only those count that no allowed change takes below it.
constexpr float kLeastListedScore = 0.01F;

bool counts(const Region& region) {
    return region.score > kLeastListedScore + kMostScoreChange;
}

/// Whether each region that counts is among the others, with nearly its box and its score.
bool areFoundAmong(const std::vector<Region>& regions, const std::vector<Region>& others) {
    constexpr float kLeastOverlap = 0.9F;
    return std::ranges::all_of(regions, [&](const Region& region) {
        const auto isSame = [&](const Region& other) {
            return other.classIndex == region.classIndex && std::abs(other.score - region.score) <= kMostScoreChange &&
                   overlapOf(other.box, region.box) >= kLeastOverlap;
        };
        return !counts(region) || std::ranges::any_of(others, isSame);
    });
}

/// Compares the pipeline as it stands with f32. One that finds nothing in the sample, or more than boxes, cannot pass.
bool findsAlike(Pipeline& pipeline, const std::stop_token& stop) {
    if (readsText(pipeline.traits.task) || pipeline.traits.givesMasks || pipeline.traits.givesKeyPoints ||
        pipeline.encoderSession() != nullptr) {
        return false;
    }
    const QImage scene = paintSampleScene().image;
    ReadOptions options{.run = {stop}};
    options.settings.set("threshold", kLeastListedScore);
    const std::vector<Region> rough = pipeline.read(viewOf(scene), options);
    options.run.isExact = true;
    const std::vector<Region> exact = pipeline.read(viewOf(scene), options);
    return std::ranges::any_of(exact, counts) && areFoundAmong(exact, rough) && areFoundAmong(rough, exact);
}

bool multipliesIn(Precision precision, const Recorder& recorder) {
    const std::vector<StepFacts>& steps = recorder.runs().front().plan->steps;
    return std::ranges::find(steps, nameOf(precision), &StepFacts::precision) != steps.end();
}

Tensors joined(const std::vector<Tensors>& items) {
    Tensors all;
    for (const Tensors& item : items) {
        all.insert(all.end(), item.begin(), item.end());
    }
    return all;
}

struct OutlinedSample {
    ImageEncoding encoding;
    std::vector<Mask> masks; ///< The best for each of its objects.
};

OutlinedSample outlineSample(Segmenter& segmenter, const RunContext& context) {
    const SampleScene scene = paintSampleScene();
    OutlinedSample sample{segmenter.encode(viewOf(scene.image), {.run = context}), {}};
    for (const Quad& box : scene.objects) {
        const std::vector<Region> found = segmenter.outline(sample.encoding, {.box = box}, {.run = {context.stop}});
        sample.masks.push_back(found.empty() ? Mask() : std::get<MaskOutline>(found.front().outline).mask);
    }
    return sample;
}

/// Painted objects are easier than those of photos, so their masks alone would let too much pass.
bool outlinesAlike(const OutlinedSample& exact, const OutlinedSample& rough, double mostError) {
    constexpr double kLeastOverlap = 0.99;
    const auto coversAlike = [](const Mask& a, const Mask& b) {
        return static_cast<double>(a.sharedWith(b).area()) >=
               kLeastOverlap * static_cast<double>(a.unitedWith(b).area());
    };
    return std::ranges::equal(exact.masks, rough.masks, coversAlike) &&
           std::ranges::equal(exact.encoding.tensors, rough.encoding.tensors,
                              [&](const Tensor& a, const Tensor& b) { return isAlike(a, b, mostError); });
}

/// Gives sessions the precisions that pass, and remembers those.
class PrecisionCheck {
public:
    PrecisionCheck(Pipeline& pipeline, std::stop_token stop) : pipeline_(pipeline), stop_(std::move(stop)) {}

    Precision chooseByReading(Session& session) {
        std::vector<Region> exact;
        return choose(session, [&](Precision candidate) {
            const QImage sample = loadSample();
            if (exact.empty()) {
                exact = readSampleLines(pipeline_, sample, {stop_});
            }
            session.setPrecision(candidate);
            bool overflows = false;
            return readsAlike(exact, readSampleLines(pipeline_, sample, contextNoting(overflows, stop_))) && !overflows;
        });
    }

    Precision chooseByOutlines(Segmenter& segmenter) {
        Session& session = *segmenter.encoderSession();
        OutlinedSample exact;
        return choose(session, [&](Precision candidate) {
            if (exact.masks.empty()) {
                exact = outlineSample(segmenter, {stop_});
            }
            session.setPrecision(candidate);
            bool overflows = false;
            return outlinesAlike(exact, outlineSample(segmenter, contextNoting(overflows, stop_)),
                                 limitFor(candidate, kMostEncoderError)) &&
                   !overflows;
        });
    }

    Precision chooseByOutputs(Session& session, double mostError = 0.01) {
        Tensors exact;
        return choose(session, [&](Precision candidate) {
            const std::vector<NetworkInput>& networkInputs = sampleInputs();
            const auto networkInput = std::ranges::find(networkInputs, &session, &NetworkInput::session);
            if (networkInput == networkInputs.end()) {
                return false;
            }
            if (exact.empty()) {
                exact = joined(session.runPacked(networkInput->items, {.stop = stop_, .isExact = true}));
            }
            session.setPrecision(candidate);
            bool overflows = false;
            Recorder recorder;
            RunContext context = contextNoting(overflows, stop_);
            context.recorder = &recorder;
            const Tensors rough = joined(session.runPacked(networkInput->items, context));
            // Products in bf16 gain enough to be judged by what a person sees.
            if (candidate == Precision::BFloat16 && multipliesIn(candidate, recorder) && findsAlike(pipeline_, stop_)) {
                return true;
            }
            const auto differsAtMost = [&](double error) {
                return std::ranges::equal(exact, rough,
                                          [&](const Tensor& a, const Tensor& b) { return isAlike(a, b, error); });
            };

            const bool isNear = differsAtMost(limitFor(candidate, mostError)) ||
                                (readsText(pipeline_.traits.task) && std::ranges::equal(exact, rough, marksSameText));
            return isNear && !overflows &&
                   (candidate == Precision::Float16 || !differsAtMost(0)); // Or no layer is narrowed.
        });
    }

private:
    Precision choose(Session& session, const std::function<bool(Precision)>& passes) {
        if (session.graph().isQuantised) {
            return session.precision();
        }
        const auto folder =
            toPath(QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) + "/glyphscope/precision");
        const std::string key = verdictKeyFor(pipeline_, session.device()) + session.name();
        const std::string known = readCached(folder, key).value_or("");
        const std::vector<Precision> faster = session.device().fasterPrecisions();
        const auto first = std::ranges::find_if(faster, [&](Precision candidate) {
            return known.empty() ? passes(candidate) : known == nameOf(candidate);
        });
        const Precision chosen = first != faster.end() ? *first : Precision::Float32;
        session.setPrecision(chosen);
        if (known.empty()) {
            writeCached(folder, key, nameOf(chosen));
        }
        return chosen;
    }

    /// What the networks get for the sample. Text is upside down, so that an orientation model is asked too.
    const std::vector<NetworkInput>& sampleInputs() {
        if (networkInputs_.empty()) {
            ReadOptions options{.run = {stop_}, .rereadsDoubts = false};
            options.settings.set("orientation", "model");
            options.settings.set("min-side", 0);
            options.settings.set("find", "ball");
            const QImage sample =
                readsText(pipeline_.traits.task) ? loadSample().mirrored(true, true) : paintSampleScene().image;
            networkInputs_ = readKeepingInputs(pipeline_, viewOf(sample), options).networkInputs;
        }
        return networkInputs_;
    }

    Pipeline& pipeline_;
    std::stop_token stop_;
    std::vector<NetworkInput> networkInputs_;
};

} // namespace

Precision chooseFastestPrecision(Pipeline& pipeline, const std::stop_token& stop) {
    PrecisionCheck check(pipeline, stop);
    if (auto* segmenter = dynamic_cast<Segmenter*>(&pipeline)) {
        return check.chooseByOutlines(*segmenter);
    }
    if (Session* encoder = pipeline.encoderSession()) {
        return check.chooseByOutputs(*encoder, kMostEncoderError);
    }
    Session* reader = pipeline.checkableSession();
    Precision lowest = reader != nullptr ? check.chooseByReading(*reader) : Precision::Float32;
    for (Session* session : pipeline.otherSessions()) {
        lowest = std::max(lowest, check.chooseByOutputs(*session));
    }
    return lowest;
}

} // namespace glyphscope
