#pragma once

#include <QStringList>

namespace glyphscope::test {

struct Outcome {
    int status;
    QString out;
    QString errors;
};

/// Runs glyphscope-cli to its end.
Outcome cli(const QStringList& arguments, const QString& folder = {}, const QByteArray& input = {});

} // namespace glyphscope::test
