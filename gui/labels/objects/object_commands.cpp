#include "gui/labels/objects/object_commands.h"

#include "core/labels/groups.h"
#include "gui/labels/editing/labeller.h"
#include "gui/labels/tools/label_layer.h"

#include <QAction>

namespace glyphscope::gui {

ObjectCommands::ObjectCommands(Labeller& labeller, LabelLayer& layer, const LabelActions& actions)
    : labeller_(labeller), layer_(layer), actions_(actions) {
    const auto on = [this](QAction* action, const std::function<void()>& command) {
        connect(action, &QAction::triggered, this, [this, command] {
            command();
            layer_.update();
        });
    };
    on(actions.group, [this] { group(); });
    on(actions.ungroup, [this] { ungroup(); });
    on(actions.unlink, [this] { unlink(); });
    on(actions.offerNext, [this] { layer_.tool().offerNext(); });
    on(actions.keepOutline, [this] { layer_.tool().finish(); });
    on(actions.clearClicks, [this] { layer_.tool().cancel(); });
    on(actions.toggleHidden, [this] { layer_.tool().toggleHidden(); });
    on(actions.largerBrush, [this] { resizeBrush(1); });
    on(actions.smallerBrush, [this] { resizeBrush(-1); });
    for (const auto& [action, setting] : {std::pair{actions.excludeClicks, &ToolSettings::clicksExclude},
                                          {actions.showLinks, &ToolSettings::showsLinks}}) {
        connect(action, &QAction::triggered, this, [this, member = setting](bool isOn) {
            labeller_.changeToolSettings([&](ToolSettings& settings) { settings.*member = isOn; });
        });
    }
    connect(actions.toolGroup, &QActionGroup::triggered, this,
            [this] { labeller_.changeToolSettings([](ToolSettings& settings) { settings.clicksExclude = false; }); });
    connect(&labeller, &Labeller::skeletonWanted, actions.editSkeleton, &QAction::trigger, Qt::QueuedConnection);
    connect(&labeller, &Labeller::changed, this, &ObjectCommands::refresh);
    connect(&labeller.selection(), &QItemSelectionModel::selectionChanged, this, &ObjectCommands::refresh);
    refresh();
}

void ObjectCommands::refresh() {
    const bool canEdit = labeller_.canEdit();
    const Annotations chosen = canEdit ? labeller_.selected() : Annotations();
    const QString tool = canEdit ? layer_.toolInfo().name : "";
    actions_.group->setEnabled(chosen.size() > 1);
    actions_.ungroup->setEnabled(
        std::ranges::any_of(chosen, [](const Annotation& shape) { return !shape.group().isEmpty(); }));
    actions_.unlink->setEnabled(!chosen.isEmpty());
    actions_.editKeyClass->setEnabled(std::ranges::any_of(chosen, &Annotation::isText));
    actions_.toggleHidden->setEnabled(keyPointsAmong(chosen) != nullptr);
    actions_.editSkeleton->setEnabled(canEdit &&
                                      !(chosen.isEmpty() ? labeller_.drawingClass() : chosen.front().label).isEmpty());
    for (QAction* action : {actions_.offerNext, actions_.keepOutline, actions_.clearClicks}) {
        action->setEnabled(tool == "outline" || tool == "key-points");
    }
    actions_.excludeClicks->setEnabled(tool == "outline");
    for (QAction* action : {actions_.largerBrush, actions_.smallerBrush}) {
        action->setEnabled(tool == "brush" || tool == "eraser");
    }
    actions_.excludeClicks->setChecked(labeller_.toolSettings().clicksExclude);
    actions_.showLinks->setChecked(labeller_.toolSettings().showsLinks);
}

void ObjectCommands::group() {
    Annotations chosen = labeller_.selected();
    const Document* document = labeller_.document(); // It has the hidden classes too.
    const qint64 number =
        unusedGroupAmong(labeller_.labels().shapes + (document != nullptr ? document->labels().shapes : Annotations()));
    for (Annotation& shape : chosen) {
        shape.extra[Annotation::kGroupKey] = number;
    }
    labeller_.replace(tr("grouping"), chosen);
}

void ObjectCommands::ungroup() {
    QSet<QString> groups;
    for (const Annotation& shape : labeller_.selected()) {
        groups << shape.group();
    }
    labeller_.edit(tr("ungrouping"), [&](ImageLabels& labels) {
        for (Annotation& shape : labels.shapes) {
            if (groups.contains(shape.group())) {
                shape.extra.remove(Annotation::kGroupKey);
            }
        }
    });
}

void ObjectCommands::unlink() {
    QSet<qint64> ids;
    for (const Annotation& shape : labeller_.selected()) {
        ids << shape.id;
    }
    labeller_.edit(tr("unlinking"), [&](ImageLabels& labels) {
        for (Annotation& shape : labels.shapes) {
            shape.links.removeIf([&](qint64 target) { return ids.contains(target) || ids.contains(shape.id); });
        }
    });
}

void ObjectCommands::resizeBrush(int direction) {
    labeller_.changeToolSettings([direction](ToolSettings& settings) {
        settings.brushSize =
            std::clamp(settings.brushSize + direction * (settings.brushSize / 5 + 1), 1, ToolSettings::kLargestBrush);
    });
}

} // namespace glyphscope::gui
