#include "gui/labels/label_actions.h"

#include "gui/labels/tools/tool_table.h"
#include "gui/widgets/tool_bar.h"

#include <QActionGroup>
#include <QMenu>

namespace glyphscope::gui {

LabelActions::LabelActions(const Actions& window) : general(window), toolGroup(new QActionGroup(window.labels)) {
    // A word that is typed outside the editor must do little harm. So whatever replaces a text or changes a whole image
    // needs Ctrl.
    QMenu* edit = window.edit;
    QMenu* labels = window.labels;
    undo = addCommand(edit, "undo", tr("&Undo"), {tr("Ctrl+Z")}, "undo");
    redo = addCommand(edit, "redo", tr("&Redo"), {tr("Ctrl+Shift+Z"), tr("Ctrl+Y")}, "redo");
    cut = addCommand(edit, "cut", tr("Cu&t"), {tr("Ctrl+X")});
    paste = addCommand(edit, "paste", tr("&Paste"), {tr("Ctrl+V")});
    duplicate = addCommand(edit, "duplicate", tr("&Duplicate"), {tr("Ctrl+D")});
    carryOver = addCommand(edit, "carryOver", tr("Copy shapes &from the previous image"), {tr("Ctrl+P")});
    remove = addCommand(edit, "remove", tr("De&lete"), {tr("Del"), tr("Backspace")}, "delete");
    edit->addSeparator();
    editText = addCommand(edit, "editText", tr("&Edit the text or class"),
                          {tr("Return"), tr("Enter"), tr("Ctrl+E"), tr("F2")});
    recognise = addCommand(edit, "recognise", tr("Read the selected li&nes again"), {tr("Ctrl+L")});
    unreadable = addCommand(edit, "unreadable", tr("Mark as unreada&ble"), {tr("U")});
    split = addCommand(edit, "split", tr("&Split the line"), {tr("S"), tr("Ctrl+K")});
    merge = addCommand(edit, "merge", tr("&Merge"), {tr("M")});
    QMenu* arrange = edit->addMenu(tr("Arran&ge"));
    nextShape = addCommand(arrange, "nextShape", tr("Select the &next shape"), {tr(".")});
    previousShape = addCommand(arrange, "previousShape", tr("Select the &previous shape"), {tr(",")});
    nextHandle = addCommand(arrange, "nextHandle", tr("Pick a &handle for the arrows"), {tr("H")});
    turnLeft = addCommand(arrange, "turnLeft", tr("Turn &left by a degree"), {tr("Z")});
    turnRight = addCommand(arrange, "turnRight", tr("Turn &right by a degree"), {tr("X")});
    turnTextLeft = addCommand(arrange, "turnTextLeft", tr("Turn the text a quarter l&eft"), {tr("Ctrl+Alt+Z")});
    turnTextRight = addCommand(arrange, "turnTextRight", tr("Turn the text a &quarter right"), {tr("Ctrl+Alt+X")});
    moveUp = addCommand(arrange, "moveUp", tr("Move &up in the list"), {tr("Alt+Up")});
    moveDown = addCommand(arrange, "moveDown", tr("Move &down in the list"), {tr("Alt+Down")});
    sort = addCommand(arrange, "sort", tr("&Sort into reading order"), {tr("Ctrl+Shift+B")});
    arrange->addSeparator();
    group = addCommand(arrange, "group", tr("&Group"), {tr("G")});
    ungroup = addCommand(arrange, "ungroup", tr("Ungr&oup"), {tr("Shift+G")});

    labelling = addCommand(labels, "labelling", tr("&Edit labels"), {tr("Ctrl+J")}, "edit");
    QMenu* tools = labels->addMenu(tr("&Tool"));
    for (const ToolInfo& tool : allTools()) {
        QList<QKeySequence> keys;
        std::ranges::copy(QString(tool.keys).split(' '), std::back_inserter(keys));
        addCommand(tools, tool.name, tr(tool.title), keys, tool.name);
    }
    select = tools->actions().constFirst();
    QMenu* classes = labels->addMenu(tr("Cl&ass"));
    editClasses = addCommand(labels, "editClasses", tr("Mana&ge the classes…"), {tr("Ctrl+Shift+M")});
    addObjectMenus(labels);
    labels->addSeparator();
    confirm = addCommand(labels, "confirm", tr("&Confirm and go on"), {tr("Ctrl+Return"), tr("Ctrl+Enter")});
    confirmEmpty = addCommand(labels, "confirmEmpty", tr("Confirm as e&mpty and go on"), {tr("Ctrl+Shift+Del")});
    reopen = addCommand(labels, "reopen", tr("&Withdraw the confirmation"), {tr("Ctrl+Shift+Return")});
    QMenu* selected = labels->addMenu(tr("&Selected images"));
    confirmSelected = addCommand(selected, "confirmSelected", tr("&Confirm their labels"));
    reopenSelected = addCommand(selected, "reopenSelected", tr("&Withdraw their confirmation"));
    discardSelected = addCommand(selected, "discardSelected", tr("&Discard their labels"));
    labels->addSeparator();
    nextUnconfirmed = addCommand(labels, "nextUnconfirmed", tr("&Next unconfirmed image"), {tr("Ctrl+Shift+D")});
    previousUnconfirmed =
        addCommand(labels, "previousUnconfirmed", tr("&Previous unconfirmed image"), {tr("Ctrl+Shift+A")});
    leastCertain = addCommand(labels, "leastCertain", tr("Next &least certain shape"), {tr("L")});
    QMenu* differences = labels->addMenu(tr("&Differences from the model"));
    nextDifference = addCommand(differences, "nextDifference", tr("&Next difference"), {tr("]")});
    accept = addCommand(differences, "accept", tr("&Accept the difference"), {tr("Y")});
    reject = addCommand(differences, "reject", tr("&Reject the difference"), {tr("N")});
    acceptAll = addCommand(differences, "acceptAll", tr("A&ccept all differences"), {tr("Ctrl+Shift+Y")});
    rejectAll = addCommand(differences, "rejectAll", tr("Re&ject all differences"), {tr("Ctrl+Shift+N")});
    labels->addSeparator();
    showQuality = addCommand(labels, "showQuality", tr("Model &quality…"));
    importLabels = addCommand(labels, "importLabels", tr("&Import…"), {tr("Ctrl+I")});
    exportLabels = addCommand(labels, "exportLabels", tr("E&xport…"), {tr("Ctrl+Shift+E")}, "export");

    edit->insertActions(window.copy, {undo, redo, edit->addSeparator(), cut});
    edit->insertActions(window.selectAll, {paste, duplicate, carryOver, remove});
    for (int digit = 0; digit < 10; ++digit) {
        const QString key = QString::number(digit);
        digits << addCommand(classes, "class" + key, digit == 0 ? tr("Line of text") : tr("Class %1").arg(digit),
                             {key});
    }
    labelling->setCheckable(true);
    toolGroup->setExclusionPolicy(QActionGroup::ExclusionPolicy::ExclusiveOptional);
    for (QAction* tool : tools->actions()) {
        toolGroup->addAction(tool)->setCheckable(true);
    }
    for (QAction* action : {remove, editText}) {
        action->setShortcutContext(Qt::WidgetShortcut);
    }
}

void LabelActions::addObjectMenus(QMenu* labels) {
    QMenu* outlines = labels->addMenu(tr("&Outlines and masks"));
    offerNext = addCommand(outlines, "offerNext", tr("&Next outline or key point"), {tr("C")});
    keepOutline = addCommand(outlines, "keepOutline", tr("&Keep the outline"), {tr("F")});
    clearClicks = addCommand(outlines, "clearClicks", tr("&Clear the clicks"));
    excludeClicks = addCommand(outlines, "excludeClicks", tr("Clicks e&xclude"));
    outlines->addSeparator();
    largerBrush = addCommand(outlines, "largerBrush", tr("&Larger brush"), {tr("+"), tr("=")});
    smallerBrush = addCommand(outlines, "smallerBrush", tr("S&maller brush"), {tr("-")});
    outlines->addSeparator();
    outlineSelected =
        addCommand(outlines, "outlineSelected", tr("Turn the &selected boxes into outlines"), {tr("Shift+I")});
    outlineFolder = addCommand(outlines, "outlineFolder", tr("Turn &all images' boxes into outlines"));
    outlineModels = outlines->addMenu(tr("Outline &with"));
    QMenu* find = labels->addMenu(tr("&Find objects"));
    findByWords = addCommand(find, "findByWords", tr("By &words…"), {tr("Ctrl+Shift+I")});
    findLikeSelected = addCommand(find, "findLikeSelected", tr("&Like the selected ones"), {tr("Ctrl+Shift+L")});
    forgetExamples = addCommand(find, "forgetExamples", tr("&Forget the examples"));
    QMenu* keys = labels->addMenu(tr("&Key points and links"));
    editSkeleton = addCommand(keys, "editSkeleton", tr("Edit the class's &skeleton…"));
    toggleHidden = addCommand(keys, "toggleHidden", tr("Mark the key point as &hidden or seen"), {tr("Shift+H")});
    keys->addSeparator();
    editKeyClass = addCommand(keys, "editKeyClass", tr("Set the lines' &key class"), {tr("Shift+K")});
    unlink = addCommand(keys, "unlink", tr("&Remove the lines' links"), {tr("Shift+J")});
    showLinks = addCommand(keys, "showLinks", tr("Show the &links"));
    excludeClicks->setCheckable(true);
    showLinks->setCheckable(true);
}

void LabelActions::nameFor(bool isText) const {
    editText->setText(isText ? tr("&Edit the text or class") : tr("&Edit the class"));
    unreadable->setText(isText ? tr("Mark as unreada&ble") : tr("Mark as not to &be counted"));
    split->setText(isText ? tr("&Split the line") : tr("&Split the box"));
    sort->setText(isText ? tr("&Sort into reading order") : tr("&Sort from the top left"));
    for (QAction* action :
         {recognise, turnTextLeft, turnTextRight, general.copyParagraphs, general.copyLayout, general.copyDocument}) {
        action->setVisible(isText);
    }
}

ToolBar* LabelActions::makeToolStrip() const {
    auto* strip = new ToolBar(tr("Labelling tools"));
    strip->setObjectName("toolStrip");
    strip->setOrientation(Qt::Vertical);
    strip->addActions({general.readPart, labelling});
    strip->addSeparator();
    strip->addActions(toolGroup->actions());
    strip->addSeparator();
    strip->addActions({undo, redo, remove});
    strip->addSeparator();
    strip->addActions({general.turnPageLeft, general.turnPageRight});
    strip->addSeparator();
    strip->addAction(exportLabels);
    return strip;
}

void LabelActions::attachTo(QWidget& view) const {
    const auto separator = [&] {
        auto* line = new QAction(&view);
        line->setSeparator(true);
        return line;
    };
    view.addActions({editText, recognise, unreadable, split, merge, turnTextLeft, turnTextRight, separator(), group,
                     ungroup, outlineSelected, findLikeSelected, separator(), cut, general.copy, paste, duplicate,
                     remove});
    view.setContextMenuPolicy(Qt::ActionsContextMenu);
}

} // namespace glyphscope::gui
