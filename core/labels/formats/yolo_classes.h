#pragma once

#include "core/labels/formats/remarks.h"
#include "core/labels/shapes/skeleton.h"

#include <QHash>
#include <QSet>

namespace glyphscope {

/// What a YOLO set's data.yaml, classes.txt or .names file says.
struct YoloClasses {
    static constexpr int kMost = 100'000;

    QString file{};
    /// By number. Each is unlike the others, and one that has no name gets its number.
    QStringList names{};
    QSet<int> blankLines{}; ///< The numbers of the classes that a text file has a blank line for.
    bool isYaml = false;
    int keyPointNumbers = 0; ///< How many follow each box, by `kpt_shape`.
    int numbersPerKeyPoint = 3;
    QHash<int, Skeleton> skeletons{}; ///< By class.
    QList<int> mirror{};              ///< `flip_idx`, for the classes that have no skeleton there.
};

/// Errors name the file. Nothing can be imported after one, as any class might be wrong.
YoloClasses readYoloClasses(const QString& file, Remarks& remarks);
/// From the nearest list, in `folder` or up to two above it. Without any, there are no names.
YoloClasses findYoloClasses(const QString& folder, Remarks& remarks);

} // namespace glyphscope
