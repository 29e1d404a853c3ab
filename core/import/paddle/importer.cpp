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
            scope_.values[name] = graph_.addConstant(tensor);
        }
    }

    Graph run() && {
        addBlock(0, 0);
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
    void addBlock(std::size_t block, int depth) {
        for (const Operation& operation : program_.blocks[block]) {
            unrolledWork_ += depth > 0 ? workOf(operation) : 0;
            const std::string place = join('\'', operation.name, '\'',
                                           operation.origin.empty() ? "" : join(" (made at ", operation.origin, ')'));
            try {
                missing_.attempt(operation.type, place, [&] { add(operation, depth); });
            } catch (const Error& error) {
                if (missing_.empty() || error.kind() == ErrorKind::Limit) {
                    throw; // Otherwise it may only follow from a layer that was left out.
                }
            }
            if (!missing_.empty()) {
                standInFor(operation);
            }
        }
    }

    /// Lets the layers after a missing one be read, for what else is missing.
    void standInFor(const Operation& operation) {
        for (const auto& [slot, names] : operation.outputs) {
            for (const std::string& name : names) {
                scope_.values.try_emplace(name, graph_.addValue());
            }
        }
    }

    void add(const Operation& operation, int depth) {
        Layer layer(graph_, scope_, program_, operation);
        if (operation.type == "feed") {
            addInput(layer);
        } else if (operation.type == "fetch") {
            outputs_.emplace(layer.integer("col", 0), layer.in());
        } else if (operation.type == "while" && layer.has("Condition")) {
            unroll(layer, depth);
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

    void unroll(Layer& layer, int depth) {
        const Dim body = layer.integer("sub_block", 0);
        require(body > 0 && body < std::ssize(program_.blocks) && !program_.blocks[body].empty(),
                "its body does not exist");
        require(depth < kDeepestLoop, "loops nest more than ", kDeepestLoop, " deep");
        do { // Once something is missing, one round shows what else is.
            const std::optional<double> condition = layer.knownNumber("Condition");
            if (!condition && missing_.empty()) {
                refuse("a number of rounds that depends on the data");
            }
            if (condition == 0) {
                return;
            }
            if (unrolledWork_ > kMostUnrolledWork) {
                fail(ErrorKind::Limit, "the loop is endless, or has too many rounds to unroll");
            }
            addBlock(body, depth + 1);
        } while (missing_.empty());
    }

    const Program& program_;
    Graph graph_;
    Scope scope_;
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
