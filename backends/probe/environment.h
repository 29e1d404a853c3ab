#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <vector>

namespace glyphscope::probe {

using Variables = std::map<std::string, std::string>;

/// `otherwise` if it is not set or empty.
std::string variable(const char* name, const std::string& otherwise = {});

/// This process's environment with some changes, as exec takes it.
class Environment {
public:
    explicit Environment(const Variables& changes);

    char** entries() { return pointers_.data(); }

private:
    std::vector<std::string> texts_;
    std::vector<char*> pointers_;
};

/// Runs `work` with changed variables. Unlike setenv, it frees nothing that another thread may be reading.
void withVariables(const Variables& changes, const std::function<void()>& work);

/// Where compiled kernels and test results are kept; empty if there is no such place.
std::filesystem::path cacheFolder();

} // namespace glyphscope::probe
