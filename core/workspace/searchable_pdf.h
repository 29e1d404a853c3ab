#pragma once

#include "core/workspace/page_result.h"

#include <functional>
#include <memory>

namespace glyphscope {

using ByteSink = std::function<void(const QByteArray&)>;

/// Pages with their text laid invisibly over them. A PDF's page keeps its own content, and an image becomes one.
/// Pictures are read again while the file is written, one at a time. Errors name the file.
class SearchablePdf {
public:
    /// If `items` are all the pages of one PDF, the result is that document, with its bookmarks, forms and password.
    explicit SearchablePdf(const std::vector<Item>& items);
    ~SearchablePdf();

    void add(const PageResult& page);
    void write(const ByteSink& sink);

    /// Whether a file was written by this class.
    static bool wrote(const QString& path);

private:
    class Document;
    std::unique_ptr<Document> document_;
};

} // namespace glyphscope
