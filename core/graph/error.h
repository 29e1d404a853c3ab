#pragma once

#include <sstream>
#include <stdexcept>
#include <string>

namespace glyphscope {

enum class ErrorKind {
    BadInput,     ///< A file or tensor that cannot be read as what it should be.
    BadModel,     ///< A model that is damaged or contradicts itself.
    Unsupported,  ///< Valid, but beyond what the engine implements.
    Limit,        ///< Past a stated limit.
    Backend,      ///< A backend is missing or failed.
    DeviceMemory, ///< A GPU has too little; a smaller job may fit.
    Network,
    Storage,
};

/// The one error type. Its message is written for users and names the file, or the node and its shapes.
class Error : public std::runtime_error {
public:
    Error(ErrorKind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}

    ErrorKind kind() const { return kind_; }
    /// The same error, prefixed with where it happened.
    Error within(const std::string& place) const { return {kind_, place + ": " + what()}; }

private:
    ErrorKind kind_;
};

/// Thrown when a job is asked to stop. It is no Error, so that nothing reports it as a failure.
struct Cancelled {};

template <typename... Parts>
std::string join(const Parts&... parts) {
    std::ostringstream text; // NOLINT(misc-const-correctness): the check cannot see into a fold.
    (text << ... << parts);
    return text.str();
}

/// "a, b, c"
template <typename Range>
std::string listed(const Range& parts, const char* separator = ", ") {
    std::string text;
    for (const auto& part : parts) {
        text += join(text.empty() ? "" : separator, part);
    }
    return text;
}

template <typename... Parts>
[[noreturn]] void fail(ErrorKind kind, const Parts&... parts) {
    throw Error(kind, join(parts...));
}

/// Checks something that every well-formed model satisfies.
template <typename... Parts>
void require(bool condition, const Parts&... parts) {
    if (!condition) {
        fail(ErrorKind::BadModel, parts...);
    }
}

/// Runs `work`, and prefixes its errors with `place`.
template <typename Work>
decltype(auto) within(const std::string& place, Work&& work) {
    try {
        return work();
    } catch (const Error& error) {
        throw error.within(place);
    }
}

} // namespace glyphscope
