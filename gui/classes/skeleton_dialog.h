#pragma once

#include "gui/classes/class_editor.h"

#include <QDialog>

class QLabel;
class QPlainTextEdit;
class QPushButton;

namespace glyphscope::gui {

/// Edits the skeleton of the selected shape's class, or else of the class that is being drawn.
class SkeletonDialog : public QDialog {
    Q_OBJECT

public:
    SkeletonDialog(FolderEditor& editor, QWidget* parent);

private:
    void present(const Skeleton& skeleton);
    /// Throws for text that is no skeleton.
    Skeleton typed() const;
    void check();

    ClassEditor classes_;
    QString class_;
    Skeleton before_;
    QPlainTextEdit* names_;
    QPlainTextEdit* lines_;
    QLabel* note_;
    QPushButton* save_ = nullptr;
};

} // namespace glyphscope::gui
