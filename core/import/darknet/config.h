#pragma once

#include "core/graph/shape.h"

#include <map>
#include <string_view>

namespace glyphscope::darknet {

/// One [section] of a cfg file. Numbers are read from the start of a value, as Darknet reads them.
struct Section {
    std::string type;
    int line = 0;
    std::map<std::string, std::string> options{};

    std::string text(const std::string& key, const std::string& fallback) const;
    std::vector<float> numbers(const std::string& key) const;
    float number(const std::string& key, float fallback) const;
    Shape integers(const std::string& key) const;
    Dim integer(const std::string& key, Dim fallback) const;

    bool isHead() const { return type == "yolo" || type == "yolo4"; }
};

/// How to decode one output of the network.
struct Head {
    Dim classes = 0;
    std::vector<float> anchors{}; ///< Widths and heights in turn, in the network's pixels.
    float centreScale = 1;        ///< scale_x_y
    bool activated = false;       ///< new_coords: the values have passed a sigmoid, and sizes are squared.
    std::string suppression{};    ///< nms_kind
    float distancePower = 0.6F;   ///< beta_nms

    Dim channels() const { return std::ssize(anchors) / 2 * (5 + classes); }
};

struct Config {
    Dim width = 0;
    Dim height = 0;
    Dim channels = 0;
    bool letterbox = false;
    std::vector<Section> layers{};
    std::vector<Head> heads{};
};

Config parseConfig(std::string_view text);

/// The `key = value` lines of a .data file.
std::map<std::string, std::string> parseDataFile(std::string_view text);

} // namespace glyphscope::darknet
