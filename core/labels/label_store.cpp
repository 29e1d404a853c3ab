#include "core/labels/label_store.h"

#include "core/labels/database.h"
#include "core/labels/upgrades/version_one.h"
#include "core/qt/qt_strings.h"
#include "core/qt/safe_file.h"
#include "core/results/result_json.h"

#include <QDateTime>
#include <QDir>
#include <QJsonDocument>
#include <QLockFile>
#include <QScopedValueRollback>
#include <QtEndian>

namespace glyphscope {
namespace {

constexpr auto kSchema = R"(
    CREATE TABLE images (id INTEGER PRIMARY KEY, path TEXT, page INTEGER NOT NULL, bytes INTEGER NOT NULL,
        modified INTEGER NOT NULL, sha256 TEXT NOT NULL, split TEXT, UNIQUE (path, page));
    CREATE TABLE labels (image INTEGER PRIMARY KEY REFERENCES images, state TEXT NOT NULL, shapes INTEGER NOT NULL,
        sheet TEXT NOT NULL);
    CREATE TABLE predictions (image INTEGER NOT NULL REFERENCES images, model TEXT NOT NULL, recipe TEXT NOT NULL,
        threshold REAL NOT NULL, shapes INTEGER NOT NULL, result BLOB NOT NULL, PRIMARY KEY (image, model));
    CREATE INDEX by_recipe ON predictions (recipe, model, image, shapes);
    CREATE TABLE classes (position INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);
    CREATE TABLE extras (format TEXT PRIMARY KEY, json TEXT NOT NULL);
    PRAGMA user_version = 2)";

// Among the extras, which an earlier Glyphscope leaves alone.
constexpr auto kClassesExtra = "glyphscope-classes";
constexpr auto kTurnsExtra = "glyphscope-turns";

std::unique_ptr<QLockFile> lockBeside(const QString& file) {
    const QFileInfo info(file);
    if (!QByteArray::fromStdString(toPath(file).string()).isValidUtf8()) { // Qt could not lock it.
        failOn(info.path(), ErrorKind::Storage, tr("its name is not UTF-8, so labels cannot be saved. Rename it"));
    }
    if (!QFileInfo(info.path()).isWritable() || (info.exists() && !info.isWritable())) {
        failOn(info.exists() ? file : info.path(), ErrorKind::Storage,
               tr("it is read-only, so labels cannot be saved. Copy the folder to a place where you can write"));
    }
    auto lock = std::make_unique<QLockFile>(file + ".lock");
    if (!takeLock(*lock)) {
        failOn(file, ErrorKind::Storage,
               lock->error() == QLockFile::LockFailedError
                   ? tr("another Glyphscope is using it. Close the folder there; if none is running, delete %1.lock")
                         .arg(info.fileName())
                   : tr("nothing can be written here; the disk may be full or read-only"));
    }
    return lock;
}

/// qUncompress() would set aside whatever length a damaged row claims.
QByteArray unpackedResult(const QByteArray& packed) {
    constexpr qint64 kBestRatio = 1032; // Of zlib.
    const bool isSound = packed.size() > 4 && qFromBigEndian<quint32>(packed.data()) <= packed.size() * kBestRatio;
    QByteArray line = isSound ? qUncompress(packed) : QByteArray();
    if (line.isEmpty()) {
        fail(ErrorKind::BadInput, "a stored result is damaged");
    }
    return line;
}

} // namespace

LabelStore::LabelStore(const QString& folder)
    : folder_(QDir(folder).absolutePath()), isInMemory_(folder.startsWith(':')) {}

LabelStore::~LabelStore() = default;

QString LabelStore::path() const {
    return QDir(folder_).filePath(kFileName);
}

LabelStore::Key LabelStore::keyOf(const Item& item) {
    return {item.fileName(), item.page};
}

void LabelStore::open(const std::stop_token& stop) {
    const std::scoped_lock guard(mutex_);
    if (!isClaimed_ && QFileInfo::exists(path())) {
        read(stop);
    }
}

void LabelStore::claim(const std::stop_token& stop) {
    const std::scoped_lock guard(mutex_);
    if (isClaimed_) {
        return;
    }
    lock_ = isInMemory_ ? nullptr : lockBeside(path());
    isClaimed_ = true;
    try {
        read(stop);
    } catch (...) {
        isClaimed_ = false;
        lock_.reset();
        throw;
    }
}

