#include "gui/labels/transfer/transfer_dialog.h"
#include "gui/state/workbench.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>

namespace glyphscope::gui {
namespace {

class ImportDialog final : public TransferDialog {
public:
    ImportDialog(Workbench& workbench, const std::optional<LabelSource>& source, QWidget* parent)
        : TransferDialog(workbench, tr("Import"), tr("From"), true, parent), origin_(new QComboBox),
          frame_(new QComboBox),
          replaces_(new QCheckBox(tr("Replace the labels of images that are edited or confirmed"))) {
        origin_->addItems({tr("Tell from the files"), tr("0, as annotation tools write"), tr("1, as trainers read")});
        frame_->addItems({tr("Labels fit the upright image, as in most tools"),
                          tr("Labels fit the stored pixels, as in X-AnyLabeling")});
        form_->addRow(tr("First pixel"), origin_);
        form_->addRow(tr("Turned photos"), frame_);
        form_->addRow(QString(), replaces_);
        const auto showFields = [this] { form_->setRowVisible(origin_, format().name == QLatin1String("voc")); };
        connect(format_, &QComboBox::currentIndexChanged, this, showFields);
        chooseFormat(source ? source->format->name : "");
        place_->setText(QDir::toNativeSeparators(source ? source->path : store_->folder()));
        showFields();
    }

private:
    QString browse() override {
        return format().layout == LabelFormat::Layout::File
                   ? QFileDialog::getOpenFileName(this, windowTitle(), place(),
                                                  tr("Labels (*.%1);;All files (*)").arg(format().suffix))
                   : QFileDialog::getExistingDirectory(this, windowTitle(), place());
    }

    void begin() override {
        LabelImportOptions options{replaces_->isChecked(), frame_->currentIndex() == 1,
                                   static_cast<LabelImportOptions::VocOrigin>(origin_->currentIndex())};
        std::map<QString, std::shared_ptr<LabelStore>> open;
        for (const Page& page : workbench_.images().items().pages()) {
            open.emplace(page.item.folder(), workbench_.images().storeSync().openLabels()->storeOf(page.item));
        }
        options.pdfSource = workbench_.images().pdfSource();
        options.openStoreOf = [open](const Item& item) {
            return open.contains(item.folder()) ? open.at(item.folder()) : nullptr;
        };
        job_ = workbench_.images().storeSync().worker().start(
            [store = store_, source = LabelSource{&format(), place()}, options](const JobLink& link) {
                return importLabels(*store, source, options, link.stop());
            },
            [this](const Transfer& done) {
                workbench_.images().storeSync().reload();
                showReport(tr("Imported %1.").arg(done.amount()), done);
            },
            [this](const QString& message) {
                workbench_.images().storeSync().reload(); // Some subfolders' labels may have come in.
                showFailure(message);
            });
    }

    QComboBox* origin_;
    QComboBox* frame_;
    QCheckBox* replaces_;
};

} // namespace

QDialog* makeImportDialog(Workbench& workbench, const std::optional<LabelSource>& source, QWidget* parent) {
    return new ImportDialog(workbench, source, parent);
}

} // namespace glyphscope::gui
