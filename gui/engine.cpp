#include "gui/engine.h"

#include "backends/registry.h"
#include "core/workspace/reader_loader.h"

namespace glyphscope::gui {

struct Engine::State {
    Q_DECLARE_TR_FUNCTIONS(Engine)

public:
    const ModelStore& store;
    BackendChoice backendChoice;
    std::shared_ptr<Backend> backend{};
    LoadedReader loaded{};
    int loadedChoice = 0;

    PageResult read(const ReadJob& job, const ReadListener& listener, const JobLink& link) {
        const auto report = [&](const Progress& progress) {
            link.send([show = listener.progress, progress] { show(progress); });
        };
        if (!loaded.reader || loadedChoice != job.modelChoice) {
            report({tr("Loading the model")});
            loaded = {};
            if (!backend) {
                backend = openBackend(backendChoice);
            }
            loaded = loadReader({job.model}, store, backend, {link.stop(), [&](qint64 done, qint64 total) {
                                                                  report(Progress::ofDownload(done, total));
                                                              }});
            loadedChoice = job.modelChoice;
        }
        link.send([ready = listener.modelReady, model = loaded.model, reason = loaded.standInReason] {
            ready(model, reason);
        });
        const ReadOptions options{.run = {link.stop()}, .progress = [&](float share) {
                                      report({tr("Reading"), share});
                                  }};
        options.report(0);
        return readPage(loaded, job.item, job.image, options);
    }
};

Engine::Engine(const ModelStore& store, std::filesystem::path pluginFolder)
    : state_(std::make_unique<State>(State{store, {.pluginFolder = std::move(pluginFolder)}})) {}

Engine::~Engine() = default;

Ticket Engine::read(const ReadJob& job, const ReadListener& listener) {
    return worker_.start(
        [state = state_.get(), job, listener](const JobLink& link) { return state->read(job, listener, link); },
        listener.done, listener.failed);
}

} // namespace glyphscope::gui
