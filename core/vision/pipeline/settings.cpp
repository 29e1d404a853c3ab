#include "core/vision/pipeline/settings.h"

#include "core/base/error.h"
#include "core/base/files.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace glyphscope {
namespace {

using enum SettingInfo::Kind;

std::string textOf(float number) {
    std::array<char, 64> digits{};
    return {digits.data(), std::to_chars(digits.begin(), digits.end(), number, std::chars_format::fixed).ptr};
}

/// Separated by commas or spaces. None if anything else is there.
std::vector<float> numbersIn(std::string_view text) {
    std::vector<float> numbers;
    for (text = trimmed(text); !text.empty();) {
        const auto [end, problem] = std::from_chars(text.begin(), text.end(), numbers.emplace_back());
        text = trimmed({end, text.end()});
        if (problem != std::errc()) {
            return {};
        }
        text = trimmed(text.substr(text.starts_with(',') ? 1 : 0));
    }
    return numbers;
}

std::string checked(const SettingInfo::Range& info, const std::string& value) {
    if (info.kind == Text) {
        if (static_cast<float>(value.size()) > info.most) {
            fail(ErrorKind::Limit, "is longer than the limit of ", static_cast<int>(info.most), " bytes");
        }
        return std::string(trimmed(value));
    }
    if (info.kind == Choice) {
        std::string word = lowerCase(std::string(trimmed(value)));
        if (std::ranges::count(info.choices, word) == 0) {
            fail(ErrorKind::BadInput, "takes ", listed(info.choices, " or "), ", not '", value, "'");
        }
        return word;
    }
    std::vector<float> numbers = numbersIn(value);
    if (info.kind == Triple && numbers.size() == 1) {
        numbers.resize(3, numbers.front());
    }
    const auto fits = [&](float number) {
        return number >= info.least && number <= info.most && (info.kind != Whole || std::trunc(number) == number);
    };
    if (numbers.size() != (info.kind == Triple ? 3U : 1U) || !std::ranges::all_of(numbers, fits)) {
        fail(ErrorKind::BadInput, "takes ",
             info.kind == Triple  ? "three numbers"
             : info.kind == Whole ? "a whole number"
                                  : "a number",
             " from ", info.least, " to ", info.most, ", not '", value, "'");
    }
    std::vector<std::string> texts(numbers.size());
    std::ranges::transform(numbers, texts.begin(), textOf);
    return listed(texts);
}

} // namespace

