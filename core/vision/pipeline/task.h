#pragma once

#include "core/vision/pipeline/region.h"

#include <optional>
#include <span>
#include <string_view>

namespace glyphscope {

enum class Task { Text, Detection, Classification, Segmentation };

/// All that the front ends know of a task. They ask what it finds, and never which task it is.
struct TaskInfo {
    /// What the window calls things, in English.
    struct Words {
        const char* purpose;
        const char* verb;
        const char* verbAll;
        const char* activity;
        const char* results;
        const char* pending;
        const char* nothing;
        const char* one;
        const char* many;
    };

    Task task;
    RegionKind finds;
    const char* command; ///< Also its name in results and in the catalogue.
    const char* summary; ///< For the list of commands.
    const char* help;
    const char* defaultModel; ///< For the help.
    Words words;
};

std::span<const TaskInfo> allTasks();
const TaskInfo& infoOf(Task task);
std::optional<Task> taskNamed(std::string_view command);
/// "ocr, detect, classify"
std::string listedTaskNames();

inline bool readsText(Task task) {
    return infoOf(task).finds == RegionKind::Line;
}

inline bool findsObjects(Task task) {
    return infoOf(task).finds == RegionKind::Object;
}

inline bool classifiesImages(Task task) {
    return infoOf(task).finds == RegionKind::ImageClass;
}

/// Its catalogue models wait for a person's points and boxes, and find nothing in a page by themselves.
inline bool needsPrompts(Task task) {
    return task == Task::Segmentation;
}

} // namespace glyphscope
