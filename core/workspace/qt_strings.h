#pragma once

// Conversions between Qt's strings and the engine's, which are UTF-8.

#include "core/graph/error.h"

#include <QString>

#include <QCoreApplication>
#include <filesystem>

namespace glyphscope {

/// For text outside the classes that have a tr() of their own.
inline QString tr(const char* text) {
    return QCoreApplication::translate("Glyphscope", text);
}

inline std::filesystem::path toPath(const QString& path) {
    return path.toStdU16String();
}

inline QString fromPath(const std::filesystem::path& path) {
    return QString::fromStdU16String(path.u16string());
}

/// Throws an Error that names `file`.
[[noreturn]] inline void failOn(const QString& file, ErrorKind kind, const QString& cause) {
    fail(kind, file.toStdString(), ": ", cause.toStdString());
}

/// A caught exception in words for users.
inline QString describe(const std::exception& error) {
    return dynamic_cast<const std::bad_alloc*>(&error) != nullptr ? tr("out of memory")
                                                                  : QString::fromUtf8(error.what());
}

} // namespace glyphscope
