#include "gui/commands/keymap.h"

#include <QAction>
#include <QRegularExpression>
#include <QSettings>

namespace glyphscope::gui {
namespace {

constexpr auto kPresetKey = "keys/preset";
constexpr auto kOwnKeysGroup = "keys/own";

struct PresetKey {
    const char* preset;
    const char* action;
    const char* key;
};

/// Only where the tools contradict each other or us; their other keys always work.
constexpr std::array kPresetKeys{
    PresetKey{"PPOCRLabel", "quad", "Home"},
    PresetKey{"PPOCRLabel", "confirm", "End"},
    PresetKey{"PPOCRLabel", "confirm", "Ctrl+V"},
    PresetKey{"PPOCRLabel", "duplicate", "Ctrl+C"},
    PresetKey{"PPOCRLabel", "recognise", "Ctrl+R"},
    PresetKey{"PPOCRLabel", "sort", "Ctrl+B"},
    PresetKey{"PPOCRLabel", "actualSize", "Ctrl+="},
    PresetKey{"PPOCRLabel", "fit", "Ctrl+F"},
    PresetKey{"PPOCRLabel", "showBoxes", "Ctrl+H"},
    PresetKey{"PPOCRLabel", "editKeyClass", "Ctrl+X"},
    PresetKey{"X-AnyLabeling", "fit", "Ctrl+F"},
    PresetKey{"X-AnyLabeling", "showBoxes", "Ctrl+H"},
    PresetKey{"X-AnyLabeling", "quad", "T"},
    PresetKey{"X-AnyLabeling", "confirm", "Ctrl+Alt+K"},
    PresetKey{"X-AnyLabeling", "readAll", "Ctrl+B"},
    PresetKey{"X-AnyLabeling", "actualSize", "Ctrl+="},
    PresetKey{"X-AnyLabeling", "outline", "Q"},
    PresetKey{"X-AnyLabeling", "excludeClicks", "E"},
    PresetKey{"X-AnyLabeling", "clearClicks", "B"},
    PresetKey{"X-AnyLabeling", "brush", "Shift+B"},
    PresetKey{"X-AnyLabeling", "eraser", "Shift+E"},
    PresetKey{"X-AnyLabeling", "ungroup", "U"},
    PresetKey{"X-AnyLabeling", "unreadable", "Shift+U"},
    PresetKey{"X-AnyLabeling", "showLinks", "Ctrl+K"},
    PresetKey{"labelme", "fit", "Ctrl+F"},
    PresetKey{"labelme", "rectangle", "Ctrl+R"},
    PresetKey{"labelme", "polygon", "Ctrl+N"},
    PresetKey{"labelme", "showBoxes", "T"},
    PresetKey{"labelme", "actualSize", "Ctrl+0"},
    PresetKey{"labelme", "next", "Ctrl+Shift+D"},
    PresetKey{"labelme", "previous", "Ctrl+Shift+A"},
};

} // namespace

QString firstKeyOf(const QAction& action) {
    return action.shortcut().toString(QKeySequence::NativeText);
}

QString commandName(const QAction& action) {
    static const QRegularExpression kMarks(R"(\(&.\)|[&…])");
    return action.text().remove(kMarks);
}

Keymap::Keymap(QObject& window) {
    for (QAction* action : window.findChildren<QAction*>()) {
        if (action->parent()->inherits("QMenu") && !action->objectName().isEmpty()) {
            actions_ << action;
            usual_[action->objectName()] = action->shortcuts();
        }
    }
    apply();
}

QStringList Keymap::presetNames() {
    return {"Glyphscope", "PPOCRLabel", "X-AnyLabeling", "labelme"};
}

QString Keymap::preset() {
    return QSettings().value(kPresetKey, presetNames().front()).toString();
}

void Keymap::choosePreset(const QString& name) {
    QSettings settings;
    settings.setValue(kPresetKey, name);
    settings.remove(kOwnKeysGroup);
    apply();
}

QAction* Keymap::assign(const QAction& action, const QKeySequence& key) {
    const auto holder = std::ranges::find_if(
        actions_, [&](const QAction* each) { return each != &action && each->shortcuts().contains(key); });
    QSettings settings;
    settings.beginGroup(kOwnKeysGroup);
    settings.setValue(action.objectName(), key.toString());
    if (holder != actions_.end() && settings.contains((*holder)->objectName())) {
        settings.setValue((*holder)->objectName(), QString());
    }
    apply();
    return holder != actions_.end() ? *holder : nullptr;
}

void Keymap::apply() {
    QHash<QString, QList<QKeySequence>> keys = usual_;
    const auto give = [&](const QString& id, const QKeySequence& key) {
        for (QList<QKeySequence>& list : keys) {
            list.removeAll(key);
        }
        if (!key.isEmpty()) {
            keys[id].prepend(key);
        }
    };
    for (const QString chosen = preset(); const auto& [name, id, key] : kPresetKeys) {
        if (name == chosen) {
            give(id, QKeySequence(key));
        }
    }
    QSettings settings;
    settings.beginGroup(kOwnKeysGroup);
    for (const QString& id : settings.childKeys()) {
        keys[id].clear();
        give(id, QKeySequence(settings.value(id).toString()));
    }
    for (QAction* action : std::as_const(actions_)) {
        action->setShortcuts(keys[action->objectName()]);
        const QString name = commandName(*action);
        action->setToolTip(action->shortcut().isEmpty() ? name
                                                        : QStringLiteral("%1 (%2)").arg(name, firstKeyOf(*action)));
    }
    Q_EMIT changed();
}

} // namespace glyphscope::gui
