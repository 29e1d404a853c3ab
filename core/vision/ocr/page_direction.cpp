#include "core/vision/ocr/page_direction.h"

#include "core/base/utf8.h"
#include "core/vision/pipeline/geometry.h"
#include "core/vision/pipeline/page_frame.h"
#include "core/vision/text_recognition/scripts.h"

namespace glyphscope {

namespace {

/// From here on a box's shape tells which way its text runs. A single digit can be twice as high as wide.
constexpr float kLongElongation = 2.2F;
/// With this score a line needs no second opinion even if the orientation model objects.
constexpr float kCertainScore = 0.98F;
/// With fewer characters that show a direction, the page is tried all four ways.
constexpr int kLeastVotes = 6;

/// How many of its characters would not pass for another when they are upside down.
int directionVotesIn(const Region& line) {
    constexpr std::u32string_view kReversible = U"0125689bdlmnopqsuwxzEHILMNOSWXZ一二三十口日田中工王";
    return static_cast<int>(std::ranges::count_if(codePointsOf(line.text), [&](char32_t letter) {
        return isLetterOrDigit(letter) && kReversible.find(letter) == std::u32string_view::npos;
    }));
}

/// A box, and its readings by the number of quarter turns.
struct TriedBox {
    Quad box;
    bool isShort = false;
    int firstTurn = 0;
    std::array<std::unique_ptr<LineReading>, 4> readings{};
    std::unique_ptr<LineReading> widened{};     ///< At the first turn, with more paper on either side.
    std::unique_ptr<LineReading> flippedPart{}; ///< Its most doubtful letters, upside down.

    const Region& first() const { return readings.at(firstTurn)->line; }
    int ownTurn() const { return heightOf(box) > widthOf(box) ? 1 : 0; }

    int bestTurn() const {
        int best = firstTurn;
        for (int turn = 0; turn < 4; ++turn) {
            if (readings.at(turn) && readsBetter(readings.at(turn)->line, readings.at(best)->line)) {
                best = turn;
            }
        }
        return best;
    }
};

class DirectionSearch {
public:
    DirectionSearch(PageImage& page, const BoxReader& reader, const ReadOptions& options)
        : page_(page), reader_(reader), options_(options), turning_(options.settings.choice<Turning>("orientation")) {}

    std::vector<LineReading> run(const std::vector<Quad>& boxes, OrientationClassifier* orientation) {
        sortByShape(boxes);
        readRequested(options_.forStage(0, 0.85F));
        requestSecondReadings(orientation);
        // Each run is a wait for a device, so there one run serves for all second readings.
        readRequested(options_.forStage(0.87F, 0.93F), page_.isOnDevice());
        readFlippedWherePromising();
        for (TriedBox& each : boxes_) {
            // With more characters, it has taken in a rule or a neighbour.
            if (each.widened && each.widened->line.score > each.first().score &&
                each.widened->line.characters.size() == std::max<std::size_t>(each.first().characters.size(), 1)) {
                each.readings.at(each.firstTurn) = std::move(each.widened);
            }
        }
        if (turning_ != Turning::Off) {
            choosePageTurn();
        }
        for (TriedBox& each : boxes_) {
            if (each.isShort || each.ownTurn() == pageTurn_ % 2) {
                request(each, pageTurn_);
            }
            if (each.isShort && isInColumns_) {
                request(each, 0);
            }
        }
        readRequested(options_.forStage(0.93F, 0.95F));

        std::vector<LineReading> chosen(boxes_.size());
        std::vector<LineReading*> all;
        for (TriedBox& each : boxes_) {
            LineReading& reading = chosen[all.size()];
            reading = std::move(*each.readings.at(turnOf(each)));
            all.push_back(&reading);
        }
        if (!page_.isOnDevice()) {
            reader_.rereadDoubts(page_, all, {}, options_.forStage(0.95F, 1));
        }
        return chosen;
    }

private:
    /// The long boxes tell whether the page's lines run across or down.
    void sortByShape(const std::vector<Quad>& boxes) {
        std::array<float, 2> weights{};
        std::array<std::vector<float>, 2> thicknesses;
        for (const Quad& box : boxes) {
            const TriedBox& each = boxes_.emplace_back(TriedBox{box});
            if (const float excess = elongationOf(box) - kLongElongation; excess > 0) {
                weights.at(each.ownTurn()) += excess;
                thicknesses.at(each.ownTurn()).push_back(thicknessOf(box));
            }
        }
        pageTurn_ = weights[1] > weights[0] ? 1 : 0;
        const float lineHeight = thicknesses.at(pageTurn_).empty() ? 0 : medianOf(thicknesses.at(pageTurn_));
        for (TriedBox& each : boxes_) {
            const bool isNarrowLetter =
                each.ownTurn() != pageTurn_ && widthOf(lengthwise(each.box)) < 1.4F * lineHeight;
            each.isShort = elongationOf(each.box) < kLongElongation || isNarrowLetter;
            each.firstTurn = each.isShort ? pageTurn_ : each.ownTurn();
            request(each, each.firstTurn);
        }
    }

