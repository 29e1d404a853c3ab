#include "gui/results/result_saver.h"

#include "core/export/overwrite_check.h"
#include "core/qt/qt_strings.h"
#include "core/qt/safe_file.h"
#include "gui/jobs/task_words.h"
#include "gui/state/workbench.h"
#include "gui/widgets/file_dialogs.h"
#include "gui/widgets/notices/notice_bar.h"

#include <QEventLoop>
#include <QMessageBox>
#include <QPushButton>

namespace glyphscope::gui {
namespace {

/// Gives the result of a page that has none yet, by its place among the pages.
using ResultSource = std::function<std::optional<PageResult>(std::size_t)>;

/// Returns the writer's warnings.
QStringList writeResults(const SaveTarget& target, Task task, const std::vector<Page>& pages, const RunContext& context,
                         const ResultSource& source = {}) {
    std::vector<Item> items(pages.size());
    std::ranges::transform(pages, items.begin(), &Page::item);
    const auto hasSecondCaption = [](const Region& region) { return !region.secondCaption().empty(); };
    const bool hasSecondCaptions = std::ranges::any_of(pages, [&](const Page& page) {
        return page.result && std::ranges::any_of(page.result->regions, hasSecondCaption);
    });
    SafeFile file(target.path);
    const auto write = [&](const QByteArray& bytes) {
        context.checkpoint();
        file.write(bytes);
    };
    const std::unique_ptr<ResultWriter> writer = target.format->makeWriter({.task = task,
                                                                            .items = items,
                                                                            .sink = write,
                                                                            .path = target.path,
                                                                            .hasSecondCaptions = hasSecondCaptions,
                                                                            .isUpright = target.isUpright});
    int number = 0;
    for (const Page& page : pages) {
        context.checkpoint();
        if (std::optional<PageResult> result = source ? source(&page - pages.data()) : page.result) {
            result->item = page.item; // A stored one does not know how many pages its file has.
            ++number;
            writer->add(*result, writer->render(*result, number));
        }
    }
    writer->finish();
    file.commit();
    return writer->warnings();
}

/// What the saved file lacks, in sentences.
QStringList omissionsFrom(const std::vector<Page>& pages) {
    QStringList omissions;
    if (const auto unread = std::ranges::count_if(pages, [](const Page& page) { return !page.result; }); unread > 0) {
        omissions << ResultSaver::tr("The saved file has nothing for the images that have no result: %L1 of %L2.")
                         .arg(unread)
                         .arg(pages.size());
    }
    QStringList warnings;
    for (const Page& page : pages) {
        for (const QString& warning : page.result ? page.result->warnings : QStringList()) {
            warnings << page.item.shortName() + ": " + warning;
        }
    }
    omissions += warnings.mid(0, 1);
    if (warnings.size() > 1) {
        omissions << ResultSaver::tr("Further warnings, which show beside their images: %L1.").arg(warnings.size() - 1);
    }
    return omissions;
}

} // namespace

ResultSaver::ResultSaver(QWidget& window, Workbench& workbench, NoticeBar& notice)
    : window_(window), workbench_(workbench), notice_(notice) {
    // Queued, since saving asks the view, which may be in the middle of a change.
    connect(&workbench.view(), &ResultView::changed, this, &ResultSaver::writeWhatIsRead, Qt::QueuedConnection);
    connect(&workbench.images(), &OpenImages::closing, this, [this] {
        for (const Waiting& each : std::exchange(waiting_, {})) {
            reportFailure(tr("The images for %1 were closed before they were read.").arg(each.target.path));
        }
    });
}

std::vector<int> ResultSaver::unreadAmong(const std::vector<int>& rows, const OutputFormat& format) const {
    std::vector<int> unread;
    std::ranges::set_intersection(rows, workbench_.images().items().unreadRows(), std::back_inserter(unread));
    if (format.isDocument) {
        std::erase_if(unread, [this](int row) {
            return workbench_.documents().maker()->takesOwnTextOf(workbench_.images().items().pages()[row].item);
        });
    }
    return unread;
}

std::optional<bool> ResultSaver::asksToReadFirst(std::size_t unread, std::size_t all) {
    QMessageBox question(QMessageBox::NoIcon, tr("Save results"),
                         tr("%L1 of the %L2 images have no result yet.").arg(unread).arg(all), QMessageBox::Cancel,
                         &window_);
    QPushButton* read = question.addButton(tr("%1 and save").arg(wordsFor(workbench_.model().traits().task).verb),
                                           QMessageBox::AcceptRole);
    const QPushButton* without = question.addButton(tr("Save without them"), QMessageBox::ActionRole);
    question.setDefaultButton(read);
    question.exec();
    return question.clickedButton() == read || question.clickedButton() == without
               ? std::optional(question.clickedButton() == read)
               : std::nullopt;
}

void ResultSaver::save(const std::vector<int>& rows) {
    const ItemListModel& items = workbench_.images().items();
    const std::array ends{items.pages()[rows.front()].item, items.pages()[rows.back()].item};
    const auto isStillOpen = [&] { return items.rowOf(ends[0]) >= 0 && rows.back() < items.rowCount(); };
    try {
        const SaveTarget target = askWhereToSave(&window_, ends[0], workbench_.view().regions().task(), ends[1]);
        if (target.path.isEmpty() || !isStillOpen()) {
            return;
        }
        refuseToOverwrite(target.path, {ends[0], ends[1]}, target.format);
        const std::vector<int> unread = unreadAmong(rows, *target.format);
        const std::optional<bool> readsFirst = unread.empty() ? false : asksToReadFirst(unread.size(), rows.size());
        if (!readsFirst || !isStillOpen()) {
            return;
        }
        if (*readsFirst) {
            waiting_.push_back({target, rows});
            workbench_.queue().readRows(unread);
        } else {
            write(target, rows);
        }
    } catch (const Error& error) {
        reportFailure(describe(error));
    }
}

void ResultSaver::writeWhatIsRead() {
    if (waiting_.empty() || workbench_.queue().hasBatch()) {
        return;
    }
    for (const Waiting& each : std::exchange(waiting_, {})) {
        unreadAmong(each.rows, *each.target.format).empty()
            ? write(each.target, each.rows)
            : reportFailure(tr("The run was stopped before %1 had all its images.").arg(each.target.path));
    }
}

void ResultSaver::write(const SaveTarget& target, const std::vector<int>& rows) {
    const Task task = workbench_.view().regions().task();
    try {
        std::vector<Item> open(workbench_.images().items().pages().size());
        std::ranges::transform(workbench_.images().items().pages(), open.begin(), &Page::item);
        refuseToOverwrite(target.path, open, target.format);
        if (target.format->isDocument) {
            writeDocument(target, rows);
            return;
        }
        std::vector<Page> pages;
        pages.reserve(rows.size());
        for (const int row : rows) {
            pages.push_back(workbench_.view().shownPage(row));
        }
        if (!target.format->isBinary) {
            reportSuccess(target.path, writeResults(target, task, pages, {}) + omissionsFrom(pages));
            return;
        }
        startSaving(target.path, [target, task, pages](const JobLink& link) {
            return writeResults(target, task, pages, {link.stop()}) + omissionsFrom(pages);
        });
    } catch (const Error& error) {
        reportFailure(describe(error));
    }
}

void ResultSaver::writeDocument(const SaveTarget& target, const std::vector<int>& rows) {
    std::vector<PageSnapshot> snapshots;
    for (auto& [row, snapshot] :
         snapshotsOf(workbench_, [&](int each) { return std::ranges::binary_search(rows, each); })) {
        snapshots.push_back(std::move(snapshot));
    }
    startSaving(target.path, [this, target, snapshots, maker = workbench_.documents().maker()](const JobLink& link) {
        const auto report = [&](const Progress& progress) {
            link.send([this, progress] {
                progress_ = progress;
                Q_EMIT changed();
            });
        };
        const DownloadControl control{link.stop(),
                                      [&](qint64 done, qint64 total) { report(Progress::ofDownload(done, total)); }};
        std::vector<Page> pages(snapshots.size());
        std::ranges::transform(snapshots, pages.begin(), [](const PageSnapshot& each) { return Page{each.item}; });
        const QStringList warnings =
            writeResults(target, Task::Text, pages, {link.stop()}, [&](std::size_t index) -> std::optional<PageResult> {
                report({tr("Saving"), static_cast<double>(index) / static_cast<double>(pages.size())});
                const std::optional<DocumentMaker::Result> made = maker->pageOf(snapshots[index], {}, control);
                if (!made) {
                    return std::nullopt;
                }
                pages[index].result = PageResult{.item = pages[index].item, .warnings = made->shown.warnings};
                return made->shown;
            });
        return maker->takeWarnings() + warnings + omissionsFrom(pages);
    });
}

void ResultSaver::startSaving(const QString& path, const std::function<QStringList(const JobLink&)>& work) {
    const auto saving = saving_.insert(saving_.end(), {path});
    const auto done = [this, saving, path](const QStringList& omissions) {
        saving_.erase(saving);
        reportSuccess(path, omissions);
    };
    saving->ticket = worker_.start(work, done, [this, saving](const QString& message) {
        saving_.erase(saving);
        reportFailure(message);
    });
    progress_ = {tr("Saving")};
    Q_EMIT changed();
}

void ResultSaver::reportSuccess(const QString& path, const QStringList& omissions) {
    Q_EMIT saved(path);
    if (!omissions.isEmpty()) {
        notice_.present({omissions.join('\n'), false});
    }
    Q_EMIT changed();
}

void ResultSaver::reportFailure(const QString& message) {
    ++failures_;
    notice_.present({tr("The results were not saved. %1").arg(message)});
    Q_EMIT changed();
}

std::optional<Progress> ResultSaver::progress() const {
    return saving_.empty() ? std::nullopt : std::optional(progress_);
}

void ResultSaver::cancel() {
    QStringList paths;
    for (const Saving& saving : saving_) {
        paths << saving.path;
    }
    saving_.clear();
    if (!paths.isEmpty()) {
        reportFailure(tr("Saving %1 was stopped.").arg(paths.join(", ")));
    }
}

bool ResultSaver::waitUntilSaved() {
    const int failuresBefore = failures_;
    if (!saving_.empty() || !waiting_.empty()) {
        notice_.present({tr("The window closes once %1 is saved.")
                             .arg(waiting_.empty() ? saving_.back().path : waiting_.back().target.path),
                         false});
    }
    while (!saving_.empty() || !waiting_.empty()) {
        QEventLoop loop;
        connect(this, &ResultSaver::changed, &loop, &QEventLoop::quit);
        if (loop.exec() != 0) { // The program is ending.
            return false;
        }
    }
    return failures_ == failuresBefore;
}

} // namespace glyphscope::gui
