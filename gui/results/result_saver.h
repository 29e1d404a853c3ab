#pragma once

#include "gui/jobs/worker.h"
#include "gui/widgets/file_dialogs.h"
#include "gui/widgets/progress.h"

#include <QObject>

#include <list>
#include <optional>

class QWidget;

namespace glyphscope::gui {

class NoticeBar;
class Workbench;

/// Asks where and in which format, and saves the results of some of the open items.
class ResultSaver : public QObject {
    Q_OBJECT

public:
    ResultSaver(QWidget& window, Workbench& workbench, NoticeBar& notice);

    /// The rows must be in order. If some are not read yet, it offers to read them first.
    void save(const std::vector<int>& rows);
    /// Set while pictures are being written, which takes a while.
    std::optional<Progress> progress() const;
    /// Stops all that is being saved, and says so.
    void cancel();
    /// The window stays alive meanwhile. False if a file failed or was stopped.
    bool waitUntilSaved();

Q_SIGNALS:
    void changed();
    void saved(const QString& path);

private:
    struct Saving {
        QString path;
        Ticket ticket{};
    };

    struct Waiting {
        SaveTarget target;
        std::vector<int> rows;
    };

    /// None if the user cancels.
    std::optional<bool> asksToReadFirst(std::size_t unread, std::size_t all);
    std::vector<int> unreadAmong(const std::vector<int>& rows, const OutputFormat& format) const;
    void writeWhatIsRead();
    void write(const SaveTarget& target, const std::vector<int>& rows);
    /// `work` returns what the file lacks.
    void startSaving(const QString& path, const std::function<QStringList(const JobLink&)>& work);
    void writeDocument(const SaveTarget& target, const std::vector<int>& rows);
    void reportSuccess(const QString& path, const QStringList& omissions);
    void reportFailure(const QString& message);

    QWidget& window_;
    Workbench& workbench_;
    NoticeBar& notice_;
    Worker worker_;
    std::list<Saving> saving_;   ///< They are written in turn.
    std::list<Waiting> waiting_; ///< For their pages to be read.
    Progress progress_;          ///< Of the first that is being written.
    int failures_ = 0;
};

} // namespace glyphscope::gui
