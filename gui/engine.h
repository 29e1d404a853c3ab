#pragma once

#include "core/workspace/page_result.h"
#include "gui/progress.h"
#include "gui/worker.h"

#include <QImage>

namespace glyphscope {
class ModelStore;
} // namespace glyphscope

namespace glyphscope::gui {

struct ReadJob {
    Item item;
    QImage image; ///< Null if it is still to be decoded.
    QString model;
    /// Counts the times that the model was chosen. A new number loads it again, even under the same name.
    int modelChoice = 0;
};

/// How a job reports back. All are called on the window's thread.
struct ReadListener {
    std::function<void(const Progress&)> progress;
    /// The model is loaded, so whatever fails from now on is the image's fault.
    std::function<void(const QString& model, const QString& standInReason)> modelReady;
    std::function<void(const PageResult&)> done;
    std::function<void(const QString&)> failed;
};

/// The one thread that owns the backend and the loaded model.
class Engine {
public:
    Engine(const ModelStore& store, std::filesystem::path pluginFolder);
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;
    ~Engine();

    [[nodiscard]] Ticket read(const ReadJob& job, const ReadListener& listener);

private:
    struct State;
    std::unique_ptr<State> state_; ///< For the worker only.
    Worker worker_;
};

} // namespace glyphscope::gui
