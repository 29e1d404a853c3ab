# Debian ships OpenCV's CMake files only with all of its modules; these two are all that we use.
find_path(OPENCV_INCLUDE_DIR opencv2/imgproc.hpp PATH_SUFFIXES opencv4 REQUIRED)
find_library(OPENCV_CORE_LIBRARY opencv_core REQUIRED)
find_library(OPENCV_IMGPROC_LIBRARY opencv_imgproc REQUIRED)
add_library(glyphscope_opencv INTERFACE)
target_include_directories(glyphscope_opencv SYSTEM INTERFACE ${OPENCV_INCLUDE_DIR})
target_link_libraries(glyphscope_opencv INTERFACE ${OPENCV_IMGPROC_LIBRARY} ${OPENCV_CORE_LIBRARY})
find_package(yaml-cpp REQUIRED)

add_library(glyphscope_vision STATIC
    ctc.cpp
    db_detector.cpp
    dictionary.cpp
    geometry.cpp
    ink.cpp
    line_finder.cpp
    line_packs.cpp
    line_recogniser.cpp
    ocr_model.cpp
    orientation.cpp
    paddle_reader.cpp
    pixels.cpp
    stage_config.cpp
    tesseract_reader.cpp
    text_reader.cpp)
target_link_libraries(glyphscope_vision
    PUBLIC glyphscope_runtime
    PRIVATE glyphscope_import glyphscope_passes glyphscope_opencv yaml-cpp)
