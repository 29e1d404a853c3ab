#pragma once

#include "core/models/model_store.h"

#include <QDialog>

namespace glyphscope {
class ModelStore;
enum class Task;
} // namespace glyphscope

class QBoxLayout;

namespace glyphscope::gui {

/// Lists the models, and downloads and removes those of the catalogue. Downloads go on while it is closed.
class ModelManager : public QDialog {
    Q_OBJECT

public:
    ModelManager(const ModelStore& store, QWidget* parent);

    /// Shows the dialog, on the models for a task.
    void present(Task task);
    /// Shows the dialog, and starts the download of a text model.
    void download(const QString& name);

Q_SIGNALS:
    void installedChanged(const QString& name, bool installed);
    void chosen(const QString& name);
    void chosenForOutlines(const QString& name);
    void chosenForDocuments(glyphscope::StructureRole role, const QString& name);
    void folderRequested();

private:
    /// Adds a card for each entry.
    void addCards(QBoxLayout& stack, const ModelStore& store, const std::vector<ModelEntry>& entries,
                  const std::function<void(const QString&)>& use);
};

} // namespace glyphscope::gui
