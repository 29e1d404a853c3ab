#include "core/import/paddle/layer.h"

#include <charconv>

namespace glyphscope::paddle {
namespace {

/// Each generation keeps the values under another name, and writes the other names too, empty.
/// Version numbers do not tell which one is in use.
ValueId statedValues(Layer& layer) {
    const DataType type = layer.elementType();
    const Shape shape = layer.integers("shape");
    std::vector<double> values;
    for (const char* name :
         {"values", "fp32_values", "fp64_values", "fp16_values", "int32_values", "int64_values", "bool_values"}) {
        const auto found = layer.attributes.find(name);
        const auto keep = [&](const auto& stored) {
            if (values.empty()) {
                values.assign(stored.begin(), stored.end());
            }
        };
        found != layer.attributes.end() && std::holds_alternative<Shape>(found->second) ? keep(layer.integers(name))
                                                                                        : keep(layer.numbers(name));
    }
    require(std::ssize(values) == elementCount(shape), "a constant of shape ", toString(shape), " needs ",
            elementCount(shape), " values, and has ", values.size());
    return layer.constant(tensorOf(type, shape, values));
}

double fillValue(Layer& layer) {
    const auto stated = layer.attributes.find("value");
    const bool whole = stated != layer.attributes.end() && std::holds_alternative<Dim>(stated->second);
    double value = whole ? static_cast<double>(layer.integer("value", 0)) : layer.number("value", 0);
    const std::string text = layer.take<std::string>("str_value").value_or("");
    require(text.empty() || std::from_chars(text.data(), text.data() + text.size(), value).ec == std::errc(), "'", text,
            "' is not a number");
    return value;
}

void fillConstant(Layer& layer) {
    const DataType type = layer.elementType();
    const double number = fillValue(layer);
    const ValueId shape = layer.listIn("shape", {"ShapeTensor", "ShapeTensorList"});
    const Tensor* stated = layer.graph().constant(shape);
    if (layer.has("ValueTensor")) {
        layer.out(layer.emit(op::Expand{},
                             {layer.emit(op::Cast{type}, {layer.reshape(layer.in("ValueTensor"), {})}), shape}));
    } else if (stated != nullptr && stated->count() <= 1 && elementCount(stated->ints()) == 1) {
        layer.out(
            layer.constant(tensorOf(type, Shape(stated->count(), 1), {number}))); // Loops need their counters now.
    } else {
        layer.out(layer.emit(op::Expand{}, {layer.constant(tensorOf(type, {}, {number})), shape}));
    }
}

void fillLikeBatch(Layer& layer) {
    const ValueId value = layer.constant(tensorOf(layer.elementType(), {}, {fillValue(layer)}));
    const Shape shape = layer.integers("shape");
    const auto batch = shape.begin() + static_cast<Dim>(axisIndex(layer.integer("output_dim_idx", 0), shape.size()));
    const ValueId size = layer.sizeOf(layer.in("Input"), layer.integer("input_dim_idx", 0));
    const ValueId full =
        layer.emit(op::Concat{0}, {layer.list({shape.begin(), batch}), size, layer.list({batch + 1, shape.end()})});
    layer.out(layer.emit(op::Expand{}, {value, full}));
}

void reshape(Layer& layer) {
    layer.out(layer.emit(op::Reshape{}, {layer.in(), layer.listIn("shape", {"ShapeTensor", "Shape"})}));
}

void flattenRange(Layer& layer) {
    const auto rank = static_cast<std::size_t>(std::max<Dim>(layer.rank("X"), 1));
    Shape front(axisIndex(layer.integer("start_axis", 1), rank), 0);
    front.push_back(-1);
    const auto end = static_cast<Dim>(axisIndex(layer.integer("stop_axis", 1), rank)) + 1;
    const ValueId shape = layer.emit(op::Concat{0}, {layer.list(front), layer.emit(op::ShapeOf{end}, {layer.in()})});
    layer.out(layer.emit(op::Reshape{}, {layer.in(), shape}));
}

/// Paddle leaves an axis alone if its size is not 1.
void squeeze(Layer& layer) {
    const Shape& declared = layer.declared("X").shape;
    Shape axes = layer.fixedList("axes");
    const bool everyAxis = axes.empty();
    std::erase_if(axes, [&](Dim axis) { return declared[axisIndex(axis, declared.size())] > 1; });
    layer.out(axes.empty() && !everyAxis ? layer.in() : layer.emit(op::Squeeze{}, {layer.in(), layer.list(axes)}));
}

/// Each axis counts in the result of inserting the one before.
void unsqueeze(Layer& layer) {
    ValueId x = layer.in();
    for (const Dim axis : layer.fixedList("axes")) {
        x = layer.emit(op::Unsqueeze{}, {x, layer.list({axis})});
    }
    layer.out(x);
}

void slice(Layer& layer) {
    const ValueId part = layer.emit(
        op::Slice{}, {layer.in("Input"), layer.listIn("starts", {"StartsTensor", "StartsTensorList"}),
                      layer.listIn("ends", {"EndsTensor", "EndsTensorList"}), layer.list(layer.integers("axes"))});
    Shape dropped = layer.integers("decrease_axis");
    if (!dropped.empty() && std::ssize(dropped) == layer.rank("Input") && layer.rank("Out") == 1) {
        dropped.pop_back(); // Before Paddle 2.5 there were no tensors of rank 0.
    }
    layer.out(dropped.empty() ? part : layer.emit(op::Squeeze{}, {part, layer.list(dropped)}));
}

/// x[slices] = value. The slices are taken one axis after the other, and then put back in the opposite order.
void setValue(Layer& layer) {
    const Shape axes = layer.integers("axes");
    const Dim rank = layer.rank("Input");
    require(std::ssize(axes) <= rank, "it names more axes than its input has");
    const std::array bounds{layer.listIn("starts", {"StartsTensorList"}), layer.listIn("ends", {"EndsTensorList"}),
                            layer.listIn("steps", {"StepsTensorList"})};
    const auto sliced = [&](ValueId x, Dim index, Dim axis) {
        const auto own = [&](ValueId list) { return layer.slice(list, 0, index, index + 1); };
        return layer.emit(op::Slice{}, {x, own(bounds[0]), own(bounds[1]), layer.list({axis}), own(bounds[2])});
    };
    const auto shapeOf = [&](ValueId x) { return layer.emit(op::ShapeOf{}, {x}); };
    std::vector<ValueId> parts{layer.in("Input")};
    for (Dim index = 0; index < std::ssize(axes); ++index) {
        parts.push_back(sliced(parts.back(), index, axes[index]));
    }

    ValueId value = layer.has("ValueTensor") ? layer.in("ValueTensor") : statedValues(layer);
    layer.ignore("dtype");
    const Shape dropped = layer.integers("decrease_axes");
    const ValueId target =
        dropped.empty() ? parts.back() : layer.emit(op::Squeeze{}, {parts.back(), layer.list(dropped)});
    value = layer.emit(op::Reshape{.zeroCopiesInput = false},
                       {layer.emit(op::Expand{}, {value, shapeOf(target)}), shapeOf(parts.back())});
    for (Dim index = std::ssize(axes); index-- > 0;) {
        Shape along(rank, 1);
        along[axisIndex(axes[index], rank)] = -1;
        const ValueId positions =
            layer.reshape(sliced(layer.positionsAlong(parts[index], axes[index]), index, 0), along);
        value = layer.emit(op::ScatterElements{axes[index]},
                           {parts[index], layer.emit(op::Expand{}, {positions, shapeOf(value)}), value});
    }
    layer.out(value);
}

void oneHot(Layer& layer) {
    layer.ignore("allow_out_of_range"); // Such an index gives zeros.
    const ValueId classes =
        layer.emit(op::Range{}, {layer.list({0}), layer.list({layer.fixedInteger("depth", 0)}), layer.list({1})});
    const ValueId indices = layer.emit(op::Unsqueeze{}, {layer.in(), layer.list({-1})});
    layer.out(layer.emit(op::Cast{layer.elementType()}, {layer.emit(op::Binary::Kind::Equal, indices, classes)}));
}

void split(Layer& layer) {
    const auto parts = std::ssize(layer.outputNames("Out"));
    require(parts > 0, "there are no outputs");
    layer.ignore("num");
    const Dim axis = layer.fixedInteger("axis", 0);
    const Shape sections = layer.fixedList("sections");
    ValueId sizes = sections.empty() ? kAbsent : layer.list(sections);
    if (std::ranges::count(sections, -1) == 1) { // That one takes the rest.
        using enum op::Binary::Kind;
        const ValueId rest =
            layer.emit(Sub, layer.sizeOf(layer.in(), axis), layer.emit(op::Reduce{op::Reduce::Kind::Sum}, {sizes}));
        sizes =
            layer.emit(op::Where{}, {layer.emit(Less, sizes, layer.list({0})), layer.emit(Add, sizes, rest), sizes});
    }
    layer.emit(op::Split{axis, parts}, {layer.in(), sizes});
    layer.out(layer.results);
}

void stack(Layer& layer) {
    const Dim axis = layer.integer("axis", 0);
    std::vector<ValueId> parts = layer.all("X");
    for (ValueId& part : parts) {
        part = layer.emit(op::Unsqueeze{}, {part, layer.list({axis})});
    }
    layer.out(layer.emit(op::Concat{axis}, parts), "Y");
}

/// A size of -1 keeps the input's, as 1 does when broadcasting.
void expand(Layer& layer) {
    const ValueId shape = layer.emit(Function::Abs, layer.listIn("shape", {"Shape", "expand_shapes_tensor"}));
    layer.out(layer.emit(op::Expand{}, {layer.in(), shape}));
}

void lookUp(Layer& layer) {
    layer.requireDefault("padding_idx", -1);
    const Shape& table = layer.declared("W").shape;
    require(table.size() == 2, "the table must have 2 dimensions");
    layer.graph().metadata[kEmbeddedSymbols] = std::to_string(table.front());
    layer.out(
        layer.emit(op::Gather{}, {layer.in("W"), layer.emit(op::Squeeze{}, {layer.in("Ids"), layer.list({-1})})}));
}

} // namespace

Translations tensorLayers() {
    return {
        {"assign", [](Layer& l) { l.out(l.in()); }},
        {"assign_value", [](Layer& l) { l.out(statedValues(l)); }},
        {"cast",
         [](Layer& l) {
             l.ignore("in_dtype");
             l.out(l.emit(op::Cast{l.elementType("out_dtype")}, {l.in()}));
         }},
        {"concat", [](Layer& l) { l.out(l.emit(op::Concat{l.fixedInteger("axis", 0)}, l.all("X"))); }},
        {"expand_v2", expand},
        {"fill_constant", fillConstant},
        {"fill_constant_batch_size_like", fillLikeBatch},
        {"flatten2", [](Layer& l) { l.out(l.emit(op::Flatten{l.integer("axis", 1)}, {l.in()})); }},
        {"flatten_contiguous_range", flattenRange},
        {"lookup_table", lookUp},
        {"one_hot_v2", oneHot},
        {"range",
         [](Layer& l) {
             l.out(l.emit(op::Range{}, {l.in("Start"), l.in("End"), l.in("Step")}));
         }},
        {"reshape", reshape},
        {"reshape2", reshape},
        {"set_value", setValue},
        {"shape", [](Layer& l) { l.out(l.emit(op::ShapeOf{}, {l.in("Input")})); }},
        {"slice", slice},
        {"split", split},
        {"squeeze2", squeeze},
        {"stack", stack},
        {"transpose2", [](Layer& l) { l.out(l.emit(op::Transpose{l.integers("axis")}, {l.in()})); }},
        {"unsqueeze2", unsqueeze},
    };
}

} // namespace glyphscope::paddle
