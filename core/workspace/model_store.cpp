#include "core/workspace/model_store.h"

#include "core/workspace/qt_strings.h"
#include "core/workspace/tessdata.h"

#include <QDir>
#include <QDirIterator>
#include <QLockFile>
#include <QStandardPaths>

namespace glyphscope {
namespace {

void makeFolder(const QString& path) {
    if (!QDir().mkpath(path)) {
        failOn(path, ErrorKind::Storage, tr("this folder cannot be created"));
    }
}

void removeFolder(const QString& path) {
    if (!QDir(path).removeRecursively()) {
        failOn(path, ErrorKind::Storage, tr("this folder cannot be removed"));
    }
}

/// Keeps two processes from writing one model. A lock is stale only once its process has ended.
class ModelLock {
public:
    explicit ModelLock(const QString& stagingFolder) : path_(stagingFolder + ".lock"), lock_(path_) {
        makeFolder(QFileInfo(path_).path());
        lock_.setStaleLockTime(0);
    }

    /// False if someone else still holds it after a short wait.
    bool acquire() {
        constexpr int kWaitMilliseconds = 200;
        if (lock_.tryLock(kWaitMilliseconds)) {
            return true;
        }
        if (lock_.error() != QLockFile::LockFailedError) {
            failOn(path_, ErrorKind::Storage, tr("this file cannot be written"));
        }
        return false;
    }

private:
    QString path_;
    QLockFile lock_;
};

bool holdsData(const QString& folder) {
    for (QDirIterator files(folder, QDir::Files, QDirIterator::Subdirectories); files.hasNext();) {
        if (files.nextFileInfo().size() > 0) {
            return true;
        }
    }
    return false;
}

} // namespace

ModelStore::ModelStore()
    : ModelStore(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/glyphscope/models",
                 readCatalogue()) {}

ModelStore::ModelStore(QString folder, std::vector<CatalogueModel> catalogue)
    : folder_(std::move(folder)), catalogue_(std::move(catalogue)) {}

const CatalogueModel& ModelStore::defaultModel(Task task) const {
    const auto found = std::ranges::find(catalogue_, task, &CatalogueModel::task);
    require(found != catalogue_.end(), "the catalogue has no model for this task; name one");
    return *found;
}

const CatalogueModel* ModelStore::find(const QString& name) const {
    const auto found = std::ranges::find_if(
        catalogue_, [&](const CatalogueModel& model) { return model.name.compare(name, Qt::CaseInsensitive) == 0; });
    return found != catalogue_.end() ? &*found : nullptr;
}

std::vector<ModelEntry> ModelStore::entries() const {
    std::vector<ModelEntry> all;
    all.reserve(catalogue_.size());
    for (const CatalogueModel& model : catalogue_) {
        all.push_back({model.name, model.name, QStringLiteral("%1 (%2)").arg(model.description, model.licence),
                       stateOf(model), model.bytes(), model.task});
    }
    for (const auto& [code, file] : tesseractLanguages()) {
        all.push_back({kTessdataPrefix + code, tesseractTitle(code), tr("Clean, level print; works without a network"),
                       ModelEntry::State::System, QFileInfo(file).size()});
    }
    return all;
}

QString ModelStore::folderOf(const CatalogueModel& model) const {
    return folder_ + '/' + model.name;
}

QString ModelStore::stagingFolderOf(const CatalogueModel& model) const {
    return folder_ + "/.partial/" + model.name;
}

bool ModelStore::isInstalled(const CatalogueModel& model) const {
    return std::ranges::all_of(model.files, [&](const CatalogueFile& file) {
        const QFileInfo info(folderOf(model) + '/' + file.target);
        return info.isFile() && (file.bytes == 0 || info.size() == file.bytes);
    });
}

ModelEntry::State ModelStore::stateOf(const CatalogueModel& model) const {
    if (isInstalled(model)) {
        return ModelEntry::State::Installed;
    }
    return holdsData(stagingFolderOf(model)) ? ModelEntry::State::Partial : ModelEntry::State::Available;
}

void ModelStore::install(const CatalogueModel& model, const DownloadControl& control) const {
    if (isInstalled(model)) {
        return;
    }
    const QString staging = stagingFolderOf(model);
    ModelLock lock(staging);
    while (!lock.acquire()) {
        if (control.stop.stop_requested()) {
            throw Cancelled{};
        }
    }
    if (isInstalled(model)) {
        return; // The process that we waited for has done it.
    }

    qint64 finished = 0;
    DownloadControl perFile = control;
    perFile.progress = [&](qint64 done, qint64 total) {
        if (control.progress) {
            control.progress(finished + std::min(done, total), model.bytes());
        }
    };
    for (const CatalogueFile& file : model.files) {
        const QString path = staging + '/' + file.target;
        makeFolder(QFileInfo(path).path());
        downloadFile(file, path, perFile);
        finished += file.expectedBytes();
    }
    removeFolder(folderOf(model));
    if (!QDir().rename(staging, folderOf(model))) {
        failOn(folderOf(model), ErrorKind::Storage, tr("the download cannot be moved here"));
    }
}

void ModelStore::remove(const CatalogueModel& model) const {
    ModelLock lock(stagingFolderOf(model));
    if (!lock.acquire()) {
        failOn(model.name, ErrorKind::Storage, tr("it is being downloaded"));
    }
    removeFolder(folderOf(model));
    removeFolder(stagingFolderOf(model));
}

} // namespace glyphscope
