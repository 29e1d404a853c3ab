find_package(nlohmann_json REQUIRED)
add_library(glyphscope_engine_support STATIC)
add_sources(glyphscope_engine_support support/engine/*.cpp)
target_link_libraries(glyphscope_engine_support PUBLIC glyphscope_backends glyphscope_import)
add_executable(gpu-check gpu/check.cpp gpu/layer_dump.cpp)
target_link_libraries(gpu-check PRIVATE glyphscope_engine_support nlohmann_json::nlohmann_json)
set_target_properties(gpu-check PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/glyphscope)
add_dependencies(gpu-check glyphscope_plugins)
optimise_lightly(glyphscope_engine_support gpu-check)
if(GLYPHSCOPE_ENGINE_ONLY)
    return()
endif()

find_package(Qt6 REQUIRED COMPONENTS Test)
find_package(Protobuf REQUIRED)
find_package(ONNX REQUIRED)
find_package(OpenCL)
find_package(TIFF REQUIRED)

set(GLYPHSCOPE_TEST_MODELS "" CACHE PATH "Folder with the three PP-OCR networks that tests/run fetches")
set(GLYPHSCOPE_TEST_DATA "" CACHE PATH "Folder with data/ and expected/: labelled images and upstream outputs")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_compile_options(-O0) # Optimising the tests would take longer than it saves.

add_library(glyphscope_test_support STATIC
    support/colour_models.cpp
    support/command_line.cpp
    support/environment.cpp
    support/hub_server.cpp
    support/labelled_folder.cpp
    support/painted_page.cpp
    support/pdf_files.cpp
    support/text_images.cpp
    support/written_results.cpp)
target_link_libraries(glyphscope_test_support
    PUBLIC glyphscope_core glyphscope_engine_support Qt6::Test
    PRIVATE Qt6::Network onnx_proto)
add_library(glyphscope_suite_main OBJECT support/suite.cpp support/suite_main.cpp)
target_link_libraries(glyphscope_suite_main PUBLIC Qt6::Test PRIVATE Qt6::Widgets)

# The entry point is compiled in every build, so that the checks cover it.
add_library(glyphscope_fuzz_targets OBJECT fuzz/entry.cpp fuzz/targets.cpp fuzz/user_files.cpp)
target_link_libraries(glyphscope_fuzz_targets PUBLIC glyphscope_core glyphscope_backends glyphscope_opencv)
if(GLYPHSCOPE_FUZZ)
    add_executable(fuzzer)
    target_link_libraries(fuzzer PRIVATE glyphscope_fuzz_targets)
    target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()

if(NOT GLYPHSCOPE_SANITIZE)
    add_subdirectory(benchmarks)
endif()

add_library(faulty_driver MODULE backends/faulty_driver.cpp)
add_library(failing_disk SHARED core/labels/failing_disk.cpp)
target_compile_options(failing_disk PRIVATE -fno-sanitize=all)
add_library(glyphscope_window_driver STATIC gui/window_driver.cpp)
target_link_libraries(glyphscope_window_driver PUBLIC glyphscope_gui glyphscope_test_support)

if(TARGET glyphscope_cuda_host)
    include(backends/cuda/fake_runtime/plugin.cmake)
endif()

# register_test(NAME "PROGRAM;SUITE;FUNCTION..." VARIABLE=VALUE...)
function(register_test name command)
    add_test(NAME ${name} COMMAND ${command})
    set_property(TEST ${name} PROPERTY SKIP_RETURN_CODE 77)
    set_property(TEST ${name} PROPERTY ENVIRONMENT
        GLYPHSCOPE_PROGRAMS=${PROJECT_BINARY_DIR}/bin
        GLYPHSCOPE_SOURCES=${PROJECT_SOURCE_DIR}
        GLYPHSCOPE_TEST_MODELS=${GLYPHSCOPE_TEST_MODELS}
        GLYPHSCOPE_TEST_DATA=${GLYPHSCOPE_TEST_DATA}
        GLYPHSCOPE_FAULTY_DRIVER=$<TARGET_FILE:faulty_driver>
        GLYPHSCOPE_GEMM=own
        # GCC 12's guess at the plugins' thread-local blocks now and then crashes the leak check. And PoCL's LLVM
        # swaps a thread's signal stack for its own, which ASan would try to unmap.
        ASAN_OPTIONS=intercept_tls_get_addr=0:use_sigaltstack=0
        "GLYPHSCOPE_SYSTEM_ROOT=a machine with no GPU"
        LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp:print_suppressions=0
        OCL_ICD_VENDORS=pocl.icd
        # Tests run side by side, where a spinning thread would only hold up the others.
        OMP_WAIT_POLICY=passive
        XDG_CACHE_HOME=${PROJECT_SOURCE_DIR}/build/test-cache
        QT_QPA_PLATFORM=offscreen:configfile=${PROJECT_SOURCE_DIR}/tests/gui/screen.json
        QTEST_FUNCTION_TIMEOUT=900000
        ${ARGN})
endfunction()

if(GLYPHSCOPE_SANITIZE_THREADS)
    include(threads.cmake)
    return()
endif()

# add_test_program(NAME FOLDERS ... LIBRARIES ...) joins the folders' *_test.cpp files, and registers each one's suite.
function(add_test_program program)
    cmake_parse_arguments(PARSE_ARGV 1 "" "" "" "FOLDERS;LIBRARIES")
    list(TRANSFORM _FOLDERS APPEND /*_test.cpp)
    file(GLOB sources CONFIGURE_DEPENDS ${_FOLDERS})
    add_executable(${program} ${sources})
    set_target_properties(${program} PROPERTIES AUTOMOC ON UNITY_BUILD_BATCH_SIZE 0)
    target_link_libraries(${program} PRIVATE glyphscope_suite_main glyphscope_test_support ${_LIBRARIES})
    add_dependencies(${program} glyphscope_plugins)
    foreach(source ${sources})
        string(REGEX REPLACE ".*/(.+)_test[.]cpp" "\\1" suite ${source})
        register_test(${suite} "${program};${suite}")
    endforeach()
endfunction()

add_test_program(import_tests FOLDERS core/import LIBRARIES glyphscope_fuzz_targets glyphscope_paddle_wire onnx_proto)
add_test_program(engine_tests FOLDERS core/passes core/runtime core/profile core/batch backends LIBRARIES glyphscope_opencv)
add_test_program(vision_tests FOLDERS core/vision LIBRARIES glyphscope_opencv onnx_proto)
add_test_program(document_tests FOLDERS core/input core/models core/results core/fields core/structure core/export
    core/reports LIBRARIES TIFF::TIFF)
add_test_program(label_tests FOLDERS core/labels LIBRARIES glyphscope_fuzz_targets failing_disk)
add_test_program(cli_tests FOLDERS cli)
add_test_program(gui_tests FOLDERS gui gui/jobs LIBRARIES glyphscope_window_driver Qt6::DBus)
add_dependencies(gui_tests glyphscope)
foreach(program label_tests cli_tests gui_tests)
    add_dependencies(${program} glyphscope-cli)
endforeach()
target_compile_definitions(label_tests PRIVATE GLYPHSCOPE_FAILING_DISK="$<TARGET_FILE:failing_disk>")

set(conformance engine_tests conformance)
register_test(conformance_avx2 "${conformance}" ONEDNN_MAX_CPU_ISA=AVX2)
register_test(conformance_sse4 "${conformance}" ONEDNN_MAX_CPU_ISA=SSE41)
register_test(conformance_opencl "${conformance}" GLYPHSCOPE_TEST_BACKENDS=opencl)
register_test(conformance_opencl_f16 "${conformance}" GLYPHSCOPE_TEST_BACKENDS=opencl/f16)
register_test(conformance_opencl_64 "${conformance}" GLYPHSCOPE_TEST_BACKENDS=opencl POCL_MAX_WORK_GROUP_SIZE=64)
register_test(conformance_opencl_256 "${conformance}" GLYPHSCOPE_TEST_BACKENDS=opencl POCL_MAX_WORK_GROUP_SIZE=256
    GLYPHSCOPE_GEMM=library)
register_test(precision_avx2 "engine_tests;precision" ONEDNN_MAX_CPU_ISA=AVX2)
register_test(precision_avx2_vnni "engine_tests;precision" ONEDNN_MAX_CPU_ISA=AVX2_VNNI)
register_test(precision_avx512 "engine_tests;precision" ONEDNN_MAX_CPU_ISA=AVX512_CORE)
register_test(precision_avx512_vnni "engine_tests;precision" ONEDNN_MAX_CPU_ISA=AVX512_CORE_VNNI)
register_test(precision_sse4 "engine_tests;precision" ONEDNN_MAX_CPU_ISA=SSE41)
register_test(real_models_avx2 "engine_tests;real_models" ONEDNN_MAX_CPU_ISA=AVX2)
set(pages_in_flight engine_tests runner pagesInFlightNeverChangeAResult)
register_test(runner_opencl "${pages_in_flight}" GLYPHSCOPE_TEST_BACKENDS=opencl)

set_property(TEST opencl APPEND PROPERTY ENVIRONMENT POCL_MEMORY_LIMIT=1)
# The threads decide how many pages are in flight, here one and four on any machine.
set_property(TEST window_backends APPEND PROPERTY ENVIRONMENT OMP_NUM_THREADS=2)
set_property(TEST window_batch APPEND PROPERTY ENVIRONMENT OMP_NUM_THREADS=8)
# Too slow under AddressSanitizer.
set_property(TEST accuracy cli_forms conformance_opencl_64 conformance_opencl_256 hard_pages large_pages own_pages upstream_outputs
    PROPERTY LABELS slow)

include(backends/cuda/tests.cmake)
