#include "core/workspace/image_structure.h"

#include "core/graph/error.h"
#include "core/import/files.h"

#include <QDataStream>
#include <QSet>
#include <QtEndian>

#include <array>

namespace glyphscope {
namespace {

// Each walk throws if the data ends before it is done.

/// Segments are skipped by their length, since one of them may hold a thumbnail with an end marker of its own.
void walkJpeg(ByteReader reader) {
    constexpr unsigned kEnd = 0xD9;
    for (unsigned marker = 0; marker != kEnd;) {
        reader.take(reader.rest().find('\xFF'));
        do {
            marker = reader.read<std::uint8_t>();
        } while (marker == 0xFF);
        const bool hasLength = marker > 1 && (marker < 0xD0 || marker > kEnd);
        if (hasLength) {
            reader.take(qFromBigEndian(reader.read<std::uint16_t>()) - 2U);
        }
    }
}

/// Up to the end of the first frame, which is all that we show.
void walkGif(ByteReader reader) {
    const auto skipPalette = [&](unsigned flags) { reader.take((flags & 0x80U) != 0 ? 6U << (flags & 7U) : 0); };
    skipPalette(static_cast<std::uint8_t>(reader.take(13)[10]));
    for (bool isFrame = false; !isFrame;) {
        isFrame = reader.read<char>() == ',';
        if (isFrame) {
            skipPalette(static_cast<std::uint8_t>(reader.take(9).back()));
        }
        reader.take(1);
        while (!reader.take(reader.read<std::uint8_t>()).empty()) {
        }
    }
}

void walkBmp(ByteReader reader) {
    constexpr std::uint32_t kLeastModernHeader = 40;
    ByteReader header = reader;
    header.take(10);
    reader.take(header.read<std::uint32_t>());
    if (header.read<std::uint32_t>() < kLeastModernHeader) {
        return;
    }
    const auto [width, height] = header.read<std::array<std::int32_t, 2>>();
    const std::uint64_t bitsPerPixel = header.read<std::array<std::uint16_t, 2>>()[1];
    const auto [compression, compressedBytes] = header.read<std::array<std::uint32_t, 2>>();
    const bool runLengthCoded = compression == 1 || compression == 2;
    reader.take(runLengthCoded ? compressedBytes : (width * bitsPerPixel + 31) / 32 * 4 * std::abs(qint64{height}));
}

std::string_view exifOfPng(ByteReader reader) {
    reader.take(8);
    while (true) {
        const std::uint32_t length = qFromBigEndian(reader.read<std::uint32_t>());
        if (reader.take(4) == "eXIf") {
            return reader.take(length);
        }
        reader.take(length + 4ULL);
    }
}

std::string_view exifOfWebp(ByteReader reader) {
    reader.take(12);
    while (true) {
        const bool found = reader.take(4) == "EXIF";
        const std::uint64_t length = reader.read<std::uint32_t>();
        if (found) {
            return reader.take(length);
        }
        reader.take(length + length % 2);
    }
}

unsigned orientationIn(std::string_view exif) {
    constexpr unsigned kOrientationTag = 0x112;
    if (exif.starts_with("Exif")) {
        exif.remove_prefix(std::min<std::size_t>(exif.size(), 6));
    }
    ByteReader reader(exif);
    const bool bigEndian = reader.take(4).starts_with("MM");
    const auto next = [&]<typename T>(T) { return bigEndian ? qFromBigEndian(reader.read<T>()) : reader.read<T>(); };
    reader.take(next(std::uint32_t{}) - 8ULL);
    for (unsigned left = next(std::uint16_t{}); left > 0; --left) {
        const bool found = next(std::uint16_t{}) == kOrientationTag;
        reader.take(6);
        if (found) {
            return next(std::uint16_t{});
        }
        reader.take(4);
    }
    return 0;
}

} // namespace

bool isCutShort(std::string_view file, const QByteArray& format) {
    try {
        if (format == "jpeg") {
            walkJpeg(ByteReader(file));
        }
        if (format == "bmp") {
            walkBmp(ByteReader(file));
        }
        if (format == "gif") {
            walkGif(ByteReader(file));
        }
        return false;
    } catch (const Error&) {
        return true;
    }
}

int tiffPageCount(QIODevice& file) {
    constexpr quint64 kBigTiff = 43;
    constexpr qsizetype kMostPages = 1 << 20;
    file.seek(0);
    QDataStream stream(&file);
    stream.setByteOrder(file.read(2) == "MM" ? QDataStream::BigEndian : QDataStream::LittleEndian);
    const auto next = [&](auto zero) {
        stream >> zero;
        return static_cast<quint64>(zero);
    };
    const bool isBig = next(quint16{}) == kBigTiff;
    const auto nextOffset = [&] { return isBig ? next(quint64{}) : next(quint32{}); };
    const auto seek = [&](quint64 offset) {
        return file.seek(static_cast<qint64>(std::min<quint64>(offset, file.size())));
    };
    seek(isBig ? 8 : 4);
    QSet<quint64> pages;
    // Past the end of the file, all reads give 0.
    for (quint64 at = nextOffset(); at != 0 && !pages.contains(at) && pages.size() < kMostPages; at = nextOffset()) {
        pages.insert(at);
        seek(at);
        const quint64 entryBytes = isBig ? 20 * next(quint64{}) : 12 * next(quint16{});
        seek(file.pos() + entryBytes);
    }
    return std::max(static_cast<int>(pages.size()), 1);
}

QImageIOHandler::Transformations ignoredOrientation(std::string_view file, const QByteArray& format) {
    using enum QImageIOHandler::Transformation;
    constexpr std::array kByExifValue{TransformationNone,     TransformationNone,
                                      TransformationMirror,   TransformationRotate180,
                                      TransformationFlip,     TransformationFlipAndRotate90,
                                      TransformationRotate90, TransformationMirrorAndRotate90,
                                      TransformationRotate270};
    if (format != "png" && format != "webp") {
        return TransformationNone;
    }
    try {
        const unsigned value =
            orientationIn(format == "png" ? exifOfPng(ByteReader(file)) : exifOfWebp(ByteReader(file)));
        return value < kByExifValue.size() ? kByExifValue.at(value) : TransformationNone;
    } catch (const Error&) {
        return TransformationNone;
    }
}

} // namespace glyphscope
