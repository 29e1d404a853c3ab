#pragma once

#include "core/structure/document_reader.h"
#include "gui/state/folder/page_snapshot.h"

#include <mutex>

namespace glyphscope::gui {

struct DocumentChoice : StructureChoice {
    bool usesPdfText = true;
    friend bool operator==(const DocumentChoice&, const DocumentChoice&) = default;
};

/// Makes documents of open pages with one choice of models, which it loads when they are first needed. Any threads may
/// use it.
class DocumentMaker {
public:
    struct Reader {
        std::weak_ptr<Pipeline> pipeline{};
        std::weak_ptr<Backend> backend{};
        Settings settings{};
    };

    struct Result {
        PageResult read;  ///< The model's lines, or the PDF's own.
        PageResult shown; ///< With a person's corrections, and always with a layout.
    };

    DocumentMaker(const ModelStore& store, DocumentChoice choice, Reader reader)
        : store_(store), choice_(std::move(choice)), reader_(std::move(reader)) {}

    /// Whether the page can do without being read.
    bool takesOwnTextOf(const Item& item) const;
    /// None if the page has no lines yet. `image` may be null. Errors name the file.
    std::optional<Result> pageOf(const PageSnapshot& page, QImage image, const DownloadControl& control);
    /// Of the models that could not be had. Each is given once.
    QStringList takeWarnings();

private:
    StructureOptions structure(const DownloadControl& control);

    const ModelStore& store_;
    DocumentChoice choice_;
    Reader reader_;
    std::mutex loading_;
    std::optional<StructureOptions> structure_;
    std::mutex warningMutex_;
    QStringList warnings_;
};

} // namespace glyphscope::gui
