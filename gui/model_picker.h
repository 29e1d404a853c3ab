#pragma once

#include <QComboBox>

namespace glyphscope {
class ModelStore;
} // namespace glyphscope

namespace glyphscope::gui {

/// Chooses among the catalogue, the system's Tesseract languages and the user's own folders, and remembers the choice.
class ModelPicker : public QComboBox {
    Q_OBJECT

public:
    explicit ModelPicker(const ModelStore& store);

    /// As `--model` takes it; empty for the default.
    const QString& chosen() const { return chosen_; }
    void choose(const QString& model);
    void chooseFolder();
    /// Lists the models anew. `automatic` is the model that the default stands for at present, if known.
    void refresh(const QString& automatic = {});
    QString titleOf(const QString& model) const;

Q_SIGNALS:
    void modelChosen(const QString& model);

private:
    const ModelStore& store_;
    QString chosen_;
};

} // namespace glyphscope::gui
