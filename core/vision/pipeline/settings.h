#pragma once

// What users can change about a loaded model. One table serves the flags, config files, saved values and the window.

#include "core/vision/pipeline/task.h"

#include <array>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace glyphscope {

struct SettingInfo {
    enum class Kind { Number, Whole, Triple, Choice, Text };
    struct Range {
        Kind kind;
        float least = 0;
        float most = 0;
        std::vector<std::string> choices{};
    };

    const char* key; ///< Also its flag.
    const char* title;
    std::vector<RegionKind> kinds; ///< It is offered for the tasks that find these. With none, nobody types it.
    Range range;
    const char* help;
};

/// In the order in which they take effect.
std::span<const SettingInfo> allSettings();

/// Values by key, as text that has been checked.
class Settings {
public:
    /// Throws for an unknown key or a value out of range, with a message that follows the setting's name.
    void set(const std::string& key, const std::string& value);
    void set(const std::string& key, float value);
    void set(const std::string& key, int value) { set(key, static_cast<float>(value)); }
    void set(const std::string& key, const std::array<float, 3>& values);
    /// By its place among the setting's choices.
    template <typename Choice>
    void choose(const std::string& key, Choice choice) {
        set(key, infoOf(key).range.choices.at(static_cast<std::size_t>(choice)));
    }
    void erase(const std::string& key) { values_.erase(key); }

    bool has(const std::string& key) const { return values_.contains(key); }
    const std::map<std::string, std::string>& values() const { return values_; }
    float number(const std::string& key) const;
    const std::string& text(const std::string& key) const { return values_.at(key); }
    int whole(const std::string& key) const { return static_cast<int>(number(key)); }
    std::array<float, 3> triple(const std::string& key) const;
    template <typename Choice>
    Choice choice(const std::string& key) const {
        return static_cast<Choice>(choiceIndex(key));
    }

    /// These settings, with the values of `changes` for the keys that both have.
    Settings changedBy(const Settings& changes) const;
    /// Takes over all values of `changes`.
    void merge(const Settings& changes);

    friend bool operator==(const Settings&, const Settings&) = default;

private:
    static const SettingInfo& infoOf(const std::string& key);
    std::ptrdiff_t choiceIndex(const std::string& key) const;

    std::map<std::string, std::string> values_;
};

} // namespace glyphscope
