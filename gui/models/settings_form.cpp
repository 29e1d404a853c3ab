#include "gui/models/settings_form.h"

#include "core/vision/open_vocabulary/queries.h"
#include "gui/state/active_model.h"
#include "gui/widgets/file_dialogs.h"
#include "gui/widgets/plain_text.h"

#include <QComboBox>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QStyledItemDelegate>

namespace glyphscope::gui {
namespace {

using Kind = SettingInfo::Kind;

/// Without trailing zeros.
class NumberBox final : public QDoubleSpinBox {
public:
    QString textFromValue(double value) const override {
        return locale().toString(value, 'g', 6).remove(locale().groupSeparator());
    }
};

void showValue(QWidget* editor, const QString& value) {
    const QSignalBlocker quiet(editor);
    if (auto* choice = qobject_cast<QComboBox*>(editor)) {
        choice->setCurrentText(value);
    } else if (auto* number = qobject_cast<QDoubleSpinBox*>(editor)) {
        number->setValue(value.toDouble());
    } else {
        static_cast<QLineEdit*>(editor)->setText(value);
    }
}

} // namespace

SettingsForm::SettingsForm(ActiveModel& model, Scope scope)
    : model_(model), scope_(scope), rows_(new QFormLayout(this)), names_(new QPushButton),
      problem_(plainLabel({}, "problem")) {
    setObjectName("settings");
    rows_->setContentsMargins({});
    rows_->setHorizontalSpacing(12);
    problem_->setWordWrap(true);
    rows_->addRow(problem_);
    problem_->hide();
    addReaderRows();
    for (const SettingInfo& setting : allSettings()) {
        if (setting.kinds.empty()) {
            continue;
        }
        QWidget* editor = editors_[setting.key] = makeEditor(setting);
        editor->setObjectName(setting.key);
        editor->setAccessibleName(tr(setting.title));
        editor->setFocusPolicy(Qt::StrongFocus);
        editor->installEventFilter(this);
        rows_->addRow(plainLabel(tr(setting.title)), editor);
        rows_->labelForField(editor)->setToolTip(plainToolTip(tr(setting.help)));
    }
    names_->setAutoDefault(false);
    names_->setToolTip(tr("A text file with one name per line"));
    rows_->addRow(plainLabel(tr("Class names")), names_);
    connect(names_, &QPushButton::clicked, this, &SettingsForm::chooseNames);
    connect(&model, &ActiveModel::changed, this, &SettingsForm::refresh);
    refresh();
}

// Scrolling through the form must not change what passes under the pointer.
bool SettingsForm::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() != QEvent::Wheel || static_cast<QWidget*>(watched)->hasFocus()) {
        return false;
    }
    event->ignore();
    return true;
}

QWidget* SettingsForm::makeEditor(const SettingInfo& setting) {
    const SettingInfo::Range& range = setting.range;
    if (range.kind == Kind::Choice) {
        auto* choice = new QComboBox;
        choice->setItemDelegate(new QStyledItemDelegate(choice));
        for (const std::string& word : range.choices) {
            choice->addItem(QString::fromStdString(word));
        }
        connect(choice, &QComboBox::currentTextChanged, this,
                [this, &setting](const QString& word) { apply(setting, word); });
        return choice;
    }
    if (range.kind == Kind::Triple || range.kind == Kind::Text) {
        auto* line = new QLineEdit;
        connect(line, &QLineEdit::editingFinished, this, [this, &setting, line] { apply(setting, line->text()); });
        return line;
    }
    auto* number = new NumberBox;
    const bool isSide = range.most > 1000 && range.most < 10000;
    number->setDecimals(range.kind == Kind::Whole ? 0 : 3);
    number->setRange(range.least, range.most);
    number->setSingleStep(range.kind != Kind::Whole ? 0.05 : isSide ? 32 : 1);
    number->setKeyboardTracking(false);
    connect(number, &QDoubleSpinBox::valueChanged, this,
            [this, &setting](double value) { apply(setting, QString::number(value)); });
    return number;
}

void SettingsForm::apply(const SettingInfo& setting, const QString& value) {
    try {
        Settings change;
        change.set(setting.key, value.toStdString());
        problem_->hide();
        model_.change(change);
    } catch (const Error& error) {
        problem_->setText(tr(setting.title) + ' ' + describe(error));
        problem_->show();
    }
}

