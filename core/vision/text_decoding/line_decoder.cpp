#include "core/vision/text_decoding/line_decoder.h"

#include "core/base/utf8.h"
#include "core/vision/pipeline/bidi.h"
#include "core/vision/pipeline/geometry.h"
#include "core/vision/text_decoding/line_repair.h"
#include "core/vision/text_recognition/line_pieces.h"

namespace glyphscope {

namespace {

/// What the network gives with this probability stands, whatever a list says.
constexpr float kSureStep = 0.97F;
/// A run with no spaces, as of Chinese, is searched in parts of about so many doubtful steps.
constexpr int kMostDoubtsAtOnce = 6;

/// The cost of a reading that leaves out the mark at a line's end.
constexpr float kUnreadMark = 3;

/// Where the network is torn between a space and none, the width of the gap in the ink there moves the odds.
StepScores weighedByGaps(StepScores scores, const Alphabet& alphabet, const InkMask& ink) {
    constexpr float kEvenGap = 0.2F; // In heights of the box. A gap twice as wide multiplies the odds by kMostFactor.
    constexpr float kMostFactor = 4;
    constexpr float kLeastPower = -0.3F; // A missing gap says less, since bold or faxed words run together.
    std::optional<std::vector<Span>> gaps;
    const float stride = widthOf(scores.seen) / static_cast<float>(scores.steps());
    const float height = heightOf(scores.seen);
    for (std::size_t step = 0; step < scores.steps(); ++step) {
        const std::span classes = std::span(scores.classes).subspan(step * scores.places, scores.places);
        const auto space =
            scores.bestProbabilityAt(step) >= kSureStep ? classes.end() : std::ranges::find_if(classes, [&](Dim label) {
                const auto code = alphabet.codes.find({label});
                return code != alphabet.codes.end() && code->second == " ";
            });
        if (space == classes.end() || (space != classes.begin() && classes.front() != alphabet.blank)) {
            continue;
        }
        if (!gaps) {
            gaps = ink.gapsIn(scores.seen);
        }
        const float middle = (static_cast<float>(step) + 0.5F) * stride;
        float widest = 0;
        for (const Span gap : *gaps) {
            widest = gap.from - stride <= middle && middle <= gap.to + stride ? std::max(widest, gap.length()) : widest;
        }
        const float factor =
            gaps->empty() ? 1 : std::pow(kMostFactor, std::clamp(widest / (kEvenGap * height) - 1, kLeastPower, 1.0F));
        const std::span probabilities = std::span(scores.probabilities).subspan(step * scores.places, scores.places);
        float& own = probabilities[space - classes.begin()];
        const float total = 1 + own * (factor - 1);
        own *= factor;
        std::ranges::transform(probabilities, probabilities.begin(), [&](float each) { return each / total; });
    }
    return scores;
}

/// Only the words in which the two differ.
void addAlternative(std::vector<WordAlternatives>& all, std::string_view chosen, std::string_view other) {
    constexpr std::size_t kMostOffered = 3;
    const auto same = static_cast<std::size_t>(std::ranges::mismatch(chosen, other).in1 - chosen.begin());
    if (const std::size_t space = chosen.substr(0, same).rfind(' '); space != std::string_view::npos) {
        chosen.remove_prefix(space + 1);
        other.remove_prefix(space + 1);
    }
    const auto sameEnd = static_cast<std::size_t>(
        std::mismatch(chosen.rbegin(), chosen.rend(), other.rbegin(), other.rend()).first - chosen.rbegin());
    if (const std::size_t space = chosen.find(' ', chosen.size() - sameEnd); space != std::string_view::npos) {
        other.remove_suffix(chosen.size() - space);
        chosen.remove_suffix(chosen.size() - space);
    }
    if (chosen.empty() || other.empty()) {
        return;
    }
    const auto known = std::ranges::find(all, chosen, &WordAlternatives::word);
    std::vector<std::string>& others =
        (known != all.end() ? *known : all.emplace_back(WordAlternatives{std::string(chosen), {}})).others;
    if (others.size() < kMostOffered && std::ranges::count(others, other) == 0) {
        others.emplace_back(other);
    }
}

class PieceDecoder {
public:
    PieceDecoder(const StepScores& scores, const Alphabet& alphabet, const TextPrior& prior, const InkMask* ink)
        : scores_(scores), alphabet_(alphabet), prior_(prior), ink_(ink), classes_(scores.steps()),
          probabilities_(scores.steps()) {}

