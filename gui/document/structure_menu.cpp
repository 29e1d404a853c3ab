#include "gui/document/structure_menu.h"

#include "core/qt/qt_strings.h"
#include "gui/state/document/document_settings.h"
#include "gui/widgets/file_dialogs.h"
#include "gui/widgets/plain_text.h"
#include "gui/widgets/progress.h"

#include <QActionGroup>
#include <QApplication>
#include <QFileInfo>
#include <QMenu>

namespace glyphscope::gui {

namespace {

QString captionOfEntry(const ModelEntry& entry) {
    const QString size = Progress::sizeText(entry.bytes);
    const QString state = entry.state == ModelEntry::State::Installed ? size : tr("%1 to download").arg(size);
    return (entry.isTried ? tr("%1 (%2, recommended)") : tr("%1 (%2, untested)")).arg(entry.title, state);
}

void fillWithModels(QMenu& menu, StructureRole role, DocumentSettings& settings) {
    menu.clear();
    delete menu.findChild<QActionGroup*>();
    auto* group = new QActionGroup(&menu);
    const QString chosen = role == StructureRole::Layout ? settings.choice().layoutModel : settings.choice().tableModel;
    const auto add = [&](const QString& caption, const QString& name) {
        QAction* action = group->addAction(menu.addAction(plainCaption(caption), &settings,
                                                          [&settings, role, name] { settings.setModel(role, name); }));
        action->setCheckable(true);
        action->setChecked(name == chosen);
    };
    add(tr("Rules alone (nothing to download)"), {});
    for (const ModelEntry& entry : settings.store().entries(role)) {
        add(captionOfEntry(entry), entry.name);
    }
    if (group->checkedAction() == nullptr) {
        add(QFileInfo(chosen).fileName(), chosen);
    }
    menu.addSeparator();
    const auto take = [&settings, role](const QString& path) {
        if (!path.isEmpty()) {
            settings.setModel(role, path);
        }
    };
    menu.addAction(tr("A model file…"), &settings,
                   [take] { take(askForFile(QApplication::activeWindow(), "models", tr("Open a model"))); });
    menu.addAction(tr("A model folder…"), &settings,
                   [take] { take(askForDirectory(QApplication::activeWindow(), "models", tr("Open a model"))); });
}

} // namespace

void fillStructureMenu(QMenu& menu, DocumentSettings& settings) {
    for (const StructureRole role : {StructureRole::Layout, StructureRole::Table}) {
        QMenu* models = menu.addMenu(role == StructureRole::Layout ? tr("Find &blocks with") : tr("Find &cells with"));
        QObject::connect(models, &QMenu::aboutToShow, &settings,
                         [models, role, &settings] { fillWithModels(*models, role, settings); });
    }
    QAction* typed = menu.addAction(tr("Take a PDF's own &text"));
    typed->setCheckable(true);
    typed->setChecked(settings.choice().usesPdfText);
    QObject::connect(typed, &QAction::triggered, &settings, [&settings](bool isOn) {
        DocumentChoice choice = settings.choice();
        choice.usesPdfText = isOn;
        settings.setChoice(choice);
    });
}

} // namespace glyphscope::gui
