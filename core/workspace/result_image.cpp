#include "core/workspace/result_image.h"

#include "core/workspace/image_loader.h"

#include <QBuffer>
#include <QPainter>

namespace glyphscope {

QPolygonF outlineOf(const Region& region) {
    QPolygonF outline;
    for (const Point& corner : region.box) {
        outline.append({corner.x, corner.y});
    }
    return outline;
}

QByteArray drawResult(const PageResult& page) {
    QImage image = loadImage(page.item);
    QPainter painter(&image);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(QColor(0, 200, 60), std::max(2, std::min(image.width(), image.height()) / 500)));
    for (const Region& region : page.regions) {
        painter.drawPolygon(outlineOf(region));
    }
    painter.end();
    QBuffer file;
    image.save(&file, "PNG");
    return file.data();
}

} // namespace glyphscope
