#include "core/import/onnx/importer.h"

#include "core/base/error.h"
#include "core/import/onnx/operators.h"
#include "core/import/onnx/quantised.h"
#include "core/import/onnx/tensors.h"

#include <onnx/onnx_pb.h>

#include <unordered_map>
#include <unordered_set>

namespace glyphscope {
namespace {

using onnx_import::ByteKind;
using onnx_import::SourceNode;

bool isStandardDomain(const std::string& domain) {
    return domain.empty() || domain == "ai.onnx";
}

int opsetOf(const onnx::ModelProto& model) {
    constexpr int kUsualOpset = 11;
    for (const auto& opset : model.opset_import()) {
        if (isStandardDomain(opset.domain())) {
            return static_cast<int>(opset.version());
        }
    }
    return kUsualOpset;
}

/// Before opset 7, PRelu would silently mean something else. Other operators had attributes that we refuse.
bool changedBeforeOldestOpset(const std::string& type, int opset) {
    return type == "PRelu" && opset < kOldestOnnxOpset;
}

/// Arithmetic on bytes wraps around, and on our floats it would not.
[[noreturn]] void refuseBytes(ByteKind kind) {
    refuse(kind == ByteKind::Signed ? "elements of type INT8" : "elements of type UINT8");
}

/// Also those that its loops and branches read.
void addNamesRead(const onnx::GraphProto& graph, std::unordered_set<std::string>& names) {
    for (const onnx::NodeProto& node : graph.node()) {
        names.insert(node.input().begin(), node.input().end());
        for (const onnx::AttributeProto& attribute : node.attribute()) {
            if (attribute.has_g()) {
                addNamesRead(attribute.g(), names);
            }
        }
    }
    for (const onnx::ValueInfoProto& output : graph.output()) {
        names.insert(output.name());
    }
}

/// What all graphs of a model share.
struct ModelContext {
    std::filesystem::path folder;
    int opset;
    MissingFeatures missing{};
    std::unordered_map<std::string, ByteKind> bytes{}; ///< By name.

    ByteKind bytesOf(const std::string& name) const { return bytes.contains(name) ? bytes.at(name) : ByteKind::None; }
};

/// Imports the model's graph, or with an `outer` one a loop's body or a branch.
class Importer {
public:
    Importer(onnx::GraphProto& source, ModelContext& model, Importer* outer = nullptr)
        : source_(source), model_(model), outer_(outer) {
        addNamesRead(source_, read_);
        read_.erase("");
    }

    Subgraph run() && {
        for (onnx::TensorProto& tensor : *source_.mutable_initializer()) {
            addInitializer(tensor);
        }
        if (source_.sparse_initializer_size() > 0) {
            model_.missing.add("sparse weights");
        }
        for (const auto& sparse : source_.sparse_initializer()) {
            values_[sparse.values().name()] = graph_.addValue();
        }
        for (const onnx::ValueInfoProto& input : source_.input()) {
            if (outer_ != nullptr) {
                addBodyInput(input);
            } else if (!values_.contains(input.name())) {
                addInput(input); // Old files list their weights as inputs too.
            }
        }
        for (onnx::NodeProto& node : *source_.mutable_node()) {
            addNode(node);
        }
        for (const onnx::ValueInfoProto& output : source_.output()) {
            if (const ByteKind kind = model_.bytesOf(output.name()); kind != ByteKind::None) {
                attempt("output", output.name(), [&] { refuseBytes(kind); });
            }
        }
        if (outer_ == nullptr) {
            model_.missing.throwIfAny();
        }
        for (const onnx::ValueInfoProto& output : source_.output()) {
            graph_.outputs.push_back(valueNamed(output.name()));
        }
        require(!graph_.outputs.empty() && std::ranges::count(graph_.outputs, kAbsent) == 0, "the model has no output");
        return std::move(result_);
    }

private:
    template <typename Work>
    bool attempt(const std::string& kind, const std::string& name, Work work) {
        return model_.missing.attempt(kind, join('\'', name, '\''), work);
    }

    ValueId valueNamed(const std::string& name) {
        if (name.empty()) {
            return kAbsent;
        }
        const auto found = values_.find(name);
        if (found == values_.end() && outer_ != nullptr) {
            return values_[name] = result_.capture(outer_->graph_, outer_->valueNamed(name));
        }
        require(found != values_.end(), "'", name, "' is read before anything computes it");
        return found->second;
    }

    void addInitializer(onnx::TensorProto& tensor) {
        ValueId& value = values_[tensor.name()] = graph_.addValue();
        if (!read_.contains(tensor.name())) {
            return;
        }
        model_.bytes[tensor.name()] = onnx_import::byteKindOf(tensor);
        attempt("weights", tensor.name(),
                [&] { value = graph_.addConstant(onnx_import::decodeWeights(tensor, model_.folder)); });
        if (tensor.has_raw_data()) {
            std::string().swap(*tensor.mutable_raw_data()); // The model is never in memory twice.
        }
    }

    void addInput(const onnx::ValueInfoProto& input) {
        const onnx::TypeProto::Tensor& type = input.type().tensor_type();
        Shape shape;
        for (const auto& dimension : type.shape().dim()) {
            shape.push_back(dimension.has_dim_value() && dimension.dim_value() > 0 ? dimension.dim_value() : kDynamic);
        }
        DataType elements = DataType::Float;
        attempt("input", input.name(), [&] { elements = onnx_import::computedType(type.elem_type()); });
        values_[input.name()] =
            graph_.addInput(input.name(), elements, type.has_shape() ? std::optional(shape) : std::nullopt);
    }

