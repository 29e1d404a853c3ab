#pragma once

#include "core/workspace/result_formats.h"
#include "core/workspace/searchable_pdf.h"

namespace glyphscope {

/// The results of some items as one file. Pages go to the sink as they come, but for those of a PDF.
class ResultWriter {
public:
    /// Picture is for one item only.
    ResultWriter(ResultFormat format, Task task, const std::vector<Item>& items, ByteSink sink);

    void add(const PageResult& page);
    void finish();

private:
    ResultFormat format_;
    bool titlesPages_;
    ByteSink sink_;
    std::unique_ptr<SearchablePdf> pdf_;
    int pages_ = 0;
};

/// Replaces a file, whole or not at all, by what `write` gives to its sink. Errors name the file.
void saveStreamed(const QString& path, const std::function<void(const ByteSink&)>& write);

} // namespace glyphscope
