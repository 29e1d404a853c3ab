#pragma once

#include "core/input/pdf/pdf_objects.h"

#include <QTemporaryFile>

class QImage;

namespace glyphscope {

/// Makes pages of a PDF from images. Each is compressed at once, so its file may change or go before the PDF is
/// written. Past 32 MiB, the pictures wait in a temporary file, so this must live until then.
class PicturePages {
public:
    enum class Compression { Lossless, Jpeg };

    /// As large as the image's resolution says.
    QPDFObjectHandle pageFor(QPDF& pdf, const QImage& image, Compression compression);

private:
    void setContents(QPDFObjectHandle stream, const QByteArray& bytes, const char* filter);

    qint64 bytesInMemory_ = 0;
    QTemporaryFile overflow_;
};

} // namespace glyphscope
