#include "backends/plugin.h"
#include "backends/registry.h"
#include "tests/support/engine/graph_builder.h"
#include "tests/support/engine/guarded_device.h"
#include "tests/support/environment.h"
#include "tests/support/suite.h"

#include <QTest>

#include <future>

namespace glyphscope::test::session_test {

/// Goes back and forth between the layouts: oneDNN leaves Elu to the reference backend, which wants plain tensors.
Graph alternatingNetwork(GraphBuilder& b, Dim channels) {
    ValueId x = b.input({1, channels, 5, kDynamic});
    for (int round = 0; round < 3; ++round) {
        x = b.add(op::Binary::Kind::Add, x, b.add({Function::Elu, 1}, b.conv(x, channels, channels, 3)));
    }
    return b.finish();
}

/// Stores every output in more bytes than its shape suggests, as blocked layouts do, and writes to all of them.
class PaddingDevice final : public Device {
public:
    std::string name() const override { return "padding"; }
    std::string description() const override { return {}; }
    Step relayout(const Operand& operand, Layout target) override { return inner_->relayout(operand, target); }

    Kernel compile(const Node& node) override {
        return [kernel = inner_->compile(node)](const StepRequest& request) {
            Step step = std::get<Step>(kernel(request));
            const std::size_t bytes = step.writes.front().bytes *= 6;
            step.run = [run = step.run, bytes](const Buffers& buffers) {
                std::fill_n(buffers.outputs.front(), bytes, std::byte{0xFF});
                run(buffers);
            };
            return step;
        };
    }

private:
    std::shared_ptr<Device> inner_ = backendNamed("reference")->devices.front();
};

class SessionTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void anArenaDoesNotKeepTheMemoryOfOneLargeRun() {
        ArenaPool pool;
        const auto run = [&](std::size_t bytes) {
            Arena arena = pool.take(bytes);
            arena.data()[bytes - 1] = {};
            pool.giveBack(std::move(arena), bytes);
            return pool.idleBytes();
        };
        QCOMPARE(run(ArenaPool::kLargestIdleBytes + 1), 0U);
        run(64 << 20);
        for (std::size_t count = 0; count < 2 * ArenaPool::kRememberedRuns; ++count) {
            run(1000);
        }
        QCOMPARE(pool.idleBytes(), 1000U);
        QCOMPARE(run(5 << 20), std::size_t{5} << 20);
    }

    void survivesLayoutAndShapeChanges_data() {
        QTest::addColumn<int>("channels");
        QTest::addColumn<bool>("guarded");
        for (const int channels : {3, 12, 17}) {
            QTest::addRow("%d in the arena", channels) << channels << false;
            QTest::addRow("%d guarded", channels) << channels << true;
        }
    }

    void survivesLayoutAndShapeChanges() {
        QFETCH(const int, channels);
        QFETCH(const bool, guarded);
        GraphBuilder builder;
        const Graph graph = alternatingNetwork(builder, channels);
        Session session("net", graph, guarded ? withGuardBytes(*backendNamed("onednn")) : backendNamed("onednn"));
        Session oracle("oracle", graph, backendNamed("reference"));
        const Tensors a = builder.sampleInputs(9);
        const Tensors b = builder.sampleInputs(131);

        Recorder recorder;
        const Tensors first = session.run(a, {.recorder = &recorder});
        QCOMPARE(difference(session.run(a), first), 0.0);
        QCOMPARE_LE(difference(session.run(b), oracle.run(b), 1e-5), 1e-4);
        QCOMPARE(difference(session.run(a), first), 0.0);
        QCOMPARE_LE(difference(first, oracle.run(a), 1e-5), 1e-4);
        QCOMPARE_GE(std::ranges::count(recorder.runs().front().plan->steps, "Relayout", &StepFacts::type), 6);
    }

    void sizesBlocksAsTheBackendSays() {
        GraphBuilder builder;
        const Graph graph = alternatingNetwork(builder, 3);
        const std::shared_ptr<Backend> reference = backendNamed("reference");
        Session padded(
            "padded", graph,
            std::make_shared<Backend>(std::vector<std::shared_ptr<Device>>{std::make_shared<PaddingDevice>()},
                                      reference->evaluate));
        const Tensors input = builder.sampleInputs(9);
        QCOMPARE(difference(padded.run(input), Session("oracle", graph, reference).run(input)), 0.0);
    }

