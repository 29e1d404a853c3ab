#include "core/labels/formats/label_exporter.h"
#include "gui/labels/transfer/transfer_dialog.h"
#include "gui/state/workbench.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QMessageBox>
#include <QPushButton>
#include <QSettings>
#include <QSpinBox>

namespace glyphscope::gui {
namespace {

class ExportDialog final : public TransferDialog {
public:
    ExportDialog(Workbench& workbench, bool isForText, QWidget* parent)
        : TransferDialog(workbench, tr("Export"), tr("To"), false, parent),
          formatKey_(isForText ? "export/textFormat" : "export/objectFormat"), include_(new QComboBox),
          share_(new QSpinBox), dictionary_(new QComboBox), longest_(new QSpinBox),
          boxes_(new QCheckBox(tr("Write every shape as its upright box"))),
          withoutKeyPoints_(new QCheckBox(tr("Leave key points out, and keep the outlines"))) {
        include_->addItems({tr("Confirmed"), tr("Confirmed and edited"), tr("Confirmed, edited and predicted")});
        share_->setRange(0, 99);
        share_->setValue(qRound(kUsualValidationShare * 100));
        share_->setSuffix(tr("% of the images"));
        dictionary_->addItem(tr("The characters in these labels"));
        if (!workbench.model().traits().dictionary.empty()) {
            dictionary_->addItem(tr("The current model's, to train it further"));
        }
        longest_->setRange(1, 100'000);
        longest_->setValue(ExportOptions::kUsualLongestText);
        longest_->setSuffix(tr(" characters, as max_text_length"));
        form_->addRow(tr("Images"), include_);
        form_->addRow(tr("For validation"), share_);
        form_->addRow(tr("Dictionary"), dictionary_);
        form_->addRow(tr("Longest line"), longest_);
        form_->addRow(QString(), boxes_);
        form_->addRow(QString(), withoutKeyPoints_);
        chooseFormat(QSettings().value(formatKey_, isForText ? "ppocr" : "yolo").toString());
        connect(format_, &QComboBox::currentIndexChanged, this, [this] { followFormat(); });
        followFormat();
    }

private:
    void followFormat() {
        const QString name = format().name;
        form_->setRowVisible(dictionary_, name == "ppocr");
        form_->setRowVisible(longest_, name == "ppocr");
        form_->setRowVisible(boxes_, name == "yolo" || name == "coco" || name == "voc");
        form_->setRowVisible(withoutKeyPoints_, name == "yolo" && !store_->classSet().skeletons.isEmpty());
        if (place_->text() == suggested_) {
            const QString suffix =
                format().layout == LabelFormat::Layout::File ? QStringLiteral(".") + format().suffix : QString();
            place_->setText(suggested_ = QDir::toNativeSeparators(store_->folder() + '-' + name + suffix));
        }
    }

    QString browse() override {
        return format().layout == LabelFormat::Layout::File
                   ? QFileDialog::getSaveFileName(this, windowTitle(), place(),
                                                  tr("Labels (*.%1)").arg(format().suffix), nullptr,
                                                  QFileDialog::DontConfirmOverwrite)
                   : QFileDialog::getExistingDirectory(this, windowTitle(), QFileInfo(place()).path());
    }

    void begin() override {
        QSettings().setValue(formatKey_, format().name);
        ExportOptions options{
            std::array{LabelState::Confirmed, LabelState::Edited, LabelState::Predicted}.at(include_->currentIndex()),
            share_->value() / 100.0, workbench_.model().summary().model, !boxes_->isHidden() && boxes_->isChecked()};
        options.pdfSource = workbench_.images().pdfSource();
        options.longestText = longest_->value();
        options.leavesOutKeyPoints = !withoutKeyPoints_->isHidden() && withoutKeyPoints_->isChecked();
        if (dictionary_->currentIndex() == 1) {
            std::ranges::transform(workbench_.model().traits().dictionary, std::back_inserter(options.dictionary),
                                   &QString::fromStdString);
        }
        const auto plan = [store = store_, chosen = &format(), target = place(), options](const JobLink& link) {
            return std::make_shared<const LabelExporter>(*store, *chosen, target, options, link.stop());
        };
        job_ = workbench_.images().storeSync().worker().start(
            plan,
            [this](const std::shared_ptr<const LabelExporter>& exporter) {
                mayOverwrite(exporter->filesAtRisk()) ? write(exporter) : setBusy(false);
            },
            [this](const QString& message) { showFailure(message); });
    }

    bool mayOverwrite(const QStringList& files) {
        if (files.isEmpty()) {
            return true;
        }
        QMessageBox question(
            QMessageBox::Warning, windowTitle(),
            tr("Files that this export would replace or remove: %L1.\nThe first is ").arg(files.size()) + files.front(),
            QMessageBox::Cancel, this);
        question.setTextFormat(Qt::PlainText);
        const QPushButton* overwrite = question.addButton(tr("Overwrite"), QMessageBox::DestructiveRole);
        question.setDefaultButton(QMessageBox::Cancel);
        question.exec();
        return question.clickedButton() == overwrite;
    }

    void write(const std::shared_ptr<const LabelExporter>& exporter) {
        const auto work = [this, exporter](const JobLink& link) {
            return exporter->write(link.stop(),
                                   [&](double share) { link.send([this, share] { showProgress(share); }); });
        };
        const auto report = [this, exporter](const Transfer& done) {
            const auto aside = std::ranges::count_if(exporter->samples(), &LabelExporter::Sample::isForValidation);
            showReport(tr("Exported %1, and set %L2 aside for validation.").arg(done.amount()).arg(aside) + '\n' +
                           QDir::toNativeSeparators(exporter->target()),
                       done);
        };
        job_ = workbench_.images().storeSync().worker().start(work, report,
                                                              [this](const QString& message) { showFailure(message); });
    }

    QString formatKey_;
    QString suggested_;
    QComboBox* include_;
    QSpinBox* share_;
    QComboBox* dictionary_;
    QSpinBox* longest_;
    QCheckBox* boxes_;
    QCheckBox* withoutKeyPoints_;
};

} // namespace

QDialog* makeExportDialog(Workbench& workbench, bool isForText, QWidget* parent) {
    return new ExportDialog(workbench, isForText, parent);
}

} // namespace glyphscope::gui
