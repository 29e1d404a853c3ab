#include "tests/support/command_line.h"

#include "tests/support/environment.h"

#include <QProcess>

namespace glyphscope::test {

Outcome cli(const QStringList& arguments, const QString& folder, const QByteArray& input) {
    QProcess process;
    process.setWorkingDirectory(folder);
    process.start(programFolder() + "/glyphscope-cli", arguments);
    process.write(input);
    process.closeWriteChannel();
    process.waitForFinished(-1);
    return {process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1, process.readAllStandardOutput(),
            process.readAllStandardError()};
}

} // namespace glyphscope::test
