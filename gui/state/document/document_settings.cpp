#include "gui/state/document/document_settings.h"

#include "gui/state/active_model.h"

#include <QSettings>

namespace glyphscope::gui {

namespace {

constexpr auto kLayoutModelKey = "document/layoutModel";
constexpr auto kTableModelKey = "document/tableModel";
constexpr auto kPdfTextKey = "document/usesPdfText";

} // namespace

DocumentSettings::DocumentSettings(const ModelStore& store, const ActiveModel& model) : store_(store), model_(model) {
    const QSettings settings;
    choice_.layoutModel = settings.value(kLayoutModelKey).toString();
    choice_.tableModel = settings.value(kTableModelKey).toString();
    choice_.usesPdfText = settings.value(kPdfTextKey, true).toBool();
    connect(&model, &ActiveModel::ready, this, &DocumentSettings::renew);
    connect(&model, &ActiveModel::outdated, this, &DocumentSettings::renew);
    renew();
}

void DocumentSettings::setChoice(const DocumentChoice& choice) {
    choice_ = choice;
    QSettings settings;
    settings.setValue(kLayoutModelKey, choice.layoutModel);
    settings.setValue(kTableModelKey, choice.tableModel);
    settings.setValue(kPdfTextKey, choice.usesPdfText);
    renew();
}

void DocumentSettings::setModel(StructureRole role, const QString& name) {
    DocumentChoice next = choice_;
    (role == StructureRole::Layout ? next.layoutModel : next.tableModel) = name;
    setChoice(next);
}

void DocumentSettings::renew() {
    const ModelSummary& summary = model_.summary();
    const bool canRead = model_.isReady() && readsText(summary.traits.task);
    maker_ = std::make_shared<DocumentMaker>(
        store_, choice_,
        canRead ? DocumentMaker::Reader{summary.pipeline, summary.backend, model_.settings()}
                : DocumentMaker::Reader());
    Q_EMIT changed();
}

} // namespace glyphscope::gui
