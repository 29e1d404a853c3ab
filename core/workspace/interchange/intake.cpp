#include "core/workspace/interchange/intake.h"

#include "core/workspace/image_loader.h"
#include "core/workspace/interchange/conventions.h"
#include "core/workspace/labels/outlines.h"
#include "core/workspace/qt_strings.h"

#include <QDir>

namespace glyphscope {
namespace {

// The ways to name an image, from the most exact on. They begin the keys of one index.
constexpr char kPathBelow = 'p';
constexpr char kExactName = 'n';
constexpr char kAnyCase = 'c';
constexpr char kExportedStem = 'e';
constexpr char kPlainStem = 's';

QString folded(const QString& name) {
    return name.normalized(QString::NormalizationForm_C).toCaseFolded();
}

QString withoutSuffix(const QString& name) {
    return name.left(name.lastIndexOf('.'));
}

/// What an import has for one folder.
struct Delivery {
    std::vector<std::pair<Item, Sheet>> sheets;
    std::vector<const Prediction*> predictions;
};

void deliver(Delivery& delivery, LabelStore& store, const Intake& intake, const char* format, Transfer& done) {
    std::erase_if(delivery.sheets, [&](const std::pair<Item, Sheet>& entry) {
        const auto& [item, sheet] = entry;
        const bool keeps = !intake.options.replaces && store.summaryOf(item).state >= LabelState::Edited &&
                           store.sheetOf(item) != sheet;
        if (keeps) {
            done.remarks.note(tr("Images that keep their own labels, as overwriting was not chosen"), item.shortName());
        } else {
            ++done.images;
            done.shapes += sheet.shapes.size();
        }
        return keeps;
    });
    store.together([&] {
        store.save(delivery.sheets, intake.classes);
        for (const Prediction* prediction : delivery.predictions) {
            store.keep(*prediction);
        }
        if (!intake.extra.isEmpty()) {
            store.setExtra(format, intake.extra);
        }
    });
}

} // namespace

QString Transfer::amount() const {
    return tr("%1 with %2")
        .arg(images == 1 ? tr("1 image") : tr("%L1 images").arg(images),
             shapes == 1 ? tr("1 shape") : tr("%L1 shapes").arg(shapes));
}

Transfer importLabels(LabelStore& store, const LabelSource& source, const IntakeOptions& options,
                      const std::stop_token& stop) {
    if (!QFileInfo::exists(source.path)) {
        failOn(source.path, ErrorKind::BadInput, tr("there is no such file or folder"));
    }
    Intake intake(store.folder(), source, options, stop);
    source.format->read(intake);
    Transfer done{.remarks = intake.remarks};
    std::map<QString, Delivery> byFolder;
    for (std::pair<Item, Sheet>& entry : intake.sheets()) {
        byFolder[entry.first.folder()].sheets.push_back(std::move(entry));
    }
    for (const Prediction& prediction : intake.predictions) {
        byFolder[prediction.result.item.folder()].predictions.push_back(&prediction);
    }
    for (auto& [folder, delivery] : byFolder) {
        if (delivery.sheets.empty()) {
            continue;
        }
        std::shared_ptr<LabelStore> other;
        if (QFileInfo(folder) != QFileInfo(store.folder())) {
            other = options.openStoreOf ? options.openStoreOf(delivery.sheets.front().first) : nullptr;
            other = other ? other : std::make_shared<LabelStore>(folder);
        }
        LabelStore& target = other ? *other : store;
        target.claim(stop);
        deliver(delivery, target, intake, source.format->name, done);
    }
    return done;
}

void Intake::Arrival::add(Annotation shape) {
    shape.id = sheet.shapes.size() + 1;
    if (!toUpright.isIdentity()) {
        shape.points = toUpright.map(shape.points);
        shape.points =
            shape.form == Annotation::Form::Rectangle ? cornersOf(shape.points.boundingRect()) : shape.points;
    }
    sheet.shapes << std::move(shape);
}

Intake::Intake(const QString& folder, const LabelSource& source, IntakeOptions chosen, std::stop_token stop)
    : options(std::move(chosen)), folder_(folder), source_(source.path), stop_(std::move(stop)),
      items_((source.format->read == readJsonLines ? itemsBelow : itemsAt)(folder, stop_)) {
    const qsizetype prefix = QDir(folder).filePath("x").size() - 1;
    const QStringList stems = distinctStemsOf(items_);
    for (qsizetype index = 0; index < stems.size(); ++index) {
        const Item& item = items_[index];
        if (const QString below = item.path.mid(prefix); below.contains('/')) {
            byName_.insert({kPathBelow + below, item.page}, index);
            continue;
        }
        byName_.insert({kExactName + item.fileName(), item.page}, index);
        byName_.insert({kAnyCase + folded(item.fileName()), item.page}, index);
        byName_.insert({kExportedStem + folded(stems[index]), 1}, index);
        byName_.insert({kPlainStem + folded(withoutSuffix(item.fileName())), item.page}, index);
    }
}

QStringList Intake::filesIn(const QString& place, const QStringList& patterns, int depth) {
    const QDir folder(place);
    QStringList found;
    for (const QString& name : folder.entryList(patterns, QDir::Files, QDir::Name)) {
        found << folder.filePath(name);
    }
    for (const QString& name :
         depth > 0 ? folder.entryList(QDir::Dirs | QDir::NoDotAndDotDot, QDir::Name) : QStringList()) {
        found += filesIn(folder.filePath(name), patterns, depth - 1);
    }
    return found;
}

QStringList Intake::files(const QStringList& patterns, int depth) const {
    QStringList found = QFileInfo(source_).isDir() ? filesIn(source_, patterns, depth) : QStringList{source_};
    if (found.isEmpty()) {
        failOn(source_, ErrorKind::BadInput, tr("it holds no %1").arg(patterns.join(tr(" or "))));
    }
    return found;
}

QByteArray Intake::contentsOf(const QString& path) {
    QFile file(path);
    if (!QFileInfo(path).isFile() || !file.open(QIODevice::ReadOnly)) {
        fail(ErrorKind::BadInput, "it is no file that can be read");
    }
    if (file.size() > kMaxFileBytes) {
        fail(ErrorKind::Limit, "it is past the limit of 1 GiB for a file of labels");
    }
    const QByteArray bytes = file.readAll();
    return bytes.startsWith("\xEF\xBB\xBF") ? bytes.mid(3) : bytes;
}

QJsonDocument Intake::parseJson(const QByteArray& text) {
    QJsonParseError problem;
    QJsonDocument json = QJsonDocument::fromJson(text, &problem);
    if (json.isNull()) {
        const std::string line =
            text.contains('\n') ? join("line ", text.left(problem.offset).count('\n') + 1, ": ") : "";
        fail(ErrorKind::BadInput, line, "this is not JSON (", problem.errorString().toStdString(), ")");
    }
    return json;
}

void Intake::attempt(const QString& place, const std::function<void()>& work) {
    RunContext{stop_}.checkpoint();
    const int problemsBefore = remarks.problemCount();
    const std::size_t arrivalsBefore = arrivals_.size();
    try {
        work();
    } catch (const Error& error) {
        remarks.addProblem(place + ": " + describe(error));
    }
    // A file of which nothing could be read does not say that its image is empty.
    if (remarks.problemCount() > problemsBefore && arrivals_.size() == arrivalsBefore + 1 &&
        latest_ != arrivals_.end() && latest_->second.sheet.shapes.isEmpty()) {
        arrivals_.erase(std::exchange(latest_, arrivals_.end()));
    }
}

void Intake::forEachLine(const QString& path, const std::function<void(const QString&)>& work) {
    attempt(path, [&] {
        const QByteArray contents = contentsOf(path);
        const char separator = contents.contains('\n') ? '\n' : '\r';
        for (qsizetype start = 0, number = 1; start < contents.size(); ++number) {
            const qsizetype found = contents.indexOf(separator, start);
            const qsizetype end = found < 0 ? contents.size() : found;
            const QByteArray bytes =
                contents.mid(start, end - start - (end > start && contents[end - 1] == '\r' ? 1 : 0));
            start = end + 1;
            if (bytes.trimmed().isEmpty()) {
                continue;
            }
            attempt(path + tr(": line %1").arg(number), [&] {
                if (!bytes.isValidUtf8()) {
                    fail(ErrorKind::BadInput, "this is not UTF-8; save the file again in that encoding");
                }
                work(QString::fromUtf8(bytes));
            });
        }
    });
}

QList<qsizetype> Intake::candidatesFor(const QString& name, int page) const {
    // The longest end of the path that leads to an image in a subfolder.
    constexpr qsizetype kLongestPath = 4096;
    for (QString path = name.right(kLongestPath).replace('\\', '/'); path.contains('/');
         path = path.mid(path.indexOf('/') + 1)) {
        if (QList<qsizetype> found = byName_.values({kPathBelow + path, page}); !found.isEmpty()) {
            return found;
        }
    }
    const QString file = name.mid(std::max(name.lastIndexOf('/'), name.lastIndexOf('\\')) + 1);
    const QString whole = folded(file);
    const bool hasSuffix = imageNameFilters().contains("*" + whole.mid(whole.lastIndexOf('.')));
    const QString stem = hasSuffix ? withoutSuffix(whole) : whole;
    for (const QString& key :
         QStringList{kExactName + file, kAnyCase + whole, kExportedStem + stem, kPlainStem + stem}) {
        if (QList<qsizetype> found = byName_.values({key, page}); !found.isEmpty()) {
            return found;
        }
    }
    return {};
}

bool Intake::hasImage(const QString& name) const {
    return !candidatesFor(name, 1).isEmpty();
}

const Item& Intake::imageNamed(const QString& name, int page) const {
    const QList<qsizetype> found = candidatesFor(name, page);
    if (found.size() != 1) {
        const QString quoted = name.left(200);
        fail(ErrorKind::BadInput,
             (found.isEmpty()
                  ? tr("the folder has no image '%1'").arg(quoted)
                  : tr("'%1' could be %2 or %3").arg(quoted, items_[found[1]].fileName(), items_[found[0]].fileName()))
                 .toStdString());
    }
    return items_[found.front()];
}

// A pair that was renamed still names its old image, which may now be another.
const Item& Intake::imageOf(const QString& labelFile, const QString& named) const {
    const QString stem = QFileInfo(labelFile).completeBaseName();
    const bool trustsName = hasImage(named) && (QFileInfo(named).completeBaseName() == stem || !hasImage(stem));
    return imageNamed(trustsName ? named : stem);
}

Intake::Arrival& Intake::arrivalFor(const Item& item, QSize declared) {
    if (hasArrived(item)) {
        fail(ErrorKind::BadInput, "the labels of ", item.shortName().toStdString(),
             " have come already, and these are left out");
    }
    const ImageHeader header = readImageHeader(item);
    const QSize stored = header.toUpright.inverted().mapRect(QRectF({}, header.size)).size().toSize();
    Arrival arrival{item, {LabelState::Confirmed, {}, header.size}, header.size};
    const bool sizeTells = stored != header.size && (declared == stored || declared == header.size);
    if (!header.toUpright.isIdentity() && (sizeTells ? declared == stored : options.isInStoredFrame)) {
        arrival.size = stored;
        arrival.toUpright = header.toUpright;
        remarks.note(tr("Images whose labels were turned by their EXIF orientation"), item.shortName());
    } else if (!header.toUpright.isIdentity() && !sizeTells) {
        remarks.note(tr("Images with an EXIF orientation, whose labels were taken as upright"), item.shortName());
    }
    if (!declared.isEmpty() && declared != arrival.size) {
        remarks.note(tr("Images of another size than their labels say; look them over"), item.shortName());
    }
    latest_ = arrivals_.emplace(std::pair(item.path, item.page), std::move(arrival)).first;
    return latest_->second;
}

std::vector<std::pair<Item, Sheet>> Intake::sheets() const {
    std::vector<std::pair<Item, Sheet>> all;
    all.reserve(arrivals_.size());
    for (const auto& [key, arrival] : arrivals_) {
        all.emplace_back(arrival.item, arrival.sheet);
    }
    return all;
}

} // namespace glyphscope
