#include "gui/diagnostics.h"

#include "backends/registry.h"
#include "core/workspace/device_facts.h"
#include "gui/active_model.h"

#include <QDir>
#include <QGuiApplication>
#include <QScreen>
#include <QTime>

#include <mutex>

namespace glyphscope::gui {
namespace {

struct Log {
    std::mutex mutex;
    QStringList entries;
};

Log& recentLog() {
    static Log& log = *new Log; // Never destroyed: Qt may warn until the very end.
    return log;
}

} // namespace

void addToLog(const QString& message) {
    constexpr qsizetype kMostEntries = 100;
    constexpr qsizetype kLongestEntry = 1000;
    Log& log = recentLog();
    const std::scoped_lock lock(log.mutex);
    log.entries << QTime::currentTime().toString(Qt::ISODate) + ' ' + message.left(kLongestEntry);
    log.entries.remove(0, std::max<qsizetype>(log.entries.size() - kMostEntries, 0));
}

void logQtMessages() {
    static const QtMessageHandler kPrint =
        qInstallMessageHandler([](QtMsgType type, const QMessageLogContext& context, const QString& message) {
            addToLog(message);
            kPrint(type, context, message);
        });
}

QString diagnosticsOf(const ActiveModel& model, const std::vector<BackendStatus>& backends) {
    const QScreen& screen = *QGuiApplication::primaryScreen();
    QStringList lines{QStringLiteral("Glyphscope " GLYPHSCOPE_VERSION ", Qt %1 on %2")
                          .arg(qVersion(), QGuiApplication::platformName()),
                      QStringList{QSysInfo::prettyProductName(), QSysInfo::kernelVersion(),
                                  QSysInfo::currentCpuArchitecture(), QLocale().name()}
                          .join(", "),
                      QStringLiteral("Screen: %1 x %2 at scale %3")
                          .arg(screen.size().width())
                          .arg(screen.size().height())
                          .arg(screen.devicePixelRatio()),
                      QStringLiteral("Model: %1 (%2)")
                          .arg(model.summary().model, model.isReady() ? model.summary().precision : "not loaded"),
                      QStringLiteral("Backend: %1, running on %2").arg(model.backendWish().name, model.backend().name)};
    for (const auto& [key, value] : model.saved().changes.values()) {
        lines << QString::fromStdString(join("  ", key, " = ", value));
    }
    lines << ""
          << "Devices:";
    for (const BackendStatus& backend : backends) {
        lines << QString::fromStdString(
            join("  ", backend.name, backend.usable ? ": " : ", unavailable: ", backend.detail));
        for (const auto& [caption, value] :
             backend.device ? factsOf(*backend.device) : QList<std::pair<QString, QString>>()) {
            lines << "    " + caption + ": " + value;
        }
    }
    const std::scoped_lock lock(recentLog().mutex);
    lines << ""
          << "Log:" << recentLog().entries;
    return lines.join('\n').replace(QDir::homePath() + '/', "~/") + '\n';
}

} // namespace glyphscope::gui
