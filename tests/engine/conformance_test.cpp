#include "tests/support/conformance_cases.h"
#include "tests/support/environment.h"
#include "tests/support/guarded_device.h"

#include <QTest>

using namespace glyphscope;
using namespace glyphscope::test;

class ConformanceTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void matchesReference_data() {
        QTest::addColumn<QString>("backend");
        QTest::addColumn<std::size_t>("index");
        for (const char* backend : {"onednn", "reference"}) {
            for (std::size_t index = 0; index < cases_.size(); ++index) {
                QTest::addRow("%s: %s", backend, cases_[index].name.c_str()) << backend << index;
            }
        }
    }

    // Items of awkward widths run as one pack. Each must match the reference, and its own result when run alone.
    void matchesReference() {
        QFETCH(const QString, backend);
        QFETCH(const std::size_t, index);
        const ConformanceCase& sample = cases_[index];
        GraphBuilder builder;
        sample.build(builder);
        const Graph graph = builder.finish();
        std::vector<Tensors> items;
        for (const Dim size : {7, 1, 101, 2, 16}) {
            items.push_back(builder.sampleInputs(size, sample.inputRange));
        }

        Session tested("tested", graph, withGuardBytes(*backendNamed(backend, 3)));
        Session alone("alone", graph, backendNamed(backend, 1));
        Session oracle("oracle", graph, backendNamed("reference"));
        std::vector<RunReport> reports;
        const std::vector<Tensors> results = tested.runPacked(items, {.reports = &reports});
        for (std::size_t item = 0; item < items.size(); ++item) {
            QCOMPARE_LE(difference(results[item], oracle.run(items[item]), 1e-5), 2e-5);
            QCOMPARE(difference(results[item], alone.run(items[item])), 0.0);
        }
        for (const StepFacts& step : *reports.front().steps) {
            QVERIFY2(sample.mayFallBack || step.fallbackReason.empty(), step.fallbackReason.c_str());
        }
    }

    void guardBytesCatchAnOverrun() {
        class Overrunning final : public Device {
        public:
            std::string name() const override { return "overrunning"; }
            std::string description() const override { return {}; }
            Step relayout(const Operand& /*operand*/, Layout /*target*/) override { return {}; }
            Kernel compile(const Node& /*node*/) override {
                return [](const StepRequest& request) {
                    Step step = Step::dense("faulty", request, Layout::Plain, {0});
                    step.run = [count = request.outputs[0].elements()](const Buffers& buffers) {
                        std::fill_n(buffers.out(), count + 1, 0.0F);
                    };
                    return step;
                };
            }
        };
        GraphBuilder builder;
        builder.add({Function::Relu}, builder.input({5}));
        Session session("net", builder.finish(), withGuardBytes({{std::make_shared<Overrunning>()}, nullptr}));
        VERIFY_CONTAINS(errorOf([&] { session.run(builder.sampleInputs(1)); }), "wrote outside a buffer");
    }

private:
    std::vector<ConformanceCase> cases_ = conformanceCases();
};

QTEST_APPLESS_MAIN(ConformanceTest)
#include "conformance_test.moc"
