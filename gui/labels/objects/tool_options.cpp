#include "gui/labels/objects/tool_options.h"

#include "core/labels/groups.h"
#include "gui/labels/editing/labeller.h"
#include "gui/labels/tools/label_layer.h"
#include "gui/widgets/plain_text.h"

#include <QAction>
#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>
#include <QStyledItemDelegate>

namespace glyphscope::gui {

ToolOptions::ToolOptions(Labeller& labeller, const LabelLayer& layer, const LabelActions& actions)
    : labeller_(labeller), layer_(layer), rows_(new QFormLayout(this)), form_(new QComboBox), brush_(new QSpinBox),
      skeleton_(new QPushButton), keyClass_(new QComboBox) {
    rows_->setContentsMargins(14, 0, 10, 6);
    const auto addRow = [this](const QString& caption, const char* name, QWidget* editor) {
        editor->setObjectName(name);
        editor->setAccessibleName(caption);
        editor->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        rows_->addRow(rowCaption(caption), editor);
        rows_->labelForField(editor)->setMinimumHeight(editor->sizeHint().height());
    };
    rows_->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    addRow(tr("Ends as"), "outlineForm", form_);
    addRow(tr("Width"), "brushSize", brush_);
    addRow(tr("Skeleton"), "skeleton", skeleton_);
    addRow(tr("Key class"), "keyClass", keyClass_);
    for (QComboBox* box : {form_, keyClass_}) {
        box->setItemDelegate(new QStyledItemDelegate(box));
    }
    form_->addItems({tr("Polygon"), tr("Mask"), tr("Box"), tr("Rotated box")});
    brush_->setRange(1, ToolSettings::kLargestBrush);
    brush_->setKeyboardTracking(false);
    connect(brush_, &QSpinBox::editingFinished, this, [this] {
        if (brush_->hasFocus()) {
            Q_EMIT chosen();
        }
    });
    brush_->setFocusPolicy(Qt::TabFocus);
    skeleton_->setFocusPolicy(Qt::TabFocus);
    keyClass_->setEditable(true);
    keyClass_->setInsertPolicy(QComboBox::NoInsert);
    keyClass_->lineEdit()->setPlaceholderText(tr("None"));
    keyClass_->setToolTip(tr("What the selected lines are on the form. Type a name to add one."));
    keyClass_->addItems({"question", "answer", "header", "other"});

    connect(form_, &QComboBox::activated, this, [this](int index) {
        labeller_.changeToolSettings(
            [index](ToolSettings& settings) { settings.outlineForm = static_cast<OutlineForm>(index); });
        Q_EMIT chosen();
    });
    connect(brush_, &QSpinBox::valueChanged, this, [this](int size) {
        labeller_.changeToolSettings([size](ToolSettings& settings) { settings.brushSize = size; });
    });
    connect(skeleton_, &QPushButton::clicked, actions.editSkeleton, &QAction::trigger);
    connect(keyClass_, &QComboBox::activated, this, &ToolOptions::chooseKeyClass);
    connect(keyClass_->lineEdit(), &QLineEdit::returnPressed, this, &ToolOptions::chooseKeyClass);
    connect(actions.editKeyClass, &QAction::triggered, this, [this] {
        wasAskedForKeyClass_ = true;
        refresh();
        keyClass_->setFocus();
        keyClass_->lineEdit()->selectAll();
    });
    connect(&labeller, &Labeller::changed, this, &ToolOptions::refresh);
    connect(&labeller.selection(), &QItemSelectionModel::selectionChanged, this, &ToolOptions::refresh);
    hide();
}

void ToolOptions::refresh() {
    constexpr int kMostListed = 100;
    const QString tool = layer_.toolInfo().name;
    const bool isForm = tool == "link" || wasAskedForKeyClass_ || isLabelledForm(labeller_.labels().shapes);
    const std::array<bool, 4> shown{tool == "outline", tool == "brush" || tool == "eraser", tool == "key-points",
                                    isForm};
    for (int row = 0; row < rows_->rowCount(); ++row) {
        rows_->setRowVisible(row, shown.at(row));
    }
    setVisible(std::ranges::count(shown, true) > 0);

    form_->setCurrentIndex(static_cast<int>(labeller_.toolSettings().outlineForm));
    const QSignalBlocker quiet(brush_);
    brush_->setValue(labeller_.toolSettings().brushSize);
    const qsizetype points = labeller_.skeletonOf(labeller_.drawingClass()).names.size();
    skeleton_->setText(points == 0   ? tr("Name the points…")
                       : points == 1 ? tr("1 point…")
                                     : tr("%L1 points…").arg(points));
    if (!isForm) {
        return;
    }
    for (const Annotation& shape : labeller_.labels().shapes) {
        if (!shape.keyClass.isEmpty() && keyClass_->count() < kMostListed && keyClass_->findText(shape.keyClass) < 0) {
            keyClass_->addItem(shape.keyClass);
        }
    }
    const Annotations selected = labeller_.selected();
    keyClass_->setEnabled(labeller_.canEdit() && std::ranges::any_of(selected, &Annotation::isText));
    if (!keyClass_->hasFocus()) {
        keyClass_->setCurrentIndex(keyClass_->findText(selected.value(0).keyClass));
        keyClass_->setEditText(selected.value(0).keyClass);
    }
}

void ToolOptions::chooseKeyClass() {
    const QString name = keyClass_->currentText().trimmed();
    Annotations lines = labeller_.selected();
    lines.removeIf([](const Annotation& shape) { return !shape.isText(); });
    for (Annotation& line : lines) {
        line.setKeyClass(name);
    }
    labeller_.replace(tr("key class"), lines);
    Q_EMIT chosen();
}

QLabel* ToolOptions::rowCaption(const QString& text) {
    QLabel* label = plainLabel(text, "muted");
    for (const QString& each : {tr("Ends as"), tr("Width"), tr("Skeleton"), tr("Key class")}) {
        label->setMinimumWidth(std::max(label->minimumWidth(), label->fontMetrics().horizontalAdvance(each) + 1));
    }

    return label;
}

} // namespace glyphscope::gui
