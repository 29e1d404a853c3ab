add_library(glyphscope_backends STATIC
    reference/elementwise.cpp
    reference/linear.cpp
    reference/movement.cpp
    reference/reductions.cpp
    reference/reference_device.cpp
    reference/selection.cpp
    registry.cpp)
target_link_libraries(glyphscope_backends PUBLIC glyphscope_runtime)
target_compile_definitions(glyphscope_backends PRIVATE GLYPHSCOPE_PLUGIN_SUFFIX="${CMAKE_SHARED_MODULE_SUFFIX}")

# Not find_package: Debian's oneDNN configuration asks for OpenCL's development files, which we do not use.
find_path(ONEDNN_INCLUDE_DIR oneapi/dnnl/dnnl.hpp REQUIRED)
find_library(ONEDNN_LIBRARY dnnl REQUIRED)
find_package(hwy REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)

add_library(glyphscope_onednn MODULE
    onednn/activation_loops.cpp
    onednn/convolution.cpp
    onednn/elementwise.cpp
    onednn/fused_output.cpp
    onednn/gathering.cpp
    onednn/library.cpp
    onednn/lstm.cpp
    onednn/matmul.cpp
    onednn/movement.cpp
    onednn/plugin.cpp
    onednn/reductions.cpp
    onednn/row_loops.cpp
    onednn/sliding.cpp
    onednn/strided_loop.cpp
    onednn/tiled_product.cpp
    onednn/window_loops.cpp
    onednn/workers.cpp)
target_include_directories(glyphscope_onednn SYSTEM PRIVATE ${ONEDNN_INCLUDE_DIR})
target_link_libraries(glyphscope_onednn PRIVATE glyphscope_runtime ${ONEDNN_LIBRARY} hwy::hwy OpenMP::OpenMP_CXX)
# The loops assume vectors of a size known when compiling, and gain nothing from SSSE3 over the baseline.
target_compile_definitions(glyphscope_onednn PRIVATE
    "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
set_target_properties(glyphscope_onednn PROPERTIES
    PREFIX "" OUTPUT_NAME onednn LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/glyphscope)
