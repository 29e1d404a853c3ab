#pragma once

#include "core/input/item.h"
#include "core/labels/annotation.h"
#include "core/labels/quality/average_precision.h"
#include "core/labels/quality/overlaps.h"
#include "core/vision/pipeline/task.h"

#include <map>

namespace glyphscope {

/// At one threshold, where a box is found if it overlaps by half.
struct MatchCounts {
    int truths = 0;
    int predictions = 0; ///< Not those on crowds and unreadable regions.
    int matches = 0;

    /// Negative where there is nothing to divide by.
    double precision() const { return predictions > 0 ? static_cast<double>(matches) / predictions : -1; }
    double recall() const { return truths > 0 ? static_cast<double>(matches) / truths : -1; }
    double f1() const { return truths + predictions > 0 ? 2.0 * matches / (truths + predictions) : -1; }
};

/// How a model does against confirmed images.
struct Evaluation {
    static constexpr std::size_t kMostListed = 500; ///< Of images, and of the faults of one.

    struct Class {
        QString name;
        MatchCounts counts;
        AveragePrecision average;
    };
    struct Fault {
        enum class Kind { Missed, Extra, WrongClass, WrongText };
        Kind kind = Kind::Missed;
        qint64 shape = 0; ///< The true one's id; 0 for a prediction where there is nothing.
        QString truth{};
        QString found{};
        double score = Annotation::kNoScore;
        qsizetype errors = 1; ///< For text, in characters.
        QPolygonF outline{};
    };
    struct Image {
        Item item;
        qsizetype errors = 0;
        std::vector<Fault> faults{}; ///< The worst first.
    };

    QString model{};
    QString backend{};
    QString precision{};
    Task task = Task::Text;
    OverlapMeasure measure = OverlapMeasure::Boxes; ///< It follows from what the model gives.
    double threshold = 0;     ///< For the counts and the faults. Average precision takes every score.
    bool isFromStore = false; ///< It scores results that were stored, and not a run of its own.

    int images = 0;
    int imagesNotRun = 0;
    QStringList unknownClasses{}; ///< Those that the model lacks, which mostly means that it spells them differently.
    QStringList problems{};       ///< Why images could not be read.
    double milliseconds = 0;      ///< The median of the images.
    MatchCounts counts{};
    AveragePrecision average{}; ///< The mean of the classes that have true objects.
    qsizetype characters = 0;
    qsizetype characterErrors = 0; ///< A line that was missed counts whole.
    std::vector<Class> classes{};
    std::vector<std::pair<double, MatchCounts>> curve{}; ///< By threshold.
    std::vector<Image> worst{};                          ///< Those with faults, the worst first.
};

/// Adds up an Evaluation image by image, and keeps no shapes.
class Evaluator {
public:
    /// `heading` has what is known before any image.
    explicit Evaluator(Evaluation heading) : evaluation_(std::move(heading)) {}

    void add(const Item& item, const Annotations& truth, Annotations predicted, double milliseconds = 0);
    Evaluation finish();

private:
    struct Tally {
        int truths = 0;
        std::vector<Verdict> verdicts;
        std::vector<Verdict> ranked; ///< Of objects, only each image's best hundred.
    };

    QString classOf(const Annotation& shape) const;
    /// For each prediction, the truth that it has found; -1 for none, and kIgnored on a crowd.
    std::vector<qsizetype> match(const std::vector<TrueObject>& truth, const Annotations& predicted);
    std::vector<Evaluation::Fault> faultsOf(const Annotations& truth, const Annotations& predicted,
                                            const std::vector<qsizetype>& found);
    /// Counts its wrong characters too.
    Evaluation::Fault faultOf(Evaluation::Fault::Kind kind, const Annotation& own, const Annotation& other);
    void keepWorst();

    Evaluation evaluation_;
    std::map<QString, Tally> tallies_;
    std::vector<float> times_;
};

} // namespace glyphscope
