#include "cli/commands.h"
#include "cli/console.h"
#include "core/models/model_loader.h"
#include "core/models/saved_models.h"
#include "core/qt/qt_strings.h"

#include <QLocale>

namespace glyphscope::cli {
namespace {

void list(const ModelStore& store) {
    constexpr std::array kStates{"not downloaded", "partly downloaded", "downloaded", "system"};
    QList<QStringList> rows{{"NAME", "STATE", "SIZE", "TASK", "FOR"}};
    const auto add = [&](const ModelEntry& entry, const char* task) {
        rows.append({entry.name, kStates.at(static_cast<std::size_t>(entry.state)),
                     QLocale::c().formattedDataSize(entry.bytes, 1, QLocale::DataSizeSIFormat), task,
                     entry.description});
    };
    for (const ModelEntry& entry : store.entries()) {
        add(entry, infoOf(entry.task).command);
    }
    for (const StructureRole role : {StructureRole::Layout, StructureRole::Table}) {
        for (const ModelEntry& entry : store.entries(role)) {
            add(entry, nameOf(role));
        }
    }
    for (const QString& name : pairingNames()) {
        rows.append({name, "pairing", "-", infoOf(Task::Text).command, "Put together in the window"});
    }
    print(formatTable(rows));
}

void change(const ModelStore& store, const QString& name, bool download) {
    const CatalogueModel* model = store.find(name);
    if (model == nullptr) {
        failOn(name, ErrorKind::BadModel, "the catalogue has no such model; 'glyphscope-cli models' lists them");
    }
    if (!download) {
        within(model->name.toStdString(), [&] { store.remove(*model); });
        print(model->name + " is removed\n");
        return;
    }
    const QStringList repaired =
        within(model->name.toStdString(), [&] { return store.installOrRepair(*model, downloadWithProgress()); });
    if (!repaired.isEmpty()) {
        warn(model->name + ": downloaded again, having been damaged or changed: " + repaired.join(", "));
    }
    print(model->name + " is in " + store.folderOf(*model) + '\n');
}

} // namespace

ExitStatus modelsCommand(Arguments& arguments) {
    arguments.parse("Lists, downloads and removes catalogue models. A download that was interrupted "
                    "continues, and a damaged model is repaired.\nHF_ENDPOINT names a mirror of Hugging Face.",
                    "[list | download [NAME...] | remove NAME...]", {});
    const QString action = arguments.operands().value(0, "list");
    QStringList names = arguments.operands().mid(1);
    const ModelStore store;
    if (action == "list" && names.isEmpty()) {
        list(store);
        return kDone;
    }
    if (action == "download" && names.isEmpty()) {
        names << store.defaultModel().name;
    }
    if ((action != "download" && action != "remove") || names.isEmpty()) {
        throw UsageError{"say list, download [NAME...] or remove NAME..."};
    }

    ExitStatus status = kDone;
    for (const QString& name : names) {
        try {
            change(store, name, action == "download");
        } catch (const Error& error) {
            warn(explain(error));
            status = kFailed;
        }
    }
    return status;
}

} // namespace glyphscope::cli
