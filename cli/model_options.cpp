#include "cli/model_options.h"

#include "cli/commands.h"
#include "cli/console.h"
#include "core/models/saved_models.h"
#include "core/qt/qt_strings.h"
#include "core/runtime/backend.h"
#include "core/vision/open_vocabulary/queries.h"

#include <QThread>

namespace glyphscope::cli {
namespace {

QString valueNameOf(const SettingInfo::Range& range) {
    constexpr std::array kNames{"number", "count", "a,b,c", "choice", "words"};
    return kNames.at(static_cast<std::size_t>(range.kind));
}

void warnOfStandIn(const LoadedModel& loaded, const ModelStore& store) {
    if (loaded.standInReason.isEmpty()) {
        return;
    }
    const bool isTesseract = loaded.model.startsWith(ModelStore::kTessdataPrefix);
    warn(QStringLiteral("%1, because %2. For better results, run 'glyphscope-cli models download %3' when you can, or "
                        "use %4.")
             .arg(isTesseract ? "reading with Tesseract's English network" : "finding lines without a detector",
                  loaded.standInReason, store.defaultModel().name, isTesseract ? "--model FOLDER" : "--det"));
}

} // namespace

QList<QCommandLineOption> ModelOptions::optionsFor(std::optional<Task> task) {
    QList<QCommandLineOption> options;
    if (readsText(task.value_or(Task::Text))) {
        options = {
            {"model",
             "A catalogue name, a pairing's name, tessdata:LANGUAGE, or a folder with a detector, a recogniser "
             "and optionally an orientation model. Default: PP-OCRv6-small, downloaded on first use.",
             "model"},
            {"det", "The text detector.", "model"},
            {"cls", "The line orientation model.", "model"},
            {"rec", "The text recogniser.", "model"},
            {"dict", "The recogniser's characters, one per line.", "file"},
            {"words",
             "Your own terms, which count as words beside those of the installed lists; or none, for no list at all.",
             "file"},
            {"allow", "The only characters that may be read. Without a space among them, each word is a region.",
             "characters"},
            {"config", "A config.txt of PaddleOCR's C++ demo. Other flags override it.", "file"}};
    } else {
        options = {
            {"model",
             QStringLiteral("A catalogue name, a model file or its folder. Default: %1, downloaded on first use.")
                 .arg(infoOf(task.value_or(Task::Text)).defaultModel),
             "model"}};
    }
    if (!task || !readsText(*task)) {
        options.append({"names", "The class names, one per line, or a Darknet .data file.", "file"});
    }
    options.append({"weights", "The network's weights, if they lie elsewhere.", "file"});
    for (const SettingInfo& setting : allSettings()) {
        if (task ? std::ranges::count(setting.kinds, infoOf(*task).finds) > 0 : !setting.kinds.empty()) {
            const std::string choices = setting.range.choices.empty() ? "" : listed(setting.range.choices) + ". ";
            options.append({setting.key, QString::fromStdString(choices + setting.help), valueNameOf(setting.range)});
        }
    }
    options.append(QCommandLineOption{"saved-settings",
                                      "Starts from the settings that the window has saved for this model and device."});
    options.append(
        QCommandLineOption{"verbose", "Prints the files and settings in force. Those not given are the model's own."});
    return options + Arguments::backendOptions();
}

ModelOptions::ModelOptions(const Arguments& arguments, std::optional<Task> task)
    : arguments_(arguments), task_(task), backend_(arguments.backend()) {
    arguments.tuning();
    if (task) {
        takeFastestPrecisionByDefault();
    }
    for (const auto& [flag, part] : kModelParts) {
        choice_.*part = arguments.has(flag) ? arguments.text(flag) : QString();
    }
    for (const SettingInfo& setting : allSettings()) {
        try {
            if (arguments.has(setting.key)) {
                settings_.set(setting.key, arguments.text(setting.key).toStdString());
            }
        } catch (const Error& error) {
            throw UsageError{QStringLiteral("--%1 %2").arg(setting.key, describe(error))};
        }
    }
    if (const QString file = isPaddleConfig(choice_.model) ? choice_.model : choice_.config; !file.isEmpty()) {
        config_ = readPaddleConfig(file);
        std::ranges::for_each(config_.warnings, warn);
    }
}

void ModelOptions::takeFastestPrecisionByDefault() {
    if (arguments_.leavesPrecisionOpen()) {
        backend_.precision.reset();
    }
}

LoadedModel ModelOptions::loadIn(BackendPreference preference, const LoadedModel& loaded) const {
    preference.memoryMiB = backend_.options.memoryMiB;
    const std::shared_ptr<Backend> backend = openPreferredBackend(preference, backend_);
    backend->tuning = loaded.runsOn->tuning;
    return loadAgain(loaded, backend, {});
}

std::shared_ptr<Backend> ModelOptions::openConfiguredBackend() {
    DeviceOptions& device = backend_.options;
    if (!arguments_.has("threads")) {
        device.threads = std::min(config_.threads, QThread::idealThreadCount());
    }
    if (!arguments_.has("device-memory")) {
        device.memoryMiB = config_.gpuMemoryMiB;
    }
    if (arguments_.has("backend") || config_.stated.empty()) {
        return openBackendWithWarning(backend_);
    }
    if (config_.usesGpu) {
        try {
            return openConfiguredGpu();
        } catch (const Error& error) {
            warn("use_gpu is 1, but " + describe(error) + " Instead, this is running on the CPU.");
        }
    }
    if (!config_.usesOneDnn && !config_.usesGpu) {
        warn("use_mkldnn is 0, so the slow reference backend runs; set it to 1, or use --backend auto");
        backend_.name = "reference";
    } else if (config_.stated.contains("use_gpu")) {
        backend_.name = "onednn";
    }
    return openBackendWithWarning(backend_);
}

// PaddleOCR knows only CUDA, but its first GPU may as well be any.
std::shared_ptr<Backend> ModelOptions::openConfiguredGpu() const {
    BackendChoice choice = backend_;
    choice.kinds = BackendChoice::Kinds::GpuIfAny;
    choice.options.halfPrecision =
        choice.options.halfPrecision || (config_.usesHalfPrecision && !arguments_.has("precision"));
    if (std::shared_ptr<Backend> any = config_.gpu == 0 ? openBackend(choice) : nullptr;
        any && any->accelerator() != nullptr) {
        return any;
    }
    choice.name = join("cuda:", config_.gpu);
    return openBackend(choice);
}

std::shared_ptr<Backend> ModelOptions::openCpuAfter(const Error& error) const {
    if (error.kind() != ErrorKind::DeviceLost || backend_.name != "auto") {
        throw error;
    }
    warn(describe(error) + "\nWhat is left is read on the CPU.");
    return openBackend({.pluginFolder = backend_.pluginFolder,
                        .options = {.threads = backend_.options.threads},
                        .precision = backend_.precision,
                        .kinds = BackendChoice::Kinds::CpuOnly});
}

LoadedModel ModelOptions::moveToCpu(const LoadedModel& loaded, const Error& error) const {
    return loadAgain(loaded, openCpuAfter(error), {});
}

LoadedModel ModelOptions::loadOn(const std::shared_ptr<Backend>& backend, const ModelStore& store) const {
    const bool usesSaved = arguments_.has("saved-settings");
    backend->tuning = arguments_.tuning(usesSaved ? savedTuning(backend->devices.front()->hardware()) : Tuning());
    return loadModel(choice_, store, backend, downloadWithProgress(), task_);
}

LoadedModel ModelOptions::load() {
    const ModelStore store;
    const bool usesSaved = arguments_.has("saved-settings");
    const bool seeks = arguments_.has("find") || arguments_.has("example");
    if (seeks && choice_.model.isEmpty() && task_ != Task::Segmentation) {
        choice_.model = store.defaultModelForWords().name;
    }
    if (usesSaved && !choice_.model.isEmpty()) {
        choice_.completeFrom(savedModel(choice_.model).parts);
    }
    LoadedModel loaded;
    try {
        loaded = loadOn(openConfiguredBackend(), store);
    } catch (const Error& error) {
        loaded = loadOn(openCpuAfter(error), store);
    }
    warnOfStandIn(loaded, store);
    const ModelTraits& traits = loaded.pipeline->traits;
    if (seeks && !findsByWords(traits)) {
        failOn(loaded.model, ErrorKind::Unsupported,
               "it knows only its own classes, so it takes no --find or --example");
    }
    for (const auto& [key, value] : settings_.values()) {
        if (!traits.settings.has(key)) {
            warn(QString::fromStdString(join("--", key, " does not apply to this ", traits.kind)));
        }
    }
    const SavedModel saved = usesSaved ? savedModel(loaded.model) : SavedModel();
    if (!saved.isConfirmed) {
        warnOfGuesses(loaded);
    }
    settings_ = traits.settings.changedBy(saved.changes).changedBy(settings_);
    for (const std::string& key : traits.fixed) {
        require(settings_.values().at(key) == traits.settings.values().at(key), loaded.model.toStdString(),
                ": it was exported with a fixed size, so --", key, " can only be ", traits.settings.values().at(key));
    }
    if (arguments_.has("verbose")) {
        printSettings(loaded, *loaded.runsOn);
    }
    return loaded;
}

void ModelOptions::warnOfGuesses(const LoadedModel& loaded) const {
    const ModelTraits& traits = loaded.pipeline->traits;
    QStringList guesses;
    for (const auto& [key, value] : traits.settings.values()) {
        if (traits.guessed.contains(key) && !settings_.has(key)) {
            guesses << QString::fromStdString(join("--", key, ' ', value)).replace(", ", ",");
        }
    }
    if (!guesses.isEmpty()) {
        warn(loaded.model + ": its files do not tell how images are prepared; assuming " + guesses.join(' '));
    }
    if (traits.lacksNames) {
        warn(loaded.model + ": it has no class names, so classes are numbered; --names gives a list");
    }
}

void ModelOptions::printSettings(const LoadedModel& loaded, const Backend& backend) const {
    constexpr std::size_t kMostFiles = 12;
    const ModelTraits& traits = loaded.pipeline->traits;
    const Device& device = *backend.devices.front();
    QList<QStringList> rows{{"model", loaded.model + " (" + QString::fromStdString(traits.kind) + ')'},
                            {"backend", QString::fromStdString(join(device.name(), " (", device.description(), ')'))},
                            {"precision", loaded.precision},
                            {"threads", QString::number(device.lanes())}};
    for (std::size_t index = 0; index < std::min(traits.files.size(), kMostFiles); ++index) {
        rows.append({"file", fromPath(traits.files[index])});
    }
    for (const std::filesystem::path& list : traits.readerOptions.wordLists) {
        rows.append({"word list", fromPath(list)});
    }
    for (const SettingInfo& setting : allSettings()) {
        if (settings_.has(setting.key) && !setting.kinds.empty()) {
            rows.append({setting.key, QString::fromStdString(settings_.values().at(setting.key))});
        }
    }
    for (const auto& [key, value] : config_.stated) {
        rows.append({QString::fromStdString("config: " + key), QString::fromStdString(value)});
    }
    printAside(formatTable(rows));
}

} // namespace glyphscope::cli
