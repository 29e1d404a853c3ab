#pragma once

namespace glyphscope {

/// Gives the system what the allocator has kept of freed memory. Call it after work that has freed much, since only the
/// thread that did so would use that again.
void returnFreedMemory();

} // namespace glyphscope
