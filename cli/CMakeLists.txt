add_executable(glyphscope-cli
    arguments.cpp
    console.cpp
    devices_command.cpp
    main.cpp
    models_command.cpp
    ocr_command.cpp
    run_command.cpp)
target_link_libraries(glyphscope-cli PRIVATE glyphscope_workspace glyphscope_backends glyphscope_import glyphscope_passes)
add_dependencies(glyphscope-cli glyphscope_onednn)
