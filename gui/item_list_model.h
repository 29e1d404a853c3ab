#pragma once

#include "core/workspace/page_result.h"
#include "gui/result_filter.h"
#include "gui/worker.h"

#include <QAbstractListModel>
#include <QCache>
#include <QImage>

#include <deque>

namespace glyphscope::gui {

/// An open item, and how far it has come.
struct Page {
    Item item;
    std::optional<PageResult> result{};
    QString error{};

    bool isSettled() const { return result || !error.isEmpty(); }
};

/// The open items. data() does no I/O: a thumbnail that a view asks for is decoded on a worker.
class ItemListModel : public QAbstractListModel {
    Q_OBJECT

public:
    enum Role { kStatusRole = Qt::UserRole, kFailedRole };
    static constexpr int kThumbnailSide = 112; ///< Enough for screens of twice the usual density.

    ItemListModel();

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

    const std::vector<Page>& pages() const { return pages_; }
    void setItems(const std::vector<Item>& items);
    void setOutcome(int row, std::optional<PageResult> result, const QString& error);
    void clearOutcomes();
    /// A page's report takes megabytes, so only the latest few are kept, and that of row `kept`.
    void dropOldReports(int kept);

    const ResultFilter& filter() const { return filter_; }
    void setView(Task task, const ResultFilter& filter);
    /// With only the regions that pass the filter.
    Page shownPage(int row) const;

private:
    QString statusOf(const Page& page) const;
    void reportAllChanged();
    QVariant thumbnail(int row) const;
    void decodeNextThumbnail();

    std::vector<Page> pages_;
    std::deque<int> reported_; ///< The rows that may have reports, the oldest first.
    Task task_ = Task::Text;
    ResultFilter filter_;
    QCache<int, QImage> thumbnails_; ///< Null images mark files that cannot be decoded.
    mutable std::deque<int> wanted_; ///< The newest last: those are the rows in view.
    Worker worker_;
    Ticket decoding_;
};

} // namespace glyphscope::gui
