#include "core/runtime/plugin.h"

#include "core/graph/error.h"

#include <dlfcn.h>

namespace glyphscope {

const PluginEntry& loadPlugin(const std::filesystem::path& file) {
    // Never closed: vendor libraries keep threads and exit handlers that point into their code.
    void* library = dlopen(std::filesystem::absolute(file).c_str(), RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) {
        fail(ErrorKind::Backend, dlerror());
    }
    using EntryFunction = const PluginEntry* (*)();
    const auto entryOf = reinterpret_cast<EntryFunction>(dlsym(library, "glyphscopePlugin"));
    if (entryOf == nullptr) {
        fail(ErrorKind::Backend, file.string(), " is not a Glyphscope backend");
    }
    const PluginEntry& entry = *entryOf();
    if (entry.abi != kPluginAbi) {
        fail(ErrorKind::Backend, file.string(), " belongs to another version of Glyphscope (interface ", entry.abi,
             ", not ", kPluginAbi, ")");
    }
    return entry;
}

} // namespace glyphscope
