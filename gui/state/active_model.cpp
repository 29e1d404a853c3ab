#include "gui/state/active_model.h"

#include "core/vision/open_vocabulary/queries.h"

#include <QCryptographicHash>
#include <QSettings>

namespace glyphscope::gui {
namespace {

constexpr auto kBackendKey = "backend/name";
constexpr auto kHalfKey = "backend/half";
constexpr auto kTriesHalfKey = "backend/triesHalf";
constexpr auto kMemoryKey = "backend/memory";
constexpr auto kPrecisionKey = "backend/precision";

} // namespace

ActiveModel::ActiveModel(const ModelStore& store, const std::filesystem::path& pluginFolder)
    : engine_(store, pluginFolder, [this](const BackendSummary& cpu, const QString& precision) {
          QMetaObject::invokeMethod(this, [this, cpu, precision] { noteMoveToCpu(cpu, precision); });
      }) {
    const QSettings stored;
    preference_ = {stored.value(kBackendKey, preference_.name).toString(), stored.value(kHalfKey).toBool(),
                   std::max(stored.value(kMemoryKey).toInt(), 0), stored.value(kPrecisionKey, "auto").toString(),
                   stored.value(kTriesHalfKey, true).toBool()};
    saving_.setSingleShot(true);
    saving_.setInterval(300);
    connect(&saving_, &QTimer::timeout, this, &ActiveModel::save);
    connect(&watcher_, &ModelWatcher::replaced, this, [this] {
        unload();
        Q_EMIT replacedOnDisk();
        load();
    });
}

ActiveModel::~ActiveModel() {
    if (saving_.isActive()) {
        save();
    }
}

void ActiveModel::choose(const QString& name, ModelChoice parts) {
    if (saving_.isActive()) {
        save();
    }
    name_ = name;
    summary_ = {};
    watcher_.watch({}, {});
    saved_ = name.isEmpty() ? SavedModel() : savedModel(name);
    parts.completeFrom(saved_.parts);
    if (saved_.parts != parts) {
        saved_.parts = parts;
        save();
    }
    unload();
}

void ActiveModel::unload() {
    loading_ = {};
    isReady_ = false;
    Q_EMIT outdated();
    Q_EMIT changed();
}

void ActiveModel::switchBackend(const BackendPreference& preference) {
    if (preference_ == preference && !backend_.name.isEmpty()) {
        return;
    }
    preference_ = preference;
    QSettings stored;
    stored.setValue(kBackendKey, preference.name);
    stored.setValue(kHalfKey, preference.usesHalf);
    stored.setValue(kTriesHalfKey, preference.triesHalf);
    stored.setValue(kMemoryKey, preference.memoryMiB);
    stored.setValue(kPrecisionKey, preference.cpuPrecision);
    reopenBackend();
}

void ActiveModel::reopenBackend() {
    loading_ = {};
    isReady_ = false;
    openBackend();
}

void ActiveModel::openBackend() {
    Listener<BackendSummary> listener;
    listener.progress = [this](const Progress& progress) { showProgress(progress); };
    listener.done = [this](const BackendSummary& opened) {
        loading_ = {};
        backend_ = opened;
        // Nobody has asked for the default model yet, and it may need a download.
        name_.isEmpty() && !isWanted_ ? Q_EMIT changed() : load();
    };
    listener.failed = [this](const QString& message) {
        loading_ = {};
        Q_EMIT backendFailed(message);
        Q_EMIT changed();
    };
    backend_ = {};
    const bool needsGpu = preference_.usesHalf && gpus_ != Gpus::Lost;
    loading_ = engine_.open(preference_, preference_.name != "auto" || needsGpu || gpus_ == Gpus::Allowed, listener);
    if (preference_.name == "auto" && !needsGpu && gpus_ == Gpus::Starting && !startingGpus_.isHeld()) {
        startingGpus_ = engine_.startGpus([this] {
            gpus_ = gpus_ == Gpus::Starting ? Gpus::AwaitingFirstReading : gpus_;
            moveToStartedGpu();
        });
    }
    progress_ = {tr("Starting the backend")};
    Q_EMIT changed();
}

void ActiveModel::noteReading() {
    if (!hasRead_) {
        hasRead_ = true;
        QTimer::singleShot(0, this, &ActiveModel::moveToStartedGpu); // Behind the job that is being queued.
    }
}

void ActiveModel::moveToStartedGpu() {
    if (gpus_ != Gpus::AwaitingFirstReading || !hasRead_) {
        return;
    }
    gpus_ = Gpus::Allowed;
    if (preference_.name == "auto") {
        reopenBackend();
    }
}

void ActiveModel::noteMoveToCpu(const BackendSummary& cpu, const QString& precision) {
    gpus_ = Gpus::Lost;
    if (!backend_.name.isEmpty()) { // Otherwise another is being opened.
        backend_ = cpu;
        summary_.precision = precision;
    }
    Q_EMIT changed();
}

void ActiveModel::showProgress(const Progress& progress) {
    progress_ = progress;
    Q_EMIT progressed();
}

void ActiveModel::load() {
    isWanted_ = true;
    if (isReady_ || loading_.isHeld()) {
        return;
    }
    if (backend_.name.isEmpty()) {
        openBackend();
        return;
    }
    Listener<ModelSummary> listener;
    listener.progress = [this](const Progress& progress) { showProgress(progress); };
    listener.done = [this](const ModelSummary& summary) {
        const bool isNewDefault = name_.isEmpty() && summary.model != summary_.model;
        summary_ = summary;
        if (isNewDefault) { // Only now is it known whose settings apply.
            const SavedModel own = savedModel(summary.model);
            saved_.changes = own.changes;
            if (const ModelChoice parts{.words = own.parts.words, .allowed = own.parts.allowed};
                saved_.parts == ModelChoice() && parts != saved_.parts) {
                setParts(parts);
                return;
            }
        }
        isReady_ = true;
        followSoughtNames();
        loading_ = {};
        watcher_.watch(summary.traits.files, summary.stamp);
        Q_EMIT ready();
        Q_EMIT changed();
    };
    listener.failed = [this](const QString& message) {
        loading_ = {};
        Q_EMIT failed(message);
        Q_EMIT changed();
    };
    ModelChoice choice = saved_.parts;
    choice.model = name_;
    progress_ = {tr("Loading the model")};
    loading_ = engine_.load(ModelRole::Pages, choice, listener);
    Q_EMIT changed();
}

void ActiveModel::cancel() {
    loading_ = {};
}

std::optional<Progress> ActiveModel::progress() const {
    return loading_.isHeld() ? std::optional(progress_) : std::nullopt;
}

void ActiveModel::change(const Settings& changes) {
    Settings all = saved_.changes;
    all.merge(changes);
    setChanges(all);
}

void ActiveModel::resetSettings() {
    setChanges({});
}

void ActiveModel::setChanges(const Settings& changes) {
    const Settings before = runSettings();
    saved_.changes = changes;
    followSoughtNames();
    saving_.start();
    if (runSettings() != before) {
        Q_EMIT outdated();
    }
    Q_EMIT changed();
}

void ActiveModel::followSoughtNames() {
    try {
        if (findsByWords(traits())) {
            summary_.traits.classNames = soughtNamesIn(settings());
        }
    } catch (const Error&) {
        summary_.traits.classNames.clear(); // Reading an image tells why.
    }
}

void ActiveModel::setParts(const ModelChoice& parts) {
    saved_.parts = parts;
    save();
    unload();
    load();
}

bool ActiveModel::hasOpenQuestions() const {
    return !saved_.isConfirmed && (!traits().guessed.empty() || traits().lacksNames);
}

void ActiveModel::confirm() {
    saved_.isConfirmed = true;
    save();
}

void ActiveModel::save() {
    saving_.stop();
    if (const QString& key = name_.isEmpty() ? summary_.model : name_; !key.isEmpty()) {
        saveModel(key, saved_);
    }
}

QString ActiveModel::formerRunKey() const {
    QByteArray facts = summary_.model.toUtf8() + summary_.stamp;
    for (const Settings run = runSettings(); const auto& [key, value] : run.values()) {
        facts += QByteArray::fromStdString(join(' ', key, '=', value));
    }
    return QCryptographicHash::hash(facts, QCryptographicHash::Sha1).toHex();
}

Settings ActiveModel::runSettings() const {
    Settings run = settings();
    if (findsObjects(traits().task)) {
        run.set("threshold", kLowestScore);
    }
    for (const std::string& key : traits().fixed) {
        run.erase(key); // A change from before the file was replaced.
    }
    return run;
}

Ticket ActiveModel::read(const Item& item, const Picture& picture, const Listener<PageResult>& listener) {
    noteReading();
    return engine_.read({item, picture.image(), runSettings(), picture.decoding()}, listener);
}

Ticket ActiveModel::startJob(const QString& activity, const ModelJob& work, const Listener<JobCallback>& listener,
                             ModelRole role) {
    noteReading();
    return engine_.startJob(role, activity, runSettings(), work, listener);
}

} // namespace glyphscope::gui