bool LabelStore::isClaimed() const {
    const std::scoped_lock guard(mutex_);
    return isClaimed_;
}

void LabelStore::read(const std::stop_token& stop) {
    auto database = std::make_unique<Database>(isInMemory_ ? QString() : path());
    const int version = database->firstRow("PRAGMA user_version").value(0).toInt();
    if (version > kVersion) {
        failOn(path(), ErrorKind::Unsupported,
               tr("a newer Glyphscope wrote it, in format %1, and this one reads format %2. It is left as it is; "
                  "please upgrade")
                   .arg(version)
                   .arg(kVersion));
    }
    if (database->firstRow("SELECT 1 FROM sqlite_master").isEmpty()) {
        if (!isClaimed_) {
            return;
        }
        database->transact([&] { database->run(kSchema); });
    }

    const std::string place = path().toStdString();
    std::vector<std::pair<int, Entry>> rows;
    std::vector<FileIdentity> files;
    database->run(
        "SELECT id, path, bytes, modified, sha256, page, split, ifnull(state, 'new'), shapes FROM images LEFT JOIN "
        "labels ON image = id",
        {}, [&](const Database::Row& row) {
            files.push_back({row[1].toString(), row[2].toLongLong(), row[3].toLongLong(), row[4].toString()});
            const LabelState state = within(place, [&] { return stateNamed(row[7].toString()); });
            rows.emplace_back(row[5].toInt(),
                              Entry{row[0].toLongLong(), files.back(), row[6].toString(), {state, row[8].toInt()}});
        });
    files = findAgain(folder_, std::move(files), stop);
    QHash<Key, Entry> entries;
    std::vector<const Entry*> moved;
    for (std::size_t index = 0; index < rows.size(); ++index) {
        auto& [page, entry] = rows[index];
        if (entry.file != files[index]) {
            entry.file = files[index];
            moved.push_back(&entry);
        }
        entries.insert({entry.file.name, page}, entry);
    }
    if (isClaimed_ && version == 1) {
        upgradeFromVersionOne(*database, path());
    }
    if (isClaimed_ && !moved.empty()) {
        database->transact([&] {
            for (const Entry* entry : moved) { // Names may have been swapped.
                database->run("UPDATE images SET path = NULL WHERE id = ?", {entry->id});
            }
            for (const Entry* entry : moved) {
                database->run("UPDATE images SET path = nullif(?, ''), modified = ? WHERE id = ?",
                              {entry->file.name, entry->file.modified, entry->id});
            }
        });
    }
    QStringList names;
    database->run("SELECT name FROM classes ORDER BY position", {},
                  [&](const Database::Row& row) { names << row[0].toString(); });
    entries_ = std::move(entries);
    database_ = std::move(database);
    classes_ = ClassSet::fromJson(names, extraOf(kClassesExtra));
    turns_ = extraOf(kTurnsExtra);
}

QString LabelStore::setAside() {
    const std::scoped_lock guard(mutex_);
    const std::unique_ptr<QLockFile> lock = lock_ ? std::move(lock_) : lockBeside(path());
    isClaimed_ = false;
    database_.reset();
    QString aside = path() + QDateTime::currentDateTime().toString("'.damaged-'yyyyMMdd-hhmmss");
    if (QFile file(path()); !file.rename(aside)) {
        failOn(path(), ErrorKind::Storage, file.errorString());
    }
    QFile::rename(path() + "-journal", aside + "-journal");
    entries_.clear();
    return aside;
}

void LabelStore::together(const std::function<void()>& work) {
    const std::scoped_lock guard(mutex_);
    if (isWriting_) {
        work();
        return;
    }
    claim();
    uncommitted_.clear();
    const ClassSet classes = classes_;
    const QJsonObject turns = turns_;
    const QScopedValueRollback writing(isWriting_, true);
    try {
        database_->transact(work);
    } catch (...) {
        classes_ = classes;
        turns_ = turns;
        throw;
    }
    entries_.insert(uncommitted_);
}

