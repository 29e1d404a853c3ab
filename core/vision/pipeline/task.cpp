#include "core/vision/pipeline/task.h"

#include "core/base/error.h"

namespace glyphscope {

namespace {

constexpr std::array kTasks{
    TaskInfo{.task = Task::Text,
             .finds = RegionKind::Line,
             .command = "ocr",
             .summary = "Reads the text in images, PDFs and folders",
             .help = "Reads the text in images.",
             .defaultModel = "PP-OCRv6-small",
             .words = {.purpose = translatable("Read text"),
                       .verb = translatable("Read"),
                       .verbAll = translatable("Read all"),
                       .activity = translatable("Reading"),
                       .results = translatable("Text"),
                       .pending = translatable("Not read yet"),
                       .nothing = translatable("No text"),
                       .one = translatable("1 line"),
                       .many = translatable("%L1 lines")}},
    TaskInfo{.task = Task::Detection,
             .finds = RegionKind::Object,
             .command = "detect",
             .summary = "Finds objects in images",
             .help = "Finds objects in images, and prints each one's label, score, left, top, right and bottom.",
             .defaultModel = "DETR-ResNet-50",
             .words = {.purpose = translatable("Find objects"),
                       .verb = translatable("Detect"),
                       .verbAll = translatable("Detect all"),
                       .activity = translatable("Detecting"),
                       .results = translatable("Objects"),
                       .pending = translatable("Not searched yet"),
                       .nothing = translatable("No objects"),
                       .one = translatable("1 object"),
                       .many = translatable("%L1 objects")}},
    TaskInfo{.task = Task::Classification,
             .finds = RegionKind::ImageClass,
             .command = "classify",
             .summary = "Gives the best classes of images",
             .help = "Prints the best classes of images, with their scores.",
             .defaultModel = "ResNet-50",
             .words = {.purpose = translatable("Classify images"),
                       .verb = translatable("Classify"),
                       .verbAll = translatable("Classify all"),
                       .activity = translatable("Classifying"),
                       .results = translatable("Classes"),
                       .pending = translatable("Not classified yet"),
                       .nothing = translatable("No class"),
                       .one = translatable("1 class"),
                       .many = translatable("%L1 classes")}},
    TaskInfo{.task = Task::Segmentation,
             .finds = RegionKind::Object,
             .command = "segment",
             .summary = "Outlines what is at a point or in a box",
             .help = "Outlines what is at some points or in a box, the best mask first. A segmentation detector needs "
                     "neither. Only --format jsonl holds the masks.",
             .defaultModel = "SAM-2.1-tiny",
             .words = {.purpose = translatable("Outline objects"),
                       .verb = translatable("Detect"),
                       .verbAll = translatable("Detect all"),
                       .activity = translatable("Outlining"),
                       .results = translatable("Objects"),
                       .pending = translatable("Not searched yet"),
                       .nothing = translatable("No objects"),
                       .one = translatable("1 object"),
                       .many = translatable("%L1 objects")}},
};

} // namespace

std::span<const TaskInfo> allTasks() {
    return kTasks;
}

const TaskInfo& infoOf(Task task) {
    return *std::ranges::find(kTasks, task, &TaskInfo::task);
}

std::optional<Task> taskNamed(std::string_view command) {
    const auto* found = std::ranges::find(kTasks, command, &TaskInfo::command);
    return found != kTasks.end() ? std::optional(found->task) : std::nullopt;
}

std::string listedTaskNames() {
    std::array<const char*, kTasks.size()> names{};
    std::ranges::transform(kTasks, names.begin(), &TaskInfo::command);
    return listed(names);
}

} // namespace glyphscope
