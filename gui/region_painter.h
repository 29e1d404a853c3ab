#pragma once

#include "gui/region_list_model.h"

#include <QColor>

#include <functional>

class QPainter;

namespace glyphscope::gui {

enum class Emphasis { None, Hovered, Selected };

/// The same in both themes. Neighbouring classes get far-apart hues.
QColor classColour(int classIndex);

/// Draws boxes, and labels for objects and for the best class. `view` is the part of the widget that shows.
void paintRegions(QPainter& painter, const RegionListModel& model, const QTransform& toWidget, const QRectF& view,
                  const std::function<Emphasis(int row)>& emphasisOf);

} // namespace glyphscope::gui