LabelStore::Entry& LabelStore::entryFor(const Item& item) {
    const Key key = keyOf(item);
    Entry entry = uncommitted_.value(key, entries_.value(key));
    // An image that has vanished meanwhile may still come back.
    std::error_code problem;
    const bool isThere = entry.id == 0 || std::filesystem::exists(toPath(item.path), problem);
    const FileIdentity file =
        isThere ? identityOf(item.path, entry.id != 0 ? entry.file : entries_.value({key.first, 1}).file) : entry.file;
    if (file.sha256 != entry.file.sha256) {
        database_->run("DELETE FROM predictions WHERE image = ?", {entry.id});
    }
    if (entry.file != file) {
        entry.file = file;
        entry.id =
            database_
                ->firstRow("INSERT INTO images (path, page, bytes, modified, sha256) VALUES (?1, ?2, ?3, ?4, ?5) "
                           "ON CONFLICT (path, page) DO UPDATE SET bytes = ?3, modified = ?4, sha256 = ?5 RETURNING id",
                           {file.name, item.page, file.bytes, file.modified, file.sha256})
                .value(0)
                .toLongLong();
    }
    return uncommitted_[key] = entry;
}

LabelStore::Summary LabelStore::summaryOf(const Item& item) const {
    const std::scoped_lock guard(mutex_);
    return entries_.isEmpty() ? Summary() : entries_.value(keyOf(item)).summary;
}

bool LabelStore::hasLabels() const {
    const std::scoped_lock guard(mutex_);
    return std::any_of(entries_.begin(), entries_.end(),
                       [](const Entry& entry) { return entry.summary.state != LabelState::New; });
}

std::vector<LabelStore::Key> LabelStore::labelledPages() const {
    const std::scoped_lock guard(mutex_);
    std::vector<Key> pages;
    for (auto entry = entries_.begin(); entry != entries_.end(); ++entry) {
        if (entry->summary.state != LabelState::New && !entry.key().first.isEmpty()) {
            pages.push_back(entry.key());
        }
    }
    return pages;
}

ImageLabels LabelStore::labelsOf(const Item& item) {
    const std::scoped_lock guard(mutex_);
    const Entry entry = entries_.value(keyOf(item));
    if (entry.summary.state == LabelState::New || !database_) {
        return {};
    }
    const QByteArray json = database_->firstRow("SELECT CAST(sheet AS BLOB) FROM labels WHERE image = ?", {entry.id})
                                .value(0)
                                .toByteArray();
    return within(tr("%1: the labels of %2 are damaged").arg(path(), item.shortName()).toStdString(),
                  [&] { return labelsFromJson(QJsonDocument::fromJson(json).object()); });
}

void LabelStore::save(const std::vector<std::pair<Item, ImageLabels>>& labelled, const QStringList& classes) {
    together([&] {
        QStringList all = classes_.names + classes;
        QSet<QString> known(all.begin(), all.end());
        for (const auto& [item, labels] : labelled) {
            Entry& entry = entryFor(item);
            entry.summary = {labels.state, static_cast<int>(labels.shapes.size())};
            database_->run("REPLACE INTO labels VALUES (?, ?, ?, CAST(? AS TEXT))",
                           {entry.id, QString(nameOf(labels.state)), entry.summary.shapes,
                            QJsonDocument(toJson(labels)).toJson(QJsonDocument::Compact)});
            for (const Annotation& shape : labels.shapes) {
                if (!shape.isText() && !known.contains(shape.label)) {
                    known << shape.label;
                    all << shape.label;
                }
            }
        }
        writeClasses(all);
    });
}

QStringList LabelStore::classes() const {
    const std::scoped_lock guard(mutex_);
    return classes_.names;
}

ClassSet LabelStore::classSet() const {
    const std::scoped_lock guard(mutex_);
    return classes_;
}

void LabelStore::setClassSet(const ClassSet& classes) {
    together([&] {
        writeClasses(classes.names);
        setExtra(kClassesExtra, classes.toJson());
        classes_ = ClassSet::fromJson(classes_.names, classes.toJson());
    });
}

std::optional<int> LabelStore::turnOf(const Item& item) const {
    const std::scoped_lock guard(mutex_);
    const int turn = turns_.isEmpty() ? -1 : turns_[QString::number(entries_.value(keyOf(item)).id)].toInt(-1);
    return turn >= 0 && turn < 4 ? std::optional(turn) : std::nullopt;
}

void LabelStore::setTurns(const std::vector<std::pair<Item, int>>& turns) {
    together([&] {
        for (const auto& [item, turn] : turns) {
            turns_[QString::number(entryFor(item).id)] = turn;
        }
        setExtra(kTurnsExtra, turns_);
    });
}

