// A LoD tensor is kept as Paddle keeps it, with the sequences' rows end to end. All have one length, since they
// come from the columns of a batch of images.

#include "core/import/paddle/layer.h"

namespace glyphscope::paddle {
namespace {

using enum op::Binary::Kind;

/// From [N * T, C] to [N, T, C].
ValueId toSequences(Layer& layer, ValueId rows) {
    if (layer.scope().sequenceCount == kAbsent) {
        refuse("sequences that do not come from im2sequence");
    }
    const ValueId shape =
        layer.emit(op::Concat{0}, {layer.scope().sequenceCount, layer.list({-1}), layer.sizeOf(rows, 1)});
    return layer.emit(op::Reshape{}, {rows, shape});
}

ValueId toRows(Layer& layer, ValueId sequences) {
    return layer.emit(op::Flatten{-1}, {sequences});
}

void imageToSequence(Layer& layer) {
    const Shape ones{1, 1};
    if (layer.integers("kernels") != ones || layer.integers("strides") != ones ||
        layer.integers("paddings") != Shape(4, 0)) {
        refuse("a window other than 1 x 1");
    }
    layer.ignore("out_stride"); // For input Y, which is refused.
    layer.scope().sequenceCount = layer.sizeOf(layer.in(), 0);
    layer.out(toRows(layer, layer.emit(op::Transpose{{0, 2, 3, 1}}, {layer.in()})));
}

void sequencePool(Layer& layer) {
    using Reduction = op::Reduce::Kind;
    const ValueId x = toSequences(layer, layer.in());
    const std::string kind = layer.take<std::string>("pooltype").value_or("AVERAGE");
    if (kind == "FIRST" || kind == "LAST") {
        layer.out(layer.emit(op::Gather{1}, {x, layer.constant(Tensor::of<Dim>({}, {kind == "FIRST" ? 0 : -1}))}));
    } else if (kind == "SUM" || kind == "AVERAGE") {
        layer.out(layer.emit(op::Reduce{kind == "SUM" ? Reduction::Sum : Reduction::Mean, {1}, false}, {x}));
    } else {
        refuse("pooltype=" + kind);
    }
}

void sequenceSoftmax(Layer& layer) {
    const ValueId scores = layer.emit(op::Flatten{1}, {toSequences(layer, layer.in())});
    layer.out(layer.reshape(layer.emit(op::Softmax{}, {scores}), {-1, 1}));
}

/// Repeats each row of X for every row that Y has in the same sequence.
void sequenceExpand(Layer& layer) {
    layer.ignore("ref_level");
    if (layer.declared("X").hasSequences) {
        refuse("an X that has sequences of its own");
    }
    const ValueId repeats = layer.emit(Div, layer.sizeOf(layer.in("Y"), 0), layer.sizeOf(layer.in(), 0));
    const ValueId shape = layer.emit(op::Concat{0}, {repeats, layer.list({1})});
    layer.out(
        toRows(layer, layer.emit(op::Expand{}, {layer.emit(op::Unsqueeze{}, {layer.in(), layer.list({1})}), shape})));
}

/// Drops blanks and repeats, which leaves a number of rows that depends on the data. If none is left, gives -1.
void ctcAlign(Layer& layer) {
    const Dim blank = layer.integer("blank", 0);
    layer.graph().metadata[kBlankClass] = std::to_string(blank);
    const ValueId ids = toSequences(layer, layer.in("Input"));
    ValueId dropped = layer.emit(Equal, ids, layer.list({blank}));
    if (layer.flag("merge_repeated", true)) {
        const ValueId now = layer.emit(op::Cast{DataType::Float}, {ids}); // GPUs pad and sum only floats.
        const ValueId before =
            layer.emit(op::Pad{}, {layer.slice(now, 1, 0, -1), layer.list({1, 0}), layer.scalar(-1), layer.list({1})});
        dropped = layer.emit(Or, dropped, layer.emit(Equal, now, before));
    }
    const ValueId kept = layer.reshape(layer.emit(Function::Not, dropped), {-1});
    const ValueId count =
        layer.emit(op::Reduce{op::Reduce::Kind::Sum}, {layer.emit(op::Cast{DataType::Float}, {kept})});
    const ValueId chosen = layer.emit(op::Concat{0}, {kept, layer.emit(Equal, count, layer.scalar(0))});
    const ValueId choices = layer.emit(op::Concat{0}, {layer.reshape(ids, {-1}), layer.list({-1})});
    layer.out(layer.reshape(layer.emit(op::Gather{}, {choices, layer.emit(op::NonZero{}, {chosen})}), {-1, 1}),
              "Output");
}

/// Puts the four gates along the first axis of `stored` into op::Lstm's order, and adds an axis for the direction.
ValueId orderGates(Layer& layer, ValueId stored, const Shape& order) {
    const ValueId ordered = layer.emit(op::Gather{}, {layer.reshape(stored, {4, -1}), layer.list(order)});
    return layer.emit(op::Reshape{},
                      {ordered, layer.emit(op::Concat{0}, {layer.list({1}), layer.emit(op::ShapeOf{}, {stored})})});
}

/// Paddle 1.x leaves the input's share of the gates to a linear layer before the LSTM, which ours takes over.
void dynamicLstm(Layer& layer) {
    if (layer.flag("use_peepholes", true)) {
        refuse("peepholes");
    }
    layer.choice<bool>("gate_activation", {{"sigmoid", true}});
    layer.choice<bool>("cell_activation", {{"tanh", true}});
    layer.choice<bool>("candidate_activation", {{"tanh", true}});
    const Graph& graph = layer.graph();
    const Node* sum = graph.producerOf(layer.in("Input"));
    const bool adds = sum != nullptr && sum->as<op::Binary>() != nullptr && sum->as<op::Binary>()->kind == Add &&
                      graph.constant(sum->input(1)) != nullptr;
    const Node* product = adds ? graph.producerOf(sum->input(0)) : sum;
    const auto* linear = product != nullptr ? product->as<op::MatMul>() : nullptr;
    if (linear == nullptr || linear->transposeA || linear->transposeB || linear->alpha != 1) {
        refuse("an input that does not come from one linear layer");
    }
    const ValueId x = product->input(0);
    const ValueId projection = product->input(1);
    const ValueId inputBias = adds ? sum->input(1) : kAbsent;

    const Shape order{1, 3, 2, 0}; // From candidate, input, forget, output.
    const auto weights = [&](ValueId stored) {
        return orderGates(layer, layer.emit(op::Transpose{}, {stored}), order);
    };
    const auto bias = [&](ValueId stored) { return orderGates(layer, layer.reshape(stored, {-1}), order); };
    const ValueId own = bias(layer.in("Bias"));
    const ValueId biases = layer.emit(op::Concat{1}, {own, adds ? bias(inputBias) : layer.emit(Sub, own, own)});
    const op::Transpose swap{{1, 0, 2}};
    const op::Lstm lstm{layer.flag("is_reverse") ? op::Lstm::Direction::Reverse : op::Lstm::Direction::Forward};
    const ValueId states = layer.emit(
        lstm, {layer.emit(swap, {toSequences(layer, x)}), weights(projection), weights(layer.in("Weight")), biases});
    layer.out(toRows(layer, layer.emit(swap, {layer.reshape(states, {0, -1, layer.constantIn("Bias").count() / 4})})),
              "Hidden");
}

/// WeightList holds an input and a hidden matrix for each direction of each layer, then the biases in that order.
void rnn(Layer& layer) {
    layer.choice<bool>("mode", {{"LSTM", true}});
    for (const char* name : {"dropout_prob", "hidden_size", "input_size"}) {
        layer.ignore(name);
    }

    const op::Lstm lstm{layer.flag("is_bidirec") ? op::Lstm::Direction::Both : op::Lstm::Direction::Forward};
    const Dim directions = lstm.directionCount();
    const Dim levels = layer.integer("num_layers", 1);
    const std::vector<ValueId> stored = layer.all("WeightList");
    const std::vector<ValueId> first = layer.all("PreState");
    require(std::ssize(stored) % (4 * directions) == 0 && std::ssize(stored) / (4 * directions) == levels &&
                first.size() == 2,
            "the weights do not fit ", levels, " layers");

    ValueId x = layer.in("Input");
    std::array<std::vector<ValueId>, 2> last;
    for (Dim level = 0; level < levels; ++level) {
        const auto gathered = [&](Dim offset) {
            std::vector<ValueId> parts;
            for (Dim cell = level * directions; cell < (level + 1) * directions; ++cell) {
                parts.push_back(orderGates(layer, stored[2 * cell + offset],
                                           {0, 3, 1, 2})); // From input, forget, candidate, output.
            }
            return layer.emit(op::Concat{0}, parts);
        };
        const auto state = [&](ValueId all) {
            return layer.slice(all, 0, level * directions, (level + 1) * directions);
        };
        const Dim biases = std::ssize(stored) / 2;
        const ValueId states = layer.emit(lstm, {x, gathered(0), gathered(1),
                                                 layer.emit(op::Concat{1}, {gathered(biases), gathered(biases + 1)}),
                                                 state(first[0]), state(first[1])});
        last[0].push_back(layer.results[1]);
        last[1].push_back(layer.results[2]);
        x = layer.reshape(layer.emit(op::Transpose{{0, 2, 1, 3}}, {states}), {0, 0, -1});
    }
    layer.out(x);
    layer.out({layer.emit(op::Concat{0}, last[0]), layer.emit(op::Concat{0}, last[1])}, "State");
}

/// Weight is declared [D, 3D], but stored as a [D, 2D] block for the two gates and then a [D, D] block.
void gruUnit(Layer& layer) {
    layer.requireDefault("activation", 2);      // tanh
    layer.requireDefault("gate_activation", 1); // sigmoid
    const Tensor& stored = layer.constantIn("Weight");
    require(stored.rank() == 2 && stored.shape()[1] == 3 * stored.shape()[0], "the weights must have shape [D, 3D]");
    const Dim size = stored.shape()[0];
    const ValueId flat = layer.reshape(layer.in("Weight"), {-1});
    const ValueId x = layer.has("Bias") ? layer.emit(Add, layer.in("Input"), layer.in("Bias")) : layer.in("Input");
    const auto gate = [&](Function function, ValueId state, Dim first, Dim end) {
        const ValueId weights = layer.reshape(layer.slice(flat, 0, first * size, end * size), {size, end - first});
        return layer.emit(function,
                          layer.emit(Add, layer.emit(op::MatMul{}, {state, weights}), layer.slice(x, 1, first, end)));
    };
    const ValueId previous = layer.in("HiddenPrev");
    const ValueId gates = gate(Function::Sigmoid, previous, 0, 2 * size);
    const ValueId candidate =
        gate(Function::Tanh, layer.emit(Mul, layer.slice(gates, 1, size, 2 * size), previous), 2 * size, 3 * size);
    const auto [from, to] = layer.flag("origin_mode") ? std::pair(candidate, previous) : std::pair(previous, candidate);
    layer.out(layer.emit(Add, from, layer.emit(Mul, layer.slice(gates, 1, 0, size), layer.emit(Sub, to, from))),
              "Hidden");
}

// Loops are unrolled while importing where they can be, so known counters and conditions are computed here.

bool isKnown(Layer& layer, std::initializer_list<const char*> slots) {
    return std::ranges::all_of(
        slots, [&](const char* slot) { return std::abs(layer.knownNumber(slot).value_or(0x1p31)) < 0x1p31; });
}

double counter(Layer& layer, const char* slot) {
    const std::optional<double> number = layer.knownNumber(slot);
    if (!number || !(std::abs(*number) < 0x1p31)) {
        refuse("an operand that is not a loop counter");
    }
    return *number;
}

void setCondition(Layer& layer, bool truth) {
    layer.ignore("axis");
    layer.out(layer.constant(tensorOf(DataType::Bool, {1}, {truth ? 1.0 : 0.0})));
}

void compare(Layer& layer, op::Binary::Kind kind) {
    layer.requireDefault("axis", -1);
    layer.out(layer.emit(kind, layer.in("X"), layer.in("Y")));
}

void lessThan(Layer& layer) {
    isKnown(layer, {"X", "Y"}) ? setCondition(layer, counter(layer, "X") < counter(layer, "Y")) : compare(layer, Less);
}

void logicalAnd(Layer& layer) {
    isKnown(layer, {"X", "Y"}) ? setCondition(layer, counter(layer, "X") * counter(layer, "Y") != 0)
                               : compare(layer, And);
}

void logicalNot(Layer& layer) {
    isKnown(layer, {"X"}) ? setCondition(layer, counter(layer, "X") == 0)
                          : layer.out(layer.emit(Function::Not, layer.in()));
}

/// Takes the result of whichever of two conditional blocks has run.
void selectInput(Layer& layer) {
    const std::vector<ValueId> choices = layer.all("X");
    if (choices.size() != 2) {
        refuse("other than two inputs");
    }
    const auto giving = [&](ValueId value) {
        Subgraph branch;
        branch.graph.outputs = {branch.capture(layer.graph(), value)};
        return branch;
    };
    layer.out(
        layer.emitIf(layer.emit(op::Cast{DataType::Bool}, {layer.in("Mask")}), giving(choices[1]), giving(choices[0])));
}

void increment(Layer& layer) {
    if (!isKnown(layer, {"X"})) {
        const DataType type = widenedType(storedType(layer.declared("X").element));
        return layer.out(layer.emit(Add, layer.in(), layer.constant(tensorOf(type, {}, {layer.number("step", 1)}))));
    }
    const double next = counter(layer, "X") + layer.number("step", 1);
    layer.out(layer.constant(tensorOf(layer.constantIn("X").type(), {1}, {next})));
}

void writeToArray(Layer& layer) {
    for (const std::string& array : layer.outputNames("Out")) {
        layer.scope().arrays[array][static_cast<Dim>(counter(layer, "I"))] = layer.in();
    }
}

void readFromArray(Layer& layer) {
    const std::map<Dim, ValueId>& array = layer.scope().arrays[layer.inputName("X")];
    const auto found = array.find(static_cast<Dim>(counter(layer, "I")));
    require(found != array.end(), "an element is read before it is written");
    layer.out(found->second);
}

} // namespace

Translations sequenceLayers() {
    return {
        {"ctc_align", ctcAlign},
        {"equal", [](Layer& l) { compare(l, Equal); }},
        {"greater_equal", [](Layer& l) { compare(l, GreaterOrEqual); }},
        {"greater_than", [](Layer& l) { compare(l, Greater); }},
        {"gru_unit", gruUnit},
        {"im2sequence", imageToSequence},
        {"increment", increment},
        // Only a batch of no images is empty.
        {"is_empty",
         [](Layer& l) {
             l.in();
             setCondition(l, false);
         }},
        {"less_equal", [](Layer& l) { compare(l, LessOrEqual); }},
        {"less_than", lessThan},
        {"lod_reset",
         [](Layer& l) {
             l.inIfGiven("Y");
             l.ignore("append");
             l.out(l.in());
         }},
        {"logical_and", logicalAnd},
        {"logical_not", logicalNot},
        {"logical_or", [](Layer& l) { compare(l, Or); }},
        {"lstm", dynamicLstm},
        {"read_from_array", readFromArray},
        {"rnn", rnn},
        {"select_input", selectInput},
        {"sequence_expand", sequenceExpand},
        {"sequence_pool", sequencePool},
        {"sequence_softmax", sequenceSoftmax},
        {"write_to_array", writeToArray},
    };
}

} // namespace glyphscope::paddle
