#pragma once

// Where tests find what they need. CMake passes it all in environment variables.

#include "core/runtime/backend.h"

#include <QString>

#include <filesystem>
#include <map>

namespace glyphscope::test {

QString programFolder();
std::filesystem::path pluginFolder();
std::shared_ptr<Backend> backendNamed(const QString& name, int threads = 0);

/// A file of this repository.
QString sourcePath(const QString& relative);
/// The folder with the PP-OCRv6 detector, recogniser and orientation model; empty if there is none.
QString modelFolder();
QString detectorFile();
QString recogniserFile();
QString orientationFile();
/// A path within the outside data set; empty if there is none.
QString dataPath(const QString& relative = {});
QString englishTessdata();

QByteArray readBytes(const QString& path);
/// Creates the folders on the way, and returns `path`.
QString writeBytes(const QString& path, const QByteArray& bytes);

/// A text file's lines as people save them, by the name of the habit: with a byte-order mark, CRLF and so on.
std::map<std::string, QByteArray> savedVariants(const QByteArray& clean);

/// The message of the Error that `work` throws; empty if it throws none.
QString errorOf(const std::function<void()>& work);

} // namespace glyphscope::test

#define SKIP_WITHOUT_MODELS()                                                                                          \
    if (glyphscope::test::modelFolder().isEmpty())                                                                     \
    SKIP_FOR(Download, "GLYPHSCOPE_TEST_MODELS is not set; tests/run fetches the models")

#define SKIP_WITHOUT_DATA()                                                                                            \
    if (glyphscope::test::dataPath().isEmpty())                                                                        \
    SKIP_FOR(OutsideData, "GLYPHSCOPE_TEST_DATA is not set; that data is not ours to ship")

#define VERIFY_CONTAINS(text, part)                                                                                    \
    do {                                                                                                               \
        const QString whole = QString(text); /* A copy, since it may be part of a temporary. */                        \
        QVERIFY2(whole.contains(part), qPrintable("found: " + whole));                                                 \
    } while (false)
