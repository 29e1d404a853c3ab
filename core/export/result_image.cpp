#include "core/export/result_image.h"

#include "core/input/image_loader.h"
#include "core/qt/polygons.h"
#include "core/vision/pipeline/geometry.h"
#include "core/vision/shapes/mask_polygons.h"

#include <QBuffer>
#include <QImageReader>
#include <QPainter>

namespace glyphscope {

QByteArray drawResult(const PageResult& page) {
    QImage image = loadImage(page.item);
    QPainter painter(&image);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(QColor(0, 200, 60), std::max(2, std::min(image.width(), image.height()) / 500)));
    for (const Region& region : page.regions) {
        painter.drawPolygon(outlineOf(region));
        if (const auto* masked = std::get_if<MaskOutline>(&region.outline)) {
            for (const Ring& ring : smoothRingsOf(masked->mask)) {
                painter.drawPolygon(polygonOf(ring));
            }
        } else if (const auto* pose = std::get_if<KeyPointOutline>(&region.outline)) {
            for (const KeyPointOutline::KeyPoint& point : pose->points) {
                if (const double radius = painter.pen().widthF(); point.isFound()) {
                    painter.drawEllipse(QPointF(point.place.x, point.place.y), radius, radius);
                }
            }
        }
    }
    painter.end();
    image.setText("Software", "Glyphscope");
    QBuffer file;
    image.save(&file, "PNG");
    return file.data();
}

bool isDrawnResult(const Item& file) {
    return QImageReader(file.path).text("Software") == "Glyphscope";
}

namespace {

class PictureWriter final : public ResultWriter {
public:
    using ResultWriter::ResultWriter;

    QByteArray render(const PageResult& page, int /*number*/) const override { return drawResult(page); }
};

} // namespace

std::unique_ptr<ResultWriter> makePictureWriter(const OutputRequest& request) {
    return std::make_unique<PictureWriter>(request);
}

} // namespace glyphscope
