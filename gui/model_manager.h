#pragma once

#include <QDialog>

namespace glyphscope {
class ModelStore;
} // namespace glyphscope

namespace glyphscope::gui {

/// Lists the models, and downloads and removes those of the catalogue. Downloads go on while it is closed.
class ModelManager : public QDialog {
    Q_OBJECT

public:
    ModelManager(const ModelStore& store, QWidget* parent);

    /// Shows the dialog, and starts the download of a catalogue model.
    void download(const QString& name);

Q_SIGNALS:
    void installedChanged(const QString& name, bool installed);
    void folderRequested();
};

} // namespace glyphscope::gui
