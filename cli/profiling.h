#pragma once

#include "cli/arguments.h"
#include "core/workspace/cost_tables.h"
#include "core/workspace/item.h"

namespace glyphscope::cli {

/// The flags that time a command's jobs, and the reports that they ask for.
class Profiling {
public:
    using Report = std::shared_ptr<const JobReport>;

    static QList<QCommandLineOption> options();

    explicit Profiling(const Arguments& arguments);

    /// Throws if a report would replace one of them.
    void protect(const std::vector<Item>& inputs) const;
    bool isWanted() const;
    /// Runs a job as often as --repeat says. Without a recorder, which it gets if reports are wanted, it returns null.
    void measure(const std::function<Report(Recorder*)>& job);
    /// Writes the files, and prints the figures on standard error.
    void finish() const;

private:
    const Arguments& arguments_;
    Grouping grouping_;
    std::vector<Costs> rounds_; ///< Each over all inputs.
    std::vector<Report> traced_;
    std::size_t peakBytes_ = 0;
    std::string backend_;
};

/// Numbers stand to the right. Columns that are empty, or whose keys are in `without`, are left out.
QString formatFigures(const Table& table, const QStringList& without = {});

} // namespace glyphscope::cli
