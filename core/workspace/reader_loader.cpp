#include "core/workspace/reader_loader.h"

#include "core/workspace/qt_strings.h"
#include "core/workspace/tessdata.h"

#include <QCoreApplication>
#include <QFileInfo>

namespace glyphscope {
namespace {

/// Nobody asked for this download, so nobody should wait long to learn that it cannot happen.
constexpr std::chrono::milliseconds kUnaskedPatience{4000};
constexpr auto kStandInLanguage = "eng";

QString tr(const char* text) {
    return QCoreApplication::translate("ReaderLoader", text);
}

QString locateLanguage(const QString& name) {
    const QString code = name.section(':', 1).toLower();
    const std::map<QString, QString> languages = tesseractLanguages();
    if (!languages.contains(code)) {
        failOn(name, ErrorKind::BadModel,
               tr("this language is not installed; on Debian it is the package tesseract-ocr-%1")
                   .arg(QString(code).replace('_', '-')));
    }
    return languages.at(code);
}

} // namespace

QString locateModel(const QString& name, const ModelStore& store, const DownloadControl& control) {
    if (name.startsWith(ModelStore::kTessdataPrefix, Qt::CaseInsensitive)) {
        return locateLanguage(name);
    }
    if (QFileInfo::exists(name)) {
        return name;
    }
    const CatalogueModel* model = store.find(name);
    if (model == nullptr) {
        failOn(name, ErrorKind::BadModel, tr("there is no such file, folder or catalogue model"));
    }
    within(tr("%1 could not be downloaded").arg(model->name).toStdString(), [&] { store.install(*model, control); });
    return store.folderOf(*model);
}

LoadedReader loadReader(const ModelChoice& choice, const ModelStore& store, const std::shared_ptr<Backend>& backend,
                        const DownloadControl& control) {
    LoadedReader loaded{nullptr, choice.model, QString::fromStdString(backend->name())};
    QString location;
    if (!choice.model.isEmpty()) {
        location = locateModel(choice.model, store, control);
    } else if (!choice.detector.isEmpty() && !choice.recogniser.isEmpty()) {
        loaded.model = choice.recogniser;
    } else {
        try {
            loaded.model = store.defaultModel().name;
            location = locateModel(loaded.model, store, {control.stop, control.progress, kUnaskedPatience});
        } catch (const Error& error) {
            const bool hasOwnParts =
                !(choice.detector + choice.orientation + choice.recogniser + choice.dictionary).isEmpty();
            if (hasOwnParts) {
                throw;
            }
            loaded.model = QString(ModelStore::kTessdataPrefix) + kStandInLanguage;
            loaded.standInReason = describe(error);
            location = within(error.what(), [&] { return locateLanguage(loaded.model); });
        }
    }
    const OcrFiles files{toPath(location), toPath(choice.detector), toPath(choice.orientation),
                         toPath(choice.recogniser), toPath(choice.dictionary)};
    loaded.reader = loadTextReader(files, backend, {control.stop});
    return loaded;
}

} // namespace glyphscope
