#pragma once

#include "core/models/download.h"

namespace glyphscope {

/// A model that can be chosen by name.
struct ModelEntry {
    enum class State { Available, Partial, Installed, System };

    QString name; ///< As `--model` spells it.
    QString title;
    QString description;
    State state = State::Available;
    qint64 bytes = 0;
    Task task = Task::Text; ///< Not for structure models.
    bool isTried = false; ///< For structure models: it has been run from the hub's own files, so it can be recommended.
};

/// The models on this machine and those that can be fetched. It keeps no state but the catalogue, so any thread
/// may use it.
class ModelStore {
public:
    static constexpr auto kTessdataPrefix = "tessdata:";

    /// The built-in catalogue, in the user's data folder.
    ModelStore();
    ModelStore(QString folder, std::vector<CatalogueModel> catalogue);

    const QString& folder() const { return folder_; }
    /// Throws if the catalogue has no model for the task.
    const CatalogueModel& defaultModel(Task task = Task::Text) const;
    const CatalogueModel& defaultModelForWords() const;
    /// In any letter case; null if the catalogue has no such model.
    const CatalogueModel* find(const QString& name) const;
    /// The models for pages: the catalogue's, then the system's Tesseract languages.
    std::vector<ModelEntry> entries() const;
    /// The catalogue's layout models or table models.
    std::vector<ModelEntry> entries(StructureRole role) const;

    QString folderOf(const CatalogueModel& model) const;
    /// A quick look, which reads no weights.
    bool isInstalled(const CatalogueModel& model) const;
    ModelEntry::State stateOf(const CatalogueModel& model) const;
    /// Downloads what is missing. The model's folder appears only when it is complete and checked.
    void install(const CatalogueModel& model, const DownloadControl& control) const;
    /// The same, but an installed model is read in full, and what is damaged is downloaded again. Returns the names of
    /// those files.
    QStringList installOrRepair(const CatalogueModel& model, const DownloadControl& control) const;
    /// Also removes a download in progress, unless another process is at work on it.
    void remove(const CatalogueModel& model) const;

private:
    std::vector<ModelEntry> catalogueEntries(std::optional<StructureRole> role) const;
    QString stagingFolderOf(const CatalogueModel& model) const;
    /// Only under the model's lock.
    void download(const CatalogueModel& model, const DownloadControl& control) const;

    QString folder_;
    std::vector<CatalogueModel> catalogue_;
};

} // namespace glyphscope
