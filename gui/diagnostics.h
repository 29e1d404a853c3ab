#pragma once

// What a bug report needs. The log is kept in memory only.

#include <QString>

#include <vector>

namespace glyphscope {
struct BackendStatus;
}

namespace glyphscope::gui {

class ActiveModel;

/// Any thread may call it. Only the latest entries are kept.
void addToLog(const QString& message);
/// Adds Qt's warnings from now on.
void logQtMessages();

/// Versions, the system, devices, the model and the log, with the home folder written as ~.
QString diagnosticsOf(const ActiveModel& model, const std::vector<BackendStatus>& backends);

} // namespace glyphscope::gui
