#pragma once

#include "cli/arguments.h"
#include "cli/console.h"
#include "core/batch/journal.h"
#include "core/batch/page_scheduler.h"
#include "core/export/output_formats.h"
#include "core/fields/form.h"
#include "core/qt/safe_file.h"

#include <mutex>

namespace glyphscope {
class LabelStore;
}

namespace glyphscope::cli {

/// Where a batch's results go. A new file is written page by page; one that has contents is replaced at the end, if
/// any page was read. A new file of JSON Lines is its own journal. Any other has one beside it until it is complete,
/// and is written anew from that when the run is resumed.
class Destination {
public:
    static QList<QCommandLineOption> optionsFor(Task task);
    /// Checks the flags, and touches no file but that of the zones.
    Destination(const Arguments& arguments, Task task);

    const OutputFormat& format() const { return format_; }
    const std::optional<ZoneSet>& zones() const { return zones_; }
    /// Before open(), if there are zones.
    void setForm(std::shared_ptr<const Form> form) { form_ = std::move(form); }

    /// Throws if the output would replace an input, or another run is writing it. It takes a folder of earlier
    /// results out of the items.
    void claim(std::vector<Item>& items);
    /// Whether the results of this many items are stored with their keys.
    bool needsKeys(std::size_t items) const;
    /// `run` is the RunKey's, if keys are needed.
    void open(const std::vector<Item>& items, const LoadedModel& loaded, const QString& run);

    // Any thread may call these four. An Error of kind Storage from a delivery means that nothing more can be written.

    /// Whether an earlier run has a result for it, which may be outdated.
    bool mentions(const Item& item) const { return journal_ && journal_->mentions(item); }
    bool has(const Item& item, const QString& key) const { return journal_ && journal_->has(item, key); }
    Delivery prepare(PageResult page, std::size_t index);
    Delivery repeat(const Item& item, std::size_t index);

    /// After a failure the journal stays, so that a resumed run tries only what failed.
    /// Returns false if the output lacks something, which it has said.
    bool finish(bool isComplete);

private:
    void openJournal(const std::vector<Item>& items, const QString& model, const QString& run);
    void openWriter(const std::vector<Item>& items);
    void openFilePerInput(const std::vector<Item>& items);
    void makeFolder() const;
    /// For all but the journal.
    Delivery prepareOutput(PageResult page, std::size_t index);
    PageResult corrected(PageResult page);
    QString journalPath() const;

    Task task_;
    std::optional<ZoneSet> zones_;
    std::shared_ptr<const Form> form_;
    const OutputFormat& format_;
    bool isUpright_;
    QString path_;
    bool resumes_;
    std::optional<OutputLock> lock_;
    QStringList pageFiles_;                 ///< If each page gets a file in a folder.
    std::unique_ptr<Output> output_;        ///< What is written as it comes,
    std::unique_ptr<SafeFile> replacement_; ///< or else what takes the file's place at the end.
    std::unique_ptr<Journal> journal_;
    std::unique_ptr<ResultWriter> writer_;
    bool hasFilePerInput_ = false;
    bool hasPages_ = false;
    std::mutex labelsMutex_;
    std::shared_ptr<LabelStore> labels_; ///< Of the latest page's folder.
};

} // namespace glyphscope::cli
