#include "core/models/model_loader.h"

#include "core/base/freed_memory.h"
#include "core/models/paddle_config.h"
#include "core/models/precision_check.h"
#include "core/models/saved_models.h"
#include "core/models/tessdata.h"
#include "core/models/word_lists.h"
#include "core/qt/qt_strings.h"
#include "core/runtime/backend.h"
#include "core/vision/load_pipeline.h"

#include <QFileInfo>

namespace glyphscope {
namespace {

/// Nobody asked for this download, so nobody should wait long to learn that it cannot happen.
constexpr std::chrono::milliseconds kUnaskedPatience{4000};
constexpr std::chrono::minutes kLongestUnaskedPause{1};
constexpr auto kStandInLanguage = "eng";

QString locateLanguage(const QString& name) {
    const QString code = name.section(':', 1).toLower();
    const std::map<QString, QString> languages = tesseractLanguages();
    if (!languages.contains(code)) {
        failOn(name, ErrorKind::BadModel,
               tr("this language is not installed; on Debian it is the package tesseract-ocr-%1")
                   .arg(QString(code).replace('_', '-')));
    }
    return languages.at(code);
}

/// Replaces a pairing's name by its parts, and takes a config file that is given as the model for what it is.
ModelChoice expanded(ModelChoice choice, const ModelStore& store) {
    if (isPaddleConfig(choice.model)) {
        choice.config = std::exchange(choice.model, {});
    } else if (!QFileInfo::exists(choice.model) && store.find(choice.model) == nullptr) {
        if (const std::optional<ModelChoice> pairing = pairingNamed(choice.model)) {
            choice.model.clear();
            if (!choice.recogniser.isEmpty() && choice.dictionary.isEmpty()) {
                choice.completeFrom({.detector = pairing->detector, .orientation = pairing->orientation});
            } else {
                choice.completeFrom(*pairing);
            }
        }
    }
    return choice;
}

ReaderOptions readerOptionsOf(const ModelChoice& choice) {
    ReaderOptions options;
    options.allowed = choice.allowed.toStdString();
    options.usesWords = choice.words.compare("none", Qt::CaseInsensitive) != 0;
    if (options.usesWords) {
        options.wordLists = installedWordLists();
        options.ownWords = toPath(choice.words);
    }
    return options;
}

LoadedModel placedOn(const std::shared_ptr<Backend>& backend, const QString& model) {
    return {.pipeline = nullptr,
            .model = model,
            .backend = QString::fromStdString(backend->name()),
            .precision = QString::fromStdString(backend->devices.front()->precision()),
            .runsOn = backend};
}

void loadFiles(LoadedModel& loaded, std::optional<Task> task, const std::stop_token& stop) {
    loaded.pipeline = loadPipeline(loaded.files, task, loaded.runsOn, {stop});
    const std::optional<Precision> asked = loaded.runsOn->precision;
    if (const Precision precision = asked ? *asked : chooseFastestPrecision(*loaded.pipeline, stop);
        precision != Precision::Float32) {
        loaded.precision = nameOf(precision);
    }
    returnFreedMemory();
}

/// The default text model; or where that cannot be had, what stands in for it.
QString locateDefaultReader(LoadedModel& loaded, const ModelChoice& choice, const ModelStore& store,
                            const DownloadControl& control) {
    try {
        loaded.model = store.defaultModel().name;
        DownloadControl unasked = control;
        unasked.connectsWithin = kUnaskedPatience;
        unasked.longestPause = kLongestUnaskedPause;
        return locateModel(loaded.model, store, unasked);
    } catch (const Error& error) {
        loaded.standInReason = describe(error);
        if (!choice.recogniser.isEmpty()) {
            loaded.model = choice.recogniser;
            return {};
        }
        if (choice != ModelChoice{.words = choice.words, .allowed = choice.allowed}) {
            throw;
        }
        loaded.model = QString(ModelStore::kTessdataPrefix) + kStandInLanguage;
        return within(error.what(), [&] { return locateLanguage(loaded.model); });
    }
}

} // namespace

QString locateModel(const QString& name, const ModelStore& store, const DownloadControl& control) {
    if (name.startsWith(ModelStore::kTessdataPrefix, Qt::CaseInsensitive)) {
        return locateLanguage(name);
    }
    if (QFileInfo::exists(name)) {
        return name;
    }
    const CatalogueModel* model = store.find(name);
    if (model == nullptr) {
        failOn(name, ErrorKind::BadModel, tr("there is no such file, folder or catalogue model"));
    }
    within(tr("%1 could not be downloaded").arg(model->name).toStdString(), [&] { store.install(*model, control); });
    return store.folderOf(*model);
}

LoadedModel loadModel(const ModelChoice& choice, const ModelStore& store, const std::shared_ptr<Backend>& backend,
                      const DownloadControl& control, std::optional<Task> task) {
    LoadedModel loaded = placedOn(backend, choice.model);
    ModelChoice parts = expanded(choice, store);
    const PaddleConfig config = parts.config.isEmpty() ? PaddleConfig() : readPaddleConfig(parts.config);
    if (parts.model.isEmpty()) {
        parts.completeFrom(config.parts);
    }
    const auto locate = [&](const QString& name) {
        return toPath(name.isEmpty() ? name : locateModel(name, store, control));
    };
    ModelFiles files{locate(parts.model),      locate(parts.detector),   locate(parts.orientation),
                     locate(parts.recogniser), toPath(parts.dictionary), toPath(parts.weights),
                     toPath(parts.names)};

    const bool isReader = readsText(task.value_or(Task::Text));
    const bool isWhole =
        !choice.model.isEmpty() || (!parts.detector.isEmpty() && !(isReader && parts.recogniser.isEmpty()));
    if (isWhole) {
        loaded.model = !choice.model.isEmpty() ? choice.model : isReader ? parts.recogniser : parts.detector;
    } else if (isReader) {
        files.model = toPath(locateDefaultReader(loaded, parts, store, control));
    } else {
        loaded.model = store.defaultModel(task.value_or(Task::Text)).name;
        files.model = locate(loaded.model);
    }
    files.reader = readerOptionsOf(parts);
    loaded.files = files;
    loadFiles(loaded, task, control.stop);
    ModelTraits& traits = loaded.pipeline->traits;
    traits.settings = traits.settings.changedBy(config.settings);
    if (!parts.config.isEmpty()) {
        traits.files.push_back(toPath(parts.config));
    }
    return loaded;
}

LoadedModel loadAgain(const LoadedModel& loaded, const std::shared_ptr<Backend>& backend, const std::stop_token& stop) {
    LoadedModel again = placedOn(backend, loaded.model);
    again.files = loaded.files;
    loadFiles(again, loaded.pipeline->traits.task, stop);
    again.pipeline->traits.settings = loaded.pipeline->traits.settings;
    return again;
}

} // namespace glyphscope
