#pragma once

#include "core/models/backend_preference.h"
#include "core/models/model_choice.h"
#include "core/models/model_set.h"
#include "core/results/page_result.h"
#include "gui/jobs/worker.h"
#include "gui/widgets/progress.h"

#include <QImage>

namespace glyphscope {
class ModelStore;
} // namespace glyphscope

namespace glyphscope::gui {

/// What the window's thread may know of the loaded model.
struct ModelSummary {
    QString model{};
    QString standInReason{};
    ModelTraits traits{};
    QByteArray stamp{}; ///< See stampOf().
    QString precision{};
    QByteArray digest{}; ///< See digestOfModel().
    /// For work on other threads, which must not keep them from being unloaded for long.
    std::weak_ptr<Pipeline> pipeline{};
    std::weak_ptr<Backend> backend{};
};

struct ReadJob {
    Item item;
    QImage image; ///< Null if it is still to be decoded.
    Settings settings;
    Clock::duration decoding{}; ///< What `image` took.
};

/// What a job on a loaded model can use, on the engine's thread.
struct JobContext {
    const LoadedModel& loaded;
    const ReadOptions& options; ///< They stop with the job, and show its progress.
    std::function<std::shared_ptr<Backend>(const BackendPreference&)> openOther;
    const JobLink& link;
    const Worker& worker; ///< That it runs on. A long job should end when other jobs wait.
};

/// It returns what is then to be done on the window's thread.
using JobCallback = std::function<void()>;
using ModelJob = std::function<JobCallback(const JobContext&)>;

/// How a job reports back. All are called on the window's thread.
template <typename Result>
struct Listener {
    std::function<void(const Progress&)> progress;
    std::function<void(const Result&)> done;
    std::function<void(const QString&)> failed;
};

/// The one thread that owns the backend and the loaded models.
class Engine {
public:
    /// Told on the engine's thread that a GPU chosen by "auto" is lost, and that the CPU has taken over. The job that
    /// met the loss is then done again.
    using MoveHandler = std::function<void(const BackendSummary& cpu, const QString& precision)>;

    Engine(const ModelStore& store, std::filesystem::path pluginFolder, MoveHandler moved);
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;
    ~Engine();

    /// The backend and the models before are gone, even if this fails.
    /// With `mayTakeGpu` false, "auto" is the CPU.
    [[nodiscard]] Ticket open(const BackendPreference& preference, bool mayTakeGpu,
                              const Listener<BackendSummary>& listener);
    /// Lets "auto" try and start the GPUs on another thread. `done` is called if opening it would now give another
    /// outcome than the CPU, and quickly.
    [[nodiscard]] Ticket startGpus(const std::function<void()>& done);
    /// Only once the latest open is done. The role's model before is gone, even if this fails.
    [[nodiscard]] Ticket load(ModelRole role, const ModelChoice& choice, const Listener<ModelSummary>& listener);
    /// Only once the latest load is done.
    [[nodiscard]] Ticket read(const ReadJob& job, const Listener<PageResult>& listener);
    /// Likewise. The listener needs no `done`.
    [[nodiscard]] Ticket startJob(ModelRole role, const QString& activity, const Settings& settings,
                                  const ModelJob& work, const Listener<JobCallback>& listener);

private:
    struct State;
    std::unique_ptr<State> state_; ///< For the worker only.
    Worker worker_;
    Worker gpuStarter_;
};

} // namespace glyphscope::gui
