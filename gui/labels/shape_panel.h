#pragma once

#include "gui/labels/label_actions.h"
#include "gui/widgets/panel.h"

class QComboBox;
class QPushButton;

namespace glyphscope::gui {

class Labeller;

/// The shapes of the image in view, with their class, their differences from the model, and the button that confirms.
class ShapePanel : public Panel {
    Q_OBJECT

public:
    /// `options` go above the class.
    ShapePanel(Labeller& labeller, const LabelActions& actions, QWidget* options);

    void focusClass();

Q_SIGNALS:
    /// The keys can go back to the image.
    void classChosen();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    QWidget* makeClassRow();
    QWidget* makeDifferences();
    QPushButton* buttonFor(QAction* action, const QString& caption);
    void refresh();
    void captionConfirmButton();
    void showClasses();
    QString differenceText() const;

    Labeller& labeller_;
    const LabelActions& actions_;
    QComboBox* class_;
    QStringList listedClasses_;
    QList<QPushButton*> differenceButtons_;
    QLabel* difference_;
    QWidget* differences_;
    QLabel* placeholder_;

    QPushButton* confirm_;
};

} // namespace glyphscope::gui
