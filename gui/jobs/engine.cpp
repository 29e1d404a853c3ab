#include "gui/jobs/engine.h"

#include "backends/registry.h"
#include "core/batch/run_key.h"
#include "core/models/model_loader.h"
#include "gui/jobs/model_watcher.h"
#include "gui/jobs/task_words.h"

namespace glyphscope::gui {

namespace {

using Report = std::function<void(const Progress&)>;

Report reportVia(const JobLink& link, const Report& show) {
    return [&link, show](const Progress& progress) { link.send([show, progress] { show(progress); }); };
}

} // namespace

struct Engine::State {
    Q_DECLARE_TR_FUNCTIONS(Engine)

public:
    const ModelStore& store;
    std::filesystem::path pluginFolder;
    MoveHandler moved;
    BackendPreference preferred{};
    std::shared_ptr<Backend> backend{};
    ModelSet models{};

    std::shared_ptr<Backend> openTuned(const BackendPreference& preference, const Report& report,
                                       const std::stop_token& stop, bool mayTakeGpu = true) const {
        return openPreferredBackend(
            preference, {.pluginFolder = pluginFolder,
                         .stop = stop,
                         .announce = [&](const std::string& activity) { report({QString::fromStdString(activity)}); },
                         .kinds = mayTakeGpu ? BackendChoice::Kinds::Any : BackendChoice::Kinds::CpuOnly});
    }

    BackendSummary open(const BackendPreference& preference, bool mayTakeGpu, const Report& report,
                        const std::stop_token& stop) {
        models = {};
        backend.reset();
        preferred = preference;
        backend = openTuned(preference, report, stop, mayTakeGpu);
        return summaryOf(*backend);
    }

    template <typename Job>
    auto survivingLoss(const Job& job) {
        try {
            return job();
        } catch (const Error& error) {
            if (error.kind() != ErrorKind::DeviceLost || preferred.name != "auto") {
                throw;
            }
            // No job's stop may end this half way, since the jobs behind it count on the model.
            backend = openTuned(
                preferred, [](const Progress& /*progress*/) {}, {}, false);
            models.moveTo(backend);
            BackendSummary cpu = summaryOf(*backend);
            cpu.passedOver = error.what();
            moved(cpu, models.has(ModelRole::Pages) ? models.modelFor(ModelRole::Pages).precision : "f32");
        }
        return job();
    }

    ModelSummary load(ModelRole role, const ModelChoice& choice, const Report& report, const std::stop_token& stop) {
        models.drop(role);
        models.put(role, loadModel(choice, store, backend, {stop, [&](qint64 done, qint64 total) {
                                                                report(done < total
                                                                           ? Progress::ofDownload(done, total)
                                                                           : Progress{tr("Loading the model")});
                                                            }}));
        const LoadedModel& loaded = models.modelFor(role);
        const ModelTraits& traits = loaded.pipeline->traits;
        return {.model = loaded.model,
                .standInReason = loaded.standInReason,
                .traits = traits,
                .stamp = stampOf(traits.files),
                .precision = loaded.precision,
                .digest = digestOfModel(traits),
                .pipeline = loaded.pipeline,
                .backend = loaded.runsOn};
    }

    PageResult read(const ReadJob& job, const Report& report, const std::stop_token& stop) const {
        const LoadedModel& loaded = models.modelFor(ModelRole::Pages);
        const QString activity = wordsFor(loaded.pipeline->traits.task).activity;
        Recorder recorder;
        const ReadOptions options{.settings = job.settings, .run = {stop, &recorder}, .progress = [&](float share) {
                                      report({activity, share});
                                  }};
        report({activity});
        return readPage(loaded, job.item, job.image, options, job.decoding);
    }
};

Engine::Engine(const ModelStore& store, std::filesystem::path pluginFolder, MoveHandler moved)
    : state_(std::make_unique<State>(State{store, std::move(pluginFolder), std::move(moved)})) {}

Engine::~Engine() = default;

Ticket Engine::open(const BackendPreference& preference, bool mayTakeGpu, const Listener<BackendSummary>& listener) {
    const auto work = [state = state_.get(), preference, mayTakeGpu, show = listener.progress](const JobLink& link) {
        return state->open(preference, mayTakeGpu, reportVia(link, show), link.stop());
    };
    return worker_.start(work, listener.done, listener.failed);
}

Ticket Engine::startGpus(const std::function<void()>& done) {
    const auto work = [folder = state_->pluginFolder](const JobLink& link) {
        const std::stop_token& stop = link.stop();
        const BackendSummary chosen = summaryOf(*openBackend({.pluginFolder = folder, .stop = stop}));
        return chosen.isGpu || !chosen.passedOver.isEmpty();
    };
    const auto tell = [done](bool differs) {
        if (differs) {
            done();
        }
    };
    return gpuStarter_.start(work, tell, [done](const QString& /*message*/) { done(); });
}

Ticket Engine::load(ModelRole role, const ModelChoice& choice, const Listener<ModelSummary>& listener) {
    const auto work = [state = state_.get(), role, choice, show = listener.progress](const JobLink& link) {
        return state->survivingLoss([&] { return state->load(role, choice, reportVia(link, show), link.stop()); });
    };
    return worker_.start(work, listener.done, listener.failed);
}

Ticket Engine::read(const ReadJob& job, const Listener<PageResult>& listener) {
    const auto work = [state = state_.get(), job, show = listener.progress](const JobLink& link) {
        return state->survivingLoss([&] { return state->read(job, reportVia(link, show), link.stop()); });
    };
    return worker_.start(work, listener.done, listener.failed);
}

Ticket Engine::startJob(ModelRole role, const QString& activity, const Settings& settings, const ModelJob& work,
                        const Listener<JobCallback>& listener) {
    const auto job = [state = state_.get(), &worker = worker_, role, activity, settings, work,
                      show = listener.progress](const JobLink& link) {
        const Report report = reportVia(link, show);
        const ReadOptions options{.settings = settings, .run = {link.stop()}, .progress = [&](float share) {
                                      report({activity, share});
                                  }};
        const auto openOther = [&](const BackendPreference& preference) {
            return state->openTuned(preference, report, link.stop());
        };
        return state->survivingLoss([&] {
            return work({.loaded = state->models.modelFor(role),
                         .options = options,
                         .openOther = openOther,
                         .link = link,
                         .worker = worker});
        });
    };
    return worker_.start(
        job, [](const JobCallback& callback) { callback(); }, listener.failed);
}

} // namespace glyphscope::gui
