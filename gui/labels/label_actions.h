#pragma once

#include "gui/commands/actions.h"

#include <QActionGroup>

namespace glyphscope::gui {

/// The commands for labelling, in the window's menus. What they do is wired elsewhere.
struct LabelActions {
    Q_DECLARE_TR_FUNCTIONS(LabelActions)

public:
    explicit LabelActions(const Actions& window);

    /// The column of tools beside the image.
    ToolBar* makeToolStrip() const;
    /// Gives it the context menu. Enter and Delete work only in such views.
    void attachTo(QWidget& view) const;

    /// Gives the commands the words of lines of text, or of objects.
    void nameFor(bool isText) const;
    QAction* firstDrawingTool() const { return toolGroup->actions().at(1); }

    const Actions& general;
    QAction* undo;
    QAction* redo;
    QAction* cut;
    QAction* paste;
    QAction* duplicate;
    QAction* carryOver;
    QAction* remove;
    QAction* editText;
    QAction* recognise;
    QAction* unreadable;
    QAction* split;
    QAction* merge;
    QAction* nextShape;
    QAction* previousShape;
    QAction* nextHandle;
    QAction* turnLeft;
    QAction* turnRight;
    QAction* turnTextLeft;
    QAction* turnTextRight;
    QAction* moveUp;
    QAction* moveDown;
    QAction* sort;
    QAction* labelling;
    QAction* select;
    QAction* editClasses;
    QAction* confirm;
    QAction* confirmEmpty;
    QAction* reopen;
    QAction* confirmSelected;
    QAction* reopenSelected;
    QAction* discardSelected;
    QAction* nextUnconfirmed;
    QAction* previousUnconfirmed;
    QAction* leastCertain;
    QAction* nextDifference;
    QAction* accept;
    QAction* reject;
    QAction* acceptAll;
    QAction* rejectAll;
    QAction* showQuality;
    QAction* importLabels;
    QAction* exportLabels;
    QAction* group;
    QAction* ungroup;

    QAction* offerNext;
    QAction* keepOutline;
    QAction* clearClicks;
    QAction* excludeClicks;
    QAction* largerBrush;
    QAction* smallerBrush;
    QAction* outlineSelected;
    QAction* outlineFolder;
    QMenu* outlineModels;
    QAction* findByWords;
    QAction* findLikeSelected;
    QAction* forgetExamples;
    QAction* editSkeleton;
    QAction* toggleHidden;
    QAction* editKeyClass;
    QAction* unlink;
    QAction* showLinks;

    QActionGroup* toolGroup; ///< One for each of allTools().
    QList<QAction*> digits;  ///< The first is for lines of text, and the others for the first nine classes.

private:
    void addObjectMenus(QMenu* labels);
};

} // namespace glyphscope::gui