bool SettingsForm::shows(const std::string& key) const {
    const auto is = [this](const char* other, const char* word) {
        return shown_.contains(other) && shown_.at(other) == word;
    };
    const bool isIdle = (key == "crop-share" && !is("resize", "crop")) || (key == "nms-threshold" && is("nms", "none"));
    const bool hasSlider = key == "threshold" && findsObjects(model_.traits().task);
    return shown_.contains(key) && !isIdle && !hasSlider &&
           (scope_ == Scope::All || model_.traits().guessed.contains(key));
}

void SettingsForm::refresh() {
    const ModelTraits& traits = model_.traits();
    std::map<std::string, std::string> before = std::exchange(shown_, model_.settings().values());
    for (const auto& [key, editor] : editors_) {
        rows_->setRowVisible(editor, shows(key));
        const bool isFixed = traits.fixed.contains(key);
        editor->setEnabled(!isFixed);
        editor->setToolTip(isFixed ? tr("The model was exported with this size.")
                                   : rows_->labelForField(editor)->toolTip());
        if (shown_.contains(key) && shown_[key] != before[key]) {
            showValue(editor, QString::fromStdString(shown_[key]));
            problem_->hide();
        }
    }
    showReaderRows();
    const bool wasAsked = traits.lacksNames || !model_.saved().parts.names.isEmpty();
    rows_->setRowVisible(names_,
                         !readsText(traits.task) && !findsByWords(traits) && (scope_ == Scope::All || wasAsked));
    names_->setText(traits.lacksNames ? tr("Choose a list…") : tr("%L1 names…").arg(traits.classNames.size()));
}

void SettingsForm::chooseNames() {
    ModelChoice parts = model_.saved().parts;
    parts.names = askForFile(this, "models", tr("Choose the class names"),
                             tr("Lists of names (*.txt *.names *.data);;All files (*)"));
    if (!parts.names.isEmpty()) {
        model_.setParts(parts);
    }
}

void SettingsForm::addReaderRows() {
    words_ = new QComboBox;
    words_->setObjectName("words");
    words_->setItemDelegate(new QStyledItemDelegate(words_));
    words_->addItems({tr("Installed"), tr("None"), tr("With my terms…")});
    words_->setToolTip(
        tr("Doubtful words are compared with the installed word lists, and with a file of your own terms."));
    words_->setFocusPolicy(Qt::StrongFocus);
    words_->installEventFilter(this);
    words_->setAccessibleName(tr("Word lists"));
    rows_->addRow(plainLabel(tr("Word lists")), words_);
    connect(words_, &QComboBox::activated, this, &SettingsForm::chooseWords);

    allowed_ = new QLineEdit;
    allowed_->setObjectName("allow");
    allowed_->setPlaceholderText(tr("Any"));
    allowed_->setToolTip(tr("The only characters that may be read, such as 0123456789 for a meter."));
    allowed_->setAccessibleName(tr("Characters"));
    rows_->addRow(plainLabel(tr("Characters")), allowed_);
    connect(allowed_, &QLineEdit::editingFinished, this, [this] {
        if (ModelChoice parts = model_.saved().parts; parts.allowed != allowed_->text()) {
            parts.allowed = allowed_->text();
            model_.setParts(parts);
        }
    });
}

void SettingsForm::showReaderRows() {
    const ModelChoice& parts = model_.saved().parts;
    // Also when they are why the model does not load.
    const bool areSet = !parts.words.isEmpty() || !parts.allowed.isEmpty();
    for (QWidget* editor : std::initializer_list<QWidget*>{words_, allowed_}) {
        rows_->setRowVisible(editor,
                             scope_ == Scope::All && (areSet || (!shown_.empty() && readsText(model_.traits().task))));
    }
    words_->setCurrentIndex(parts.words.isEmpty() ? 0 : parts.words == "none" ? 1 : 2);
    if (!allowed_->hasFocus()) {
        allowed_->setText(parts.allowed);
    }
}

void SettingsForm::chooseWords(int place) {
    ModelChoice parts = model_.saved().parts;
    parts.words = place == 0   ? QString()
                  : place == 1 ? "none"
                               : askForFile(this, "words", tr("Choose a file of your terms"));
    if (place == 2 && parts.words.isEmpty()) {
        showReaderRows();
    } else {
        model_.setParts(parts);
    }
}

} // namespace glyphscope::gui
