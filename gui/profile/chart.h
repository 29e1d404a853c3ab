#pragma once

#include "core/runtime/run_report.h"

#include <QWidget>

#include <functional>
#include <optional>

namespace glyphscope::gui {

/// A painted view whose parts tell about themselves under the pointer, and select operators when clicked.
class Chart : public QWidget {
public:
    explicit Chart(const QString& name);

    std::function<void(const OperatorId&)> onChosen;

protected:
    struct Part {
        QString description;
        OperatorId id{};
    };

    virtual void draw(QPainter& painter) = 0;
    virtual std::optional<Part> partAt(QPointF position) const = 0;
    virtual void choose(QPointF position);
    /// These two for dragging, the wheel and the keys.
    virtual void panBy(QPointF /*distance*/) {}
    virtual void zoomBy(double /*factor*/, QPointF /*anchor*/) {}

    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    QPointF grip_;
    bool isPanning_ = false;
};

/// The least of 1, 2, 5, 10 and so on that is no less than `wanted`.
double roundStep(double wanted);

} // namespace glyphscope::gui
