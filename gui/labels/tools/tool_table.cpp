#include "gui/labels/tools/tool_table.h"

#include "core/base/error.h"
#include "gui/labels/tools/brush_tool.h"
#include "gui/labels/tools/key_point_tool.h"
#include "gui/labels/tools/link_tool.h"
#include "gui/labels/tools/outline_tool.h"
#include "gui/labels/tools/select_tool.h"
#include "gui/labels/tools/shape_tools.h"

namespace glyphscope::gui {

namespace {

template <typename Kind, auto... kArguments>
std::unique_ptr<Tool> makeTool(Labeller& labeller) {
    return std::make_unique<Kind>(labeller, kArguments...);
}

constexpr std::array kTools{
    ToolInfo{.name = "select",
             .title = translatable("&Select and move"),
             .keys = "V",
             .hint = translatable("Double-click a shape to correct it. Every change is saved at once."),
             .make = makeTool<SelectTool>},
    ToolInfo{.name = "rectangle",
             .title = translatable("Draw &rectangles"),
             .keys = "R W",
             .hint = translatable("Drag out a rectangle, or click two corners."),
             .make = makeRectangleTool},
    ToolInfo{.name = "rotated",
             .title = translatable("Draw r&otated boxes"),
             .keys = "O",
             .hint = translatable("Drag along the top of the text, then click at its bottom."),
             .make = makeRotatedTool},
    ToolInfo{.name = "quad",
             .title = translatable("Draw &quads"),
             .keys = "Q",
             .hint = translatable("Click the four corners."),
             .make = makeQuadTool},
    ToolInfo{.name = "polygon",
             .title = translatable("Draw &polygons"),
             .keys = "P",
             .hint = translatable("Click each corner; Enter or a double click closes the polygon."),
             .make = makePolygonTool},
    ToolInfo{.name = "outline",
             .title = translatable("&Click to outline"),
             .keys = "I",
             .hint = translatable(
                 "Click an object or drag a box. Shift+click excludes, C shows another outline, Enter keeps it."),
             .make = makeTool<OutlineTool>,
             .makesObjects = true,
             .usesOutliner = true},
    ToolInfo{.name = "brush",
             .title = translatable("Paint masks with a &brush"),
             .keys = "B",
             .hint = translatable("Paints into the selected mask or polygon. Enter starts another object."),
             .make = makeTool<BrushTool, BrushTool::Mode::Paint>,
             .makesObjects = true},
    ToolInfo{.name = "eraser",
             .title = translatable("&Erase from masks"),
             .keys = "E",
             .hint = translatable("Erases from the selected object, or else from the one that you start on."),
             .make = makeTool<BrushTool, BrushTool::Mode::Erase>,
             .makesObjects = true},
    ToolInfo{.name = "key-points",
             .title = translatable("Place &key points"),
             .keys = "K",
             .hint = translatable("Click each point, with Shift if it is hidden. C skips one, and Enter the rest."),
             .make = makeTool<KeyPointTool>,
             .makesObjects = true},
    ToolInfo{.name = "link",
             .title = translatable("&Link questions to answers"),
             .keys = "J",
             .hint =
                 translatable("Drag from a question to its answer, or click both. Doing it again removes the link."),
             .make = makeTool<LinkTool>},
};

} // namespace

std::span<const ToolInfo> allTools() {
    return kTools;
}

} // namespace glyphscope::gui
