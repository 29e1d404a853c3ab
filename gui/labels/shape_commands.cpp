#include "gui/labels/shape_commands.h"

#include "core/labels/edits.h"
#include "core/labels/groups.h"
#include "core/labels/review.h"
#include "gui/labels/editing/folder_editor.h"
#include "gui/labels/editing/line_editor.h"
#include "gui/labels/tools/label_layer.h"

#include <QAction>
#include <QClipboard>
#include <QGuiApplication>
#include <QJsonDocument>
#include <QMimeData>

namespace glyphscope::gui {
namespace {

constexpr auto kShapesMimeType = "application/x-glyphscope-shapes";
constexpr QPointF kCopyOffset(8, 8);

/// Returns the row of the first.
qsizetype takeOut(ImageLabels& labels, const Annotations& shapes) {
    QSet<qint64> ids;
    for (const Annotation& shape : shapes) {
        ids << shape.id;
    }
    const qsizetype first = labels.shapes.indexOf(shapes.value(0));
    labels.shapes.removeIf([&](const Annotation& shape) { return ids.contains(shape.id); });
    return first;
}

} // namespace

ShapeCommands::ShapeCommands(FolderEditor& editor, LabelLayer& layer, const LabelActions& actions)
    : editor_(editor), labeller_(editor.labeller()), layer_(layer), actions_(actions) {
    // These work with the pencil off too, and turn it on.
    for (QAction* action : {actions.remove, actions.turnTextLeft, actions.turnTextRight}) {
        connect(action, &QAction::triggered, &labeller_, &Labeller::takeOverSelection);
    }
    const auto on = [this](QAction* action, const std::function<void()>& command) {
        connect(action, &QAction::triggered, this, [this, command] {
            if (labeller_.isOn()) {
                layer_.editor().finish();
                command();
                layer_.update();
            }
        });
    };
    connect(actions.undo, &QAction::triggered, this, [this] {
        if (!layer_.tool().takeBackStep()) {
            editor_.undo();
        }
        layer_.update();
    });
    connect(actions.redo, &QAction::triggered, &editor, &FolderEditor::redo);
    on(actions.turnTextLeft, [this] { turnText(-1); });
    on(actions.turnTextRight, [this] { turnText(1); });
    on(actions.general.copy, [this] { copy(); });
    on(actions.cut, [this] {
        copy();
        remove();
    });
    on(actions.paste, [this] { paste(); });
    on(actions.duplicate, [this] { insert(tr("duplicating"), labeller_.selected(), kCopyOffset); });
    on(actions.carryOver, [this] { carryOver(); });
    on(actions.remove, [this] { remove(); });
    on(actions.general.selectAll, [this] {
        const ShapeListModel& rows = labeller_.shapes();
        labeller_.selection().select({rows.index(0), rows.index(rows.rowCount() - 1)}, QItemSelectionModel::Select);
    });
    on(actions.recognise, [this] {
        for (const Annotation& shape : labeller_.selected()) {
            labeller_.recognise(shape, false);
        }
    });
    on(actions.unreadable, [this] {
        const bool marks = !std::ranges::all_of(labeller_.selected(), &Annotation::isUnreadable);
        changeEach(tr("marking"), [marks](Annotation& shape) { shape.isUnreadable = marks; });
    });
    connect(actions.split, &QAction::triggered, this, &ShapeCommands::split);
    on(actions.merge, [this] { merge(); });
    on(actions.nextShape, [this] { layer_.step(1, false); });
    on(actions.previousShape, [this] { layer_.step(-1, false); });
    on(actions.nextHandle, [this] { layer_.tool().activateNextHandle(); });
    for (const auto& [action, degrees] : {std::pair{actions.turnLeft, -1}, {actions.turnRight, 1}}) {
        on(action, [this, by = degrees] {
            changeEach(tr("turning"), [&](Annotation& shape) { shape = turnedBy(shape, by, labeller_.labels().size); });
        });
    }
    on(actions.moveUp, [this] { shift(-1); });
    on(actions.moveDown, [this] { shift(1); });
    on(actions.sort,
       [this] { labeller_.edit(tr("sorting"), [](ImageLabels& labels) { sortIntoReadingOrder(labels.shapes); }); });
    connect(&labeller_.shapes(), &ShapeListModel::dropped, this, &ShapeCommands::moveTo, Qt::QueuedConnection);
    connect(&labeller_, &Labeller::changed, this, &ShapeCommands::refresh);
    connect(&labeller_.workbench().view(), &ResultView::changed, this, &ShapeCommands::refresh);
    connect(&labeller_.selection(), &QItemSelectionModel::selectionChanged, this, &ShapeCommands::refresh);
    connect(&labeller_.workbench().view().selectedRegions(), &QItemSelectionModel::selectionChanged, this,
            &ShapeCommands::refresh);
    refresh();
}

void ShapeCommands::refresh() {
    const LabelActions& all = actions_;
    const bool canEdit = labeller_.canEdit();
    ResultView& view = labeller_.workbench().view();
    const bool mayTakeOver = !labeller_.isOn() && view.selectedRegions().hasSelection() &&
                             !classifiesImages(view.regions().task()) && !labeller_.workbench().queue().part();
    const qsizetype count = canEdit ? labeller_.selection().selection().indexes().size() : 0;
    const bool isDrawing = canEdit && layer_.tool().draws();
    const QString undone = editor_.undoName();
    const QString redone = editor_.redoName();
    all.undo->setEnabled(!undone.isEmpty() || isDrawing);
    all.undo->setText(tr("&Undo %1").arg(undone).trimmed());
    all.redo->setEnabled(!redone.isEmpty());
    all.redo->setText(tr("&Redo %1").arg(redone).trimmed());
    for (QAction* action :
         {all.cut, all.duplicate, all.unreadable, all.turnLeft, all.turnRight, all.moveUp, all.moveDown}) {
        action->setEnabled(count > 0);
    }
    all.remove->setEnabled(count > 0 || isDrawing || mayTakeOver);
    all.editText->setEnabled(canEdit || mayTakeOver);
    all.turnTextLeft->setEnabled(count > 0 || mayTakeOver);
    all.turnTextRight->setEnabled(count > 0 || mayTakeOver);
    const Annotation first =
        count > 0 ? labeller_.shapes().shapes()[labeller_.selection().selection().constFirst().top()] : Annotation();
    all.nameFor(count > 0 ? first.isText() || !first.text.isEmpty() : readsText(view.regions().task()));
    all.recognise->setEnabled(count > 0 && labeller_.canRecognise());
    all.split->setEnabled(count == 1 && first.geometry.isJustOutline());
    all.nextHandle->setEnabled(count == 1);
    all.merge->setEnabled(count > 1 && keyPointsAmong(labeller_.selected()) == nullptr);
    all.paste->setEnabled(canEdit || !labeller_.isOn()); // While labelling is off, it pastes an image.
    all.sort->setEnabled(canEdit);
    all.carryOver->setEnabled(canEdit && labeller_.workbench().images().currentRow() > 0);
    all.nextShape->setEnabled(labeller_.isOn());
    all.previousShape->setEnabled(labeller_.isOn());
}

void ShapeCommands::copy() {
    const Annotations shapes = labeller_.selection().hasSelection() ? labeller_.selected() : labeller_.labels().shapes;
    QStringList captions;
    for (const Annotation& shape : shapes) {
        captions << shape.caption();
    }
    auto* data = new QMimeData;
    data->setText(captions.join('\n'));
    data->setData(kShapesMimeType, QJsonDocument(toJson(ImageLabels{.shapes = shapes})).toJson());
    QGuiApplication::clipboard()->setMimeData(data);
}

void ShapeCommands::paste() {
    const QMimeData* data = QGuiApplication::clipboard()->mimeData();
    try {
        const Annotations shapes =
            labelsFromJson(QJsonDocument::fromJson(data != nullptr ? data->data(kShapesMimeType) : "").object()).shapes;
        const bool wouldHide =
            std::ranges::count(labeller_.labels().shapes, shapes.value(0).points(), &Annotation::points) > 0;
        insert(tr("pasting"), shapes, wouldHide ? kCopyOffset : QPointF());
    } catch (const Error&) {
        return; // The clipboard holds something else.
    }
}

void ShapeCommands::carryOver() {
    Workbench& workbench = labeller_.workbench();
    const int row = workbench.images().items().neighbourOf(workbench.images().currentRow(), -1);
    try {
        if (row < 0) {
            return;
        }
        const Item& item = workbench.images().items().pages()[row].item;
        Annotations shapes =
            effectiveLabels(*workbench.images().storeSync().openLabels()->storeOf(item), item, {}).shapes;
        // The places and classes are alike on another form, but what is written there is not.
        QList<bool> hadText;
        for (Annotation& shape : shapes) {
            hadText << (shape.isText() || !shape.text.isEmpty());
            shape.text.clear();
            shape.doubts.clear();
            shape.alternatives = {};
            shape.isUnreadable = false;
        }
        insert(tr("copying"), shapes);
        for (qsizetype place = 0; const Annotation& shape : labeller_.selected()) {
            if (hadText.value(place++)) {
                labeller_.recognise(shape, true);
            }
        }
    } catch (const Error& error) {
        Q_EMIT labeller_.storageFailed(error);
    }
}

void ShapeCommands::insert(const QString& name, Annotations shapes, QPointF offset) {
    Labeller::Ids ids;
    labeller_.edit(name, [&](ImageLabels& labels) {
        moveShapes(shapes, offset, labels.size);
        for (Annotation& shape : shapes) {
            shape.score = Annotation::kNoScore;
        }
        ids = addCopies(labels, shapes);
    });
    labeller_.select(ids);
}

void ShapeCommands::remove() {
    if (layer_.tool().removePart()) {
        return;
    }
    labeller_.edit(tr("deleting"), [this](ImageLabels& labels) { takeOut(labels, labeller_.selected()); });
}

void ShapeCommands::changeEach(const QString& name, const std::function<void(Annotation&)>& change) {
    Annotations shapes = labeller_.selected();
    std::ranges::for_each(shapes, change);
    labeller_.replace(name, shapes);
}

void ShapeCommands::turnText(int quarters) {
    // To bring a text round clockwise, its first corner moves the other way.
    changeEach(tr("turning"), [quarters](Annotation& shape) { shape = withTextTurned(shape, -quarters); });
    for (const Annotation& shape : labeller_.selected()) {
        labeller_.recognise(shape, true, true);
    }
}

void ShapeCommands::split() {
    const qsizetype cursor = layer_.editor().cursorPlace();
    layer_.editor().finish();
    const Annotation line = labeller_.selected().value(0);
    if (line.id == 0 || !line.geometry.isJustOutline()) {
        return;
    }
    labeller_.edit(tr("splitting"), [&](ImageLabels& labels) {
        const auto [head, rest] = splitLine(line, cursor > 0 && cursor < line.text.size() ? cursor : -1, labels.size);
        const int row = labeller_.rowOf(line.id);
        labels.shapes[row] = head;
        labels.add(rest, row + 1);
    });
}

void ShapeCommands::merge() {
    const Annotations parts = labeller_.selected();
    labeller_.edit(tr("merging"), [&](ImageLabels& labels) {
        const qsizetype row = takeOut(labels, parts);
        labels.shapes.insert(row, mergeShapes(parts, labels.size));
        relinkTo(labels.shapes, parts.front().id, parts);
    });
}

void ShapeCommands::moveTo(int row) {
    const Annotations moved = labeller_.selected();
    labeller_.edit(tr("reordering"), [&](ImageLabels& labels) {
        ImageLabels rest{.shapes = labels.shapes.mid(row)};
        labels.shapes = labels.shapes.mid(0, row);
        takeOut(labels, moved);
        takeOut(rest, moved);
        labels.shapes += moved + rest.shapes;
    });
}

void ShapeCommands::shift(int step) {
    const Annotations moved = labeller_.selected();
    moveTo(step < 0 ? std::max(labeller_.rowOf(moved.value(0).id) - 1, 0)
                    : labeller_.rowOf(moved.value(moved.size() - 1).id) + 2);
}

} // namespace glyphscope::gui
