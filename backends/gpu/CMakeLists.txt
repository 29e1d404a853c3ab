add_library(glyphscope_gpu STATIC)
add_sources(glyphscope_gpu *.cpp)
target_link_libraries(glyphscope_gpu PUBLIC glyphscope_runtime)

# The kernels as one text: kernels.cl for nvcc, with a list of their names, and kernel_source.h for OpenCL.
set(source "")
foreach(part arguments.h dialect.cl elements.cl common.cl classes.cl elementwise.cl images.cl lstm.cl movement.cl
        products.cl attention.cl reductions.cl selection.cl windows.cl patches.cl vectors.cl)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS kernels/${part})
    file(READ kernels/${part} text)
    string(APPEND source "#line 1 \"${part}\"\n${text}")
endforeach()
string(REGEX MATCHALL "\nKERNEL [A-Za-z]+" names "${source}")
list(TRANSFORM names REPLACE "\nKERNEL (.+)" "ENTRY(\\1)")
list(JOIN names " " names)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(CONFIGURE OUTPUT ${generated}/kernels.cl CONTENT "@source@#define FOR_EACH_KERNEL(ENTRY) @names@\n" @ONLY)
file(CONFIGURE OUTPUT ${generated}/kernel_source.h CONTENT "constexpr const char* kKernelSource = R\"cl(@source@)cl\";\n" @ONLY)
target_include_directories(glyphscope_gpu SYSTEM INTERFACE ${generated})
