set(GLYPHSCOPE_CUDA_ARCH native CACHE STRING "What nvcc's -arch gets: native, sm_90, or all for every architecture and PTX")
find_package(CUDAToolkit QUIET GLOBAL)
if(NOT CUDAToolkit_NVCC_EXECUTABLE OR NOT TARGET CUDA::cublas)
    message(STATUS "nvcc or cuBLAS is missing, so there will be no CUDA backend.")
    return()
endif()

# A plain command: CMake's CUDA language would hand our C++ options to nvcc, and needs a GPU to know "native".
set(generated ${PROJECT_BINARY_DIR}/backends/gpu/generated)
add_custom_command(OUTPUT kernels.o
    COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} -c -O2 -std=c++17 -arch=${GLYPHSCOPE_CUDA_ARCH} --threads 0 -Xcompiler=-fPIC,-fvisibility=hidden
        -I${PROJECT_SOURCE_DIR} -I${generated} ${CMAKE_CURRENT_SOURCE_DIR}/kernels.cu -o kernels.o
    DEPENDS kernels.cu kernels.h ${generated}/kernels.cl)

# The tests link these with a fake runtime.
add_library(glyphscope_cuda_host OBJECT device_runtime.cpp plugin.cpp)
target_include_directories(glyphscope_cuda_host SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(glyphscope_cuda_host PUBLIC glyphscope_gpu)

add_plugin(cuda ${CMAKE_CURRENT_BINARY_DIR}/kernels.o)
target_link_libraries(glyphscope_cuda PRIVATE glyphscope_cuda_host CUDA::cudart CUDA::cublas)
