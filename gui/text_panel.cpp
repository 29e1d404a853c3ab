#include "gui/text_panel.h"

#include "gui/plain_text.h"
#include "gui/theme.h"
#include "gui/workbench.h"

#include <QBoxLayout>
#include <QListView>
#include <QPainter>
#include <QStyledItemDelegate>
#include <QTextLayout>

namespace glyphscope::gui {
namespace {

constexpr int kPaddingX = 14;
constexpr int kPaddingY = 6;

/// The text, wrapped, with doubtful characters marked, and the score beside it.
class LineDelegate final : public QStyledItemDelegate {
public:
    LineDelegate(const LineListModel& lines, QListView& view)
        : QStyledItemDelegate(&view), lines_(lines), view_(view) {}

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        QTextLayout text;
        return {0, layOut(text, option, lines_.lines()[index.row()]) + 2 * kPaddingY};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        paintRowGround(*painter, option);
        const TextLine& line = lines_.lines()[index.row()];
        const QRect row = option.rect.adjusted(kPaddingX, kPaddingY, -kPaddingX, 0);
        QTextLayout text;
        layOut(text, option, line);
        painter->setPen(colours().text);
        text.draw(painter, row.topLeft());
        painter->setPen(LineListModel::isDoubtful(line) ? colours().warning : colours().muted);
        painter->drawText(row, Qt::AlignRight | Qt::AlignTop, LineListModel::scoreText(line));
    }

private:
    /// Returns the height.
    int layOut(QTextLayout& text, const QStyleOptionViewItem& option, const TextLine& line) const {
        QTextOption wrapping;
        wrapping.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
        text.setTextOption(wrapping);
        text.setFont(option.font);
        text.setText(QString::fromStdString(line.text));
        text.setFormats(doubtsIn(line));
        qreal height = 0;
        text.beginLayout();
        for (QTextLine part = text.createLine(); part.isValid(); part = text.createLine()) {
            part.setLineWidth(view_.viewport()->width() - 2 * kPaddingX -
                              option.fontMetrics.horizontalAdvance("100%  "));
            part.setPosition({0, height});
            height += part.height();
        }
        text.endLayout();
        return qCeil(height);
    }

    static QList<QTextLayout::FormatRange> doubtsIn(const TextLine& line) {
        constexpr float kDoubtfulCharacter = 0.6F;
        QTextCharFormat marked;
        marked.setUnderlineStyle(QTextCharFormat::SingleUnderline);
        marked.setForeground(colours().warning);
        QList<QTextLayout::FormatRange> ranges;
        int start = 0;
        for (const Character& character : line.characters) {
            const auto length = static_cast<int>(QString::fromStdString(character.text).size());
            if (character.score < kDoubtfulCharacter && character.text != " ") {
                ranges.append({start, length, marked});
            }
            start += length;
        }
        return ranges;
    }

    const LineListModel& lines_;
    QListView& view_;
};

} // namespace

TextPanel::TextPanel(Workbench& workbench) : Panel(tr("Text")), placeholder_(plainLabel({}, "muted")) {
    list().setModel(&workbench.lines());
    list().setSelectionModel(&workbench.selectedLines());
    list().setItemDelegate(new LineDelegate(workbench.lines(), list()));
    list().setSelectionMode(QAbstractItemView::ExtendedSelection);
    list().setResizeMode(QListView::Adjust);
    list().setWordWrap(true); // Without it, the view would not ask for new heights when its width changes.

    placeholder_->setAlignment(Qt::AlignCenter);
    placeholder_->setWordWrap(true);
    placeholder_->setMargin(kPaddingX);
    (new QVBoxLayout(list().viewport()))->addWidget(placeholder_);
    connect(&workbench, &Workbench::changed, this, [this, &workbench] { refresh(workbench); });
}

void TextPanel::refresh(Workbench& workbench) {
    const Page* page = workbench.currentPage();
    const std::size_t count = workbench.lines().lines().size();
    setNote(count > 0 ? ItemListModel::lineCountText(count) : QString());
    placeholder_->setVisible(count == 0);
    if (page != nullptr && page->isSettled()) {
        placeholder_->setText(page->result ? tr("No text was found in this image.") : tr("This image cannot be read."));
    } else {
        placeholder_->setText(workbench.isAboutToRead() ? tr("Reading…") : tr("Not read yet.\nChoose Read to start."));
    }
}

} // namespace glyphscope::gui