    Region decode(std::vector<WordAlternatives>& alternatives) {
        std::size_t first = 0;
        int doubts = 0;
        for (std::size_t step = 0; step < classes_.size(); ++step) {
            classes_[step] = scores_.bestAt(step);
            probabilities_[step] = scores_.bestProbabilityAt(step);
            const bool isSure = probabilities_[step] >= kSureStep;
            doubts += isSure ? 0 : 1;
            if (step + 1 == classes_.size() || (isSure && endsRun(classes_[step], doubts))) {
                if (doubts > 0) {
                    search(first, step + 1, alternatives);
                }
                first = step + 1;
                doubts = 0;
            }
        }
        Region piece = decodeCtc(classes_, probabilities_, alphabet_, scores_.seen);
        piece.box = scores_.box;
        return piece;
    }

private:
    bool endsRun(Dim label, int doubts) const {
        const auto code = label != alphabet_.blank ? alphabet_.codes.find({label}) : alphabet_.codes.end();
        if (code == alphabet_.codes.end()) {
            return false;
        }
        const char32_t character = codePointsOf(code->second + ' ').front();
        const bool isWideMark = character >= 0x3000 && !isLetterOrDigit(character);
        return character == ' ' || isWideMark ||
               (doubts >= kMostDoubtsAtOnce && (!isLetterOrDigit(character) || scriptOf(character) == Script::Han));
    }

    float costOf(const std::string& seen, bool needsMark) const {
        std::u32string text = codePointsOf(seen);
        const bool lacksMark = needsMark && !text.empty() && isLetterOrDigit(text.back());
        if (isRightToLeft(seen)) { // The network reads from left to right, and lists are as people write.
            std::ranges::reverse(text);
        }
        return prior_.costOf(text) + (lacksMark ? kUnreadMark : 0);
    }

    bool joinsToUnknownWord(const std::string& first, const std::string& other) const {
        if (std::ranges::count(other, ' ') >= std::ranges::count(first, ' ')) {
            return false;
        }
        const std::u32string before = codePointsOf(first);
        bool joins = false;
        forEachWord(codePointsOf(other), [&](std::u32string_view word) {
            joins = joins || (before.find(word) == std::u32string::npos && !prior_.knows(word));
        });
        return joins;
    }

    void search(std::size_t first, std::size_t end, std::vector<WordAlternatives>& alternatives) {
        constexpr double kLeastOffered = 0.03;
        constexpr double kSureWord = 0.9;

        std::vector<Hypothesis> found = searchBeams(scores_, first, end, alphabet_, kSureStep);
        if (found.size() < 2) {
            return;
        }
        const bool needsMark = ink_ != nullptr && end == classes_.size() && endsInMark(scores_.box, *ink_);
        double seen = 0;
        double total = 0;
        // The text of the likeliest path gives way only to one that is likelier as text too.
        std::size_t chosen = 0;
        float firstCost = 0;
        for (std::size_t index = 0; index < found.size(); ++index) {
            Hypothesis& each = found[index];
            float cost = costOf(each.text, needsMark);
            firstCost = index == 0 ? cost : firstCost;
            // Fewer words cost less, which is no reason to run two together.
            if (joinsToUnknownWord(found.front().text, each.text)) {
                cost = std::max(cost, firstCost);
            }
            seen += each.probability;
            each.probability *= std::exp(-static_cast<double>(cost));
            total += each.probability;
            chosen = cost < firstCost && each.probability > found[chosen].probability ? index : chosen;
        }
        if (!(total > 0)) {
            return;
        }
        std::swap(found.front(), found[chosen]);
        std::ranges::stable_sort(std::span(found).subspan(1), std::greater{}, &Hypothesis::probability);
        const Hypothesis& best = found.front();
        const auto confidence = static_cast<float>(std::min(seen, 1.0) * best.probability / total);
        for (std::size_t step = first; step < end; ++step) {
            const std::size_t entry = step * scores_.places + static_cast<std::size_t>(best.path[step - first]);
            classes_[step] = scores_.classes[entry];
            probabilities_[step] = std::max(scores_.probabilities[entry], confidence);
        }

        for (const Hypothesis& other : std::span(found).subspan(1)) {
            if (confidence < kSureWord && other.probability >= kLeastOffered * total) {
                addAlternative(alternatives, best.text, other.text);
            }
        }
    }

