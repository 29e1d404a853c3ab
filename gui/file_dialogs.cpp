#include "gui/file_dialogs.h"

#include "core/workspace/result_formats.h"
#include "gui/recent_items.h"

#include <QFileDialog>

namespace glyphscope::gui {
namespace {

QString startFolder() {
    const QFileInfo latest(recentItems().value(0, QDir::homePath()));
    return latest.isDir() ? latest.filePath() : latest.path();
}

QString askWhereToSave(QWidget* parent, const std::vector<Page>& pages) {
    const QFileInfo first(pages.front().item.path);
    const QStringList filters{tr("Text (*.txt)"), tr("JSON Lines with boxes and scores (*.jsonl)")};
    QFileDialog dialog(parent, tr("Save results"), first.isNativePath() ? first.absolutePath() : startFolder());
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setNameFilters(filters);
    dialog.setDefaultSuffix("txt");
    dialog.selectFile((pages.size() == 1 ? first.completeBaseName() : first.absoluteDir().dirName()) + ".txt");
    QObject::connect(&dialog, &QFileDialog::filterSelected, &dialog, [&](const QString& filter) {
        dialog.setDefaultSuffix(filter == filters.front() ? "txt" : "jsonl");
    });
    return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().value(0) : QString();
}

} // namespace

QStringList askForImages(QWidget* parent) {
    const QString patterns = imageNameFilters().join(' ');
    // Desktop dialogs match letter case, and cameras write capitals.
    const QString filters =
        tr("Images") + QStringLiteral(" (%1 %2);;").arg(patterns, patterns.toUpper()) + tr("All files (*)");
    return QFileDialog::getOpenFileNames(parent, tr("Open images"), startFolder(), filters, nullptr,
                                         QFileDialog::HideNameFilterDetails);
}

QStringList askForFolder(QWidget* parent) {
    const QString folder = QFileDialog::getExistingDirectory(parent, tr("Open a folder of images"), startFolder());
    return folder.isEmpty() ? QStringList() : QStringList{folder};
}

QString askForReportFile(QWidget* parent, const Item& item, const QString& filter, const QString& suffix) {
    const QFileInfo image(item.path);
    QFileDialog dialog(parent, tr("Export"), image.isNativePath() ? image.absolutePath() : startFolder(), filter);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(suffix);
    dialog.selectFile(image.completeBaseName() + "-profile." + suffix);
    QString path = dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().value(0) : QString();
    refuseToOverwrite(path, {item});
    return path;
}

QString saveTextWithDialog(QWidget* parent, const std::vector<Page>& pages, const std::vector<Page>& open) {
    QString path = askWhereToSave(parent, pages);
    if (path.isEmpty()) {
        return path;
    }
    std::vector<Item> items(open.size());
    std::ranges::transform(open, items.begin(), &Page::item);
    refuseToOverwrite(path, items);

    const ResultFormat format =
        path.endsWith(".jsonl", Qt::CaseInsensitive) ? ResultFormat::JsonLines : ResultFormat::Text;
    QByteArray contents;
    for (const Page& page : pages) {
        contents += page.result ? formatPage(*page.result, format, pages.size() > 1) : QByteArray();
    }
    saveFile(path, contents);
    return path;
}

} // namespace glyphscope::gui
