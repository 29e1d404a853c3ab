#include "gui/labels/editing/line_editor.h"

#include "core/input/image_view.h"
#include "core/labels/editing/labelled_text.h"
#include "core/labels/formats/conventions.h"
#include "core/labels/outlines.h"
#include "core/vision/pipeline/geometry.h"
#include "gui/labels/editing/labeller.h"
#include "gui/labels/editing/reading_choices.h"
#include "gui/widgets/plain_text.h"
#include "gui/widgets/theme.h"

#include <QBoxLayout>
#include <QGuiApplication>
#include <QPlainTextEdit>
#include <QScopedValueRollback>

namespace glyphscope::gui {
namespace {

constexpr int kCropHeight = 52;
constexpr int kEditorMargin = 8;

} // namespace

LineEditor::LineEditor(Labeller& labeller, QWidget* parent)
    : QFrame(parent), labeller_(labeller), crop_(plainLabel()), text_(new QPlainTextEdit),
      choices_(new ReadingChoices(*text_)) {
    setObjectName("lineEditor");
    setCursor(Qt::ArrowCursor);
    QFont large = font();
    large.setPointSizeF(large.pointSizeF() * 1.4);
    text_->setFont(large);
    text_->setAccessibleName(tr("Text of the line"));
    text_->setPlaceholderText(tr("Type the text"));
    text_->setLineWrapMode(QPlainTextEdit::NoWrap);
    text_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    text_->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    text_->installEventFilter(this);
    setFocusPolicy(Qt::ClickFocus);
    setFocusProxy(text_);

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(kEditorMargin, kEditorMargin, kEditorMargin, kEditorMargin - 3);
    column->setSpacing(5);
    column->addWidget(crop_);
    column->addWidget(text_);
    column->addWidget(choices_);
    column->addWidget(plainLabel(tr("Enter keeps  ·  Tab goes on  ·  Esc cancels"), "muted"));
    hide();
    connect(&labeller, &Labeller::aboutToEdit, this, &LineEditor::finish);
    connect(&labeller, &Labeller::changed, this, &LineEditor::follow);
    connect(choices_, &ReadingChoices::changed, this, [this] { placeBeside(toWidget_); });
}

void LineEditor::open(const Annotation& shape) {
    shape_ = shape;
    expectsOpeningEnter_ = false;
    const float enlarged =
        std::clamp<float>(4 * heightOf(quadOf(shape)), kCropHeight / 2.0F, kCropHeight); // More would only blur.
    picture_ =
        cropOf(labeller_.workbench().images().picture().image(), quadOf(shape), qCeil(enlarged * devicePixelRatio()));
    if (2 * picture_.height() >= 3 * picture_.width() && shape.text.size() > 1) { // A column of characters.
        picture_ = cropOf(labeller_.workbench().images().picture().image(), quadOf(shape))
                       .transformed(QTransform().rotate(-90));
    }
    showText();
    labeller_.setBusy(true);
    show();
    text_->setFocus();
}

void LineEditor::showText() {
    text_->setPlainText(writtenTextOf(shape_));
    text_->setFixedHeight(text_->fontMetrics().lineSpacing() * std::min(text_->blockCount(), 4) + 14);
    QList<QTextEdit::ExtraSelection> marks;
    for (const int place : shape_.isUnreadable ? QList<int>() : shape_.doubts) {
        QTextEdit::ExtraSelection& mark = marks.emplace_back();
        mark.cursor = text_->textCursor();
        mark.cursor.setPosition(place);
        mark.cursor.movePosition(QTextCursor::NextCharacter, QTextCursor::KeepAnchor);
        mark.format.setBackground(QColor(255, 176, 0, 110));
    }
    text_->setExtraSelections(marks);
    choices_->offer(shape_.isUnreadable ? QJsonObject() : shape_.alternatives);
    text_->moveCursor(QTextCursor::End);
    text_->document()->setModified(false);
}

// The model's reading of a box just drawn arrives while it is open.
void LineEditor::follow() {
    const int row = isHidden() ? -1 : labeller_.rowOf(shape_.id);
    if (row < 0) {
        dismiss();
    } else if (shape_ != labeller_.labels().shapes[row]) {
        shape_ = labeller_.labels().shapes[row];
        if (!text_->document()->isModified()) {
            showText();
        }
    }
}

void LineEditor::placeBeside(const QTransform& toWidget) {
    constexpr int kNarrowest = 340;
    toWidget_ = toWidget;
    if (isHidden()) {
        return;
    }
    const QRect box = toWidget.mapRect(shape_.geometry.bounds()).toAlignedRect();
    const QRect room = parentWidget()->rect().adjusted(kEditorMargin, kEditorMargin, -kEditorMargin, -kEditorMargin);
    const QSizeF shown =
        QSizeF(picture_.size())
            .scaled(room.width() - 3 * kEditorMargin,
                    std::clamp<double>(picture_.height() / devicePixelRatio(), kCropHeight / 2.0, kCropHeight),
                    Qt::KeepAspectRatio);
    QPixmap crop = picture_.isNull()
                       ? QPixmap()
                       : QPixmap::fromImage(picture_.scaled((shown * devicePixelRatio()).toSize().expandedTo({1, 1}),
                                                            Qt::IgnoreAspectRatio, Qt::SmoothTransformation));
    crop.setDevicePixelRatio(devicePixelRatio());
    crop_->setPixmap(crop);
    layout()->activate();
    const int choicesWidth = choices_->isHidden() ? 0 : choices_->sizeHint().width() + 3 * kEditorMargin;
    const int textWidth = text_->fontMetrics().horizontalAdvance(shape_.text) + 60;
    resize(std::min(std::max({qCeil(shown.width()) + 3 * kEditorMargin, textWidth, choicesWidth, kNarrowest}),
                    room.width()),
           sizeHint().height());
    const int below = box.bottom() + kEditorMargin;
    const int top = below + height() <= room.bottom() ? below : box.top() - kEditorMargin - height();
    move(std::max(std::min(box.left() - kEditorMargin, room.right() - width()), room.left()),
         std::max(std::min(top, room.bottom() - height()), room.top()));
}

qsizetype LineEditor::cursorPlace() const {
    return isHidden() ? -1 : text_->textCursor().position();
}

void LineEditor::finish() {
    if (isHidden() || isFinishing_) {
        return;
    }
    QGuiApplication::inputMethod()->commit();
    const QString typed = text_->document()->toRawText().replace(QChar::ParagraphSeparator, '\n');
    const bool hasChanged = text_->document()->isModified() && typed != writtenTextOf(shape_);

    const QScopedValueRollback finishing(isFinishing_, true);
    if (text_->hasFocus()) {
        parentWidget()->setFocus();
    }
    hide();
    if (Annotation changed = shape_; hasChanged) {
        setWrittenText(changed, typed);
        setCorrectedText(changed, changed.text);
        labeller_.replace(tr("typing"), {changed});
    }
    labeller_.setBusy(false);
}

void LineEditor::dismiss() {
    if (!isHidden()) {
        hide();
        labeller_.setBusy(false);
    }
}

bool LineEditor::handleKey(const QKeyEvent& key) {
    if (const int place = key.key() - Qt::Key_1;
        key.modifiers() == Qt::AltModifier && place >= 0 && place < ReadingChoices::kMost) {
        if (key.type() == QEvent::KeyPress) {
            choices_->choose(place);
        }
        return true;
    }
    const QList<int> own{Qt::Key_Escape,  Qt::Key_Return, Qt::Key_Enter, Qt::Key_Tab,
                         Qt::Key_Backtab, Qt::Key_Up,     Qt::Key_Down};
    if (!own.contains(key.key()) || key.modifiers().testAnyFlags(Qt::ControlModifier | Qt::AltModifier)) {
        return false;
    }
    if (key.type() == QEvent::ShortcutOverride) {
        return true;
    }
    const bool isEnter = key.key() == Qt::Key_Return || key.key() == Qt::Key_Enter;
    if (isEnter && expectsOpeningEnter_ && !text_->document()->isModified()) {
        expectsOpeningEnter_ = false;
        text_->selectAll();
        return true;
    }
    if (key.key() == Qt::Key_Escape) {
        text_->document()->setModified(false);
    }
    finish();
    if (own.indexOf(key.key()) >= own.indexOf(Qt::Key_Tab)) {
        Q_EMIT stepped(key.key() == Qt::Key_Tab || key.key() == Qt::Key_Down ? 1 : -1);
    }
    return true;
}

bool LineEditor::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::KeyPress || event->type() == QEvent::ShortcutOverride) {
        const bool isOurs = handleKey(*static_cast<QKeyEvent*>(event));
        event->setAccepted(isOurs || event->isAccepted());
        return isOurs;
    }
    if (event->type() == QEvent::FocusOut) {
        // A character may be on its way from a menu, or from a picker in another window.
        const Qt::FocusReason reason = static_cast<QFocusEvent*>(event)->reason();
        if (reason != Qt::PopupFocusReason && reason != Qt::MenuBarFocusReason &&
            reason != Qt::ActiveWindowFocusReason) {
            finish();
        }
    }
    return false;
}

void LineEditor::mousePressEvent(QMouseEvent* /*event*/) {} // Or the shapes under it would get the click.

} // namespace glyphscope::gui
