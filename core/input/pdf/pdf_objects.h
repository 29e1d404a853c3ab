#pragma once

// A PDF's objects, through qpdf. Include this before any of qpdf's own headers.

#include "core/qt/qt_strings.h"

#include <QRectF>

#include <qpdf/DLL.h>

// Clang cannot compile this version's JSON class as C++20, and the other headers need only its name.
#if defined(__clang__) && QPDF_MAJOR_VERSION == 11 && QPDF_MINOR_VERSION == 3
#define JSON_HH
class JSON;
#endif
#include <qpdf/QPDF.hh>
#include <qpdf/QPDFPageObjectHelper.hh>

namespace glyphscope {

/// Runs `work`, and turns what qpdf throws into an Error that names `place`.
template <typename Work>
auto namingPdf(const QString& place, Work work) {
    try {
        return work();
    } catch (const Error&) {
        throw;
    } catch (const std::exception& error) {
        failOn(place, ErrorKind::BadInput, describe(error));
    }
}

/// A batch may have more files than a process may hold open.
enum class FileHandle { Held, ReopenedForEachRead };

/// Streams are read from the file when they are needed. Throws as qpdf does.
std::unique_ptr<QPDF> parsePdf(const QString& path, const QString& password, FileHandle handle);

/// Encryption before AES-256 takes a password in PDFDocEncoding. This gives those bytes as Latin-1, which is how Qt's
/// library and parsePdf() try a password too. A password that has no such form stays as it is.
QString inPdfDocEncoding(const QString& password);

QRectF rectOf(QPDFObjectHandle box);
/// The points in a unit of the page's coordinates.
double userUnitOf(QPDFPageObjectHelper page);
/// None unless it is an array.
std::vector<QPDFObjectHandle> itemsOf(QPDFObjectHandle array);

/// Adds the optional content of `from` to that of `to`. Without it, a copied page shows the layers that were hidden.
void copyLayers(QPDF& from, QPDF& to);

} // namespace glyphscope
