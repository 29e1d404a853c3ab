#pragma once

#include "gui/progress.h"
#include "gui/worker.h"

#include <QObject>

#include <optional>

class QWidget;

namespace glyphscope::gui {

class NoticeBar;
class Workbench;

/// Asks where and in which format, and saves the results of some of the open items.
class ResultSaver : public QObject {
    Q_OBJECT

public:
    ResultSaver(QWidget& window, Workbench& workbench, NoticeBar& notice)
        : window_(window), workbench_(workbench), notice_(notice) {}

    void save(int firstRow, int endRow);
    /// Set while pictures are being written, which takes a while.
    std::optional<Progress> progress() const;
    void cancel();

Q_SIGNALS:
    void changed();
    void saved(const QString& path);

private:
    void reportFailure(const QString& message);

    QWidget& window_;
    Workbench& workbench_;
    NoticeBar& notice_;
    Worker worker_;
    Ticket saving_;
};

} // namespace glyphscope::gui
