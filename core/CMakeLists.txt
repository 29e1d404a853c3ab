# The engine's layers. Each links only those before it; vision/ and workspace/ follow the backends.
add_library(glyphscope_graph STATIC
    graph/graph.cpp
    graph/inference.cpp
    graph/op_geometry.cpp
    graph/ops.cpp
    graph/shape.cpp
    graph/shape_rules.cpp
    graph/tensor.cpp)

find_package(Protobuf REQUIRED)
find_package(ONNX REQUIRED)
add_library(glyphscope_import STATIC
    import/files.cpp
    import/model_file.cpp
    import/npy.cpp
    import/onnx/importer.cpp
    import/onnx/operators.cpp
    import/onnx/source_node.cpp
    import/onnx/tensors.cpp
    import/stored_values.cpp
    import/tessdata/importer.cpp
    import/tessdata/network.cpp)
target_link_libraries(glyphscope_import PUBLIC glyphscope_graph PRIVATE onnx_proto)

add_library(glyphscope_passes STATIC
    passes/editor.cpp
    passes/optimise.cpp
    passes/patterns.cpp
    passes/producers.cpp)
target_link_libraries(glyphscope_passes PUBLIC glyphscope_graph)

add_library(glyphscope_runtime STATIC
    runtime/arena.cpp
    runtime/device.cpp
    runtime/memory_planner.cpp
    runtime/planner.cpp
    runtime/plugin.cpp
    runtime/session.cpp)
target_link_libraries(glyphscope_runtime PUBLIC glyphscope_graph PRIVATE ${CMAKE_DL_LIBS})
