#pragma once

#include "core/base/error.h"
#include "core/labels/annotation.h"
#include "core/labels/class_set.h"
#include "core/labels/file_identity.h"
#include "core/results/page_result.h"

#include <QHash>

#include <mutex>

class QLockFile;

namespace glyphscope {

class Database;

/// A stored run of a model on one image.
struct Prediction {
    PageResult result{};
    QString runKey{};    ///< Stands for the model's files and settings.
    float threshold = 0; ///< The one in force. The result may hold lower scores.
};

/// The labels and predictions of one folder's images, in its file; docs/label-formats.md has the schema. Any thread
/// may use it. Errors name the file; those of kind BadInput mean that it is damaged.
class LabelStore {
public:
    static constexpr auto kFileName = "glyphscope.sqlite";
    static constexpr int kVersion = 2;

    struct Summary {
        LabelState state = LabelState::New;
        int shapes = 0;
    };

    /// Touches nothing yet. A folder of our own resources gets a store in memory.
    explicit LabelStore(const QString& folder);
    ~LabelStore();

    const QString& folder() const { return folder_; }
    QString path() const;

    /// Reads the file if there is one, and finds the images that have been renamed.
    void open(const std::stop_token& stop = {});
    /// Keeps all others from writing, and creates the file if need be. What they have written so far is read again.
    /// Writing claims it too. A file of an earlier version is copied, and then upgraded.
    void claim(const std::stop_token& stop = {});
    bool isClaimed() const;
    /// Renames a damaged file, so that a new one can begin. Returns its new path.
    QString setAside();
    /// Makes the writes in `work` one transaction.
    void together(const std::function<void()>& work);

    Summary summaryOf(const Item& item) const;
    bool hasLabels() const;
    /// The file names and pages that have some.
    std::vector<std::pair<QString, int>> labelledPages() const;
    ImageLabels labelsOf(const Item& item);
    /// In one transaction. `classes` and the sheets' own are added to the folder's.
    void save(const std::vector<std::pair<Item, ImageLabels>>& labelled, const QStringList& classes = {});

    QStringList classes() const;
    ClassSet classSet() const;
    void setClassSet(const ClassSet& classes);

    /// The quarter turns clockwise that a person has given it.
    std::optional<int> turnOf(const Item& item) const;
    void setTurns(const std::vector<std::pair<Item, int>>& turns);

    /// What an import said about the whole set, or under a name that starts with "glyphscope-" something of our own.
    QJsonObject extraOf(const QString& format);
    void setExtra(const QString& format, const QJsonObject& extra);

    void keep(const Prediction& prediction);
    /// With no `model`, the latest of any.
    std::optional<Prediction> predictionOf(const Item& item, const QString& model = {});
    /// For each of `items`, how many shapes this very recipe has found; -1 if it has not run there.
    std::vector<int> predictedCounts(const std::vector<Item>& items, const QString& runKey);
    QStringList models();

    /// Decided by the image's contents, so it never depends on the others; or else pinned.
    bool isForValidation(const Item& item, double share);
    bool isPinned(const Item& item) const;
    void pin(const Item& item, bool forValidation);

private:
    using Key = std::pair<QString, int>;
    struct Entry {
        qint64 id = 0;
        FileIdentity file{};
        QString split{};
        Summary summary{};
    };

    static Key keyOf(const Item& item);
    void read(const std::stop_token& stop);
    /// Only within together().
    Entry& entryFor(const Item& item);
    void writeClasses(const QStringList& classes);

    QString folder_;
    bool isInMemory_;
    mutable std::recursive_mutex mutex_;
    std::unique_ptr<QLockFile> lock_;
    std::unique_ptr<Database> database_; ///< Null while there is no file.
    QHash<Key, Entry> entries_;
    QHash<Key, Entry> uncommitted_;
    ClassSet classes_;
    QJsonObject turns_; ///< By the entries' ids.
    bool isClaimed_ = false;
    bool isWriting_ = false;
};

} // namespace glyphscope
