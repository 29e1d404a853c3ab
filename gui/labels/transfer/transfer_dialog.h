#pragma once

#include "core/labels/formats/label_importer.h"
#include "gui/jobs/worker.h"

#include <QDialog>

class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;
class QPlainTextEdit;
class QProgressBar;

namespace glyphscope::gui {

class Workbench;

/// What importing and exporting share: a format and a place, progress, and then the report. Closing it stops the work.
class TransferDialog : public QDialog {
    Q_OBJECT

public:
    void done(int result) override;

protected:
    TransferDialog(Workbench& workbench, const QString& verb, const QString& placeCaption, bool imports,
                   QWidget* parent);

    virtual void begin() = 0;
    /// Empty if the user cancels.
    virtual QString browse() = 0;

    const LabelFormat& format() const;
    void chooseFormat(const QString& name);
    QString place() const;
    void setBusy(bool isBusy);
    void showProgress(double share);
    void showFailure(const QString& message);
    void showReport(const QString& headline, const Transfer& transfer);

    Workbench& workbench_;
    std::shared_ptr<LabelStore> store_;
    QFormLayout* form_;
    QComboBox* format_;
    QLineEdit* place_;
    QPushButton* go_;
    Ticket job_;

private:
    QWidget* fields_;
    QProgressBar* progress_;
    QLabel* headline_;
    QPlainTextEdit* report_;
    QPushButton* close_;
};

/// With a `source`, that is filled in.
QDialog* makeImportDialog(Workbench& workbench, const std::optional<LabelSource>& source, QWidget* parent);
QDialog* makeExportDialog(Workbench& workbench, bool isForText, QWidget* parent);

} // namespace glyphscope::gui
