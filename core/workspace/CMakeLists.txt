find_package(nlohmann_json REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(yaml-cpp REQUIRED)

add_library(glyphscope_workspace STATIC
    catalogue.cpp
    comparison.cpp
    cost_tables.cpp
    device_facts.cpp
    download.cpp
    dropped_files.cpp
    image_loader.cpp
    image_structure.cpp
    interchange/coco.cpp
    interchange/conventions.cpp
    interchange/formats.cpp
    interchange/icdar.cpp
    interchange/intake.cpp
    interchange/json_lines.cpp
    interchange/labelme.cpp
    interchange/ppocr.cpp
    interchange/remarks.cpp
    interchange/shipment.cpp
    interchange/voc.cpp
    interchange/yolo.cpp
    item.cpp
    labels/annotation.cpp
    labels/database.cpp
    labels/document.cpp
    labels/edits.cpp
    labels/file_identity.cpp
    labels/label_book.cpp
    labels/label_store.cpp
    labels/outlines.cpp
    labels/predictions.cpp
    labels/review.cpp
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
    PRIVATE glyphscope_import Qt6::Network Qt6::Xml nlohmann_json::nlohmann_json SQLite::SQLite3 yaml-cpp)
qt_add_resources(glyphscope_workspace catalogue BASE ${PROJECT_SOURCE_DIR} PREFIX /
    FILES ${PROJECT_SOURCE_DIR}/models/catalogue.json)
