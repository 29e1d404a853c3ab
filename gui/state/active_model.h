#pragma once

#include "core/models/saved_models.h"
#include "gui/jobs/engine.h"
#include "gui/jobs/model_watcher.h"
#include "gui/state/picture.h"

namespace glyphscope::gui {

/// The chosen model: where it runs, whether it is loaded, and what the user has changed about it. Changes are
/// remembered.
class ActiveModel : public QObject {
    Q_OBJECT

public:
    /// Detectors run down to this score, so that the threshold can move without a rerun.
    static constexpr float kLowestScore = 0.05F;

    ActiveModel(const ModelStore& store, const std::filesystem::path& pluginFolder);
    ~ActiveModel() override;

    /// As `--model` takes it; empty for the default.
    const QString& name() const { return name_; }
    /// Does not load it yet. `parts` are added to those remembered for it.
    void choose(const QString& name, ModelChoice parts = {});
    void load();
    void cancel();
    bool isReady() const { return isReady_; }
    /// Set while it loads.
    std::optional<Progress> progress() const;
    /// Of the model that was loaded last under this name; empty before that.
    const ModelSummary& summary() const { return summary_; }
    const ModelTraits& traits() const { return summary_.traits; }

    const BackendPreference& backendPreference() const { return preference_; }
    /// Empty while none is open.
    const BackendSummary& backend() const { return backend_; }
    /// A reading in progress ends where it began, and results so far stay.
    void switchBackend(const BackendPreference& preference);
    /// Likewise, for the same one after its tuning has changed.
    void reopenBackend();

    const SavedModel& saved() const { return saved_; }
    /// The model's own, with the user's changes.
    Settings settings() const { return traits().settings.changedBy(saved_.changes); }
    void change(const Settings& changes);
    void resetSettings();
    /// Loads it again with these weights, names or dictionary.
    void setParts(const ModelChoice& parts);
    bool hasOpenQuestions() const;
    void confirm();
    /// What stood for its runs in folders' files before there was a RunKey. Only while it is ready.
    QString formerRunKey() const;

    /// These two only while it is ready. The picture may be null.
    [[nodiscard]] Ticket read(const Item& item, const Picture& picture, const Listener<PageResult>& listener);
    [[nodiscard]] Ticket startJob(const QString& activity, const ModelJob& work, const Listener<JobCallback>& listener,
                                  ModelRole role = ModelRole::Pages);

Q_SIGNALS:
    /// Results so far no longer hold.
    void outdated();
    /// Any of the getters may have a new value.
    void changed();
    /// Only progress() has.
    void progressed();
    void ready();
    void failed(const QString& message);
    void backendFailed(const QString& message);
    void replacedOnDisk();

private:
    /// What "auto" may do about GPUs. It reads on the CPU while they start, so that a first image never waits for one.
    enum class Gpus { Starting, AwaitingFirstReading, Allowed, Lost };

    void openBackend();
    void noteReading();
    void moveToStartedGpu();
    void noteMoveToCpu(const BackendSummary& cpu, const QString& precision);
    void showProgress(const Progress& progress);
    Settings runSettings() const;
    void setChanges(const Settings& changes);
    /// The classes of a model that finds by words are those of its settings.
    void followSoughtNames();
    void unload();
    void save();

    BackendPreference preference_;
    BackendSummary backend_;
    QString name_;
    ModelSummary summary_;
    SavedModel saved_;
    bool isWanted_ = false;
    bool isReady_ = false;
    Gpus gpus_ = Gpus::Starting;
    bool hasRead_ = false;
    Progress progress_;
    QTimer saving_; ///< A dragged slider would write the file at every step.
    ModelWatcher watcher_;
    Engine engine_;
    Ticket loading_;
    Ticket startingGpus_;
};

} // namespace glyphscope::gui
