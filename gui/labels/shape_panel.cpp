#include "gui/labels/shape_panel.h"

#include "gui/canvas/region_painter.h"
#include "gui/commands/keymap.h"
#include "gui/jobs/task_words.h"
#include "gui/labels/editing/labeller.h"
#include "gui/labels/objects/tool_options.h"
#include "gui/results/detection_filter.h"
#include "gui/widgets/icons.h"
#include "gui/widgets/plain_text.h"
#include "gui/widgets/row_text.h"
#include "gui/widgets/theme.h"

#include <QAction>
#include <QBoxLayout>
#include <QComboBox>
#include <QKeyEvent>
#include <QLineEdit>
#include <QListView>
#include <QPainter>
#include <QPushButton>
#include <QStyledItemDelegate>
#include <QTextLayout>

namespace glyphscope::gui {
namespace {

constexpr int kRowInset = 14;

void paintSwatch(QPainter& painter, const QRectF& box, const QColor& colour) {
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawRoundedRect(box, 3, 3);
}

/// A class with its key at the right.
class ClassDelegate final : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        QStyledItemDelegate::paint(painter, option, index);
        painter->setPen(colours().muted);
        painter->drawText(option.rect.adjusted(0, 0, -10, 0), Qt::AlignRight | Qt::AlignVCenter,
                          index.data(Qt::UserRole + 1).toString());
    }
};

/// A long text wraps, so that all of it can be proofread.
class ShapeDelegate final : public QStyledItemDelegate {
public:
    ShapeDelegate(Labeller& labeller, QListView& view) : QStyledItemDelegate(&view), labeller_(labeller), view_(view) {}

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        QTextLayout text;
        return {0, layOut(text, option, labeller_.shapes().shapes()[index.row()]) + 12};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        paintRowGround(*painter, option);
        const Annotation& shape = labeller_.shapes().shapes()[index.row()];
        const QRect row = option.rect.adjusted(kRowInset, 6, -kRowInset, -6);
        painter->save();
        if (indentOf(shape) > 0) {
            paintSwatch(*painter, QRectF(row.x(), row.y() + (option.fontMetrics.height() - 10) / 2.0, 10, 10),
                        labeller_.colourOf(shape));
        }
        if (!shape.keyClass.isEmpty()) {
            painter->setPen(colours().muted);
            painter->drawText(row, Qt::AlignRight, keyClassText(option, shape));
        } else if (shape.hasScore()) {
            const Region scored{.score = static_cast<float>(shape.score)};
            painter->setPen(shape.isText() && RegionListModel::isDoubtful(scored) ? colours().warning
                                                                                  : colours().muted);
            painter->drawText(row, Qt::AlignRight, RegionListModel::scoreText(scored));
        }
        QTextLayout text;
        layOut(text, option, shape);
        painter->setPen(shape.isUnreadable || shape.caption().isEmpty() ? colours().muted : colours().text);
        text.draw(painter, row.topLeft() + QPoint(indentOf(shape), 0));
        painter->restore();
    }

private:
    static int indentOf(const Annotation& shape) { return shape.isText() && shape.keyClass.isEmpty() ? 0 : 20; }

    static QString keyClassText(const QStyleOptionViewItem& option, const Annotation& shape) {
        return option.fontMetrics.elidedText(shape.keyClass.left(100).simplified(), Qt::ElideRight, 90);
    }

    static QString wordsFor(const Annotation& shape) {
        if (!shape.isText()) {
            return shape.label + (shape.group().isEmpty() ? "" : " #" + shape.group()) + "   " +
                   (shape.isUnreadable ? ShapePanel::tr("not counted") : shape.text);
        }
        return shape.isUnreadable     ? ShapePanel::tr("Unreadable")
               : shape.text.isEmpty() ? ShapePanel::tr("No text yet")
                                      : shape.text;
    }

    /// Returns the height.
    int layOut(QTextLayout& text, const QStyleOptionViewItem& option, const Annotation& shape) const {
        constexpr int kLongestShown = 4000;
        const int room = view_.viewport()->width() - 2 * kRowInset - indentOf(shape) -
                         option.fontMetrics.horizontalAdvance(
                             shape.keyClass.isEmpty() ? "100%  " : keyClassText(option, shape) + "  ");
        const QString words = wordsFor(shape).left(kLongestShown).replace('\n', ' ').replace('\t', ' ');
        text.setFont(option.font);
        text.setText(view_.uniformItemSizes() ? option.fontMetrics.elidedText(words, Qt::ElideRight, room - 1) : words);
        text.setFormats(doubtMarks(shape.isText() && !shape.isUnreadable ? shape.doubts : QList<int>()));
        return wrapLines(text, room);
    }

    Labeller& labeller_;
    QListView& view_;
};

} // namespace

