#include "gui/document/shown_document.h"

#include "core/documents/heading_levels.h"
#include "core/labels/editing/layout_labels.h"
#include "core/labels/predictions.h"
#include "core/qt/qt_strings.h"
#include "gui/labels/editing/folder_editor.h"
#include "gui/labels/editing/labeller.h"

namespace glyphscope::gui {

ShownDocument::ShownDocument(FolderEditor& editor) : editor_(editor), workbench_(editor.workbench()) {
    connect(&workbench_.view(), &ResultView::changed, this, &ShownDocument::scheduleRefresh);
    connect(&workbench_.images(), &OpenImages::pictureChanged, this, &ShownDocument::scheduleRefresh);
    connect(&workbench_.images().storeSync(), &StoreSync::opened, this, &ShownDocument::scheduleRefresh);
    connect(&workbench_.turns(), &PageTurns::changed, this, &ShownDocument::scheduleRefresh);
    connect(&workbench_.documents(), &DocumentSettings::changed, this, &ShownDocument::scheduleRefresh);
    connect(&editor.labeller(), &Labeller::aboutToEdit, this, &ShownDocument::aboutToChange);
    connect(&workbench_.images(), &OpenImages::aboutToLeave, this, &ShownDocument::aboutToChange);
    for (const auto leaves : {&OpenImages::moved, &OpenImages::closing}) {
        connect(&workbench_.images(), leaves, this, [this] {
            finding_ = {};
            source_.reset();
            found_.reset();
            show(std::nullopt);
        });
    }
}

void ShownDocument::setActive(bool isActive) {
    isActive_ = isActive;
    refresh();
    Q_EMIT statusChanged();
}

// Later, since the state may be in the middle of a change.
void ShownDocument::scheduleRefresh() {
    if (isActive_ && !isScheduled_) {
        isScheduled_ = true;
        QMetaObject::invokeMethod(this, &ShownDocument::refresh, Qt::QueuedConnection);
    }
}

void ShownDocument::refresh() {
    isScheduled_ = false;
    const int row = workbench_.images().currentRow();
    if (!isActive_ || row < 0 || image().isNull()) {
        return;
    }
    try {
        const PageSnapshot page = snapshotOf(workbench_, row);
        const ImageLabels own = page.ownLabels();
        const std::optional<PageResult> predicted = page.prediction();
        const bool usesOwn = standForLines(own, predicted.has_value());
        hasOwnLayout_ = usesOwn && hasLayout(own);
        isEditable_ = page.store && (usesOwn || own.state < LabelState::Edited);
        const Source source{page.item,
                            predicted ? predicted->regions : std::vector<Region>(),
                            page.turn,
                            workbench_.documents().maker(),
                            usesOwn ? std::optional(own.shapes) : std::nullopt,
                            hasOwnLayout_};
        const bool hasSameLines = source_ && source_->item == source.item && source_->predicted == source.predicted &&
                                  source_->maker.lock() == source.maker.lock();
        if (!hasSameLines || (!hasOwnLayout_ && (source_->hasOwnLayout || source_->shapes != source.shapes ||
                                                 source_->turn != source.turn))) {
            startFinding(page, source);
        } else if (found_) {
            show(hasOwnLayout_ ? withLabels(found_->read, own) : found_->shown);
        }
    } catch (const Error& error) {
        show(std::nullopt, describe(error));
    }
}

void ShownDocument::startFinding(const PageSnapshot& page, const Source& source) {
    source_ = source;
    found_.reset();
    show(std::nullopt, tr("Finding the blocks…"));
    const std::shared_ptr<DocumentMaker> maker = workbench_.documents().maker();
    const auto work = [this, maker, page, picture = image()](const JobLink& link) {
        const auto report = [&](qint64 done, qint64 total) {
            link.send([this, done, total] {
                show(std::nullopt, done < total ? Progress::ofDownload(done, total).activity : tr("Loading the model"));
            });
        };
        return maker->pageOf(page, picture, {link.stop(), report});
    };
    const auto done = [this, maker = std::weak_ptr(maker)](const std::optional<DocumentMaker::Result>& result) {
        found_ = result;
        show(std::nullopt, tr("The document shows once this page is read."));
        refresh();
        const std::shared_ptr<DocumentMaker> used = maker.lock();
        if (const QStringList warnings = used ? used->takeWarnings() : QStringList(); !warnings.isEmpty()) {
            Q_EMIT warned(warnings.join('\n'));
        }
    };
    finding_ = worker_.start(work, done, [this](const QString& message) { show(std::nullopt, message); });
}

void ShownDocument::show(std::optional<PageResult> page, const QString& status) {
    const bool isSame = page ? shown_ && page->layout == shown_->layout && page->regions == shown_->regions : !shown_;
    status_ = page ? page->warnings.join('\n') : status;
    if (!isSame) {
        shown_ = std::move(page);
        contents_ =
            shown_ && shown_->layout ? contentOf(*shown_->layout, shown_->regions) : std::vector<BlockContent>();
        select(selection_);
        Q_EMIT changed();
    }
    Q_EMIT statusChanged();
}

QImage ShownDocument::image() const {
    return workbench_.images().picture().image();
}

std::vector<DocumentPart> ShownDocument::parts(bool withPictures) const {
    if (layout() == nullptr) {
        return {};
    }
    const std::vector<DocumentPart> all = partsOf(contents_, layout()->frame, withPictures ? image() : QImage());
    HeadingLevels levels;
    std::ranges::for_each(all, [&](const DocumentPart& part) { levels.note(part); });
    return levels.applyTo(all);
}

const BlockContent* ShownDocument::selected() const {
    const auto found = std::ranges::find(contents_, selection_.block, &BlockContent::index);
    return selection_.block >= 0 && found != contents_.end() ? &*found : nullptr;
}

const TableGrid* ShownDocument::grid() const {
    const BlockContent* content = selected();
    return content != nullptr && content->block.grid ? &*content->block.grid : nullptr;
}

void ShownDocument::select(Selection selection) {
    const Selection old = std::exchange(selection_, selection);
    if (const TableGrid* table = grid(); table == nullptr) {
        selection_ = {selected() != nullptr ? selection.block : -1};
    } else if (selection.cells &&
               (selection.cells->endRow() > table->rows() || selection.cells->endColumn() > table->columns())) {
        selection_.cells.reset();
    } else if (selection.line && selection.line->index + 1 >= std::ssize(table->lines(selection.line->axis))) {
        selection_.line.reset();
    }
    if (selection_ != old) {
        Q_EMIT selectionChanged();
    }
}

void ShownDocument::apply(const QString& name, const std::function<void(ImageLabels&)>& change) {
    if (!found_ || !canEdit()) {
        return;
    }
    try {
        const PageSnapshot page = snapshotOf(workbench_, workbench_.images().currentRow());
        ImageLabels labels = page.ownLabels();
        if (!standForLines(labels, page.prediction().has_value())) {
            labels = labelsFrom(annotationsOf(found_->read, 0), found_->read.size);
            labels.reviewed = page.labelsToEdit().reviewed; // The model's reading is no news beside a PDF's own text.
        }
        labels.state = std::max(labels.state, LabelState::Edited);
        change(labels);
        editor_.apply(page.item, name, labels);
    } catch (const Error& error) {
        Q_EMIT warned(describe(error));
    }
    refresh();
}

void ShownDocument::edit(const QString& name, const std::function<int(PageLayout&)>& change) {
    Q_EMIT aboutToChange();
    if (!canEdit()) {
        return;
    }
    PageLayout next = *layout();
    const int block = change(next);
    if (next != *layout()) {
        apply(name, [&](ImageLabels& labels) { setLayout(labels, next); });
    }
    select(block == selection_.block ? selection_ : Selection{block});
}

void ShownDocument::editGrid(const QString& name, const std::function<void(TableGrid&)>& change) {
    if (grid() != nullptr) {
        edit(name, [&](PageLayout& page) {
            if (PageBlock& block = page.blocks.at(selection_.block); block.grid) {
                change(*block.grid);
            }
            return selection_.block;
        });
    }
}

void ShownDocument::setKind(BlockKind kind, int level) {
    if (selected() == nullptr || !shown_) {
        return;
    }
    edit(tr("kind of block"), [&](PageLayout& page) {
        PageBlock& block = page.blocks.at(selection_.block);
        if (kind != block.kind) {
            block.grid = kind == BlockKind::Table
                             ? std::optional(findGrid(image(), shown_->regions, page.frame, block.box))
                             : std::nullopt;
        }
        block.kind = kind;
        block.level = level;
        return selection_.block;
    });
}

void ShownDocument::setCellText(const CellSpan& cell, const QString& text) {
    if (grid() == nullptr || !found_) {
        return;
    }
    apply(tr("cell"), [&, page = *layout(), read = found_->read](ImageLabels& labels) {
        labels = withCellText(labels, read, page, selection_.block, cell, text);
        setLayout(labels, page);
    });
}

void ShownDocument::dropOwnLayout() {
    Q_EMIT aboutToChange();
    apply(tr("finding the blocks anew"), [](ImageLabels& labels) { setLayout(labels, std::nullopt); });
}

} // namespace glyphscope::gui
