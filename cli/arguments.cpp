#include "cli/arguments.h"

#include "cli/console.h"
#include "core/graph/ops.h"
#include "core/qt/qt_strings.h"

namespace glyphscope::cli {

void Arguments::parse(const QString& description, const QString& operands, const QList<QCommandLineOption>& options) {
    parser_.addOptions(options);
    parser_.addOption({{"h", "help"}, "Shows this help."});
    if (!parser_.parse(QStringList{command_} + words_)) {
        throw UsageError{parser_.errorText()};
    }
    if (parser_.isSet("help")) {
        const QString optionList = parser_.helpText().section("\n\n", -1);
        print(QStringLiteral("Usage: glyphscope-cli %1 [options] %2\n%3\n\n%4")
                  .arg(command_, operands, description, optionList));
        throw HelpShown{};
    }
    if (operands.isEmpty() && !this->operands().isEmpty()) {
        throw UsageError{"unexpected argument '" + this->operands().front() + "'"};
    }
}

QStringList Arguments::required(const QString& option) const {
    if (text(option).isEmpty()) {
        throw UsageError{"--" + option + " is required"};
    }
    return parser_.values(option);
}

QString Arguments::oneOf(const QString& option, const QStringList& allowed) const {
    QString value = has(option) ? text(option).toLower() : allowed.front();
    if (!allowed.contains(value)) {
        throw UsageError{QStringLiteral("--%1 takes %2, not '%3'").arg(option, allowed.join(" or "), text(option))};
    }
    return value;
}

int Arguments::count(const QString& option, int fallback, int largest) const {
    if (!has(option)) {
        return fallback;
    }
    const int value = text(option).toInt();
    if (value < 1 || value > largest) {
        throw UsageError{QStringLiteral("--%1 takes a count from 1 to %2, not '%3'")
                             .arg(option, QString::number(largest), text(option))};
    }
    return value;
}

QList<QCommandLineOption> Arguments::backendOptions() {
    return {
        {"backend", "auto (default), onednn, cuda[:N], opencl[:N] or reference.", "name", "auto"},
        {"precision", "auto (default) or f32; on the CPU also int16, bf16 and int8, on OpenCL and CUDA f16.", "type"},
        {"device-memory", "The most memory that OpenCL or CUDA may use, in MiB.", "size"},
        {"threads", "CPU threads. Default: one for each core.", "count"},
        {"on-cpu", "Operator types, such as Conv,MatMul, that leave the backend for the next slower one.", "types"},
        {"no-fusion", "Runs every layer as an operator of its own."}};
}

bool Arguments::leavesPrecisionOpen() const {
    return !has("precision") || text("precision").toLower() == "auto";
}

BackendChoice Arguments::backend(const QString& nameOption, const QString& precisionOption) const {
    constexpr int kMostMebibytes = 1 << 24;
    const QString precision = oneOf(precisionOption, {"auto", "f32", "f16", "bf16", "int8", "int16"});
    const bool usesHalf = precision == "f16";
    const std::string name = text(nameOption).toLower().toStdString();
    if (!isBackendName(name)) {
        throw UsageError{"there is no backend '" + text(nameOption) + "'; 'glyphscope-cli devices' lists them"};
    }
    const Precision onCpu = precisionNamed(precision.toStdString()).value_or(Precision::Float32);
    const bool needsCpu = name == "auto" && onCpu != Precision::Float32;
    return {needsCpu ? "onednn" : name,
            pluginFolder(),
            DeviceOptions{count("threads", 0), count("device-memory", 0, kMostMebibytes), usesHalf},
            {},
            [](const std::string& activity) { showActivity(QString::fromStdString(activity)); },
            onCpu};
}

Tuning Arguments::tuning(Tuning base) const {
    base.fuses = base.fuses && !has("no-fusion");
    for (const QString& given : parser_.values("on-cpu").join(',').split(',', Qt::SkipEmptyParts)) {
        const auto type = std::ranges::find_if(operatorNames(), [&](std::string_view name) {
            return given.trimmed().compare(QLatin1String(name.data(), std::ssize(name)), Qt::CaseInsensitive) == 0;
        });
        if (type == operatorNames().end()) {
            throw UsageError{"--on-cpu takes types as --profile-table prints them, and not '" + given + "'"};
        }
        base.movedTypes.emplace(*type);
    }
    return base;
}

std::filesystem::path pluginFolder() {
    return pluginFolderBeside(toPath(QCoreApplication::applicationDirPath()));
}

} // namespace glyphscope::cli
