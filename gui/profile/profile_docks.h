#pragma once

#include "gui/profile/profiler.h"

class QAction;
class QMainWindow;

namespace glyphscope::gui {

class Canvas;
class NoticeBar;
class ProfileView;

/// Docks the profile's views in a window, shows them while `toggle` is checked and an image is open, and exports.
class ProfileDocks : public QObject {
    Q_OBJECT

public:
    ProfileDocks(QMainWindow& window, Workbench& workbench, QAction* toggle, Canvas& canvas, NoticeBar& notice);
    ~ProfileDocks() override;

    Profiler& profiler() { return profiler_; }

private:
    void updateVisibility();
    void exportTo(const QString& filter, const QString& suffix, const std::function<QByteArray()>& format);

    QMainWindow& window_;
    Workbench& workbench_;
    QAction* toggle_;
    Canvas& canvas_;
    NoticeBar& notice_;
    Profiler profiler_;
    QList<ProfileView*> views_;
    ProfileView* front_;
    bool areShown_ = false;
    bool hasSize_ = false;
};

} // namespace glyphscope::gui
