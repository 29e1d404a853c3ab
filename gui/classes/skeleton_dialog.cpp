#include "gui/classes/skeleton_dialog.h"

#include "core/qt/qt_strings.h"
#include "gui/labels/editing/folder_editor.h"
#include "gui/labels/editing/labeller.h"
#include "gui/state/workbench.h"
#include "gui/widgets/plain_text.h"
#include "gui/widgets/screen_fit.h"

#include <QDialogButtonBox>
#include <QGridLayout>
#include <QPlainTextEdit>
#include <QPushButton>

namespace glyphscope::gui {
namespace {

constexpr auto kBetweenPoints = " - ";

QStringList filledLinesOf(const QPlainTextEdit& editor) {
    QStringList lines = editor.toPlainText().split('\n');
    for (QString& line : lines) {
        line = line.trimmed();
    }
    lines.removeAll(QString());
    return lines;
}

} // namespace

SkeletonDialog::SkeletonDialog(FolderEditor& editor, QWidget* parent)
    : QDialog(parent), classes_(editor), names_(new QPlainTextEdit), lines_(new QPlainTextEdit),
      note_(plainLabel({}, "muted")) {
    const Labeller& labeller = editor.labeller();
    const Annotation shape = labeller.selected().value(0, {.label = labeller.drawingClass()});
    const auto* posed = shape.geometry.as<KeyPointShape>();
    class_ = shape.label;
    before_ = labeller.skeletonOf(class_, posed != nullptr ? posed->keyPoints.size() : 0);
    setWindowTitle(plainTitle(tr("Skeleton of %1").arg(class_)));
    resizeWithinScreen(*this, {560, 480});
    setObjectName("settings");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Save | QDialogButtonBox::Cancel);
    save_ = buttons->button(QDialogButtonBox::Save);
    connect(buttons->addButton(tr("A person, as in COCO"), QDialogButtonBox::ResetRole), &QPushButton::clicked, this,
            [this] { present(Skeleton::person()); });
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(16, 16, 16, 16);
    const auto addEditor = [&](QPlainTextEdit* text, int column, const QString& title, const QString& example) {
        text->setAccessibleName(title);
        text->setPlaceholderText(example);
        text->setTabChangesFocus(true);
        text->setLineWrapMode(QPlainTextEdit::NoWrap);
        connect(text, &QPlainTextEdit::textChanged, this, &SkeletonDialog::check);
        grid->addWidget(plainLabel(title, "heading"), 0, column);
        grid->addWidget(text, 1, column);
        grid->setColumnStretch(column, 2 + column);
    };
    addEditor(names_, 0, tr("Points, in their order"), tr("One name on each line"));
    addEditor(lines_, 1, tr("Lines between them"), tr("Such as: head - tail"));
    note_->setWordWrap(true);
    grid->addWidget(note_, 2, 0, 1, 2);
    grid->addWidget(buttons, 3, 0, 1, 2);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(buttons, &QDialogButtonBox::accepted, this, [this] {
        classes_.setSkeleton(class_, typed());
        accept();
    });
    connect(&editor.workbench().images(), &OpenImages::closing, this, &QDialog::reject);
    present(before_);
    check();
}

void SkeletonDialog::present(const Skeleton& skeleton) {
    QStringList lines;
    for (const auto& [from, to] : skeleton.lines) {
        lines << skeleton.names[from] + kBetweenPoints + skeleton.names[to];
    }
    names_->setPlainText(skeleton.names.join('\n'));
    lines_->setPlainText(lines.join('\n'));
}

Skeleton SkeletonDialog::typed() const {
    Skeleton skeleton{filledLinesOf(*names_)};
    if (skeleton.names.isEmpty() || skeleton.names.size() > Skeleton::kMostPoints) {
        fail(ErrorKind::BadInput, "Name from 1 to ", Skeleton::kMostPoints, " points.");
    }
    if (QStringList(skeleton.names).removeDuplicates() > 0) {
        fail(ErrorKind::BadInput, "Two points have the same name.");
    }
    for (const QString& line : filledLinesOf(*lines_)) {
        std::pair<qsizetype, qsizetype> ends{-1, -1};
        // A name may have a hyphen of its own.
        for (qsizetype cut = line.indexOf('-'); cut >= 0 && std::min(ends.first, ends.second) < 0;
             cut = line.indexOf('-', cut + 1)) {
            ends = {skeleton.names.indexOf(line.left(cut).trimmed()),
                    skeleton.names.indexOf(line.mid(cut + 1).trimmed())};
        }
        if (std::min(ends.first, ends.second) < 0) {
            fail(ErrorKind::BadInput, "'", line.left(80).toStdString(),
                 "' is not two of the points with a hyphen between.");
        }
        skeleton.lines.emplace_back(static_cast<int>(ends.first), static_cast<int>(ends.second));
    }
    skeleton.setMirror(skeleton.names == before_.names ? before_.mirror : QList<int>());
    return skeleton;
}

void SkeletonDialog::check() {
    try {
        const qsizetype dropped = before_.placesIn(typed()).count(-1);
        note_->setText(dropped > 0 ? tr("Points that this removes from every object of the class: %L1.").arg(dropped)
                                   : tr("Points that are placed already follow their names."));
        save_->setEnabled(true);
    } catch (const Error& error) {
        note_->setText(describe(error));
        save_->setEnabled(false);
    }
}

} // namespace glyphscope::gui
