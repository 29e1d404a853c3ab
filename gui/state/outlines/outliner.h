#pragma once

#include "core/models/backend_preference.h"
#include "core/models/model_loader.h"
#include "gui/jobs/worker.h"
#include "gui/state/outlines/encoding_cache.h"
#include "gui/widgets/progress.h"

#include <QObject>
#include <QSet>

namespace glyphscope::gui {

class ActiveModel;
class OpenImages;

/// The model that outlines what a person points at, beside the one for pages. While it is wanted, it encodes the image
/// in view and then the next ones. Prompts are answered on a thread of their own, so they never wait for that.
class Outliner : public QObject {
    Q_OBJECT

public:
    static constexpr std::size_t kMostCachedBytes = std::size_t{192} << 20;
    static constexpr std::size_t kMostAhead = 4;

    Outliner(const ModelStore& store, std::filesystem::path pluginFolder, OpenImages& images, const ActiveModel& pages);

    const ModelStore& store() const { return store_; }
    /// As `--model` takes it; empty for the default. It is remembered.
    const QString& model() const { return model_; }
    void choose(const QString& model);
    void setWanted(bool isWanted);
    /// Also tries again after a failure or a stop.
    void load();
    void cancel();

    /// Null until it is loaded. Any thread may use it.
    std::shared_ptr<Segmenter> segmenter() const;
    /// Whether the image in view is encoded.
    bool isReady() const { return current_ != nullptr; }
    /// Set while a person has to wait.
    std::optional<Progress> progress() const;
    /// Stands in for its own while other work uses the model.
    void showProgress(const std::optional<Progress>& progress);
    /// Only while it is ready. After a failure, `done` gets nothing.
    [[nodiscard]] Ticket outline(const Prompt& prompt, const std::function<void(const std::vector<Region>&)>& done);

Q_SIGNALS:
    /// Any of the getters may have a new value.
    void changed();
    void chosen();
    void failed(const QString& message);
    void cancelled();

private:
    void unload();
    void advance();
    /// The rows that should be encoded, the most urgent first.
    std::vector<int> wantedRows() const;
    void startEncoding(int row, const QString& key);
    void noteFailure(const QString& key, const QString& message);

    const ModelStore& store_;
    std::filesystem::path pluginFolder_;
    OpenImages& images_;
    BackendPreference preference_;
    QString model_;
    bool isWanted_ = false;
    bool isHalted_ = false; ///< By a stop, or by a model that does not load.
    bool avoidsGpu_ = false;
    LoadedModel loaded_;
    Progress loadingProgress_;
    std::optional<Progress> otherProgress_;
    EncodingCache cache_{kMostCachedBytes};
    EncodingCache::Encoding current_;
    QString encodingKey_;
    QSet<QString> failedKeys_;
    Worker encoder_;
    Worker decoder_;
    Ticket loading_;
    Ticket encoding_;
};

} // namespace glyphscope::gui