ShapePanel::ShapePanel(Labeller& labeller, const LabelActions& actions, QWidget* options)
    : Panel(tr("Labels")), labeller_(labeller), actions_(actions), class_(new QComboBox), difference_(plainLabel()),
      differences_(makeDifferences()), placeholder_(plainLabel({}, "muted")), confirm_(buttonFor(actions.confirm, {})) {
    list().setModel(&labeller.shapes());
    list().setSelectionModel(&labeller.selection());
    list().setItemDelegate(new ShapeDelegate(labeller, list()));
    list().setResizeMode(QListView::Adjust);
    list().setWordWrap(true); // Without it, the view would not ask for new heights when its width changes.
    connect(&labeller.shapes(), &QAbstractItemModel::dataChanged, this, [this] {
        if (!list().uniformItemSizes()) {
            list().doItemsLayout();
        }
    });
    list().setSelectionMode(QAbstractItemView::ExtendedSelection);
    list().setDragDropMode(QAbstractItemView::DragDrop);
    actions.attachTo(list());
    addButton(actions.general.copy);
    addButton(actions.general.saveText);
    addControls(makeClassRow());
    addControls(options);
    addControls(new DetectionFilter(labeller.workbench()));
    placeholder_->setAlignment(Qt::AlignCenter);
    placeholder_->setWordWrap(true);
    (new QVBoxLayout(list().viewport()))->addWidget(placeholder_);

    auto* footer = new QWidget;
    auto* column = new QVBoxLayout(footer);
    column->setContentsMargins(10, 6, 10, 10);
    column->addWidget(differences_);
    column->addWidget(confirm_);
    confirm_->setObjectName("primary");
    addFooter(footer);
    connect(&labeller, &Labeller::changed, this, &ShapePanel::refresh);
    connect(&labeller.workbench().view(), &ResultView::changed, this, &ShapePanel::refresh);
    connect(actions.confirm, &QAction::changed, this, &ShapePanel::refresh);
    connect(&labeller.selection(), &QItemSelectionModel::selectionChanged, this, &ShapePanel::showClasses);
}

QPushButton* ShapePanel::buttonFor(QAction* action, const QString& caption) {
    auto* button = new QPushButton(caption);
    button->setFocusPolicy(Qt::TabFocus); // The keys stay with the image.
    connect(button, &QPushButton::clicked, action, &QAction::trigger);
    connect(action, &QAction::changed, button, [button, action] {
        button->setEnabled(action->isEnabled());
        button->setToolTip(action->toolTip());
    });
    return button;
}

