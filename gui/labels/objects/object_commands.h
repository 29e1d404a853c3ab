#pragma once

#include "gui/labels/label_actions.h"

#include <QObject>

namespace glyphscope::gui {

class Labeller;
class LabelLayer;

/// The commands for groups, links and key points, and those that steer a tool.
class ObjectCommands : public QObject {
    Q_OBJECT

public:
    ObjectCommands(Labeller& labeller, LabelLayer& layer, const LabelActions& actions);

private:
    void refresh();
    void group();
    /// Dissolves every group that has a selected shape.
    void ungroup();
    void unlink();
    void resizeBrush(int direction);

    Labeller& labeller_;
    LabelLayer& layer_;
    const LabelActions& actions_;
};

} // namespace glyphscope::gui
