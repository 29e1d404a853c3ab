# add_layer(NAME LIBRARIES...) makes the library of a folder. Each links only those before it.
function(add_layer name)
    add_library(glyphscope_${name} STATIC)
    add_sources(glyphscope_${name} ${name}/*.cpp)
    target_link_libraries(glyphscope_${name} ${ARGN})
endfunction()

find_package(Protobuf REQUIRED)
find_package(ONNX REQUIRED)
find_package(nlohmann_json REQUIRED)
set(json nlohmann_json::nlohmann_json)

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
add_custom_command(OUTPUT ${generated}/program_desc.pb.cc ${generated}/program_desc.pb.h
    COMMAND protobuf::protoc --cpp_out=${generated} program_desc.proto
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/import/paddle
    DEPENDS import/paddle/program_desc.proto)
add_library(glyphscope_paddle_wire STATIC ${generated}/program_desc.pb.cc)
target_include_directories(glyphscope_paddle_wire SYSTEM PUBLIC ${generated})
target_link_libraries(glyphscope_paddle_wire PUBLIC protobuf::libprotobuf)

add_layer(base PRIVATE ${json})
add_layer(graph PUBLIC glyphscope_base)
add_layer(import PUBLIC glyphscope_graph PRIVATE glyphscope_paddle_wire ${json} onnx_proto)
add_layer(passes PUBLIC glyphscope_graph)
add_layer(runtime PUBLIC glyphscope_passes )
add_layer(profile PUBLIC glyphscope_runtime)
optimise_lightly(glyphscope_paddle_wire glyphscope_import glyphscope_profile)
if(GLYPHSCOPE_ENGINE_ONLY)
    return()
endif()

# Debian ships OpenCV's CMake files only with all of its modules; these two are all that we use.
find_path(OPENCV_INCLUDE_DIR opencv2/imgproc.hpp PATH_SUFFIXES opencv4 REQUIRED)
find_library(OPENCV_CORE_LIBRARY opencv_core REQUIRED)
find_library(OPENCV_IMGPROC_LIBRARY opencv_imgproc REQUIRED)
add_library(glyphscope_opencv INTERFACE)
target_include_directories(glyphscope_opencv SYSTEM INTERFACE ${OPENCV_INCLUDE_DIR})
target_link_libraries(glyphscope_opencv INTERFACE ${OPENCV_IMGPROC_LIBRARY} ${OPENCV_CORE_LIBRARY})
find_package(ICU REQUIRED COMPONENTS uc i18n)
find_package(qpdf 11.3 REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(TIFF 4.5 REQUIRED)
find_package(yaml-cpp REQUIRED)
# Debian's CMake files for it need its command-line tools too.
find_library(ZIP_LIBRARY zip REQUIRED)

add_layer(vision PUBLIC glyphscope_runtime PRIVATE glyphscope_import glyphscope_opencv ICU::uc ${json} yaml-cpp)
add_layer(qt PUBLIC glyphscope_vision Qt6::Core Qt6::Gui PRIVATE ICU::i18n ICU::uc)
add_layer(input PUBLIC glyphscope_qt PRIVATE Qt6::Pdf qpdf::libqpdf TIFF::TIFF)
add_layer(models PUBLIC glyphscope_input glyphscope_backends PRIVATE glyphscope_import Qt6::Network ${json})
add_layer(layout PUBLIC glyphscope_qt)
add_layer(results PUBLIC glyphscope_models glyphscope_layout PRIVATE ICU::uc ${json})
add_layer(fields PUBLIC glyphscope_results)
add_layer(structure PUBLIC glyphscope_results PRIVATE glyphscope_opencv)
add_layer(documents PUBLIC glyphscope_structure PRIVATE ${ZIP_LIBRARY})
add_layer(labels PUBLIC glyphscope_fields glyphscope_structure PRIVATE Qt6::Xml SQLite::SQLite3 yaml-cpp ${json})
add_layer(export PUBLIC glyphscope_fields glyphscope_documents PRIVATE qpdf::libqpdf)
add_layer(batch PUBLIC glyphscope_labels glyphscope_export)
add_layer(reports PUBLIC glyphscope_results glyphscope_profile PRIVATE ${json})
optimise_lightly(glyphscope_qt glyphscope_models glyphscope_fields glyphscope_labels glyphscope_export
    glyphscope_batch glyphscope_reports glyphscope_layout glyphscope_structure glyphscope_documents)

target_compile_definitions(glyphscope_qt PUBLIC QT_NO_KEYWORDS GLYPHSCOPE_VERSION="${PROJECT_VERSION}")
target_compile_definitions(glyphscope_input PUBLIC POINTERHOLDER_TRANSITION=4) # For qpdf.
qt_add_resources(glyphscope_models catalogue BASE ${PROJECT_SOURCE_DIR} PREFIX /
    FILES ${PROJECT_SOURCE_DIR}/models/catalogue.json ${PROJECT_SOURCE_DIR}/resources/sample/lines.png)

add_library(glyphscope_core INTERFACE)
target_link_libraries(glyphscope_core INTERFACE glyphscope_batch glyphscope_reports glyphscope_import)