QWidget* ShapePanel::makeClassRow() {
    class_->setObjectName("classPicker");
    class_->setAccessibleName(tr("Class"));
    class_->setToolTip(tr("The class of the selected shapes and of the next one drawn. Type a name to add one."));
    class_->setEditable(true);
    class_->setIconSize({16, 16});
    class_->installEventFilter(this);
    class_->setItemDelegate(new ClassDelegate(class_));
    class_->setInsertPolicy(QComboBox::NoInsert);
    class_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    class_->setMaxVisibleItems(16);
    const auto choose = [this] {
        const QString typed = class_->currentText().trimmed();
        const int known = class_->findText(typed);
        labeller_.chooseClass(known >= 0 ? class_->itemData(known).toString() : typed);
        Q_EMIT classChosen();
        showClasses();
    };
    connect(class_, &QComboBox::activated, this, choose, Qt::QueuedConnection);
    connect(class_->lineEdit(), &QLineEdit::returnPressed, this, choose);
    auto* box = new QWidget;
    auto* row = new QHBoxLayout(box);
    row->setContentsMargins(kRowInset, 0, 10, 6);
    row->addWidget(ToolOptions::rowCaption(tr("Class")));
    row->addWidget(class_, 1);
    return box;
}

QWidget* ShapePanel::makeDifferences() {
    auto* card = new QFrame;
    card->setObjectName("card");
    difference_->setWordWrap(true);
    difference_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* row = new QHBoxLayout;
    for (const auto& [action, caption] : {std::pair{actions_.nextDifference, tr("Review")},
                                          {actions_.accept, tr("Accept")},
                                          {actions_.reject, tr("Reject")},
                                          {actions_.acceptAll, tr("Accept all")},
                                          {actions_.rejectAll, tr("Reject all")}}) {
        differenceButtons_ << buttonFor(action, caption);
        differenceButtons_.back()->setObjectName("link");
        row->addWidget(differenceButtons_.back());
    }
    row->addStretch();
    auto* column = new QVBoxLayout(card);
    column->addWidget(difference_);
    column->addLayout(row);
    return card;
}

bool ShapePanel::eventFilter(QObject* /*watched*/, QEvent* event) {
    const auto* key = dynamic_cast<QKeyEvent*>(event);
    if (key != nullptr && key->key() == Qt::Key_Escape) {
        event->accept();
        if (event->type() == QEvent::KeyPress) {
            Q_EMIT classChosen();
        }
        return true;
    }
    if (event->type() == QEvent::FocusIn) {
        QMetaObject::invokeMethod(class_->lineEdit(), &QLineEdit::selectAll, Qt::QueuedConnection);
    } else if (event->type() == QEvent::FocusOut &&
               static_cast<QFocusEvent*>(event)->reason() != Qt::PopupFocusReason) {
        showClasses(); // Drops what was typed and not entered.
    }
    return false;
}

void ShapePanel::resizeEvent(QResizeEvent* event) {
    Panel::resizeEvent(event);
    captionConfirmButton();
}

void ShapePanel::captionConfirmButton() {
    constexpr int kPadding = 64;
    const QString words = labeller_.labels().state == LabelState::Confirmed ? tr("Go on") : tr("Confirm and go on");
    const QString withKey = words + "    " + plainCaption(firstKeyOf(*actions_.confirm));
    confirm_->setText(confirm_->fontMetrics().horizontalAdvance(withKey) + kPadding <= width() ? withKey : words);
}

void ShapePanel::focusClass() {
    class_->setFocus();
    class_->lineEdit()->selectAll();
}

