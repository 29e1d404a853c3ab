#pragma once

#include "core/profile/live_memory.h"
#include "gui/profile/chart.h"

namespace glyphscope::gui {

/// "Output of Conv 'stem'"
QString titleOfBlock(const ArenaUse& arena, std::size_t block);

/// Live bytes by step, over the arena as a map of offsets against lifetimes.
class ArenaChart final : public Chart {
public:
    ArenaChart();

    /// Null for none. It must last until the next call.
    void setArena(const ArenaUse* arena);
    void setStep(std::optional<std::size_t> step);

private:
    QRectF curveArea() const;
    QRectF mapArea() const;
    double xOf(double step) const;
    double yOf(const QRectF& area, std::size_t bytes) const;
    QRectF boxOf(std::size_t block) const;
    void drawCurve(QPainter& painter) const;
    void drawMap(QPainter& painter) const;

    void draw(QPainter& painter) override;
    std::optional<Part> partAt(QPointF position) const override;

    const ArenaUse* arena_ = nullptr;
    std::optional<std::size_t> step_;
};

} // namespace glyphscope::gui
