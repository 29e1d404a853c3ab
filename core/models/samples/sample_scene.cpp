#include "core/models/samples/sample_scene.h"

#include <QPainter>
#include <QPainterPath>
#include <QRandomGenerator>

namespace glyphscope {

SampleScene paintSampleScene() {
    constexpr int kObjects = 8;
    QRandomGenerator random(1);
    const auto anyColour = [&] { return QColor::fromRgb(random.generate() | 0xff000000); };
    const auto blotches = [&](int cells, QSize size) {
        QImage few(cells, cells, QImage::Format_RGB32);
        for (int cell = 0; cell < cells * cells; ++cell) {
            few.setPixelColor(cell % cells, cell / cells, anyColour());
        }
        return few.scaled(size, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
    };
    SampleScene scene{blotches(3, {640, 480}), {}};
    QPainter painter(&scene.image);
    painter.setRenderHint(QPainter::Antialiasing);
    for (int index = 0; index < kObjects; ++index) {
        const QPoint corner(15 + index % 4 * 155, 30 + index / 4 * 225);
        const int width = 60 + random.bounded(80);
        const QRect box(corner, QSize(width, 70 + random.bounded(120)));
        QPainterPath outline;
        outline.addRoundedRect(box, 100.0 * (index % 3) / 2, 100, Qt::RelativeSize);
        QRadialGradient shading(corner + QPoint(width / 3, width / 3), box.height());
        shading.setColorAt(0, anyColour());
        shading.setColorAt(1, anyColour().darker());
        painter.fillPath(outline.translated(6, 8), QColor(0, 0, 0, 70));
        painter.fillPath(outline, shading);
        scene.objects.push_back(quadAround({box.x(), box.y(), box.x() + box.width(), box.y() + box.height()}));
    }
    for (const int cells : {24, 160}) {
        painter.setOpacity(0.15);
        painter.drawImage(0, 0, blotches(cells, scene.image.size()));
    }
    painter.end();
    return scene;
}

} // namespace glyphscope
