#include "core/labels/quality/model_runs.h"

#include "core/labels/predictions.h"
#include "core/labels/review.h"
#include "core/qt/qt_strings.h"
#include "core/runtime/backend.h"

#include <QImage>

namespace glyphscope {

namespace {

void addResult(Evaluator& evaluator, LabelStore& store, const Item& item, const PageResult& result) {
    evaluator.add(item, store.labelsOf(item).shapes, store.classSet().mapped(annotationsOf(result, 0)),
                  result.milliseconds);
}

QStringList classesUnknownTo(const ModelTraits& model, const Evaluation& evaluation,
                             const QMap<QString, QString>& modelMap) {
    QSet<QString> known;
    for (const std::string& name : model.classNames) {
        known << modelMap.value(QString::fromStdString(name), QString::fromStdString(name));
    }
    QStringList unknown;
    for (const Evaluation::Class& each : evaluation.classes) {
        if (findsObjects(model.task) && each.counts.predictions == 0 && !known.contains(each.name)) {
            unknown << each.name;
        }
    }
    return unknown;
}

} // namespace

std::vector<Item> confirmedAmong(const std::vector<Item>& items, LabelStore& store, bool validationOnly) {
    std::vector<Item> confirmed;
    std::ranges::copy_if(items, std::back_inserter(confirmed), [&](const Item& item) {
        return store.summaryOf(item).state == LabelState::Confirmed &&
               (!validationOnly || store.isForValidation(item, kUsualValidationShare));
    });
    return confirmed;
}

std::vector<Evaluation> evaluateStored(LabelStore& store, const std::vector<Item>& confirmed,
                                       const std::stop_token& stop) {
    std::vector<Evaluation> all;
    for (const QString& model : store.models()) {
        std::map<QString, Evaluator> byPrecision;
        for (const Item& item : confirmed) {
            RunContext{stop}.checkpoint();
            const std::optional<Prediction> stored = store.predictionOf(item, model);
            if (!stored) {
                continue;
            }
            const PageResult& result = stored->result;
            const Evaluation heading{.model = model,
                                     .backend = result.backend,
                                     .precision = result.precision,
                                     .task = result.task,
                                     .threshold = stored->threshold,
                                     .isFromStore = true};
            addResult(byPrecision.try_emplace(result.precision, heading).first->second, store, item, result);
        }
        for (auto& [precision, evaluator] : byPrecision) {
            Evaluation& own = all.emplace_back(evaluator.finish());
            own.imagesNotRun = static_cast<int>(confirmed.size()) - own.images;
        }
    }
    return all;
}

Evaluation evaluateModel(const LoadedModel& loaded, LabelStore& store, const std::vector<Item>& confirmed,
                         const ReadOptions& options) {
    const Task task = loaded.pipeline->traits.task;
    if (classifiesImages(task)) {
        failOn(loaded.model, ErrorKind::Unsupported, tr("it gives a class for the whole image, and labels are shapes"));
    }
    const float threshold = options.settings.number("threshold");
    Evaluator evaluator(
        {.model = loaded.model,
         .backend = loaded.backend,
         .precision = loaded.precision,
         .task = task,
         .measure = loaded.pipeline->traits.givesKeyPoints ? OverlapMeasure::KeyPoints : OverlapMeasure::Boxes,
         .threshold = threshold});
    QStringList problems;
    const auto count = static_cast<float>(confirmed.size());
    float done = 0;
    for (const Item& item : confirmed) {
        ReadOptions own = options.forStage(done / count, (done + 1) / count);
        own.settings.set("threshold", findsObjects(task) ? std::min(threshold, kLowestMeasuredScore) : threshold);
        own.report(0);
        try {
            addResult(evaluator, store, item, readPage(loaded, item, {}, own));
        } catch (const Error& error) {
            if (error.kind() == ErrorKind::DeviceLost) {
                throw;
            }
            problems << describe(error);
        }
        ++done;
    }
    Evaluation evaluation = evaluator.finish();
    evaluation.imagesNotRun = static_cast<int>(problems.size());
    evaluation.problems = problems;
    evaluation.unknownClasses = classesUnknownTo(loaded.pipeline->traits, evaluation, store.classSet().fullModelMap());
    return evaluation;
}

std::vector<BackendPreference> precisionsOf(const Backend& backend) {
    const QString name = QString::fromStdString(backend.name());
    std::vector<BackendPreference> all{BackendPreference{.name = name}};
    if (backend.accelerator() != nullptr) {
        all.push_back({.name = name, .usesHalf = true});
        return all;
    }
    for (const Precision precision : backend.devices.front()->fasterPrecisions()) {
        all.push_back({.name = name, .cpuPrecision = nameOf(precision)});
    }
    return all;
}

} // namespace glyphscope
