#include "core/labels/formats/label_importer.h"

#include "core/input/image_loader.h"
#include "core/labels/formats/conventions.h"
#include "core/labels/outlines.h"
#include "core/qt/qt_strings.h"

#include <QDir>

namespace glyphscope {
namespace {

/// What an import has for one folder.
struct Delivery {
    std::vector<std::pair<Item, ImageLabels>> labelled;
    std::vector<const Prediction*> predictions;
};

/// A class that has a skeleton keeps it, so the points that come in are put in its order.
ClassSet withSkeletons(ClassSet classes, const QMap<QString, Skeleton>& given, Delivery& delivery) {
    QMap<QString, QList<int>> places;
    for (auto each = given.begin(); each != given.end(); ++each) {
        places[each.key()] = classes.skeletons[each.key()].takeIn(each.value());
    }
    for (auto& [item, labels] : delivery.labelled) {
        for (Annotation& shape : labels.shapes) {
            if (const auto* posed = shape.geometry.as<KeyPointShape>();
                posed != nullptr && places.contains(shape.className())) {
                shape.geometry = posed->reordered(places[shape.className()]);
            }
        }
    }
    return classes;
}

void deliver(Delivery& delivery, LabelStore& store, const LabelImporter& importer, const char* format, Transfer& done) {
    const QMap<QString, Skeleton> skeletons = withSkeletons(store.classSet(), importer.skeletons, delivery).skeletons;
    std::erase_if(delivery.labelled, [&](const std::pair<Item, ImageLabels>& entry) {
        const auto& [item, labels] = entry;
        const bool keeps = !importer.options.replaces && store.summaryOf(item).state >= LabelState::Edited &&
                           store.labelsOf(item) != labels;
        if (keeps) {
            done.remarks.note(tr("Images that keep their own labels, as overwriting was not chosen"), item.shortName());
        } else {
            ++done.images;
            done.shapes += labels.shapes.size();
        }
        return keeps;
    });
    store.together([&] {
        store.save(delivery.labelled, importer.classes);
        if (ClassSet classes = store.classSet(); classes.skeletons != skeletons) {
            classes.skeletons = skeletons;
            store.setClassSet(classes);
        }
        if (importer.numbersClasses && store.classes().mid(0, importer.classes.size()) != importer.classes) {
            done.remarks.note(tr("Sets whose classes have other numbers here, as the folder had classes already"));
        }
        for (const Prediction* prediction : delivery.predictions) {
            store.keep(*prediction);
        }
        if (!importer.extra.isEmpty()) {
            store.setExtra(format, importer.extra);
        }
    });
}

} // namespace

QString Transfer::amount() const {
    return tr("%1 with %2")
        .arg(images == 1 ? tr("1 image") : tr("%L1 images").arg(images),
             shapes == 1 ? tr("1 shape") : tr("%L1 shapes").arg(shapes));
}

Transfer importLabels(LabelStore& store, const LabelSource& source, const LabelImportOptions& options,
                      const std::stop_token& stop) {
    if (!QFileInfo::exists(source.path)) {
        failOn(source.path, ErrorKind::BadInput, tr("there is no such file or folder"));
    }
    LabelImporter importer(store.folder(), source, options, stop);
    source.format->read(importer);
    std::map<QString, Delivery> byFolder;
    for (std::pair<Item, ImageLabels>& entry : importer.takeLabels()) {
        byFolder[entry.first.folder()].labelled.push_back(std::move(entry));
    }
    Transfer done{.remarks = importer.remarks};
    for (const Prediction& prediction : importer.predictions) {
        byFolder[prediction.result.item.folder()].predictions.push_back(&prediction);
    }
    for (auto& [folder, delivery] : byFolder) {
        if (delivery.labelled.empty()) {
            continue;
        }
        std::shared_ptr<LabelStore> other;
        if (QFileInfo(folder) != QFileInfo(store.folder())) {
            other = options.openStoreOf ? options.openStoreOf(delivery.labelled.front().first) : nullptr;
            other = other ? other : std::make_shared<LabelStore>(folder);
        }
        LabelStore& target = other ? *other : store;
        target.claim(stop);
        deliver(delivery, target, importer, source.format->name, done);
    }
    return done;
}

void LabelImporter::ImportedImage::add(Annotation shape) {
    const QRectF box = shape.points().boundingRect();
    if (box.left() > size.width() || box.top() > size.height() || box.right() < 0 || box.bottom() < 0) {
        doubt = tr("Images left unconfirmed because a shape lies outside them");
    } else if (QRectF(0, 0, 1, 1).contains(box) && box != QRectF(0, 0, 1, 1)) {
        doubt = tr("Images left unconfirmed because a shape seems to be in fractions, not in pixels");
    }
    shape.id = labels.shapes.size() + 1;
    if (!toUpright.isIdentity()) {
        shape.geometry = shape.geometry.mapped(toUpright);
    }
    for (const QPointF& point : shape.points()) { // The store could not read others back.
        coordinateFromJson(point.x());
        coordinateFromJson(point.y());
    }
    labels.shapes << std::move(shape);
}

LabelImporter::LabelImporter(const QString& folder, const LabelSource& source, LabelImportOptions chosen,
                             std::stop_token stop)
    : options(std::move(chosen)),
      images(folder, (source.format->read == readJsonLines ? itemsBelow : itemsAt)(folder, stop, options.pdfSource)),
      folder_(folder), source_(source.path), stop_(std::move(stop)) {}

QStringList LabelImporter::filesIn(const QString& place, const QStringList& patterns, int depth) {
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

QStringList LabelImporter::files(const QStringList& patterns) const {
    QStringList found = QFileInfo(source_).isDir() ? filesIn(source_, patterns) : QStringList{source_};
    if (found.isEmpty()) {
        failOn(source_, ErrorKind::BadInput, tr("it holds no %1").arg(patterns.join(tr(" or "))));
    }
    return found;
}

QStringList LabelImporter::filesInAndBelow(const QString& place, const QStringList& patterns) {
    QStringList found = filesIn(place, patterns);
    for (const QFileInfo& inner : QDir(place).entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot, QDir::Name)) {
        const QStringList files = filesIn(inner.filePath(), patterns);
        if (!inner.isReadable()) {
            remarks.addProblem(tr("%1: this folder cannot be read").arg(inner.filePath()));
        } else if (!files.isEmpty() && inner.dir() == QDir(folder_) && !imageNamesIn(inner.filePath()).isEmpty()) {
            remarks.note(tr("Subfolders left out because they have images of their own"), inner.fileName());
        } else {
            found += files;
        }
    }
    return found;
}

QByteArray LabelImporter::contentsOf(const QString& path) {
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

QString LabelImporter::textOf(const QByteArray& bytes) {
    if (!bytes.isValidUtf8() || bytes.contains('\0')) { // UTF-16 is full of zeros.
        fail(ErrorKind::BadInput, "this is not UTF-8; save the file again in that encoding");
    }
    return QString::fromUtf8(bytes);
}

QByteArrayList LabelImporter::linesOf(const QByteArray& contents) {
    QByteArrayList lines;
    for (QByteArray line : contents.split('\n')) {
        while (line.endsWith('\r')) {
            line.chop(1);
        }
        lines += line.split('\r');
    }
    return lines;
}

QJsonDocument LabelImporter::parseJson(const QByteArray& text) {
    QJsonParseError problem;
    QJsonDocument json = QJsonDocument::fromJson(text, &problem);
    if (json.isNull()) {
        textOf(text);
        const std::string line =
            text.contains('\n') ? join("line ", text.left(problem.offset).count('\n') + 1, ": ") : "";
        fail(ErrorKind::BadInput, line, "this is not JSON (", problem.errorString().toStdString(), ")");
    }
    return json;
}

void LabelImporter::attempt(const QString& place, const std::function<void()>& work) {
    RunContext{stop_}.checkpoint();
    try {
        work();
    } catch (const Error& error) {
        remarks.addProblem(place + ": " + describe(error));
    }
}

void LabelImporter::fill(ImportedImage& imported, const QString& place, const std::function<void()>& work) {
    const int problemsBefore = remarks.problemCount();
    attempt(place, work);
    imported.isIncomplete = imported.isIncomplete || remarks.problemCount() > problemsBefore;
}

void LabelImporter::forEachLine(const QString& path, const std::function<void(const QString&)>& work) {
    attempt(path, [&] {
        qsizetype number = 0;
        for (const QByteArray& line : linesOf(contentsOf(path))) {
            ++number;
            if (!line.trimmed().isEmpty()) {
                attempt(path + tr(": line %1").arg(number), [&] { work(textOf(line)); });
            }
        }
    });
}

QStringList LabelImporter::previewLinesOf(const QString& path) {
    QStringList lines;
    try {
        for (const QByteArray& line : linesOf(contentsOf(path))) {
            if (!line.trimmed().isEmpty()) {
                lines << QString::fromUtf8(line);
            }
        }
    } catch (const Error&) {
        lines.clear();
    }
    return lines;
}

void LabelImporter::noteOtherFolder(const QString& name) {
    remarks.note(tr("Labels left out because they are for an image in another folder"), name.left(200));
}

// A pair that was renamed still names its old image, which may now be another.
const Item& LabelImporter::imageOf(const QString& labelFile, const QString& named) const {
    const QString stem = QFileInfo(labelFile).completeBaseName();
    const bool trustsName = images.has(named) && (QFileInfo(named).completeBaseName() == stem || !images.has(stem));
    return images.named(trustsName ? named : stem);
}

LabelImporter::ImportedImage& LabelImporter::importedImageFor(const Item& item, QSize declared) {
    if (hasImported(item)) {
        importedImages_.at({item.path, item.page}).isIncomplete = true; // Either could be the right ones.
        fail(ErrorKind::BadInput, "the labels of ", item.shortName().toStdString(),
             " have come already, and these are left out");
    }
    const ImageHeader header = readImageHeader(item);
    const QSize stored = header.toUpright.inverted().mapRect(QRectF({}, header.size)).size().toSize();
    ImportedImage imported{item, {LabelState::Confirmed, {}, header.size}, header.size};
    const bool sizeTells = stored != header.size && (declared == stored || declared == header.size);
    if (!header.toUpright.isIdentity() && (sizeTells ? declared == stored : options.isInStoredFrame)) {
        imported.size = stored;
        imported.toUpright = header.toUpright;
        remarks.note(tr("Images whose labels were turned by their EXIF orientation"), item.shortName());
    } else if (!header.toUpright.isIdentity() && !sizeTells) {
        remarks.note(tr("Images with an EXIF orientation, whose labels were taken as upright"), item.shortName());
    }
    if (!declared.isEmpty() && declared != imported.size) {
        imported.doubt = tr("Images left unconfirmed because they have another size than their labels say");
    }
    return importedImages_.emplace(std::pair(item.path, item.page), std::move(imported)).first->second;
}

std::vector<std::pair<Item, ImageLabels>> LabelImporter::takeLabels() {
    std::vector<std::pair<Item, ImageLabels>> all;
    all.reserve(importedImages_.size());
    for (auto& [key, imported] : importedImages_) {
        if (imported.isIncomplete && imported.labels.shapes.isEmpty()) {
            continue; // Labels of which nothing could be read do not say that the image is empty.
        }
        if (imported.isIncomplete || !imported.doubt.isEmpty()) {
            remarks.note(imported.isIncomplete ? tr("Images left unconfirmed because not all their labels came in")
                                               : imported.doubt,
                         imported.item.shortName());
            imported.labels.state = std::min(imported.labels.state, LabelState::Predicted);
        }
        all.emplace_back(imported.item, std::move(imported.labels));
    }
    importedImages_.clear();
    return all;
}

} // namespace glyphscope
