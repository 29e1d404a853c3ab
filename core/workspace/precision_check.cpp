#include "core/workspace/precision_check.h"

#include "core/runtime/cache_file.h"
#include "core/runtime/session.h"
#include "core/vision/geometry.h"
#include "core/workspace/image_loader.h"
#include "core/workspace/labels/review.h"
#include "core/workspace/page_result.h"
#include "core/workspace/qt_strings.h"

#include <QImage>
#include <QStandardPaths>

namespace glyphscope {
namespace {

/// The sample is a stack of lines of this height.
constexpr int kSampleLineHeight = 24;

std::vector<Region> readSampleLines(Pipeline& pipeline, const QImage& sample, const std::stop_token& stop) {
    ReadOptions options{.run = {stop}, .rereadsDoubts = false};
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
    constexpr float kMostScoreChange = 0.03F;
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
        changes += editDistance(QString::fromStdString(exact[index].text), QString::fromStdString(rough[index].text));
    }
    return characters >= kLeastCharacters && 100 * changes <= characters;
}

std::string verdictKeyFor(const Pipeline& pipeline, const Device& device) {
    std::string key = join(GLYPHSCOPE_VERSION, device.description());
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

} // namespace

Precision chooseFastestPrecision(Pipeline& pipeline, const std::stop_token& stop) {
    Session* session = pipeline.checkableSession();
    if (session == nullptr || session->device().fasterPrecisions().empty()) {
        return Precision::Float32;
    }
    const auto folder =
        toPath(QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) + "/glyphscope/precision");
    const std::string key = verdictKeyFor(pipeline, session->device());
    const std::optional<std::string> known = readCached(folder, key);
    const QImage sample = known ? QImage() : loadImage({":/resources/sample/lines.png"});
    const std::vector<Region> exact = readSampleLines(pipeline, sample, stop);

    Precision chosen = Precision::Float32;
    for (const Precision candidate : session->device().fasterPrecisions()) {
        session->setPrecision(candidate);
        if (known ? known == nameOf(candidate) : readsAlike(exact, readSampleLines(pipeline, sample, stop))) {
            chosen = candidate;
            break;
        }
    }
    session->setPrecision(chosen);
    if (!known) {
        writeCached(folder, key, nameOf(chosen));
    }
    return chosen;
}

} // namespace glyphscope
