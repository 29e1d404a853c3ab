#include "core/import/paddle/importer.h"

#include "core/import/paddle/layer.h"

namespace glyphscope::paddle {
namespace {

/// See workOf(). The 25 rounds of a text decoder come to about 25,000.
constexpr std::size_t kMostUnrolledWork = 500'000;
constexpr int kDeepestLoop = 4;

Translation translationOf(const std::string& type) {
    static const Translations kAll = [] {
        Translations all = networkLayers();
        all.merge(tensorLayers());
        all.merge(sequenceLayers());
        return all;
    }();
    const auto found = kAll.find(type);
    return found != kAll.end() ? found->second : nullptr;
}

/// In proportion to the time and memory that translating an operation takes.
std::size_t workOf(const Operation& operation) {
    std::size_t work = 10 + (operation.name.size() + operation.origin.size()) / 64;
    for (const Slots* slots : {&operation.inputs, &operation.outputs}) {
        for (const auto& [slot, names] : *slots) {
            work += names.size();
        }
    }
    for (const auto& [name, attribute] : operation.attributes) {
        std::visit(
            [&](const auto& value) {
                if constexpr (requires { value.size(); }) {
                    work += value.size();
                }
                ++work;
            },
            attribute);
    }
    return work;
}

class Importer {
public:
    Importer(const Program& program, const Parameters& parameters) : program_(program) {
        graph_.format = program.format;
        graph_.metadata[kGeneration] = std::to_string(program.generation);
        for (const auto& [name, tensor] : parameters) {
            top_.scope.values[name] = graph_.addConstant(tensor);
        }
    }

    Graph run() && {
        addBlock(top_, 0, 0);
        missing_.throwIfAny();
        for (auto& [column, input] : inputs_) {
            graph_.inputs.push_back(std::move(input));
        }
        for (const auto& [column, output] : outputs_) {
            graph_.outputs.push_back(output);
        }
        require(!graph_.inputs.empty() && !graph_.outputs.empty(),
                "the program has no inputs or no outputs, so it was not exported for inference");
        return std::move(graph_);
    }

private:
    /// The network, a loop's body or a branch, while it is built.
    struct Level {
        Subgraph subgraph{};
        Scope scope{};
    };

    void addBlock(Level& level, std::size_t block, int depth) {
        for (const Operation& operation : program_.blocks[block]) {
            unrolledWork_ += depth > 0 ? workOf(operation) : 0;
            const std::string place = join('\'', operation.name, '\'',
                                           operation.origin.empty() ? "" : join(" (made at ", operation.origin, ')'));
            try {
                missing_.attempt(operation.type, place, [&] { add(level, operation, depth); });
            } catch (const Error& error) {
                if (missing_.empty() || error.kind() == ErrorKind::Limit) {
                    throw; // Otherwise it may only follow from a layer that was left out.
                }
            }
            if (!missing_.empty()) {
                standInFor(level, operation);
            }
        }
    }

    /// Lets the layers after a missing one be read, for what else is missing.
    static void standInFor(Level& level, const Operation& operation) {
        for (const auto& [slot, names] : operation.outputs) {
            for (const std::string& name : names) {
                level.scope.values.try_emplace(name, level.subgraph.graph.addValue());
            }
        }
    }

    void add(Level& level, const Operation& operation, int depth) {
        Layer layer(level.subgraph.graph, level.scope, program_, operation);
        require(&level == &top_ || (operation.type != "feed" && operation.type != "fetch"),
                "it lies within a loop or a branch");
        if (operation.type == "feed") {
            addInput(layer);
        } else if (operation.type == "fetch") {
            outputs_.emplace(layer.integer("col", 0), layer.in());
        } else if (operation.type == "while" && layer.has("Condition")) {
            unroll(level, layer, depth);
        } else if (operation.type == "conditional_block") {
            addBranch(layer, depth);
        } else if (const Translation translation = translationOf(operation.type)) {
            translation(layer);
            layer.finish();
        } else {
            missing_.add(operation.type);
        }
    }

    /// Declared heights and widths do not bind: detectors declare 640 x 640 and take any size.
    void addInput(Layer& layer) {
        const Variable& declared = layer.declared("Out");
        GraphInput input{layer.take<std::string>("name").value_or(layer.outputNames("Out").front()), graph_.addValue(),
                         widenedType(storedType(declared.element)), declared.shape, declared.shape};
        for (std::size_t axis = 0; axis < declared.shape.size(); ++axis) {
            input.usualShape[axis] = declared.shape[axis] > 0 ? declared.shape[axis] : kDynamic;
        }
        Shape open = input.usualShape;
        for (std::size_t axis = 2; axis < open.size(); ++axis) {
            open[axis] = kDynamic;
        }
        input.declaredShape = open;
        layer.out(input.value);
        inputs_.emplace(layer.integer("col", 0), std::move(input));
    }

    std::size_t blockOf(Layer& layer, int depth) const {
        const Dim block = layer.integer("sub_block", 0);
        require(block > 0 && block < std::ssize(program_.blocks) && !program_.blocks[block].empty(),
                "its body does not exist");
        require(depth < kDeepestLoop, "loops nest more than ", kDeepestLoop, " deep");
        return block;
    }

