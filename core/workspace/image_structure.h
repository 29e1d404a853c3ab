#pragma once

// What QImageReader does not tell about a file.

#include <QByteArray>
#include <QImageIOHandler>

#include <string_view>

namespace glyphscope {

/// Whether a JPEG, GIF or BMP stops before its end. Qt would return it with the rest filled in.
bool isCutShort(std::string_view file, const QByteArray& format);

/// The pages that a TIFF file links to. Unlike Qt's count, it includes the one at which a file is cut short.
int tiffPageCount(QIODevice& file);

/// The EXIF orientation of a PNG or WebP, which Qt ignores. Damaged metadata counts as none.
QImageIOHandler::Transformations ignoredOrientation(std::string_view file, const QByteArray& format);

} // namespace glyphscope
