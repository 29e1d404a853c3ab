#include "core/labels/quality/evaluation.h"

#include "core/base/edit_distance.h"
#include "core/labels/outlines.h"
#include "core/labels/predictions.h"
#include "core/qt/polygons.h"
#include "core/vision/pipeline/geometry.h"
#include "core/vision/pipeline/page_frame.h"

namespace glyphscope {

namespace {

constexpr qsizetype kIgnored = -2;

MatchCounts countsFrom(const std::vector<Verdict>& verdicts, double threshold, MatchCounts counts) {
    for (const Verdict& verdict : verdicts) {
        if (verdict.score >= threshold - 1e-6) {
            counts.predictions += verdict.isIgnored[0] ? 0 : 1;
            counts.matches += verdict.isMatched[0] ? 1 : 0;
        }
    }
    return counts;
}

/// A prediction that is wrong and sure is worse than a miss, and that is worse than a timid one.
std::pair<qsizetype, double> weightOf(const Evaluation::Fault& fault) {
    return {fault.errors, fault.score < 0 ? 0.5 : fault.score};
}

qsizetype lettersIn(const QString& text) {
    return text.toUcs4().size();
}

} // namespace

QString Evaluator::classOf(const Annotation& shape) const {
    return readsText(evaluation_.task) ? Annotation().className() : shape.className();
}

std::vector<qsizetype> Evaluator::match(const std::vector<TrueObject>& truth, const Annotations& predicted) {
    const std::size_t mostRanked = evaluation_.measure == OverlapMeasure::KeyPoints ? 20 : 100;
    std::map<QString, std::vector<std::size_t>> trueOnes;
    for (std::size_t index = 0; index < truth.size(); ++index) {
        trueOnes[classOf(truth[index].whole)].push_back(index);
        tallies_[classOf(truth[index].whole)].truths += isCrowd(truth[index].whole) ? 0 : 1;
    }
    std::map<QString, std::vector<qsizetype>> byClass;
    for (qsizetype index = 0; index < predicted.size(); ++index) {
        byClass[classOf(predicted[index])].push_back(index);
    }

    std::vector<qsizetype> found(predicted.size());
    for (const auto& [name, members] : byClass) {
        std::vector<std::vector<Overlap>> overlaps;
        for (const qsizetype member : members) {
            overlaps.emplace_back();
            for (const std::size_t index : trueOnes[name]) {
                if (const double share = truth[index].overlapWith(predicted[member]); share > 0) {
                    overlaps.back().push_back({index, share, isCrowd(truth[index].whole)});
                }
            }
        }
        Matching matching = matchByScore(overlaps);
        Tally& tally = tallies_[name];
        for (std::size_t rank = 0; rank < members.size(); ++rank) {
            Verdict& verdict = matching.verdicts[rank];
            verdict.score = predicted[members[rank]].score;
            found[members[rank]] = verdict.isIgnored[0] ? kIgnored : matching.truths[rank];
            tally.verdicts.push_back(verdict);
            if (rank < mostRanked || readsText(evaluation_.task)) {
                tally.ranked.push_back(verdict);
            }
        }
    }
    return found;
}

Evaluation::Fault Evaluator::faultOf(Evaluation::Fault::Kind kind, const Annotation& own, const Annotation& other) {
    const bool isText = readsText(evaluation_.task);
    const bool isExtra = kind == Evaluation::Fault::Kind::Extra;
    const auto distance =
        static_cast<qsizetype>(isText ? editDistance(own.text.toStdString(), other.text.toStdString()) : 0);
    evaluation_.characterErrors += isExtra ? 0 : distance;
    return {.kind = kind,
            .shape = own.id,
            .truth = isText ? own.text : own.label,
            .found = other.caption(),
            .score = other.score,
            .errors = std::max<qsizetype>(distance, 1),
            .outline = (isExtra ? other : own).geometry.outline()};
}

std::vector<Evaluation::Fault> Evaluator::faultsOf(const Annotations& truth, const Annotations& predicted,
                                                   const std::vector<qsizetype>& found) {
    using Fault = Evaluation::Fault;
    const bool isText = readsText(evaluation_.task);
    std::vector<Fault> faults;
    std::vector<bool> isFound(truth.size());
    Annotations extra;
    for (qsizetype index = 0; index < predicted.size() && predicted[index].score >= evaluation_.threshold - 1e-6;
         ++index) {
        if (found[index] == -1) {
            extra << predicted[index];
        }
        if (found[index] < 0) {
            continue;
        }
        isFound[found[index]] = true;
        if (isText && truth[found[index]].text != predicted[index].text) {
            faults.push_back(faultOf(Fault::Kind::WrongText, truth[found[index]], predicted[index]));
        }
    }
    Annotations missed;
    for (qsizetype index = 0; index < truth.size(); ++index) {
        evaluation_.characters += isText && !isCrowd(truth[index]) ? lettersIn(truth[index].text) : 0;
        if (!isFound[index] && !isCrowd(truth[index])) {
            missed << truth[index];
        }
    }
    const std::vector<qsizetype> confused = matchShapes(missed, isText ? Annotations() : extra);
    const QSet<qsizetype> explained(confused.begin(), confused.end());
    for (qsizetype index = 0; index < missed.size(); ++index) {
        faults.push_back(faultOf(confused[index] < 0 ? Fault::Kind::Missed : Fault::Kind::WrongClass, missed[index],
                                 extra.value(confused[index])));
    }
    for (qsizetype index = 0; index < extra.size(); ++index) {
        if (!explained.contains(index)) {
            faults.push_back(faultOf(Fault::Kind::Extra, {}, extra[index]));
        }
    }
    return faults;
}

void Evaluator::add(const Item& item, const Annotations& truth, Annotations predicted, double milliseconds) {
    ++evaluation_.images;
    times_.push_back(static_cast<float>(milliseconds));
    Annotations counted = truth;
    counted.removeIf([this](const Annotation& shape) {
        return !shape.geometry.hasInside() || (readsText(evaluation_.task) && !shape.isText() && shape.text.isEmpty());
    });
    for (Annotation& shape : predicted) {
        shape.score = shape.hasScore() ? shape.score : 1;
    }
    std::ranges::stable_sort(predicted, std::greater{}, &Annotation::score);

    evaluation_.measure = std::max(evaluation_.measure, measureFor(predicted));
    const std::vector<TrueObject> objects = trueObjectsOf(counted, evaluation_.measure, !readsText(evaluation_.task));
    counted.clear();
    std::ranges::transform(objects, std::back_inserter(counted), &TrueObject::whole);
    Evaluation::Image image{item, 0, faultsOf(counted, predicted, match(objects, predicted))};
    for (const Evaluation::Fault& fault : image.faults) {
        image.errors += fault.errors;
    }
    std::ranges::stable_sort(image.faults, std::greater{}, weightOf);
    image.faults.resize(std::min(image.faults.size(), Evaluation::kMostListed));
    if (image.errors > 0) {
        evaluation_.worst.push_back(std::move(image));
    }
    if (evaluation_.worst.size() >= 2 * Evaluation::kMostListed) {
        keepWorst();
    }
}

void Evaluator::keepWorst() {
    std::ranges::stable_sort(evaluation_.worst, std::greater{}, [](const Evaluation::Image& image) {
        return std::pair(image.errors, weightOf(image.faults.front()));
    });
    evaluation_.worst.resize(std::min(evaluation_.worst.size(), Evaluation::kMostListed));
}

Evaluation Evaluator::finish() {
    constexpr int kCurveSteps = 20;
    keepWorst();
    Evaluation all = evaluation_;
    all.milliseconds = times_.empty() ? 0 : medianOf(times_);
    AveragePrecision sum{0, 0, 0};
    double classes = 0;
    for (const auto& [name, tally] : tallies_) {
        const Evaluation::Class own{name, countsFrom(tally.verdicts, all.threshold, {tally.truths}),
                                    averagePrecisionOf(tally.ranked, tally.truths)};
        all.counts = {all.counts.truths + tally.truths, all.counts.predictions + own.counts.predictions,
                      all.counts.matches + own.counts.matches};
        if (tally.truths > 0) {
            sum = {sum.mean + own.average.mean, sum.at50 + own.average.at50, sum.at75 + own.average.at75};
            ++classes;
        }
        if (tally.truths + own.counts.predictions > 0) {
            all.classes.push_back(own);
        }
    }
    all.average =
        classes > 0 ? AveragePrecision{sum.mean / classes, sum.at50 / classes, sum.at75 / classes} : AveragePrecision();
    for (int step = 1; step < kCurveSteps; ++step) {
        const double threshold = static_cast<double>(step) / kCurveSteps;
        MatchCounts counts{all.counts.truths};
        for (const auto& [name, tally] : tallies_) {
            counts = countsFrom(tally.verdicts, threshold, counts);
        }
        all.curve.emplace_back(threshold, counts);
    }
    return all;
}

} // namespace glyphscope
