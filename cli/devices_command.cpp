#include "cli/commands.h"
#include "cli/console.h"

namespace glyphscope::cli {

ExitStatus devicesCommand(Arguments& arguments) {
    arguments.parse("Lists every backend: what it runs on, or why it cannot run.", {}, {});
    QList<QStringList> rows{{"BACKEND", "STATE", "DETAILS"}};
    for (const BackendStatus& backend : listBackends(pluginFolder())) {
        rows.append({QString::fromStdString(backend.name), backend.usable ? "usable" : "unavailable",
                     QString::fromStdString(backend.detail)});
    }
    print(formatTable(rows));
    return kDone;
}

std::shared_ptr<Backend> openBackendWithWarning(const BackendChoice& choice) {
    std::shared_ptr<Backend> backend = openBackend(choice);
    if (choice.name == "auto" && backend->name() == "reference") {
        warn("only the slow reference backend can run; 'glyphscope-cli devices' tells why");
    }
    return backend;
}

} // namespace glyphscope::cli
