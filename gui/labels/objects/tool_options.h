#pragma once

#include "gui/labels/label_actions.h"

#include <QWidget>

class QComboBox;
class QFormLayout;
class QLabel;
class QPushButton;
class QSpinBox;

namespace glyphscope::gui {

class Labeller;
class LabelLayer;

/// The rows under the class that belong to the tool in hand, and the key class of a form's lines.
class ToolOptions : public QWidget {
    Q_OBJECT

public:
    ToolOptions(Labeller& labeller, const LabelLayer& layer, const LabelActions& actions);

    /// As wide as those of all its rows, so that the editors line up.
    static QLabel* rowCaption(const QString& text);

Q_SIGNALS:
    /// The keys can go back to the image.
    void chosen();

private:
    void refresh();
    void chooseKeyClass();

    Labeller& labeller_;
    const LabelLayer& layer_;
    QFormLayout* rows_;
    QComboBox* form_;
    QSpinBox* brush_;
    QPushButton* skeleton_;
    QComboBox* keyClass_;
    bool wasAskedForKeyClass_ = false;
};

} // namespace glyphscope::gui
