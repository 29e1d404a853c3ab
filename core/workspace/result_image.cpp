#include "core/workspace/result_image.h"

#include "core/vision/geometry.h"
#include "core/workspace/image_loader.h"
#include "core/workspace/labels/outlines.h"

#include <QBuffer>
#include <QImageReader>
#include <QPainter>

namespace glyphscope {

bool canCrop(QSize image, Quad box) {
    box = clampedTo(box, image.width(), image.height());
    return widthOf(box) >= 1 && heightOf(box) >= 1 && std::abs(signedAreaOf(polygonOf(box))) >= 1;
}

QImage cropOf(const QImage& image, Quad box, int height) {
    constexpr float kLongestSide = 16000;
    if (!canCrop(image.size(), box)) {
        return {};
    }
    box = clampedTo(box, image.width(), image.height());
    const float scale = std::min(height > 0 ? static_cast<float>(height) / heightOf(box) : 1,
                                 kLongestSide / std::max(widthOf(box), heightOf(box)));
    QImage crop(QSizeF(widthOf(box) * scale, heightOf(box) * scale).toSize().expandedTo({1, 1}), QImage::Format_RGB32);
    cutOut(viewOf(image), box, viewOf(crop));
    return crop;
}

QByteArray drawResult(const PageResult& page) {
    QImage image = loadImage(page.item);
    QPainter painter(&image);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(QColor(0, 200, 60), std::max(2, std::min(image.width(), image.height()) / 500)));
    for (const Region& region : page.regions) {
        painter.drawPolygon(polygonOf(region.box));
    }
    painter.end();
    image.setText("Software", "Glyphscope");
    QBuffer file;
    image.save(&file, "PNG");
    return file.data();
}

bool isDrawnResult(const QString& path) {
    return QImageReader(path).text("Software") == "Glyphscope";
}

} // namespace glyphscope
