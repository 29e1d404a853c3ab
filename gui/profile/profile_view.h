#pragma once

#include "gui/profile/profiler.h"

#include <QDockWidget>

class QBoxLayout;
class QComboBox;
class QStackedWidget;

namespace glyphscope::gui {

class TableView;

/// A dock that shows part of a profile. Its title bar holds its controls. It does no work while it is out of sight.
class ProfileView : public QDockWidget {
    Q_OBJECT

public:
    /// `key` names it in the saved layout.
    ProfileView(Profiler& profiler, const char* key, const QString& title);

    /// At the right end of the title bar.
    void addButton(QAction* action);
    bool isInSight() const { return isInSight_; }

protected:
    Profiler& profiler() const { return profiler_; }
    /// Only while there is a report.
    const JobReport& job() const { return *job_; }

    void addControl(QWidget* control);
    QComboBox* addChoice(const QString& name, const QStringList& options);
    void addBenchmarkControls();
    void addLookControls();
    /// Side by side, in the ratio of their widths.
    static QWidget* columnsOf(const QList<QWidget*>& parts, const QList<int>& widths);
    static QWidget* stackOf(const QList<QWidget*>& parts, int stretched);
    void setContent(QWidget* content);
    /// Its rows select operators.
    TableView* makeTable(const QString& name) const;

    /// These are called only while there is a report.
    virtual void showReport() = 0;
    virtual void showSelection() {}
    void refresh();

private:
    void catchUp();

    Profiler& profiler_;
    std::shared_ptr<const JobReport> job_; ///< The one on show, which the widgets may point into.
    QBoxLayout* controls_;
    QBoxLayout* bar_;
    QStackedWidget* pages_;
    bool isInSight_ = false;
    bool isStale_ = true;
};

} // namespace glyphscope::gui
