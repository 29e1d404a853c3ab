// The targets for what people and their other tools write: labels, results, settings and configs.

#include "core/batch/journal.h"
#include "core/export/output_formats.h"
#include "core/fields/form.h"
#include "core/labels/database.h"
#include "core/labels/formats/conventions.h"
#include "core/labels/formats/label_exporter.h"
#include "core/models/catalogue.h"
#include "core/models/paddle_config.h"
#include "core/models/saved_models.h"
#include "core/qt/qt_strings.h"
#include "core/results/result_json.h"
#include "core/runtime/backend.h"
#include "tests/fuzz/targets.h"

#include <QDir>
#include <QImage>
#include <QSettings>
#include <QTemporaryDir>

namespace glyphscope::test {
namespace {

QByteArray bytesIn(std::string_view bytes) {
    return {bytes.data(), std::ssize(bytes)};
}

/// Under a temporary folder that lasts as long as the process.
QString scratchPath(const QString& name) {
    static const QTemporaryDir kFolder;
    return kFolder.filePath(name);
}

QString scratchFile(const QString& name, const QByteArray& contents) {
    QFile file(scratchPath(name));
    if (!QDir().mkpath(QFileInfo(file).path()) || !file.open(QIODevice::WriteOnly) ||
        file.write(contents) != contents.size()) {
        qFatal("cannot write %s", qPrintable(file.fileName()));
    }
    return file.fileName();
}

/// With a.png and b.png.
QString scratchImages(const QString& folder) {
    if (!QFileInfo::exists(scratchPath(folder))) {
        QImage image(200, 100, QImage::Format_RGB32);
        for (const char* name : {"a", "b"}) {
            image.fill(*name);
            scratchFile(folder + '/' + name + ".png", encodeImage(image, "png"));
        }
    }
    return scratchPath(folder);
}

void labelFiles(std::string_view input) {
    static const QMap<QString, QStringList> kFileNames{{"ppocr", {"Label.txt", "fileState.txt", "Cache.cach"}},
                                                       {"labelme", {"a.json"}},
                                                       {"funsd", {"a.json"}},
                                                       {"yolo", {"a.txt", "classes.txt", "data.yaml"}},
                                                       {"coco", {"set.json"}},
                                                       {"voc", {"a.xml"}},
                                                       {"icdar", {"gt_a.txt", "gt_b.txt"}},
                                                       {"jsonl", {"set.jsonl"}},
                                                       {"pubtabnet", {"set.jsonl"}}};
    const QByteArrayList parts = bytesIn(input).split('\f');
    const QString name = QString::fromLatin1(parts.front().trimmed());
    if (!kFileNames.contains(name)) {
        fail(ErrorKind::BadInput, "no such format");
    }
    for (qsizetype index = 0; index < kFileNames[name].size(); ++index) {
        const QString file = name + '/' + kFileNames[name][index];
        if (const QByteArray contents = parts.value(index + 1); index > 0 && contents.isEmpty()) {
            QFile::remove(scratchPath(file));
        } else {
            scratchFile(file, contents);
        }
    }
    const LabelSource source{&labelFormatNamed(name), scratchPath(name)};
    LabelImporter importer(scratchImages("images"), source, {}, {});
    source.format->read(importer);
    for (const auto& [item, labels] : importer.takeLabels()) {
        try {
            labelsFromJson(QJsonDocument::fromJson(compactJson(toJson(labels))).object());
        } catch (const Error& error) {
            qFatal("the store could not read back what came in: %s", error.what());
        }
    }
    if (importer.remarks.problemCount() > 0) {
        fail(ErrorKind::BadInput, importer.remarks.problems().front().toStdString());
    }
}

/// A sheet, what an import has kept of a set, a prediction, and one that is still packed.
void storeRows(std::string_view input) {
    const QString folder = scratchImages("store");
    const Item a{folder + "/a.png"};
    const Item b{folder + "/b.png"};
    static const QString kPath = [&] {
        LabelStore store(folder);
        store.save({{a, {LabelState::Confirmed}}});
        store.keep({PageResult{b, {200, 100}, "model"}});
        store.setExtra("coco", {});
        store.pin(a, false);
        store.pin(b, true);
        return store.path();
    }();
    const QByteArrayList parts = bytesIn(input).split('\f');
    Database database(kPath);
    database.run("PRAGMA synchronous = OFF; PRAGMA journal_mode = OFF");
    database.run("UPDATE labels SET sheet = CAST(? AS TEXT)", {parts[0] + ' '});
    database.run("UPDATE extras SET json = CAST(? AS TEXT)", {parts.value(1) + ' '});
    database.run("UPDATE predictions SET result = ?", {parts.size() > 3 ? parts[3] + ' ' : qCompress(parts.value(2))});

    LabelStore store(folder);
    store.open();
    for (const LabelFormat& format : allLabelFormats()) { // Planning makes every file but the images.
        const LabelExporter plan(store, format, scratchPath("no export"), {.leastState = LabelState::Predicted});
    }
}

void journalFile(std::string_view input) {
    const QByteArray bytes = bytesIn(input);
    Journal journal(scratchFile("results.jsonl", bytes), true);
    journal.recognise({Item{scratchImages("scans") + "/b.png"}});
    for (const QByteArray& line : bytes.split('\n')) {
        if (line.trimmed().isEmpty()) {
            continue;
        }
        const PageResult page = journal.resultOf(parsePage(line).item);
        for (const char* format : {"text", "jsonl", "csv", "paragraphs", "layout"}) {
            outputFormatNamed(format)
                .makeWriter({.task = page.task, .sink = [](const QByteArray& /*bytes*/) {}})
                ->render(page, 1);
        }
    }
}

void settingsFile(std::string_view input) {
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, scratchPath("settings"));
    scratchFile("settings/glyphscope/glyphscope.conf", bytesIn(input));
    for (const QString& name : pairingNames()) {
        pairingNamed(name);
    }
    savedTuning("device");
    if (savedModel("model").changes.values().empty()) {
        fail(ErrorKind::BadInput, "no setting is left");
    }
}

void configFile(std::string_view input) {
    if (input.starts_with('{')) {
        qputenv("GLYPHSCOPE_CATALOGUE", scratchFile("catalogue.json", bytesIn(input)).toUtf8());
        for (const CatalogueModel& model : readCatalogue()) {
            model.bytes();
        }
    } else {
        parsePaddleConfig(input, "/models");
    }
}

void zonesFile(std::string_view input) {
    const PageResult page{
        .item = Item(), .size = {800, 600}, .regions = {Region{wholeImage(300, 20), "Total amount due: 120", 1}}};
    const Form form(readZones(scratchFile("zones.json", bytesIn(input))), page);
    form.valuesOn(page);
    form.linesToKeep(page);
}

} // namespace

std::map<std::string, FuzzTarget> userFileTargets() {
    return {{"config", configFile},     {"journal", journalFile}, {"labels", labelFiles},
            {"settings", settingsFile}, {"store", storeRows},     {"zones", zonesFile}};
}

} // namespace glyphscope::test
