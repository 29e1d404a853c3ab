#pragma once

#include "gui/engine.h"
#include "gui/item_list_model.h"
#include "gui/line_list_model.h"
#include "gui/picture.h"

#include <QItemSelectionModel>

namespace glyphscope::gui {

/// What is open and what is being done to it, with no widgets. The item in view is read by itself, ahead of any
/// batch, and one reading runs at a time.
class Workbench : public QObject {
    Q_OBJECT

public:
    Workbench(const ModelStore& store, const std::filesystem::path& pluginFolder);

    ItemListModel& items() { return items_; }
    LineListModel& lines() { return lines_; }
    QItemSelectionModel& selectedLines() { return selectedLines_; }

    int currentRow() const { return currentRow_; }
    /// Null while nothing is open.
    const Page* currentPage() const { return currentRow_ >= 0 ? &items_.pages()[currentRow_] : nullptr; }
    /// Null while it is decoded, or if that failed.
    const Picture& picture() const { return picture_; }
    /// Set while anything slow is going on.
    std::optional<Progress> progress() const;
    bool isAboutToRead() const { return wantsCurrent_; }

    /// Replaces the open items, unless `paths` hold none.
    void open(const QStringList& paths);
    void close();
    void show(int row);

    /// A name as `--model` takes it; empty for the default. Results of the model before are dropped.
    void setModel(const QString& model);
    const QString& model() const { return model_; }

    /// Decodes and reads the item in view again.
    void readCurrent();
    /// Reads every item that has no result yet.
    void readAll();
    void cancel();

Q_SIGNALS:
    void opened(const QStringList& paths);
    void pictureChanged();
    /// Any of the getters may have a new value.
    void changed();
    void modelReady(const QString& model, const QString& standInReason);
    void modelFailed(const QString& message);
    void openFailed(const QString& message);

private:
    void decodeCurrent();
    void settle(int row, std::optional<PageResult> result, const QString& error);
    void advance();
    void startReading(int row);

    ItemListModel items_;
    LineListModel lines_;
    QItemSelectionModel selectedLines_{&lines_};
    Picture picture_;
    QString model_;
    int modelChoice_ = 0;
    int currentRow_ = -1;
    bool wantsCurrent_ = false;
    std::optional<int> batchRow_; ///< Every row before it is settled.
    int readingRow_ = -1;
    bool modelIsReady_ = false;
    Progress readingProgress_;

    Engine engine_;
    Worker files_; ///< Apart from the engine, so that an image shows while another is being read.
    Ticket listing_;
    Ticket decoding_;
    Ticket reading_;
};

} // namespace glyphscope::gui