    /// The orientation model only nominates. A line is turned if the recogniser reads it better that way.
    void requestSecondReadings(OrientationClassifier* orientation) {
        constexpr float kColumnElongation = 1.5F;
        constexpr float kMostNarrowLetterElongation = 3.5F;
        std::vector<TriedBox*> asked;
        std::vector<Quad> askedBoxes;
        for (TriedBox& each : boxes_) {
            const float score = each.first().score;
            const float elongation = elongationOf(each.box);
            const bool flipsUnasked = score < kSureScore && turning_ == Turning::Auto;
            if (score < kSureScore && each.isShort) {
                requestWidened(each);
            }
            if (flipsUnasked && elongation >= kColumnElongation) {
                requestFlipped(each);
            }
            if (score < kSureScore && elongation >= kColumnElongation) {
                request(each, each.ownTurn());
            }
            if (score < kSureScore && !each.isShort && each.ownTurn() == 1 &&
                elongation < kMostNarrowLetterElongation) {
                request(each, 0);
            }
            if (orientation != nullptr && turning_ != Turning::Off && score < kCertainScore && !flipsUnasked) {
                asked.push_back(&each);
                askedBoxes.push_back(each.first().box);
            }
        }
        if (orientation != nullptr) {
            const std::vector<bool> marks =
                orientation->findUpsideDown(page_, askedBoxes, options_.forStage(0.85F, 0.87F));
            for (std::size_t index = 0; index < asked.size(); ++index) {
                if (marks[index]) {
                    request(*asked[index], asked[index]->firstTurn + 2);
                }
            }
        }
    }

    /// Most doubtful lines are the right way up, and a few letters of a long one are enough to tell.
    void requestFlipped(TriedBox& each) {
        constexpr float kPartElongation = 4;
        const Region& line = each.first();
        const float share = kPartElongation / elongationOf(each.box);
        if (share > 0.5F || line.characters.empty() || page_.isOnDevice()) {
            return request(each, each.ownTurn() + 2);
        }
        const Quad box = turned(each.box, each.ownTurn());
        const Point worst = centreOf(std::ranges::min(line.characters, {}, &Character::score).box);
        const float start =
            std::clamp((worst - box[0]).dot(directionOf(box)) / widthOf(box) - share / 2, 0.0F, 1 - share);
        each.flippedPart = std::make_unique<LineReading>();
        requested_.push_back(each.flippedPart.get());
        requestedBoxes_.push_back(turned(partOf(box, start, start + share), 2));
    }

    void readFlippedWherePromising() {
        constexpr float kLossFromCutLetters = 0.1F;
        for (TriedBox& each : boxes_) {
            if (each.flippedPart && each.flippedPart->line.score + kLossFromCutLetters > each.first().score) {
                request(each, each.ownTurn() + 2);
            }
        }
        readRequested(options_.forStage(0.93F, 0.93F));
    }

    void choosePageTurn() {
        std::array<int, 4> votes{};
        int columnVotes = 0;
        for (const TriedBox& each : boxes_) {
            const int turn = each.bestTurn();
            if (const Region& line = each.readings.at(turn)->line;
                line.score >= kSureScore && line.characters.size() > 1) {
                votes.at(turn) += directionVotesIn(line);
                columnVotes += turn == 1 && hasHanOrKana(codePointsOf(line.text)) ? directionVotesIn(line) : 0;
            }
        }
        const auto* most = std::ranges::max_element(votes);
        if (*most > votes.at(pageTurn_)) {
            pageTurn_ = static_cast<int>(most - votes.begin());
        }
        if (*most < kLeastVotes && turning_ == Turning::Auto) {
            tryAllTurns();
        }
        isInColumns_ = pageTurn_ == 1 && 2 * columnVotes > votes[1];
    }