    void checkWork() const {
        if (unrolledWork_ > kMostUnrolledWork) {
            fail(ErrorKind::Limit, "the loop is endless, or has too many rounds to unroll");
        }
    }

    /// For as long as its condition is known. From the round on in which the data decide, it is a Loop.
    void unroll(Level& level, Layer& layer, int depth) {
        const std::size_t body = blockOf(layer, depth);
        do { // Once something is missing, one round shows what else is.
            const std::optional<double> condition = layer.knownNumber("Condition");
            if (condition == 0) {
                return;
            }
            checkWork();
            if (!condition) {
                return addLoop(layer, body, depth);
            }
            addBlock(level, body, depth + 1);
        } while (missing_.empty());
    }

    /// The variables that a block and those within it read or write, and that exist outside it.
    std::set<std::string> outerVariables(std::size_t block, Slots Operation::*slots, const Scope& outer) {
        std::set<std::string> found;
        std::set<Dim> seen{static_cast<Dim>(block)};
        for (std::vector<std::size_t> waiting{block}; !waiting.empty();) {
            const std::vector<Operation>& operations = program_.blocks[waiting.back()];
            waiting.pop_back();
            for (const Operation& operation : operations) {
                ++unrolledWork_;
                for (const auto& [slot, names] : operation.*slots) {
                    std::ranges::copy_if(names, std::inserter(found, found.end()),
                                         [&](const std::string& name) { return outer.values.contains(name); });
                }
                const auto inner = operation.attributes.find("sub_block");
                const Dim* index = inner != operation.attributes.end() ? std::get_if<Dim>(&inner->second) : nullptr;
                if (index != nullptr && *index > 0 && *index < std::ssize(program_.blocks) &&
                    seen.insert(*index).second) {
                    waiting.push_back(*index);
                }
            }
        }
        return found;
    }

    /// Lets `inner` read those of `names` that it does not have yet from the graph around it.
    static void capture(Level& inner, const Layer& outer, const std::set<std::string>& names) {
        for (const std::string& name : names) {
            const auto found = outer.scope().values.find(name);
            if (found != outer.scope().values.end() && !inner.scope.values.contains(name)) {
                inner.scope.values[name] = inner.subgraph.capture(outer.graph(), found->second);
            }
        }
    }

    void addInnerBlock(Level& inner, const Layer& outer, std::size_t block, int depth) {
        capture(inner, outer, outerVariables(block, &Operation::inputs, outer.scope()));
        addBlock(inner, block, depth + 1);
        if (!inner.scope.arrays.empty()) {
            refuse("arrays in a block whose course depends on the data");
        }
    }

    /// It carries the variables that its body overwrites.
    void addLoop(Layer& layer, std::size_t block, int depth) {
        const std::string condition = layer.inputName("Condition");
        std::set<std::string> carried = outerVariables(block, &Operation::outputs, layer.scope());
        carried.insert(condition);
        Level body;
        Graph& graph = body.subgraph.graph;
        graph.addInput("round", DataType::Int, std::nullopt);
        graph.addInput("condition", DataType::Bool, std::nullopt);
        std::vector<ValueId> operands{kAbsent, layer.in("Condition")};
        for (const std::string& name : carried) {
            operands.push_back(layer.scope().values.at(name));
            body.scope.values[name] = graph.addInput(name, DataType::Float, std::nullopt);
        }
        addInnerBlock(body, layer, block, depth);
        graph.outputs = {body.scope.values.at(condition)};
        for (const std::string& name : carried) {
            graph.outputs.push_back(body.scope.values.at(name));
        }
        layer.emitLoop(std::move(body.subgraph), std::move(operands));
        for (std::size_t index = 0; const std::string& name : carried) {
            layer.scope().values[name] = layer.results[index++];
        }
    }

    /// If its block does not run, its outputs keep their values. Those that have none yet are never selected.
    void addBranch(Layer& layer, int depth) {
        if (!layer.flag("is_scalar_condition")) {
            refuse("a condition that is not one truth value");
        }
        const std::size_t block = blockOf(layer, depth);
        checkWork();
        const std::vector<std::string> outputs = layer.outputNames("Out");
        if (outputs.empty()) {
            return;
        }
        std::array<Level, 2> branches;
        addInnerBlock(branches[0], layer, block, depth);
        for (Level& branch : branches) {
            capture(branch, layer, {outputs.begin(), outputs.end()});
            Graph& graph = branch.subgraph.graph;
            for (const std::string& name : outputs) {
                const auto found = branch.scope.values.find(name);
                graph.outputs.push_back(found != branch.scope.values.end()
                                            ? found->second
                                            : graph.addConstant(Tensor(DataType::Float, {0})));
            }
        }
        layer.emitIf(layer.in("Cond"), std::move(branches[0].subgraph), std::move(branches[1].subgraph));
        layer.out(layer.results);
    }

    const Program& program_;
    Level top_;
    Graph& graph_ = top_.subgraph.graph;
    std::multimap<Dim, GraphInput> inputs_; ///< By column.
    std::multimap<Dim, ValueId> outputs_;
    MissingFeatures missing_;
    std::size_t unrolledWork_ = 0;
};

} // namespace

Graph translate(const Program& program, const Parameters& parameters) {
    return Importer(program, parameters).run();
}

} // namespace glyphscope::paddle
