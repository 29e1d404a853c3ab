#pragma once

#include "gui/labels/tools/draw_tool.h"

#include <QCoreApplication>

namespace glyphscope::gui {

/// Adds pixels to an object or takes them away, which makes it a mask. A stroke is one step to undo.
class BrushTool final : public CrossTool {
    Q_DECLARE_TR_FUNCTIONS(BrushTool)

public:
    enum class Mode { Paint, Erase };

    BrushTool(Labeller& labeller, Mode mode) : CrossTool(labeller), mode_(mode) {}

    void hover(const Pointer& pointer) override;
    void press(const Pointer& pointer) override;
    void drag(const Pointer& pointer) override;
    void release(const Pointer& pointer) override;
    /// The next stroke starts another object.
    bool finish() override;
    bool cancel() override;
    Annotations dragged() const override;
    void paint(const ShapePainter& painter) const override;

private:
    bool canChange(const Annotation& shape) const;
    double radius() const;

    Mode mode_;
    Pointer pointer_;
    std::optional<Annotation> target_; ///< During a stroke. A new object has no id.
    Mask before_;
    Mask pixels_;
};

} // namespace glyphscope::gui