    /// For a page of little but numbers: the way in which a sample of its boxes reads best.
    void tryAllTurns() {
        constexpr std::size_t kSample = 16;
        constexpr float kLeastGain = 0.02F; // For each box.
        if (boxes_.size() == 1 && boxes_.front().first().score >= kSureScore) {
            return;
        }
        std::vector<TriedBox*> sample;
        for (std::size_t index = 0; index < boxes_.size(); index += (boxes_.size() + kSample - 1) / kSample) {
            sample.push_back(&boxes_[index]);
            for (int turn = 0; turn < 4; ++turn) {
                if (boxes_[index].isShort || turn % 2 == boxes_[index].ownTurn()) {
                    request(boxes_[index], turn);
                }
            }
        }
        readRequested(options_.forStage(0.93F, 0.93F));
        std::array<float, 4> totals{};
        for (const TriedBox* each : sample) {
            for (int turn = 0; turn < 4; ++turn) {
                if (const LineReading* reading = each->readings.at(turn).get();
                    reading != nullptr && std::ranges::any_of(codePointsOf(reading->line.text), isLetterOrDigit)) {
                    totals.at(turn) += reading->line.score * evidenceIn(reading->line);
                }
            }
        }
        totals[0] += kLeastGain * static_cast<float>(sample.size());
        pageTurn_ = static_cast<int>(std::ranges::max_element(totals) - totals.begin());
    }

    int turnOf(const TriedBox& each) const {
        const int best = each.bestTurn();
        // Between columns of Chinese or Japanese, a short box is upright. On such a page that lies on its side, it is
        // not.
        if (!each.readings.at(pageTurn_) || (each.isShort && isInColumns_)) {
            return best;
        }
        const Region& usual = each.readings.at(pageTurn_)->line;
        const Region& other = each.readings.at(best)->line;
        const bool isLongEnough =
            !each.isShort || (other.characters.size() > 1 && other.score >= kSureScore && usual.score < kSureScore);
        const bool showsDirection = directionVotesIn(other) > 0 || usual.score < options_.settings.number("threshold");
        return isLongEnough && showsDirection && readsBetter(other, usual) ? best : pageTurn_;
    }

    void request(TriedBox& each, int turn) {
        std::unique_ptr<LineReading>& reading = each.readings.at(turn % 4);
        if (!reading) {
            reading = std::make_unique<LineReading>();
            requested_.push_back(reading.get());
            requestedBoxes_.push_back(turned(each.box, turn));
        }
    }

    /// A recogniser is unsure of a lone character that fills its picture.
    void requestWidened(TriedBox& each) {
        constexpr float kMargin = 0.25F; // In heights.
        const Quad& box = each.first().box;
        const float share = kMargin * heightOf(box) / std::max(widthOf(box), 1.0F);
        each.widened = std::make_unique<LineReading>();
        requested_.push_back(each.widened.get());
        requestedBoxes_.push_back(partOf(box, -share, 1 + share));
    }

    void readRequested(const ReadOptions& options, bool rereadsFirst = false) {
        std::vector<LineReading*> first;
        first.reserve(boxes_.size());
        for (const TriedBox& each : boxes_) {
            first.push_back(each.readings.at(each.firstTurn).get());
        }
        std::vector<LineReading> readings = rereadsFirst ? reader_.rereadDoubts(page_, first, requestedBoxes_, options)
                                                         : reader_.read(page_, requestedBoxes_, options);
        for (std::size_t index = 0; index < readings.size(); ++index) {
            *requested_[index] = std::move(readings[index]);
        }
        requested_.clear();
        requestedBoxes_.clear();
    }

    PageImage& page_;
    const BoxReader& reader_;
    const ReadOptions& options_;
    Turning turning_;
    std::vector<TriedBox> boxes_;
    int pageTurn_ = 0;
    bool isInColumns_ = false;
    std::vector<LineReading*> requested_;
    std::vector<Quad> requestedBoxes_;
};

} // namespace

std::vector<LineReading> readInPageDirection(PageImage& page, const std::vector<Quad>& boxes, const BoxReader& reader,
                                             OrientationClassifier* orientation, const ReadOptions& options) {
    return DirectionSearch(page, reader, options).run(boxes, orientation);
}

} // namespace glyphscope
