#pragma once

#include "core/labels/label_store.h"
#include "gui/jobs/worker.h"

#include <QObject>

namespace glyphscope::gui {

class FolderEditor;
class Workbench;

/// Changes the classes of the folder in view, in all of its images whether they are open or not, and counts their
/// boxes on a worker. Each change is one step to undo.
class ClassEditor : public QObject {
    Q_OBJECT

public:
    struct Count {
        int boxes = 0;
        int images = 0;
        int predicted = 0; ///< On the open images that have no labels.
    };

    explicit ClassEditor(FolderEditor& editor);

    const QString& folder() const { return store_->folder(); }
    ClassSet classes() const { return store_->classSet(); }
    /// Empty until they are counted.
    const QMap<QString, Count>& counts() const { return counts_; }
    bool isCounting() const { return counting_.isHeld(); }

    /// As ClassSet::rename(), for each of `from`.
    void rename(const QString& step, const QStringList& from, const QString& to);
    /// Key points follow their names. Those of a name that is gone are dropped, unless a new name has taken its place.
    void setSkeleton(const QString& name, const Skeleton& skeleton);
    /// For what leaves the images alone.
    void change(const QString& step, const std::function<void(ClassSet&)>& edit);
    void recount();

Q_SIGNALS:
    void changed();
    void failed(const QString& message);

private:
    std::vector<Item> labelledItems() const;
    /// So that a change of the list alters no colour.
    ClassSet classesWithColours() const;

    FolderEditor& editor_;
    Workbench& workbench_;
    std::shared_ptr<LabelStore> store_;
    int row_; ///< Of any image in that folder.
    QMap<QString, Count> counts_;
    Worker worker_;
    Ticket counting_;
};

} // namespace glyphscope::gui
