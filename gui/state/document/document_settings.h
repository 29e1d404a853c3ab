#pragma once

#include "core/models/model_store.h"
#include "gui/state/document/document_maker.h"

#include <QObject>

namespace glyphscope::gui {

class ActiveModel;

/// How the window makes documents. The choice is remembered.
class DocumentSettings : public QObject {
    Q_OBJECT

public:
    DocumentSettings(const ModelStore& store, const ActiveModel& model);

    const ModelStore& store() const { return store_; }
    const DocumentChoice& choice() const { return choice_; }
    void setChoice(const DocumentChoice& choice);
    void setModel(StructureRole role, const QString& name);
    /// The same one until changed().
    const std::shared_ptr<DocumentMaker>& maker() const { return maker_; }

Q_SIGNALS:
    void changed();

private:
    void renew();

    const ModelStore& store_;
    const ActiveModel& model_;
    DocumentChoice choice_;
    std::shared_ptr<DocumentMaker> maker_;
};

} // namespace glyphscope::gui
