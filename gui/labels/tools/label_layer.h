#pragma once

#include "gui/labels/tools/tool_table.h"

#include <QWidget>

#include <optional>

namespace glyphscope::gui {

class Canvas;
class LineEditor;

/// Covers the canvas while labels are shown: draws them, and gives the pointer and the keys to a tool. What it does
/// not want, such as the wheel, goes on to the canvas.
class LabelLayer : public QWidget {
    Q_OBJECT

public:
    LabelLayer(Labeller& labeller, Canvas& canvas);

    void setTool(const ToolInfo& info);
    /// Valid until the next setTool().
    Tool& tool() const { return *tool_; }
    const ToolInfo& toolInfo() const { return *toolInfo_; }
    LineEditor& editor() const { return *editor_; }
    void setShapesVisible(bool visible);

    /// Selects a shape and brings it into view. If it `edits`, a line of text is opened for typing.
    void goTo(int row, bool edits);
    /// To the shape after the selected one, or with -1 before it.
    void step(int step, bool edits);

Q_SIGNALS:
    /// Esc has ended the drawing.
    void drawingEnded();
    void editRequested();

private:
    bool event(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void keyReleaseEvent(QKeyEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;
    bool focusNextPrevChild(bool next) override;

    Pointer pointerOf(const QMouseEvent& event) const;
    void pressArrow(QPointF direction, QKeyEvent& event);
    void escape();
    void follow();
    void dropUnfinished();
    void paintStillShapes();

    Labeller& labeller_;
    Canvas& canvas_;
    LineEditor* editor_;
    const ToolInfo* toolInfo_ = &allTools().front();
    std::unique_ptr<Tool> tool_;
    bool shapesVisible_ = true;
    bool isSpaceDown_ = false;
    bool isPanning_ = false;
    qint64 hovered_ = 0;

    /// The shapes that are not being dragged, so that a frame costs the same however many there are.
    QImage stillShapes_;
    bool stillShapesAreStale_ = true;
    bool stillShapesLackSelected_ = false;
};

} // namespace glyphscope::gui