void ShapePanel::refresh() {
    const ImageLabels& labels = labeller_.labels();
    const qsizetype count = labels.shapes.size();
    setNote(wordFor(labels.state) + (count == 0 ? QString() : QStringLiteral("  ·  %L1").arg(count)) +
            (labeller_.hiddenCount() == 0 ? QString() : tr(", %L1 hidden").arg(labeller_.hiddenCount())));
    placeholder_->setVisible(count + labeller_.hiddenCount() == 0);
    const Page* page = labeller_.workbench().images().currentPage();
    const bool listsObjects =
        count > 0 ? std::ranges::none_of(labels.shapes, &Annotation::isText) : labeller_.labelsObjects();
    const bool concernsList = page != nullptr && page->result && !(listsObjects && readsText(page->result->task));
    setWarnings(concernsList ? page->result->warnings : QStringList());
    constexpr int kMostWrapped = 1000; // Measuring more would slow every edit.
    list().setUniformItemSizes(count > kMostWrapped ||
                               std::ranges::none_of(labels.shapes, &Annotation::hasReadableText));
    placeholder_->setText(labels.state == LabelState::Confirmed ? tr("Confirmed as empty.")
                          : labeller_.workbench().queue().isAboutToRead() && labels.state == LabelState::New
                              ? wordsFor(labeller_.workbench().model().traits().task).activity + u'…'
                              : tr("No shapes yet.\nPress %1 to draw one, or %2 if the image is empty.")
                                    .arg(firstKeyOf(*actions_.firstDrawingTool()), firstKeyOf(*actions_.confirmEmpty)));
    captionConfirmButton();
    confirm_->setEnabled(actions_.confirm->isEnabled());
    differences_->setVisible(!labeller_.suggestions().empty());
    difference_->setText(differenceText());
    const bool isReviewing = labeller_.suggestionInView() >= 0;
    differenceButtons_[0]->setText(isReviewing ? tr("Skip") : tr("Review"));
    for (qsizetype place = 1; place < differenceButtons_.size(); ++place) {
        differenceButtons_[place]->setVisible((place < 3) == isReviewing);
    }
    showClasses();
}

QString ShapePanel::differenceText() const {
    constexpr int kLongest = 120;
    const std::vector<Suggestion>& all = labeller_.suggestions();
    const qsizetype place = labeller_.suggestionInView();
    if (place < 0) {
        return all.size() == 1 ? tr("The model differs in one place.")
                               : tr("The model differs in %L1 places.").arg(all.size());
    }
    const QString own = all[place].current.caption().left(kLongest);
    const QString proposed = all[place].proposed.caption().left(kLongest);
    const QStringList questions{tr("Add “%1”?").arg(proposed), tr("Change “%1” to “%2”?").arg(own, proposed),
                                tr("Remove “%1”?").arg(own)};
    return tr("%L1 of %L2: ").arg(place + 1).arg(all.size()) + questions[static_cast<int>(all[place].kind)];
}

void ShapePanel::showClasses() {
    constexpr int kClassesWithDigits = 9;
    class_->setEnabled(labeller_.canEdit());
    if (class_->count() > 0 && class_->hasFocus() && listedClasses_ == labeller_.classes()) {
        return; // The user is typing.
    }
    if (listedClasses_ != labeller_.classes() || class_->count() == 0) {
        listedClasses_ = labeller_.classes();
        class_->clear();
        class_->addItem(swatchOf(kBoxColour), tr("Line of text"), QString(""));
        for (int place = 0; place < listedClasses_.size(); ++place) {
            if (const QString& name = listedClasses_[place]; !ClassSet::isGap(name)) {
                class_->addItem(name, name);
                class_->setItemData(class_->count() - 1,
                                    place < kClassesWithDigits ? firstKeyOf(*actions_.digits[place + 1]) : QString(),
                                    Qt::UserRole + 1);
            }
        }
        for (int place = 1; place <= kClassesWithDigits; ++place) {
            const QString name = listedClasses_.value(place - 1);
            actions_.digits[place]->setText(name.isEmpty() || ClassSet::isGap(name) ? tr("Class %1").arg(place)
                                                                                    : plainCaption(name));
        }
    }
    for (int row = 1; row < class_->count(); ++row) {
        if (const QColor colour = labeller_.colourOf({.label = class_->itemData(row).toString()});
            class_->itemData(row, Qt::UserRole + 2) != colour) {
            class_->setItemIcon(row, swatchOf(colour));
            class_->setItemData(row, colour, Qt::UserRole + 2);
        }
    }
    const QModelIndex first = labeller_.selection().selection().value(0).topLeft();
    const QString name = first.isValid() ? labeller_.shapes().shapes()[first.row()].label : labeller_.drawingClass();
    class_->setCurrentIndex(name.isEmpty() ? 0 : class_->findData(name));
    class_->setEditText(name.isEmpty() ? class_->itemText(0) : name);
}

} // namespace glyphscope::gui
