#include "gui/image_panel.h"

#include "gui/icons.h"
#include "gui/workbench.h"

#include <QListView>
#include <QPainter>
#include <QStyledItemDelegate>

namespace glyphscope::gui {
namespace {

constexpr int kSide = ItemListModel::kThumbnailSide / 2;

class ItemDelegate final : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override {
        return {0, std::max(kSide, 2 * option.fontMetrics.height()) + 14};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        paintRowGround(*painter, option);
        const bool failed = index.data(ItemListModel::kFailedRole).toBool();
        const QRect row = option.rect.adjusted(13, 0, -12, 0);
        const auto centred = [&](QSize size) {
            return QStyle::alignedRect(Qt::LeftToRight, Qt::AlignCenter, size, {row.x(), row.y(), kSide, row.height()});
        };
        if (const auto thumbnail = index.data(Qt::DecorationRole).value<QImage>(); !thumbnail.isNull()) {
            const QRect frame = centred(thumbnail.size().scaled(kSide, kSide, Qt::KeepAspectRatio).expandedTo({1, 1}));
            painter->fillRect(frame.adjusted(-1, -1, 1, 1), colours().line);
            painter->setRenderHint(QPainter::SmoothPixmapTransform);
            painter->drawImage(frame, thumbnail);
        } else {
            (failed ? icon("warning", &Colours::warning) : icon("image", &Colours::faint))
                .paint(painter, centred({26, 26}));
        }

        const QRect name(row.x() + kSide + 11, row.y(), row.width() - kSide - 11, row.height() / 2);
        painter->setPen(colours().text);
        painter->drawText(name, Qt::AlignBottom | Qt::TextSingleLine,
                          option.fontMetrics.elidedText(index.data().toString(), Qt::ElideMiddle, name.width()));
        painter->setPen(failed ? colours().warning : colours().muted);
        painter->drawText(name.translated(0, name.height() + 2), Qt::AlignTop,
                          option.fontMetrics.elidedText(index.data(ItemListModel::kStatusRole).toString(),
                                                        Qt::ElideRight, name.width()));
    }
};

} // namespace

ImagePanel::ImagePanel(Workbench& workbench) : Panel(tr("Images")) {
    list().setModel(&workbench.items());
    list().setItemDelegate(new ItemDelegate(this));
    list().setUniformItemSizes(true);
    connect(list().selectionModel(), &QItemSelectionModel::currentChanged, this,
            [&workbench](const QModelIndex& item) { workbench.show(item.row()); });
    connect(&workbench, &Workbench::pictureChanged, this, [this, &workbench] {
        list().setCurrentIndex(workbench.items().index(workbench.currentRow()));
        setNote(tr("%L1 of %L2").arg(workbench.currentRow() + 1).arg(workbench.items().rowCount()));
    });
}

} // namespace glyphscope::gui
