#pragma once

#include "core/input/pdf_pages.h"
#include "core/models/model_choice.h"
#include "gui/state/item_list_model.h"
#include "gui/state/picture.h"
#include "gui/state/store_sync.h"
#include "gui/widgets/progress.h"

namespace glyphscope::gui {

/// The images that are open, and the one in view.
class OpenImages : public QObject {
    Q_OBJECT

public:
    ItemListModel& items() { return items_; }
    StoreSync& storeSync() { return storeSync_; }
    const std::shared_ptr<PdfSource>& pdfSource() const { return pdfSource_; }

    /// -1 while nothing is open.
    int currentRow() const { return currentRow_; }
    /// Null while nothing is open. Valid until other items are opened or added.
    const Page* currentPage() const { return currentRow_ >= 0 ? &items_.pages()[currentRow_] : nullptr; }
    /// In order. The one in view, unless several are selected.
    std::vector<int> selectedRows() const;
    void setSelectedRows(std::vector<int> rows) { selectedRows_ = std::move(rows); }
    /// Null while it is decoded, or if that failed.
    const Picture& picture() const { return picture_; }
    bool isListing() const { return listing_.isHeld(); }
    bool isDecoding() const { return decoding_.isHeld(); }

    /// Replaces the open items, unless `paths` hold none, and shows the file `first` if it is among them.
    void open(const QStringList& paths, const QString& first = {});
    /// A folder that has no images of its own gives those of its subfolders anyway.
    void setOpensSubfolders(bool opens) { opensSubfolders_ = opens; }
    /// Opens the images among `paths`, and reports the parts of a model.
    void accept(const QStringList& paths);
    /// Adds an image to the end of the list, and shows it.
    void append(const QString& path);
    void stopListing();
    /// Does nothing, and returns false, if the user wants to keep what could not be saved.
    bool close();
    void show(int row);
    /// Anew, from its file.
    void decodeCurrent();

Q_SIGNALS:
    void opened(const QStringList& paths);
    void openFailed(const QString& message);
    void modelDropped(const glyphscope::ModelChoice& parts);
    /// isListing() has changed.
    void listingChanged();
    /// The last moment to finish an edit of the item in view.
    void aboutToLeave();
    /// The last moment to change the labels of any item. The closing may still be called off.
    void aboutToClose();
    /// The rows are about to end, and all work on them must.
    void closing();
    void closed();
    /// Another row is in view.
    void moved();
    void pictureChanged();
    void decodingBegan();
    /// Also if it has failed.
    void decodingEnded();

private:
    void failListing(const QString& message);

    ItemListModel items_;
    StoreSync storeSync_{items_};
    std::shared_ptr<PdfSource> pdfSource_ = std::make_shared<PdfSource>();
    Picture picture_;
    int currentRow_ = -1;
    std::vector<int> selectedRows_;
    bool opensSubfolders_ = false;
    Worker files_; ///< Apart from the engine, so that an image shows while another is being read.
    Ticket listing_;
    Ticket decoding_;
};

} // namespace glyphscope::gui
