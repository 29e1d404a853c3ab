#pragma once

#include "cli/arguments.h"

namespace glyphscope::cli {

ExitStatus ocrCommand(Arguments& arguments);
ExitStatus detectCommand(Arguments& arguments);
ExitStatus classifyCommand(Arguments& arguments);
ExitStatus inspectCommand(Arguments& arguments);
ExitStatus runCommand(Arguments& arguments);
ExitStatus compareCommand(Arguments& arguments);
ExitStatus devicesCommand(Arguments& arguments);
ExitStatus modelsCommand(Arguments& arguments);
ExitStatus importCommand(Arguments& arguments);
ExitStatus exportCommand(Arguments& arguments);

/// Opens the backend, and warns if "auto" had to pass one over. Throws if it lacks the precision.
std::shared_ptr<Backend> openBackendWithWarning(const BackendChoice& choice);

} // namespace glyphscope::cli