    void reportsEveryStep() {
        GraphBuilder b;
        b.add({Function::Elu, 1}, b.conv(b.input({1, 3, 4, 5}), 3, 7));
        Recorder recorder;
        Session("net", b.finish(), backendNamed("onednn")).run(b.sampleInputs(1), {.recorder = &recorder});

        const RunReport& report = recorder.runs().front();
        QStringList steps;
        for (const StepFacts& step : report.plan->steps) {
            steps << QString::fromStdString(join(step.type, ' ', step.backend, ' ', step.outputBytes));
        }
        QCOMPARE(steps,
                 QStringList({"Relayout onednn 240", "Conv onednn 560", "Relayout onednn 560", "Elu reference 560"}));
        QVERIFY(!report.plan->steps.back().fallbackReason.empty());
        QCOMPARE(report.stepTimes.size(), report.plan->steps.size());
        QVERIFY(std::ranges::is_sorted(report.stepTimes, {}, &Interval::start));
        QCOMPARE_GE(report.plan->host.memory.arenaBytes, 240 + 560 + report.plan->steps[1].scratchBytes);
    }

    void keepsPlansAndMemoryBounded() {
        GraphBuilder builder;
        const std::shared_ptr<Backend> backend = backendNamed("onednn");
        Session session("net", alternatingNetwork(builder, 3), backend);
        Recorder recorder;
        for (Dim width = 200; width > 0; --width) {
            session.run(builder.sampleInputs(width), {.recorder = &recorder});
        }
        QCOMPARE(session.cachedPlans(), Session::kMaxCachedPlans);
        const auto arenaOf = [](const RunReport& run) { return run.plan->host.memory.arenaBytes; };
        QCOMPARE(backend->arenas.idleBytes(), arenaOf(std::ranges::max(recorder.runs(), {}, arenaOf)));
    }

    void runsConcurrently() {
        GraphBuilder builder;
        Session session("net", alternatingNetwork(builder, 12), backendNamed("onednn", 1));
        std::vector<std::future<double>> threads;
        for (const Dim width : {3, 40, 77}) {
            const Tensors input = builder.sampleInputs(width);
            threads.push_back(std::async(std::launch::async, [&session, input, expected = session.run(input)] {
                double worst = 0;
                for (int round = 0; round < 30; ++round) {
                    worst = std::max(worst, difference(session.run(input), expected));
                }
                return worst;
            }));
        }
        for (std::future<double>& thread : threads) {
            QCOMPARE(thread.get(), 0.0);
        }
    }

    void cancellationIsNoError() {
        GraphBuilder builder;
        Session session("net", alternatingNetwork(builder, 3), backendNamed("onednn"));
        const std::stop_source stop;
        stop.request_stop();
        QVERIFY_THROWS_EXCEPTION(Cancelled, session.run(builder.sampleInputs(4), {stop.get_token()}));
        QCOMPARE(session.run(builder.sampleInputs(4)).size(), 1U);
    }

    void errorsNameTheNodeAndItsShapes() {
        GraphBuilder b;
        b.graph.add(op::Conv{}, {b.input({1, 3, 4, 4}), b.weights({2, 3, 1, 1})}, "stem");
        Session session("net", b.finish(), backendNamed("onednn"));
        QCOMPARE(errorOf([&] {
                     session.run({Random(1).tensor({1, 5, 4, 4})});
                 }),
                 "net: Conv 'stem' on [1, 5, 4, 4] [2, 3, 1, 1]: the weights expect 3 channels");
        VERIFY_CONTAINS(errorOf([&] {
                            session.run({Random(1).tensor({4, 4})});
                        }),
                        "must be float32[1, 3, 4, 4], not float32[4, 4]");
        VERIFY_CONTAINS(errorOf([&] { session.run({}); }), "takes 1 inputs");
    }

    void aNamedBackendNeverFallsBack() {
        VERIFY_CONTAINS(errorOf([] { openBackend({"onednn", "no such folder"}); }), "backend onednn cannot run");
        VERIFY_CONTAINS(errorOf([] { openBackend({"cuda:99", pluginFolder()}); }), "backend cuda:99 cannot run");
        QCOMPARE(openBackend({"auto", "no such folder"})->name(), "reference");

        VERIFY_CONTAINS(errorOf([] { loadPlugin(sourcePath("CMakeLists.txt").toStdString()); }), "CMakeLists.txt");
    }
};

const Suite<SessionTest> kSuite("session", Application::None);

} // namespace glyphscope::test::session_test

#include "session_test.moc"