// The choices stand in the order of the enumerations that they are read into.
std::span<const SettingInfo> allSettings() {
    using enum RegionKind;
    using Range = SettingInfo::Range;
    const std::vector boxes{Line, Object};
    const std::vector input{Object, ImageClass};
    const Range share{Number, 0, 1};
    const auto oneOf = [](std::vector<std::string> choices) { return Range{Choice, 0, 0, std::move(choices)}; };
    // clang-format off
    // Translated where shown.
    static const std::vector<SettingInfo> kAll{
        {"find", "Find", {Object}, {Text, 0, 100000},
         "What to find, in English and with commas between, for a model that finds by words."},
        {"examples", "Examples", {}, {Text, 0, 1000000}, "What the example objects look like to the model."},
        {"max-side", "Longest side", boxes, {Whole, 32, 8192},
         "Images are scaled down to this many pixels before text is looked for. Unless you change it, long images and "
         "those with small print are searched in tiles instead."},
        {"min-side", "Shortest side", boxes, {Whole, 0, 8192},
         "Smaller images are scaled up towards this many pixels before text is looked for."},
        {"pixel-threshold", "Pixel threshold", boxes, share, "A pixel counts as text above this probability."},
        {"dilation", "Dilation", boxes, oneOf({"off", "on"}), "Grows the text pixels by one, to join broken lines."},
        {"box-score", "Box score", boxes, oneOf({"rectangle", "outline"}),
         "Whether a box of text is scored over its rectangle or its exact outline."},
        {"box-threshold", "Box threshold", boxes, share, "The lowest mean probability of a box of text."},
        {"unclip-ratio", "Box growth", boxes, {Number, 0, 100},
         "How far a box of text is grown around the core that the detector marks."},
        {"orientation", "Turn lines", {Line}, oneOf({"auto", "model", "off"}),
         "Which lines are also read upside down: doubtful ones and those that the orientation model marks, the marked "
         "ones only, or none."},
        {"orientation-threshold", "Turn threshold", {Line}, share,
         "The orientation model marks a line above this score."},

        {"input-width", "Input width", input, {Whole, 1, 4096}, "The width at which the network sees the image."},
        {"input-height", "Input height", input, {Whole, 1, 4096}, "The height at which the network sees the image."},
        {"resize", "Resizing", input, oneOf({"stretch", "letterbox", "corner", "crop", "fit", "line"}),
         "How the image gets that size: stretched, padded around it, padded to the right and below, cropped to its "
         "centre, scaled to fit either way with no padding, or as a line of text."},
        {"crop-share", "Crop share", input, {Number, 0.1F, 1}, "The share of the shorter side that cropping keeps."},
        {"channels", "Channel order", input, oneOf({"bgr", "rgb"}), "The order of the colours."},
        {"pixel-range", "Pixel range", input, oneOf({"0-1", "0-255"}),
         "The range of a colour before the mean is taken off."},
        {"mean", "Mean", input, {Triple, -255, 255}, "Taken off each channel."},
        {"std", "Deviation", input, {Triple, 0.001F, 255}, "Each channel is then divided by this."},
        {"layout", "Output layout", {Object}, oneOf({"yolov5", "yolox", "yolov8"}),
         "Rows of centre, size, objectness and classes; the same but relative to grid cells; or without objectness."},
        {"nms", "Suppression", {Object}, oneOf({"none", "iou", "greedy", "diou"}),
         "How the overlap of two boxes of one class is measured."},
        {"nms-threshold", "Overlap limit", {Object}, share,
         "Of two boxes that overlap more, the weaker one is dropped."},
        {"max-boxes", "Most boxes", boxes, {Whole, 1, 10000}, "The most boxes kept in one image."},
        {"top", "Classes shown", {ImageClass}, {Whole, 1, 100000}, "How many of the best classes are given."},
        {"threshold", "Lowest score", {Line, Object, ImageClass}, share, "The lowest score kept."},
    };
    // clang-format on
    return kAll;
}

const SettingInfo& Settings::infoOf(const std::string& key) {
    const auto found = std::ranges::find_if(allSettings(), [&](const SettingInfo& info) { return key == info.key; });
    if (found == allSettings().end()) {
        fail(ErrorKind::BadInput, "is not a setting");
    }
    return *found;
}

void Settings::set(const std::string& key, const std::string& value) {
    std::string text = checked(infoOf(key).range, value);
    values_[key] = std::move(text);
}

void Settings::set(const std::string& key, float value) {
    within(key, [&] { set(key, textOf(value)); });
}

void Settings::set(const std::string& key, const std::array<float, 3>& values) {
    within(key, [&] { set(key, join(textOf(values[0]), ',', textOf(values[1]), ',', textOf(values[2]))); });
}

float Settings::number(const std::string& key) const {
    return numbersIn(values_.at(key)).at(0);
}

std::array<float, 3> Settings::triple(const std::string& key) const {
    const std::vector<float> numbers = numbersIn(values_.at(key));
    return {numbers.at(0), numbers.at(1), numbers.at(2)};
}

std::ptrdiff_t Settings::choiceIndex(const std::string& key) const {
    const std::vector<std::string>& choices = infoOf(key).range.choices;
    return std::ranges::find(choices, values_.at(key)) - choices.begin();
}

void Settings::merge(const Settings& changes) {
    for (const auto& [key, value] : changes.values_) {
        values_[key] = value;
    }
}

Settings Settings::changedBy(const Settings& changes) const {
    Settings changed = *this;
    for (const auto& [key, value] : changes.values_) {
        if (has(key)) {
            changed.values_[key] = value;
        }
    }
    return changed;
}

} // namespace glyphscope
