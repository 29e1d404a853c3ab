# A library, so that the tests drive the very window that users get.
add_library(glyphscope_gui STATIC)
add_sources(glyphscope_gui canvas/*.cpp classes/*.cpp commands/*.cpp devices/*.cpp document/*.cpp fields/*.cpp help/*.cpp
    images/*.cpp jobs/*.cpp labels/*.cpp models/*.cpp profile/*.cpp quality/*.cpp results/*.cpp state/*.cpp text/*.cpp widgets/*.cpp
    folder_dialogs.cpp main_window.cpp)
set_target_properties(glyphscope_gui PROPERTIES AUTOMOC ON)
target_link_libraries(glyphscope_gui PUBLIC glyphscope_core glyphscope_backends Qt6::Widgets PRIVATE Qt6::DBus Qt6::Network Qt6::Svg)

set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB icons CONFIGURE_DEPENDS ${resources}/icons/*.svg)
qt_add_resources(glyphscope_gui resources BASE ${resources} PREFIX /
    FILES ${icons} ${resources}/glyphscope.svg ${resources}/style.qss ${resources}/sample/sample.png)

file(GLOB manual CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md ${PROJECT_SOURCE_DIR}/docs/*.png)
qt_add_resources(glyphscope_gui manual BASE ${PROJECT_SOURCE_DIR} PREFIX / FILES ${manual} ${PROJECT_SOURCE_DIR}/README.md)

file(GLOB translations CONFIGURE_DEPENDS ${resources}/translations/*.ts)
qt_add_translation(compiled_translations ${translations} OPTIONS -silent)
qt_add_resources(glyphscope_gui translations BASE ${CMAKE_CURRENT_BINARY_DIR} PREFIX /translations FILES ${compiled_translations})

add_executable(glyphscope main.cpp)
target_link_libraries(glyphscope PRIVATE glyphscope_gui)
add_dependencies(glyphscope glyphscope_plugins)
optimise_lightly(glyphscope_gui glyphscope)
