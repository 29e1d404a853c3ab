#include "backends/probe/environment.h"

#ifdef __APPLE__
#include <crt_externs.h>
#define environ (*_NSGetEnviron())
#elif !defined(_WIN32)
#include <unistd.h>
#endif

namespace glyphscope::probe {

std::string variable(const char* name, const std::string& otherwise) {
    const char* value = std::getenv(name);
    return value != nullptr && *value != '\0' ? value : otherwise;
}

Environment::Environment(const Variables& changes) {
    for (char** entry = environ; *entry != nullptr; ++entry) {
        if (const std::string text = *entry; !changes.contains(text.substr(0, text.find('=')))) {
            texts_.push_back(text);
        }
    }
    for (const auto& [name, value] : changes) {
        texts_.push_back(std::string(name).append("=").append(value));
    }
    for (std::string& text : texts_) {
        pointers_.push_back(text.data());
    }
    pointers_.push_back(nullptr);
}

void withVariables(const Variables& changes, const std::function<void()>& work) {
#ifdef _WIN32
    for (const auto& [name, value] : changes) {
        _putenv_s(name.c_str(), value.c_str());
    }
#else
    static auto& everUsed = *new std::vector<std::unique_ptr<Environment>>;
    std::map<std::string, const char*> before;
    for (const auto& [name, value] : changes) {
        before[name] = std::getenv(name.c_str());
    }
    environ = everUsed.emplace_back(std::make_unique<Environment>(changes))->entries();
    // Replacing and removing work in place, and keep what a driver has added meanwhile.
    const std::shared_ptr<void> restore(nullptr, [&](void*) {
        for (const auto& [name, value] : before) {
            value != nullptr ? setenv(name.c_str(), value, 1) : unsetenv(name.c_str());
        }
    });
#endif
    work();
}

std::filesystem::path cacheFolder() {
    const std::string home = variable("HOME");
    const std::filesystem::path caches =
        variable("XDG_CACHE_HOME", home.empty() ? variable("LOCALAPPDATA") : home + "/.cache");
    return caches.empty() ? caches : caches / "glyphscope/kernels";
}

} // namespace glyphscope::probe
