#include "core/models/model_store.h"

#include "core/base/files.h"
#include "core/import/importer.h"
#include "core/import/model_file.h"
#include "core/models/tessdata.h"
#include "core/qt/qt_strings.h"
#include "core/qt/safe_file.h"

#include <QDir>
#include <QDirIterator>
#include <QJsonDocument>
#include <QJsonObject>
#include <QLockFile>
#include <QStandardPaths>

#include <yaml-cpp/yaml.h>

namespace glyphscope {
namespace {

void makeFolder(const QString& path) {
    std::error_code problem;
    std::filesystem::create_directories(toPath(path), problem);
    if (problem) {
        failOn(path, ErrorKind::Storage,
               tr("this folder cannot be created (%1)").arg(QString::fromStdString(problem.message())));
    }
}

void moveDownload(const QString& from, const QString& to) {
    makeFolder(QFileInfo(to).path());
    std::error_code problem;
    std::filesystem::rename(toPath(from), toPath(to), problem);
    if (problem) {
        failOn(to, ErrorKind::Storage,
               tr("the download cannot be moved here (%1)").arg(QString::fromStdString(problem.message())));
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
    }

    /// False if someone else still holds it after a short wait.
    bool acquire() {
        constexpr int kWaitMilliseconds = 200;
        if (takeLock(lock_, kWaitMilliseconds)) {
            return true;
        }
        if (lock_.error() != QLockFile::LockFailedError) {
            failOn(path_, ErrorKind::Storage, tr("nothing can be written here; the disk may be full or read-only"));
        }
        return false;
    }

    void waitToAcquire(const std::stop_token& stop) {
        while (!acquire()) {
            if (stop.stop_requested()) {
                throw Cancelled{};
            }
        }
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

/// Throws for a web page, a Git LFS pointer and the like.
void checkStartOf(const QString& path) {
    constexpr int kEnough = 512;
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly)) {
        failOn(path, ErrorKind::Storage, file.errorString());
    }
    refuseImpostor(file.read(kEnough).toStdString());
}

bool looksInstalled(const QString& path, const CatalogueFile& file) {
    const QFileInfo info(path);
    if (!info.isFile() || info.size() == file.bytes) {
        return info.isFile();
    }
    try {
        checkStartOf(path);
    } catch (const Error&) {
        return false;
    }
    return file.bytes == 0 || info.suffix() == "yml"; // People tune the thresholds in it.
}

/// A server's error message may be good YAML or JSON, too.
void checkConfigFile(const QString& path) {
    if (path.endsWith(".yml")) {
        try {
            const YAML::Node root = YAML::Load(readFile(toPath(path), kMaxTextBytes));
            require(root.IsMap() && (root["PreProcess"] || root["PostProcess"] || root["Preprocess"]),
                    "it has no PreProcess or PostProcess");
        } catch (const YAML::Exception& error) {
            fail(ErrorKind::BadModel, "line ", error.mark.line + 1, ": ", error.msg);
        }
    } else if (path.endsWith(".json")) {
        const QJsonObject json = QJsonDocument::fromJson(QByteArray::fromStdString(readFile(toPath(path)))).object();
        require(!json.isEmpty() && !json.contains("error"), "it is not JSON, or holds a server's error message");
    }
}

/// Why each file that has no hash does not load, by its target. A network's fault counts against all its files.
QMap<QString, QString> faultsOfUnpinnedFiles(const CatalogueModel& model, const QString& folder) {
    QMap<QString, QString> faults;
    QMap<std::filesystem::path, QString> unpinned;
    const auto check = [&](const QStringList& targets, const std::function<void()>& load) {
        try {
            load();
        } catch (const Error& error) {
            for (const QString& target : targets) {
                faults.insert(target, describe(error).remove(folder + '/'));
            }
        }
    };
    for (const CatalogueFile& file : model.files) {
        if (const QString path = folder + '/' + file.target; file.sha256.isEmpty()) {
            unpinned.insert(toPath(path), file.target);
            check({file.target}, [&] {
                checkStartOf(path);
                checkConfigFile(path);
            });
        }
    }
    for (const CatalogueFile& file : faults.isEmpty() ? model.files : std::vector<CatalogueFile>()) {
        const std::filesystem::path path = toPath(folder + '/' + file.target);
        if (!describesNetwork(path)) {
            continue;
        }
        QStringList suspects{unpinned.value(path), unpinned.value(weightsBeside(path))};
        suspects.removeAll(QString());
        if (!suspects.isEmpty()) {
            check(suspects, [&] { importModel(path); });
        }
    }
    return faults;
}

QStringList damagedFilesOf(const CatalogueModel& model, const QString& folder) {
    QStringList damaged;
    for (const CatalogueFile& file : model.files) {
        if (!matchesCatalogue(folder + '/' + file.target, file)) {
            damaged << file.target;
        }
    }
    return damaged.isEmpty() ? faultsOfUnpinnedFiles(model, folder).keys() : damaged;
}

/// Says where else a file of the hub could come from.
Error withMirrorHint(const Error& error, const CatalogueFile& file) {
    const bool helps = error.kind() == ErrorKind::Network && file.address.isEmpty();
    return helps ? Error(error.kind(), phrase(describe(error).toStdString(), " (HF_ENDPOINT can name a mirror)"))
                 : error;
}

} // namespace

ModelStore::ModelStore()
    : ModelStore(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/glyphscope/models",
                 readCatalogue()) {}

ModelStore::ModelStore(QString folder, std::vector<CatalogueModel> catalogue)
    : folder_(std::move(folder)), catalogue_(std::move(catalogue)) {}

const CatalogueModel& ModelStore::defaultModelForWords() const {
    const auto found = std::ranges::find_if(catalogue_, &CatalogueModel::findsByWords);
    require(found != catalogue_.end(), "the catalogue has no model for this task; name one");
    return *found;
}

const CatalogueModel& ModelStore::defaultModel(Task task) const {
    const auto found = std::ranges::find_if(
        catalogue_, [task](const CatalogueModel& model) { return model.task == task && !model.structureRole; });
    require(found != catalogue_.end(), "the catalogue has no model for this task; name one");
    return *found;
}

const CatalogueModel* ModelStore::find(const QString& name) const {
    const auto found = std::ranges::find_if(
        catalogue_, [&](const CatalogueModel& model) { return model.name.compare(name, Qt::CaseInsensitive) == 0; });
    return found != catalogue_.end() ? &*found : nullptr;
}

std::vector<ModelEntry> ModelStore::catalogueEntries(std::optional<StructureRole> role) const {
    std::vector<ModelEntry> all;
    for (const CatalogueModel& model : catalogue_) {
        if (model.structureRole == role) {
            all.push_back({model.name, model.name, QStringLiteral("%1 (%2)").arg(model.description, model.licence),
                           stateOf(model), model.bytes(), model.task, model.isTried});
        }
    }
    return all;
}

std::vector<ModelEntry> ModelStore::entries(StructureRole role) const {
    return catalogueEntries(role);
}

std::vector<ModelEntry> ModelStore::entries() const {
    std::vector<ModelEntry> all = catalogueEntries(std::nullopt);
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
        return looksInstalled(folderOf(model) + '/' + file.target, file);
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
    ModelLock lock(stagingFolderOf(model));
    lock.waitToAcquire(control.stop);
    if (!isInstalled(model)) { // The process that we waited for may have done it.
        download(model, control);
    }
}

QStringList ModelStore::installOrRepair(const CatalogueModel& model, const DownloadControl& control) const {
    if (!QFileInfo::exists(folderOf(model))) {
        install(model, control);
        return {};
    }
    QStringList damaged = damagedFilesOf(model, folderOf(model));
    if (!damaged.isEmpty()) {
        ModelLock lock(stagingFolderOf(model));
        lock.waitToAcquire(control.stop);
        download(model, control);
    }
    return damaged;
}

void ModelStore::download(const CatalogueModel& model, const DownloadControl& control) const {
    const QString staging = stagingFolderOf(model);
    const QString home = folderOf(model);
    qint64 finished = 0;
    DownloadControl perFile = control;
    perFile.progress = [&](qint64 done, qint64 total) {
        if (control.progress) {
            control.progress(finished + std::min(done, total), model.bytes());
        }
    };
    Downloader downloader(perFile);
    for (const CatalogueFile& file : model.files) {
        const QString path = staging + '/' + file.target;
        makeFolder(QFileInfo(path).path());
        if (!file.sha256.isEmpty() && matchesCatalogue(home + '/' + file.target, file)) {
            replaceFile(path, QByteArray::fromStdString(readFile(toPath(home + '/' + file.target))));
        }
        try {
            downloader.fetch(file, path);
        } catch (const Error& error) {
            throw withMirrorHint(error, file);
        }
        finished += file.expectedBytes();
    }
    const QMap<QString, QString> faults = faultsOfUnpinnedFiles(model, staging);
    for (const CatalogueFile& file : model.files) {
        if (faults.contains(file.target)) {
            QFile::remove(staging + '/' + file.target);
            const QString cause = tr("what came as %1 does not load: %2").arg(file.target, faults[file.target]);
            throw withMirrorHint(Error(ErrorKind::Network, cause.toStdString()), file);
        }
    }
    if (!QFileInfo::exists(home)) {
        moveDownload(staging, home);
        return;
    }
    for (const CatalogueFile& file : model.files) { // Whatever else people keep there stays.
        moveDownload(staging + '/' + file.target, home + '/' + file.target);
    }
    removeFolder(staging);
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
