#pragma once

#include "core/documents/document_part.h"
#include "core/structure/page_content.h"
#include "gui/jobs/worker.h"
#include "gui/state/document/document_maker.h"

#include <QObject>

namespace glyphscope::gui {

class FolderEditor;

/// The page in view as a document, what is selected of it, and the one way to change it. It has no widgets.
class ShownDocument : public QObject {
    Q_OBJECT

public:
    struct GridLine {
        Axis axis = Axis::Rows;
        int index = 0;
        friend bool operator==(const GridLine&, const GridLine&) = default;
    };

    struct Selection {
        int block = -1;
        /// In a table, some cells or an inner line.
        std::optional<CellSpan> cells{};
        std::optional<GridLine> line{};
        friend bool operator==(const Selection&, const Selection&) = default;
    };

    explicit ShownDocument(FolderEditor& editor);

    Workbench& workbench() const { return workbench_; }
    /// It follows the page only while it is active.
    void setActive(bool isActive);
    bool isActive() const { return isActive_; }

    /// Null while there is none, which status() explains. Valid until changed().
    const PageLayout* layout() const { return shown_ && shown_->layout ? &*shown_->layout : nullptr; }
    const QString& status() const { return status_; }
    const std::vector<BlockContent>& contents() const { return contents_; }
    /// With the headings' levels. Pictures are cut out only if they are wanted.
    std::vector<DocumentPart> parts(bool withPictures) const;
    QImage image() const;
    bool canEdit() const { return layout() != nullptr && isEditable_; }
    bool hasOwnLayout() const { return hasOwnLayout_; }

    const Selection& selection() const { return selection_; }
    /// Null if none is selected.
    const BlockContent* selected() const;
    /// Null unless a table is selected.
    const TableGrid* grid() const;
    void select(Selection selection);

    /// One step to undo, saved at once. `change` returns the block that is then selected.
    void edit(const QString& name, const std::function<int(PageLayout&)>& change);
    void editGrid(const QString& name, const std::function<void(TableGrid&)>& change);
    void setKind(BlockKind kind, int level);
    void setCellText(const CellSpan& cell, const QString& text);
    /// Has the blocks found anew. Corrected text stays.
    void dropOwnLayout();

Q_SIGNALS:
    void changed();
    void selectionChanged();
    /// The last moment to finish typing in a cell.
    void aboutToChange();
    void statusChanged();
    void warned(const QString& message);

private:
    /// What the found blocks depend on.
    struct Source {
        Item item{};
        std::vector<Region> predicted{};
        std::optional<int> turn{};
        std::weak_ptr<DocumentMaker> maker{};
        std::optional<Annotations> shapes{}; ///< A person's, if those were used.
        bool hasOwnLayout = false;
    };

    void scheduleRefresh();
    void refresh();
    void startFinding(const PageSnapshot& page, const Source& source);
    void show(std::optional<PageResult> page, const QString& status = {});
    void apply(const QString& name, const std::function<void(ImageLabels&)>& change);

    FolderEditor& editor_;
    Workbench& workbench_;
    bool isActive_ = false;
    bool isScheduled_ = false;
    bool isEditable_ = false;
    bool hasOwnLayout_ = false;
    std::optional<Source> source_; ///< Of `found_`, or of the job that will give it.
    std::optional<DocumentMaker::Result> found_;
    std::optional<PageResult> shown_;
    std::vector<BlockContent> contents_;
    QString status_;
    Selection selection_;
    Worker worker_;
    Ticket finding_;
};

} // namespace glyphscope::gui
