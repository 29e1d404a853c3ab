#pragma once

#include "gui/labels/tools/draw_tool.h"

#include <QCoreApplication>

namespace glyphscope::gui {

/// Links one shape to another, or removes that link. Lines with no key class become a question and its answer.
class LinkTool final : public CrossTool {
    Q_DECLARE_TR_FUNCTIONS(LinkTool)

public:
    using CrossTool::CrossTool;

    void hover(const Pointer& pointer) override;
    void press(const Pointer& pointer) override;
    void release(const Pointer& pointer) override;
    bool cancel() override { return std::exchange(from_, 0) != 0; }
    bool takeBackStep() override { return cancel(); }
    void paint(const ShapePainter& painter) const override;

private:
    void toggleLink(qint64 from, qint64 to);

    qint64 from_ = 0;
    qint64 under_ = 0; ///< The shape at the pointer.
};

} // namespace glyphscope::gui