    /// Its type and shape may change from round to round, so what it declares does not count. But the round's number
    /// and the condition come as scalars, and some exporters want them as lists of one.
    void addBodyInput(const onnx::ValueInfoProto& input) {
        const bool isList =
            graph_.inputs.size() < op::Loop::kFirstCarried && input.type().tensor_type().shape().dim_size() == 1;
        const ValueId value = graph_.addInput(input.name(), DataType::Float, std::nullopt);
        values_[input.name()] = isList ? Emitter(graph_, input.name()).reshape(value, {1}) : value;
    }

    Attribute decode(onnx::AttributeProto& attribute) {
        switch (attribute.type()) {
        case onnx::AttributeProto::INT: return Dim{attribute.i()};
        case onnx::AttributeProto::FLOAT: return attribute.f();
        case onnx::AttributeProto::STRING: return attribute.s();
        case onnx::AttributeProto::INTS: return std::vector<Dim>(attribute.ints().begin(), attribute.ints().end());
        case onnx::AttributeProto::FLOATS:
            return std::vector<float>(attribute.floats().begin(), attribute.floats().end());
        case onnx::AttributeProto::STRINGS:
            return std::vector<std::string>(attribute.strings().begin(), attribute.strings().end());
        case onnx::AttributeProto::TENSOR: return onnx_import::decodeWeights(attribute.t(), model_.folder);
        case onnx::AttributeProto::GRAPH:
            return std::make_shared<Subgraph>(Importer(*attribute.mutable_g(), model_, this).run());
        default: return OtherAttribute{};
        }
    }

    void translate(onnx::NodeProto& proto, onnx_import::Translation translation, SourceNode& node) {
        if (changedBeforeOldestOpset(proto.op_type(), model_.opset)) {
            refuse(join("opset ", model_.opset, " (export it with ", kOldestOnnxOpset, " or later)"));
        }
        for (const std::string& input : proto.input()) {
            node.inputs.push_back(valueNamed(input));
            node.bytes.push_back(model_.bytesOf(input));
        }
        for (onnx::AttributeProto& attribute : *proto.mutable_attribute()) {
            node.attributes.emplace(attribute.name(), decode(attribute));
            if (attribute.has_t()) {
                node.resultBytes = {onnx_import::byteKindOf(attribute.t())};
            }
        }
        const std::size_t firstNode = graph_.nodes.size();
        node.quantisations = &quantisations_;
        node.outputCount = proto.output_size();
        translation(node);
        node.refuseUnread();
        quantisations_.markProducts(graph_, firstNode);
        quantisations_.cancelScales(graph_, firstNode);
        require(std::ranges::count(node.results, kAbsent) == 0, "its input is missing");
        for (auto index = static_cast<int>(node.results.size()); index < proto.output_size(); ++index) {
            if (read_.contains(proto.output(index))) {
                refuse(join("output ", index));
            }
        }
    }

    /// For an operator that knows nothing of quantisation.
    static void passBytesOn(const std::string& type, SourceNode& node) {
        const auto found = std::ranges::find_if(node.bytes, [](ByteKind kind) { return kind != ByteKind::None; });
        if (found == node.bytes.end() || type == "Cast" || type == "Shape") {
            return;
        }
        if (found != node.bytes.begin() || (!onnx_import::keepsElements(type) && type != "Resize")) {
            refuseBytes(*found);
        }
        if (type == "Resize") {
            node.emit(Activation{Function::Quantise, 1, *found == ByteKind::Signed ? -128.0F : 0},
                      node.results.front());
        }
        node.resultBytes.assign(node.results.size(), *found);
    }

    void addNode(onnx::NodeProto& proto) {
        const std::string type =
            isStandardDomain(proto.domain()) ? proto.op_type() : proto.domain() + "." + proto.op_type();
        const std::string name = proto.name().empty() && proto.output_size() > 0 ? proto.output(0) : proto.name();
        SourceNode node(graph_, name, model_.opset);
        const onnx_import::Translation quantised = onnx_import::quantisedTranslationOf(type);
        const onnx_import::Translation translation =
            quantised != nullptr ? quantised : onnx_import::translationOf(type);
        const auto work = [&] {
            translate(proto, translation, node);
            if (quantised == nullptr) {
                passBytesOn(type, node);
            }
        };
        if (translation == nullptr) {
            model_.missing.add(type);
        } else if (!attempt(type, name, work)) {
            node.results.clear();
        }
        for (int index = 0; index < proto.output_size(); ++index) {
            values_[proto.output(index)] = index < std::ssize(node.results) ? node.results[index] : graph_.addValue();
            if (index < std::ssize(node.resultBytes) && !proto.output(index).empty()) {
                model_.bytes[proto.output(index)] = node.resultBytes[index];
            }
        }
    }

    onnx::GraphProto& source_;
    ModelContext& model_;
    Importer* outer_;
    Subgraph result_;
    Graph& graph_ = result_.graph;
    std::unordered_map<std::string, ValueId> values_;
    std::unordered_set<std::string> read_;
    onnx_import::Quantisations quantisations_;
};

} // namespace

Graph parseOnnx(std::string bytes, const std::filesystem::path& folder) {
    onnx::ModelProto model;
    require(model.ParseFromString(bytes) && model.has_graph(), "this is not an ONNX model, or it is cut short");
    std::string().swap(bytes);
    ModelContext context{folder, opsetOf(model)};
    Graph graph = Importer(*model.mutable_graph(), context).run().graph;
    graph.format = join("ONNX, IR version ", model.ir_version(), ", opset ", context.opset);
    for (const auto& entry : model.metadata_props()) {
        graph.metadata[entry.key()] = entry.value();
    }
    return graph;
}

} // namespace glyphscope
