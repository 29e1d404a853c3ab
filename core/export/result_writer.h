#pragma once

#include "core/qt/safe_file.h"
#include "core/results/page_result.h"

namespace glyphscope {

class Form;

/// What one file of results is to hold.
struct OutputRequest {
    Task task = Task::Text;
    std::vector<Item> items{};
    ByteSink sink{};
    QString path{}; ///< Of the file, if the sink fills one. Markdown keeps its pictures beside it.
    /// Some line has a class, or some object a text. Only a person's labels do, and CSV then needs another column.
    bool hasSecondCaptions = false;
    bool isUpright = false; ///< A PDF turns each page so that its text is upright.
    /// With one that has fields, CSV is the table of those.
    std::shared_ptr<const Form> form{};
};

/// Writes the results of some items as one file, in one format.
class ResultWriter {
public:
    explicit ResultWriter(const OutputRequest& request) : sink_(request.sink) {}
    ResultWriter(const ResultWriter&) = delete;
    ResultWriter& operator=(const ResultWriter&) = delete;
    virtual ~ResultWriter() = default;

    /// The slow part of add(), which any threads may do beforehand, at once. `number` counts the items from 1.
    virtual QByteArray render(const PageResult& page, int number) const = 0;
    /// In the items' order. Unless the format `embedsImages`, `page` may hold no more than its item.
    virtual void add(const PageResult& /*page*/, const QByteArray& rendered) { sink_(rendered); }
    virtual void finish() {}
    /// What the file has lost so far, such as a PDF's signature. Each names its input.
    virtual QStringList warnings() const { return {}; }
    /// False if a page did not give what was asked for. A warning then says so.
    virtual bool isComplete() const { return true; }

protected:
    const ByteSink& sink() const { return sink_; }

private:
    ByteSink sink_;
};

} // namespace glyphscope
