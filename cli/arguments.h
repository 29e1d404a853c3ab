#pragma once

#include "backends/registry.h"

#include <QCommandLineParser>

namespace glyphscope::cli {

enum ExitStatus { kDone = 0, kFailed = 1, kWrongUsage = 2 };

/// Thrown for a command line that makes no sense.
struct UsageError {
    QString message;
};

/// Thrown once the help is printed.
struct HelpShown {};

/// The arguments of one command. Every accessor throws UsageError for a value that it cannot accept.
class Arguments {
public:
    /// `words` are those after the command's name.
    Arguments(QString command, QStringList words) : command_(std::move(command)), words_(std::move(words)) {}

    /// `operands` is their synopsis, such as "INPUT..."; without one, none are accepted.
    void parse(const QString& description, const QString& operands, const QList<QCommandLineOption>& options);

    QStringList operands() const { return parser_.positionalArguments(); }
    /// False for an option that the command does not have.
    bool has(const QString& option) const { return parser_.optionNames().contains(option); }
    QString text(const QString& option) const { return parser_.value(option); }
    /// For an option that may be given several times, or not be the command's at all.
    QStringList texts(const QString& option) const { return has(option) ? parser_.values(option) : QStringList(); }
    QStringList required(const QString& option) const;
    QString oneOf(const QString& option, const QStringList& allowed) const;
    int count(const QString& option, int fallback, int largest = 1024) const;

    /// The options that the next two read.
    static QList<QCommandLineOption> backendOptions();
    BackendChoice backend(const QString& nameOption = "backend", const QString& precisionOption = "precision") const;
    /// Whether --precision is absent, or auto.
    bool leavesPrecisionOpen() const;
    /// `base` with what the flags add.
    Tuning tuning(Tuning base = {}) const;

private:
    QString command_;
    QStringList words_;
    QCommandLineParser parser_;
};

std::filesystem::path pluginFolder();

} // namespace glyphscope::cli