    const StepScores& scores_;
    const Alphabet& alphabet_;
    const TextPrior& prior_;
    const InkMask* ink_;
    std::vector<Dim> classes_;
    std::vector<float> probabilities_;
};

/// What stands between two spaces and has no doubtful step, with spaces between.
std::u32string sureRunsOf(const std::vector<LineReading>& readings, const Alphabet& alphabet) {
    constexpr float kLeastProbability = 0.9F;
    // Dictionaries of thousands have it last.
    const auto space = std::find_if(alphabet.codes.rbegin(), alphabet.codes.rend(),
                                    [](const auto& code) { return code.second == " "; });
    std::string text;
    for (const LineReading& reading : readings) {
        for (const StepScores& scores : reading.pieces) {
            std::vector<Dim> labels;
            bool isSure = true;
            for (std::size_t step = 0; step <= scores.steps(); ++step) {
                if (step == scores.steps() ||
                    (space != alphabet.codes.rend() && scores.bestAt(step) == space->first.front())) {
                    text += isSure ? textOf(labels, alphabet) + ' ' : "";
                    labels.clear();
                    isSure = true;
                    continue;
                }
                isSure = isSure && scores.bestProbabilityAt(step) >= kLeastProbability;
                if (scores.bestAt(step) != alphabet.blank &&
                    (step == 0 || scores.bestAt(step) != scores.bestAt(step - 1))) {
                    labels.push_back(scores.bestAt(step));
                }
            }
        }
    }
    return codePointsOf(text);
}

/// The mean of its letters and digits, which a row of faint dots does not lower. In a long line the mean would hide a
/// wrong word, so the chance that all of them are right counts too.
float calibratedScoreOf(const Region& line) {
    constexpr float kUsualLength = 12; // Up to this many letters, the mean is the stricter of the two.
    float sum = 0;
    float logChance = 0;
    float count = 0;
    for (const Character& character : line.characters) {
        if (std::ranges::any_of(codePointsOf(character.text), isLetterOrDigit)) {
            sum += character.score;
            logChance += std::log(std::max(character.score, 1e-3F));
            ++count;
        }
    }
    return count > 0 ? std::min({sum / count, std::exp(logChance / kUsualLength), 1.0F}) : line.score;
}

Region decodeLine(const LineReading& reading, const Alphabet& alphabet, const TextPrior& prior, const InkMask* ink) {
    const auto hasDoubts = [](const StepScores& scores) {
        for (std::size_t step = 0; step < scores.steps(); ++step) {
            if (scores.bestProbabilityAt(step) < kSureStep) {
                return true;
            }
        }
        return false;
    };
    if (std::ranges::none_of(reading.pieces, hasDoubts)) {
        return reading.line;
    }
    std::vector<WordAlternatives> alternatives;
    std::vector<Region> pieces;
    for (const StepScores& scores : reading.pieces) {
        const StepScores weighed = ink != nullptr ? weighedByGaps(scores, alphabet, *ink) : scores;
        pieces.push_back(PieceDecoder(weighed, alphabet, prior, ink).decode(alternatives));
    }
    Region line = joinPieces(reading.line.box, pieces);
    line.alternatives = std::move(alternatives);
    return line;
}

} // namespace

Region LineDecoder::finishLine(const LineReading& reading, const Alphabet& alphabet, const TextPrior& prior,
                               const InkMask* ink) const {
    // A list would make words of noise. A lone character's scores are split among its look-alikes, though.
    const bool isLone = ink != nullptr && reading.line.characters.size() == 1;
    if (!(reading.line.score >= (isLone ? noiseScore_ / 2 : noiseScore_))) {
        return reading.line;
    }
    Region line = decodeLine(reading, alphabet, prior, ink);
    unifyScripts(line, prior, alphabet);
    if (ink != nullptr) {
        respace(line, *ink, prior);
        countUnderscores(line, *ink);
        dropLeaderDots(line, *ink);
    }
    // A line that is no noise is marked for its doubts, and not dropped for them.
    line.score = std::max(calibratedScoreOf(line), std::min(reading.line.score, noiseScore_));
    std::erase_if(line.alternatives,
                  [&](const WordAlternatives& each) { return line.text.find(each.word) == std::string::npos; });
    return line;
}

std::vector<Region> LineDecoder::decode(const std::vector<LineReading>& readings, const Alphabet& alphabet,
                                        const InkMask* ink, const ReadOptions& options, Device* device) const {
    std::vector<Region> lines(readings.size());
    if (!options.rereadsDoubts) {
        std::ranges::transform(readings, lines.begin(), &LineReading::line);
        return lines;
    }
    std::vector<const Region*> greedy(readings.size());
    std::ranges::transform(readings, greedy.begin(), [](const LineReading& reading) { return &reading.line; });
    const TextPrior prior(greedy, sureRunsOf(readings, alphabet), lists_);
    ink = ink != nullptr && ink->isDocument() ? ink : nullptr;
    const auto finish = [&](std::size_t index) {
        options.run.checkpoint();
        lines[index] = finishLine(readings[index], alphabet, prior, ink);
    };
    if (device != nullptr) {
        device->fanOut(lines.size(), finish);
    } else {
        for (std::size_t index = 0; index < lines.size(); ++index) {
            finish(index);
        }
    }
    return lines;
}

} // namespace glyphscope
