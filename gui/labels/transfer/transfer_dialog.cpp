#include "gui/labels/transfer/transfer_dialog.h"

#include "gui/state/workbench.h"
#include "gui/widgets/plain_text.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QDir>
#include <QFormLayout>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QProgressBar>
#include <QPushButton>

namespace glyphscope::gui {

TransferDialog::TransferDialog(Workbench& workbench, const QString& verb, const QString& placeCaption, bool imports,
                               QWidget* parent)
    : QDialog(parent), workbench_(workbench),
      store_(workbench.images().storeSync().openLabels()->storeOf(workbench.images().currentPage()->item)),
      form_(new QFormLayout), format_(new QComboBox), place_(new QLineEdit), go_(new QPushButton(verb)),
      fields_(new QWidget), progress_(new QProgressBar), headline_(plainLabel()), report_(new QPlainTextEdit),
      close_(new QPushButton(tr("Cancel"))) {
    setWindowTitle(tr("%1 labels").arg(verb));
    setObjectName("settings");
    for (const LabelFormat& each : allLabelFormats()) {
        if (!imports || each.read != nullptr) {
            format_->addItem(tr(each.title), each.name);
        }
    }
    place_->setObjectName("place");
    place_->setAccessibleName(placeCaption);
    auto* browseButton = new QPushButton(tr("Browse…"));
    browseButton->setAutoDefault(false);
    auto* placeRow = new QHBoxLayout;
    placeRow->addWidget(place_, 1);
    placeRow->addWidget(browseButton);
    form_->setContentsMargins({});
    form_->addRow(tr("Format"), format_);
    form_->addRow(placeCaption, placeRow);
    fields_->setLayout(form_);
    progress_->setTextVisible(false);
    headline_->setWordWrap(true);
    headline_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    report_->setReadOnly(true);
    report_->setAccessibleName(tr("Report"));
    go_->setObjectName("primary");
    auto* buttons = new QDialogButtonBox;
    buttons->addButton(go_, QDialogButtonBox::AcceptRole);
    buttons->addButton(close_, QDialogButtonBox::RejectRole);

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(18, 18, 18, 14);
    column->setSpacing(12);
    column->addStrut(560);
    column->setSizeConstraint(QLayout::SetFixedSize);
    for (QWidget* part : std::initializer_list<QWidget*>{fields_, progress_, headline_, report_, buttons}) {
        column->addWidget(part);
        part->setHidden(part != fields_ && part != buttons);
    }
    go_->setDefault(true);
    connect(browseButton, &QPushButton::clicked, this, [this] {
        if (const QString path = browse(); !path.isEmpty()) {
            place_->setText(QDir::toNativeSeparators(path));
        }
    });
    connect(place_, &QLineEdit::textChanged, this,
            [this](const QString& text) { go_->setEnabled(!text.trimmed().isEmpty()); });
    connect(go_, &QPushButton::clicked, this, [this] {
        setBusy(true);
        begin();
    });
    connect(close_, &QPushButton::clicked, this, &QDialog::reject);
}

void TransferDialog::done(int result) {
    job_ = {};
    QDialog::done(result);
}

const LabelFormat& TransferDialog::format() const {
    return labelFormatNamed(format_->currentData().toString());
}

void TransferDialog::chooseFormat(const QString& name) {
    format_->setCurrentIndex(std::max(format_->findData(name), 0));
}

QString TransferDialog::place() const {
    const QString typed = QDir::fromNativeSeparators(place_->text().trimmed());
    return QDir(store_->folder()).absoluteFilePath(typed.startsWith("~/") ? QDir::homePath() + typed.mid(1) : typed);
}

void TransferDialog::setBusy(bool isBusy) {
    fields_->setEnabled(!isBusy);
    go_->setEnabled(!isBusy);
    progress_->setMaximum(0);
    progress_->setVisible(isBusy);
    headline_->hide();
}

void TransferDialog::showProgress(double share) {
    progress_->setMaximum(1000);
    progress_->setValue(qRound(share * 1000));
}

void TransferDialog::showFailure(const QString& message) {
    setBusy(false);
    headline_->setText(message);
    headline_->setObjectName("problem");
    headline_->setStyleSheet("/**/"); // Applies the new name's look.
    headline_->show();
}

void TransferDialog::showReport(const QString& headline, const Transfer& transfer) {
    const QStringList lines = transfer.remarks.problems() + transfer.remarks.notes();
    const int problems = transfer.remarks.problemCount();
    setBusy(false);
    fields_->hide();
    go_->hide();
    headline_->setText(headline + (problems == 0
                                       ? QString()
                                       : '\n' + tr("Problems: %L1. What they name was left out.").arg(problems)));
    headline_->setObjectName({});
    headline_->setStyleSheet({});
    headline_->show();
    report_->setPlainText(lines.join('\n'));
    report_->setVisible(!lines.isEmpty());
    close_->setText(tr("Close"));
    close_->setDefault(true);
    close_->setFocus();
}

} // namespace glyphscope::gui
