# The part that needs only the engine.
add_library(glyphscope_engine_support STATIC conformance_cases.cpp guarded_device.cpp tensors.cpp)
target_link_libraries(glyphscope_engine_support PUBLIC glyphscope_backends glyphscope_import glyphscope_passes)

add_executable(gpu-check ../gpu/check.cpp)
target_link_libraries(gpu-check PRIVATE glyphscope_engine_support)
set_target_properties(gpu-check PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/glyphscope)
add_dependencies(gpu-check glyphscope_plugins)