void LabelStore::writeClasses(const QStringList& classes) {
    QStringList distinct = classes;
    distinct.removeDuplicates();
    if (classes_.names != distinct) {
        classes_.names = distinct;
        database_->run("DELETE FROM classes");
        for (qsizetype position = 0; position < distinct.size(); ++position) {
            database_->run("INSERT INTO classes VALUES (?, ?)", {position, distinct[position]});
        }
    }
}

QJsonObject LabelStore::extraOf(const QString& format) {
    const std::scoped_lock guard(mutex_);
    const Database::Row row =
        database_ ? database_->firstRow("SELECT json FROM extras WHERE format = ?", {format}) : Database::Row();
    return QJsonDocument::fromJson(row.value(0).toByteArray()).object();
}

void LabelStore::setExtra(const QString& format, const QJsonObject& extra) {
    together([&] {
        database_->run("REPLACE INTO extras VALUES (?, CAST(? AS TEXT))",
                       {format, QJsonDocument(extra).toJson(QJsonDocument::Compact)});
    });
}

void LabelStore::keep(const Prediction& prediction) {
    const PageResult& result = prediction.result;
    const QByteArray packed = qCompress(toJsonLine(result));
    const qint64 shapes = std::ranges::count_if(
        result.regions, [&](const Region& region) { return region.score >= prediction.threshold; });
    together([&] {
        database_->run(
            "REPLACE INTO predictions VALUES (?, ?, ?, ?, ?, ?)",
            {entryFor(result.item).id, result.model, prediction.runKey, double{prediction.threshold}, shapes, packed});
    });
}

std::optional<Prediction> LabelStore::predictionOf(const Item& item, const QString& model) {
    const Database::Row row = [&] {
        const std::scoped_lock guard(mutex_);
        return !database_ ? Database::Row()
                          : database_->firstRow("SELECT result, recipe, threshold FROM predictions WHERE image = ?1 "
                                                "AND ?2 IN (model, '') ORDER BY rowid DESC LIMIT 1",
                                                {entries_.value(keyOf(item)).id, model});
    }();
    if (row.isEmpty()) {
        return std::nullopt;
    }
    Prediction prediction{within(path().toStdString(), [&] { return parsePage(unpackedResult(row[0].toByteArray())); }),
                          row[1].toString(), row[2].toFloat()};
    prediction.result.item = item;
    return prediction;
}

std::vector<int> LabelStore::predictedCounts(const std::vector<Item>& items, const QString& runKey) {
    const std::scoped_lock guard(mutex_);
    QHash<qint64, int> found;
    if (database_) {
        database_->run("SELECT image, shapes FROM predictions WHERE recipe = ?", {runKey},
                       [&](const Database::Row& row) { found.insert(row[0].toLongLong(), row[1].toInt()); });
    }
    std::vector<int> counts(items.size());
    std::ranges::transform(items, counts.begin(), [&](const Item& item) {
        const Entry entry = found.isEmpty() ? Entry() : entries_.value(keyOf(item));
        return entry.file.isOutdated ? -1 : found.value(entry.id, -1);
    });
    return counts;
}

QStringList LabelStore::models() {
    const std::scoped_lock guard(mutex_);
    QStringList names;
    if (database_) {
        database_->run("SELECT DISTINCT model FROM predictions ORDER BY model", {},
                       [&](const Database::Row& row) { names << row[0].toString(); });
    }
    return names;
}

bool LabelStore::isForValidation(const Item& item, double share) {
    constexpr double kSpan = 0x1p32;
    const std::scoped_lock guard(mutex_);
    const Entry entry = entries_.value(keyOf(item));
    return share > 0 && (entry.split.isEmpty() ? entry.file.sha256.left(8).toUInt(nullptr, 16) / kSpan < share
                                               : entry.split == "val");
}

bool LabelStore::isPinned(const Item& item) const {
    const std::scoped_lock guard(mutex_);
    return !entries_.value(keyOf(item)).split.isEmpty();
}

void LabelStore::pin(const Item& item, bool forValidation) {
    together([&] {
        Entry& entry = entryFor(item);
        entry.split = forValidation ? "val" : "train";
        database_->run("UPDATE images SET split = ? WHERE id = ?", {entry.split, entry.id});
    });
}

} // namespace glyphscope
