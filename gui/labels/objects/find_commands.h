#pragma once

#include "gui/jobs/worker.h"
#include "gui/labels/label_actions.h"

#include <QObject>

class QWidget;

namespace glyphscope::gui {

class Labeller;
class NoticeBar;
class Workbench;

/// Finds objects by their names or by examples. It makes a model that can do so the one for pages, and changes its
/// settings, so its results are predictions like any others.
class FindCommands : public QObject {
    Q_OBJECT

public:
    FindCommands(Labeller& labeller, const LabelActions& actions, NoticeBar& notice, QWidget& window);

Q_SIGNALS:
    void modelWanted(const QString& name);

private:
    void refresh();
    void askForWords();
    void addExamples();
    /// Runs `work` once such a model is ready. Its errors are reported.
    void withFinder(const std::function<void()>& work);
    void runPending();

    Labeller& labeller_;
    Workbench& workbench_;
    const LabelActions& actions_;
    NoticeBar& notice_;
    QWidget& window_;
    std::function<void()> pending_;
    Ticket job_;
};

} // namespace glyphscope::gui
