#include "core/labels/formats/label_exporter.h"

#include "core/input/image_loader.h"
#include "core/input/pdf_pages.h"
#include "core/labels/editing/layout_labels.h"
#include "core/labels/formats/conventions.h"
#include "core/labels/groups.h"
#include "core/labels/outlines.h"
#include "core/qt/file_set.h"
#include "core/qt/input_file.h"
#include "core/qt/qt_strings.h"
#include "core/vision/text_recognition/dictionary.h"

#include <QBuffer>
#include <QDir>
#include <QDirIterator>
#include <QJsonArray>

namespace glyphscope {
namespace {

/// Lists what an export wrote, so that the next can remove what is no longer part of it.
constexpr auto kManifest = ".glyphscope-export.json";

QByteArray bytesOf(const QString& path) {
    const std::unique_ptr<QFile> file = within(path.toStdString(), [&] { return openInput(path); });
    QByteArray bytes = file->readAll();
    if (file->error() != QFile::NoError) {
        failOn(path, ErrorKind::Storage, file->errorString());
    }
    return bytes;
}

/// A store that cannot be read may have some.
bool hasAnythingToExport(const QString& folder, LabelState leastState, const std::stop_token& stop) {
    try {
        LabelStore store(folder);
        store.open(stop);
        return store.hasLabels() || (leastState == LabelState::Predicted && !store.models().isEmpty());
    } catch (const Error&) {
        return true;
    }
}

} // namespace

QByteArray encodeImage(const QImage& image, const QString& suffix) {
    constexpr int kQuality = 95;
    const bool isJpeg = suffix.startsWith('j', Qt::CaseInsensitive);
    QBuffer file;
    if (!image.save(&file, isJpeg ? "JPEG" : "PNG", isJpeg ? kQuality : -1)) {
        fail(ErrorKind::Limit, "the image is too large to be written");
    }
    return file.data();
}

QStringList dictionaryIn(const QString& path) {
    QStringList entries;
    for (const std::string& entry :
         within(path.toStdString(), [&] { return parseDictionary(LabelImporter::contentsOf(path).toStdString()); })) {
        entries << QString::fromStdString(entry);
    }
    return entries;
}

LabelExporter::LabelExporter(LabelStore& store, const LabelFormat& format, const QString& target, ExportOptions chosen,
                             const std::stop_token& stop)
    : options(std::move(chosen)), store_(store), target_(QDir::cleanPath(QFileInfo(target).absoluteFilePath())),
      isFolder_(format.layout != LabelFormat::Layout::File) {
    const QFileInfo place(target_);
    if (place.exists() && place.isDir() != isFolder_) {
        failOn(target, ErrorKind::BadInput,
               isFolder_ ? tr("this format needs a folder, and this is a file")
                         : tr("this format is one file, and this is a folder"));
    }
    base_ = isFolder_ ? target_ : place.path();
    classes_ = store.classes();
    firstNames_ = store.classSet().firstNames;
    extra_ = store.extraOf(format.name);
    const std::vector<Item> items = itemsAt(store.folder(), stop, options.pdfSource);
    const bool isInPlace = format.layout == LabelFormat::Layout::Flat && place == QFileInfo(store.folder());
    noteSubfolders(store, stop);
    gather(store, items, isFolder_ && !isInPlace, stop);
    split(store);
    gatherSkeletons(store.classSet());
    format.write(*this);
    if (!format.holdsBlocks) {
        noteUntrainedClasses();
        noteWhatIsNotHeld(format);
    }
    if (QFileInfo::exists(base_)) {
        for (const Item& item : items) {
            ownImages_ << QFileInfo(item.path).canonicalFilePath();
        }
    }
    atRisk_ = findFilesAtRisk();
    for (const QString& path : atRisk_ + QStringList{target_}) {
        if (isOwnFile(path)) {
            failOn(path, ErrorKind::BadInput,
                   tr("the export would write over this file of the folder; choose another place"));
        }
    }
}

void LabelExporter::gatherSkeletons(const ClassSet& classes) {
    skeletons_ = classes.skeletons;
    for (const Sample& sample : samples_) {
        for (const Annotation& shape : sample.labels.shapes) {
            const auto* posed = shape.geometry.as<KeyPointShape>();
            if (posed != nullptr && posed->keyPoints.size() > skeletons_.value(shape.className()).names.size()) {
                skeletons_[shape.className()] = classes.skeletonOf(shape.className(), posed->keyPoints.size());
            }
        }
    }
}

void LabelExporter::noteWhatIsNotHeld(const LabelFormat& format) {
    for (const Sample& sample : samples_) {
        if (format.write != writeJsonLines && hasLayout(sample.labels)) {
            note(sample, tr("Pages whose corrected blocks and tables are left out"));
        }
        if (!format.holdsForms && isLabelledForm(sample.labels.shapes)) {
            note(sample, tr("Pages whose key classes and links are left out"));
        }
    }
}

bool LabelExporter::isOwnFile(const QString& path) const {
    const QString real = QFileInfo(path).canonicalFilePath();
    return (!real.isEmpty() && ownImages_.contains(real)) ||
           QFileInfo(real.isEmpty() ? path : real).fileName().startsWith(LabelStore::kFileName, Qt::CaseInsensitive);
}

void LabelExporter::noteSubfolders(const LabelStore& store, const std::stop_token& stop) {
    const QDir top(store.folder());
    for (QDirIterator below(top.path(), QDir::Dirs | QDir::NoDotAndDotDot, QDirIterator::Subdirectories);
         below.hasNext();) {
        RunContext{stop}.checkpoint();
        const QString folder = below.next();
        if (QDir(folder).exists(LabelStore::kFileName) && hasAnythingToExport(folder, options.leastState, stop)) {
            labelledSubfolders_ << top.relativeFilePath(folder);
        }
    }
    labelledSubfolders_.sort();
    for (const QString& folder : std::as_const(labelledSubfolders_)) {
        remarks.noteByName(tr("Subfolders left out, whose labels need an export of their own"), folder);
    }
}

bool LabelExporter::examineImage(Sample& sample, bool copies) {
    const Item& item = sample.item;
    try {
        const ImageHeader header = readImageHeader(item);
        if (sample.labels.size != header.size) {
            note(sample, tr("Images whose size has changed since they were labelled"));
        }
        sample.labels.size = header.size;
        sample.needsEncoding = !header.toUpright.isIdentity() || item.pageCount > 1 || isPdf(item.path) ||
                               item.path.endsWith(".gif", Qt::CaseInsensitive);
    } catch (const Error& error) {
        remarks.addProblem(describe(error));
        return false;
    }
    if (copies) {
        const QString suffix = QFileInfo(item.path).suffix();
        sample.fileName =
            sample.stem + '.' + (!sample.needsEncoding || suffix.startsWith('j', Qt::CaseInsensitive) ? suffix : "png");
    } else if (isFolder_ && (item.pageCount > 1 || isPdf(item.path))) {
        remarks.noteByName(tr("Pages left out because they are no files of their own; export to another folder"),
                           item.shortName());
        return false;
    } else if (sample.fileName.contains(kStrayByteMark)) {
        note(sample, tr("Images whose names are not UTF-8, so that other tools will not find them"));
    }
    return true;
}

void LabelExporter::gather(LabelStore& store, const std::vector<Item>& items, bool copies,
                           const std::stop_token& stop) {
    const QStringList stems = distinctStemsOf(items);
    QSet<QString> known(classes_.begin(), classes_.end());
    for (qsizetype index = 0; index < stems.size(); ++index) {
        RunContext{stop}.checkpoint();
        const Item& item = items[index];
        const bool mayDo =
            options.leastState == LabelState::Predicted || store.summaryOf(item).state >= options.leastState;
        Sample sample{item, mayDo ? effectiveLabels(store, item, options.model) : ImageLabels(), stems[index],
                      item.fileName()};
        if (sample.labels.state < options.leastState) {
            remarks.noteByName(options.leastState == LabelState::Confirmed
                                   ? tr("Images left out because they are not confirmed")
                                   : tr("Images left out because they have no labels"),
                               item.shortName());
            continue;
        }
        if (!examineImage(sample, copies)) {
            continue;
        }
        for (const Annotation& shape : std::as_const(sample.labels.shapes)) {
            if (!known.contains(shape.className())) {
                known << shape.className();
                classes_ << shape.className();
            }
        }
        samples_.push_back(std::move(sample));
    }
    if (samples_.empty()) {
        const QString cause = remarks.problems().value(
            0, options.leastState == LabelState::Confirmed ? tr("no image is confirmed, so there is nothing to export")
                                                           : tr("no image has labels, so there is nothing to export"));
        failOn(store.folder(), ErrorKind::BadInput,
               labelledSubfolders_.isEmpty()
                   ? cause
                   : tr("%1. Subfolders such as %2 have labels, and need an export of their own")
                         .arg(cause, labelledSubfolders_.front()));
    }
}

// In a small set, chance may leave a side empty. The image that fills it is pinned there, so that it never moves.
void LabelExporter::split(LabelStore& store) {
    for (Sample& sample : samples_) {
        sample.isForValidation = store.isForValidation(sample.item, options.validationShare);
    }
    const auto fill = [&](bool side) {
        const auto free =
            std::ranges::find_if(samples_, [&](const Sample& each) { return !store.isPinned(each.item); });
        if (options.validationShare > 0 && free != samples_.end() &&
            (samples_.size() == 1 || std::ranges::count(samples_, side, &Sample::isForValidation) == 0)) {
            free->isForValidation = side;
            try {
                store.pin(free->item, side);
            } catch (const Error&) {
                note(*free, tr("Images that may change sides in a later split, because the store is not writable"));
            }
        }
    };
    fill(false);
    if (samples_.size() > 1) {
        fill(true);
    }
}

void LabelExporter::noteUntrainedClasses() {
    std::array<QSet<QString>, 2> used; // In training, and in validation.
    for (const Sample& sample : samples_) {
        for (const Annotation& shape : sample.labels.shapes) {
            if (!leftOutStems_.contains(sample.stem)) {
                used.at(sample.isForValidation ? 1 : 0) << shape.className();
            }
        }
    }
    for (const QString& name : std::as_const(classes_)) {
        if (used[0].contains(name)) {
            continue;
        }
        remarks.noteByName(used[1].contains(name)  ? tr("Classes that are only in validation, and so cannot be learnt")
                           : ClassSet::isGap(name) ? tr("Numbers that are kept free for the other classes' sake")
                                                   : tr("Classes that are empty"),
                           name);
    }
}

PageResult LabelExporter::predictionFor(const Sample& sample) const {
    const std::optional<Prediction> stored = store_.predictionOf(sample.item, options.model);
    PageResult page = stored && readsText(stored->result.task) ? stored->result : PageResult{.item = sample.item};
    page.turn = store_.turnOf(sample.item);
    return page;
}

bool LabelExporter::hasValidationImages() const {
    return std::ranges::any_of(samples_, &Sample::isForValidation);
}

QStringList LabelExporter::leftOvers() const {
    const QDir base(base_);
    QStringList paths;
    for (const QString& path : unwanted_) {
        if (QFileInfo(base.filePath(path)).isFile()) {
            paths << base.filePath(path);
        }
    }
    if (!isFolder_ || !base.exists(kManifest)) {
        return paths;
    }
    QSet<QString> planned{kManifest};
    for (const auto& [path, make] : files_) {
        planned << path;
    }
    const QJsonDocument written = QJsonDocument::fromJson(bytesOf(base.filePath(kManifest)));
    for (const QJsonArray listed = written["files"].toArray(); const QJsonValue entry : listed) {
        const QString path = QDir::cleanPath(entry.toString());
        const QFileInfo file(base.filePath(path));
        // The copies of an earlier export may since have become the images that are labelled.
        if (!planned.contains(path) && file.isFile() && !isOwnFile(file.filePath()) &&
            file.canonicalFilePath().startsWith(base.canonicalPath() + '/')) {
            paths << file.filePath();
        }
    }
    paths.removeDuplicates();
    return paths;
}

QStringList LabelExporter::findFilesAtRisk() const {
    QStringList paths;
    for (const auto& [path, make] : files_) {
        if (QFileInfo::exists(base_ + '/' + path)) {
            paths << base_ + '/' + path;
        }
    }
    return paths + leftOvers();
}

Transfer LabelExporter::write(const std::stop_token& stop, const std::function<void(double)>& progress) const {
    FileSet set(target_);
    const QStringList stale = leftOvers();
    if (isFolder_) { // First in and last out, so that it lists whatever an export that is killed leaves.
        QJsonArray paths;
        for (const auto& [path, make] : files_) {
            paths << path;
        }
        set.write(base_ + '/' + kManifest, compactJson({{"files", paths}}));
    }
    double written = 0;
    for (const auto& [path, make] : files_) {
        RunContext{stop}.checkpoint();
        set.write(base_ + '/' + path, make());
        if (progress) {
            progress(++written / static_cast<double>(files_.size()));
        }
    }
    Transfer done{.remarks = remarks};
    for (const QString& path : stale) {
        set.remove(path);
        done.remarks.note(tr("Files of an earlier export that were removed"), QFileInfo(path).fileName());
    }
    RunContext{stop}.checkpoint();
    set.commit();
    for (const Sample& sample : samples_) {
        if (!leftOutStems_.contains(sample.stem)) {
            ++done.images;
            done.shapes += sample.labels.shapes.size();
        }
    }
    return done;
}

void LabelExporter::leaveOut(const Sample& sample, const QString& why) {
    remarks.noteByName(why, sample.item.shortName());
    leftOutStems_ << sample.stem;
}

void LabelExporter::addFile(const QString& path, const QByteArray& contents) {
    addFile(path, [contents] { return contents; });
}

void LabelExporter::addFile(const QString& path, std::function<QByteArray()> make) {
    files_.emplace_back(path, std::move(make));
}

void LabelExporter::addImage(const Sample& sample, const QString& folder) {
    const QString path = folder.isEmpty() ? sample.fileName : folder + '/' + sample.fileName;
    if (std::error_code problem;
        std::filesystem::equivalent(toPath(base_ + '/' + path), toPath(sample.item.path), problem)) {
        return;
    }
    if (sample.fileName != sample.item.fileName()) {
        note(sample, tr("Images whose copies have another name"));
    }
    if (!sample.needsEncoding) {
        addFile(path, [original = sample.item.path] { return bytesOf(original); });
        return;
    }
    note(sample, tr("Images whose copies are encoded anew, upright"));
    addFile(path, [item = sample.item, path] { return encodeImage(loadImage(item), QFileInfo(path).suffix()); });
}

void LabelExporter::addSplitLists(const QString& prefix, const std::function<QString(const Sample&)>& linesOf) {
    std::array<QByteArray, 2> lists;
    for (const Sample& sample : samples_) {
        lists.at(sample.isForValidation ? 1 : 0) += linesOf(sample).toUtf8();
    }
    addFile(prefix + "train.txt", lists[0]);
    addFile(prefix + "val.txt", lists[1]);
}

Annotations LabelExporter::areasOf(const Sample& sample, Holds holds) {
    Annotations areas;
    for (Annotation shape : sample.labels.shapes) {
        if (!shape.geometry.hasInside()) {
            note(sample, tr("Points and lines left out"));
            continue;
        }
        Geometry& geometry = shape.geometry;
        if (geometry.is<KeyPointShape>()) {
            if (!holds.keyPoints || options.usesUprightBoxes || options.leavesOutKeyPoints) {
                note(sample, tr("Boxes whose key points were left out"));
                geometry = RectangleShape(shape.points());
                if (!shape.group().isEmpty() && hasOutlineInGroup(sample.labels.shapes, shape)) {
                    continue; // Its outline stands for the object.
                }
            }
        } else if (options.usesUprightBoxes && !geometry.is<RectangleShape>()) {
            note(sample, tr("Shapes that became upright boxes"));
            geometry = Geometry::through(cornersOf(geometry.bounds()));
        } else if (!geometry.isJustOutline() && (!holds.masks || !geometry.is<MaskShape>())) {
            note(sample, tr("Circles and masks that became outlines"));
            geometry = Geometry::through(geometry.outline());
        }
        areas << shape;
    }
    return areas;
}

QString LabelExporter::textFor(const Sample& sample, const Annotation& shape) {
    if (!shape.isText()) {
        note(sample, shape.text.isEmpty() ? tr("Classes written as text") : tr("Classes left out"));
    }
    if (!shape.isUnreadable && (shape.text == kUnreadableText || shape.text == "*")) {
        note(sample, tr("Lines whose text, ### or *, means unreadable to trainers"));
    }
    return shape.isUnreadable ? kUnreadableText : shape.caption();
}

QString LabelExporter::onOneLine(const Sample& sample, QString text, bool keepsTabs) {
    const QString before = text;
    if (text.replace('\n', ' ').replace('\r', ' ').replace('\t', keepsTabs ? '\t' : ' ') != before) {
        note(sample, keepsTabs ? tr("Texts whose line breaks became spaces")
                               : tr("Texts whose tabs and line breaks became spaces"));
    }
    return text;
}

QPolygon LabelExporter::inWholePixels(const Sample& sample, const QPolygonF& points) {
    QPolygon whole = points.toPolygon();
    if (QPolygonF(whole) != points) {
        note(sample, tr("Shapes rounded to whole pixels"));
    }
    return whole;
}

} // namespace glyphscope
