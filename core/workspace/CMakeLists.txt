find_package(nlohmann_json REQUIRED)

add_library(glyphscope_workspace STATIC
    catalogue.cpp
    comparison.cpp
    cost_tables.cpp
    device_facts.cpp
    download.cpp
    dropped_files.cpp
    image_loader.cpp
    image_structure.cpp
    item.cpp
    model_loader.cpp
    model_store.cpp
    paddle_config.cpp
    page_result.cpp
    result_formats.cpp
    result_image.cpp
    saved_models.cpp
    table.cpp
    tensor_pictures.cpp
    tessdata.cpp
    trace_format.cpp)
target_link_libraries(glyphscope_workspace
    PUBLIC glyphscope_profile glyphscope_vision Qt6::Core Qt6::Gui
    PRIVATE glyphscope_import Qt6::Network nlohmann_json::nlohmann_json)
qt_add_resources(glyphscope_workspace catalogue BASE ${PROJECT_SOURCE_DIR} PREFIX /
    FILES ${PROJECT_SOURCE_DIR}/models/catalogue.json)
