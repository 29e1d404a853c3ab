#pragma once

#include "core/workspace/page_result.h"

#include <QImage>

namespace glyphscope {

/// Whether any of `box` lies in the image.
bool canCrop(QSize image, Quad box);
/// The contents of `box`, turned upright, at their own size or at `height`. Null unless canCrop().
QImage cropOf(const QImage& image, Quad box, int height = 0);

/// The item with its boxes drawn, as a PNG file. Errors name the file.
QByteArray drawResult(const PageResult& page);
bool isDrawnResult(const QString& path);

} // namespace glyphscope
