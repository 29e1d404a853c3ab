#include "backends/registry.h"
#include "tests/gpu/fake_cuda/fake_cuda.h"
#include "tests/support/environment.h"
#include "tests/support/graph_builder.h"

#include <QDir>
#include <QRegularExpression>
#include <QTemporaryDir>
#include <QTest>

#include <future>

#include <cuda_runtime_api.h>

using namespace glyphscope;
using namespace glyphscope::test;
using fake_cuda::state;

namespace {

constexpr std::size_t kMiB = 1 << 20;
constexpr auto kRun = Accelerator::Lifetime::Run;

Graph smallNetwork(GraphBuilder& b) {
    b.conv(b.add({Function::Relu}, b.conv(b.input({1, 3, 4, kDynamic}), 3, 100, 3)), 100, 97);
    return b.finish();
}

double errorOn(const std::shared_ptr<Backend>& backend) {
    GraphBuilder builder;
    const Graph graph = smallNetwork(builder);
    const Tensors input = builder.sampleInputs(5);
    return difference(Session("net", graph, backend).run(input),
                      Session("net", graph, backendNamed("reference")).run(input));
}

/// A machine with an NVIDIA card, on which no driver has been asked yet.
struct Machine {
    explicit Machine(const char* misfortune) {
        qputenv("FAKE_CUDA", misfortune);
        qputenv("GLYPHSCOPE_SYSTEM_ROOT", folder.path().toUtf8());
        writeBytes(folder.filePath("dev/nvidiactl"), "");
        writeBytes(folder.filePath("sys/bus/pci/devices/0/vendor"), "0x10de\n");
        writeBytes(folder.filePath("sys/bus/pci/devices/0/class"), "0x030200\n");
        QFile::link("../drivers/nvidia", folder.filePath("sys/bus/pci/devices/0/driver"));
        QFile::link(pluginFolder().c_str(), folder.filePath("plugins"));
    }

    std::shared_ptr<Backend> open(const char* name) const {
        return openBackend({name, folder.filePath("plugins").toStdString()});
    }

    QTemporaryDir folder;
};

} // namespace

class CudaHostTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void init() {
        qunsetenv("FAKE_CUDA");
        qputenv("GLYPHSCOPE_GEMM", "own");
    }

    // A backend that has gone leaves nothing behind, and never leaves the thread on another device.
    void cleanup() {
        int device = -1;
        cudaGetDevice(&device);
        QCOMPARE(device, 0);
        QCOMPARE(state().allocated[0] + state().allocated[1], 0U);
        QCOMPARE(state().objects, 0);
        state() = {};
    }

    void twoDevicesWorkSideBySide() {
        const std::shared_ptr<Backend> first = backendNamed("cuda:0");
        const std::shared_ptr<Backend> second = backendNamed("cuda:1");
        QCOMPARE(second->name(), "cuda:1");
        QCOMPARE_LE(errorOn(second), 1e-5);
        QVERIFY(state().allocated[0] == 0 && state().allocated[1] > 0);
        auto other = std::async(std::launch::async, errorOn, second);
        QCOMPARE_LE(errorOn(first), 1e-5);
        QCOMPARE_LE(other.get(), 1e-5);
        VERIFY_CONTAINS(errorOf([] { backendNamed("cuda:2"); }), "cuda:2 cannot run: there are only 2 devices");
    }

    void refusesAnotherDevicesBlock() {
        const std::shared_ptr<Backend> first = backendNamed("cuda:0");
        const std::shared_ptr<Backend> second = backendNamed("cuda:1");
        const DeviceBlockPtr block = first->accelerator()->allocate(8, kRun);
        std::array<std::byte, 8> bytes{};
        VERIFY_CONTAINS(errorOf([&] { second->accelerator()->upload({block.get()}, bytes); }),
                        "belongs to another device");
        VERIFY_CONTAINS(errorOf([&] { first->accelerator()->download(bytes, {block.get(), 510}); }), "past the end");
    }

    void transfersMoreThanItsPinnedMemoryHolds() {
        const std::shared_ptr<Backend> backend = backendNamed("cuda:1");
        const Tensor sent = Random(1).tensor({9, 1111111});
        const Tensor received(DataType::Float, sent.shape());
        backend->accelerator()->download(received.bytes(), {backend->accelerator()->store(sent.bytes()).get()});
        QCOMPARE(difference(received, sent), 0.0);
    }

    void poolsAndCountsFromManyThreads() {
        const std::shared_ptr<Backend> backend = backendNamed("cuda:1");
        Accelerator& device = *backend->accelerator();
        const auto churn = [&](unsigned seed) {
            Random random(seed);
            for (int round = 0; round < 500; ++round) {
                const DeviceBlockPtr block = device.allocate(random.between(1, 100000), kRun);
            }
        };
        auto other = std::async(std::launch::async, churn, 1);
        churn(2);
        other.get();
        const DeviceBlockPtr held = device.allocate(5 * kMiB, kRun);
        const void* handle = device.allocate(3 * kMiB, kRun)->handle;
        QCOMPARE(device.allocate(2 * kMiB, kRun)->handle, handle);
        const MemoryUse use = device.memoryUse();
        QCOMPARE(QList({use.current, use.peak, use.reserved, state().allocated[1]}),
                 QList({5 * kMiB, 8 * kMiB, 8 * kMiB, 8 * kMiB}));
    }

    void releasesItsCachesBeforeItGivesUp() {
        const std::shared_ptr<Backend> backend = backendNamed("cuda:1");
        Accelerator& device = *backend->accelerator();
        device.allocate(40 * kMiB, kRun);
        const DeviceBlockPtr weights = device.allocate(30 * kMiB, Accelerator::Lifetime::Model);
        QCOMPARE(state().allocated[1], 30 * kMiB);
        state().heldByOthers[1] = 30 * kMiB;
        QCOMPARE(errorOf([&] { device.allocate(10 * kMiB, kRun); }),
                 "cuda:1 (Fake GPU 1) is out of memory: 10.0 MiB (10485760 bytes) requested, 4.0 MiB free of 64.0 MiB. "
                 "Close any other "
                 "program that holds the GPU, use a smaller image or --batch-size, or choose another backend.");
        QCOMPARE_LE(errorOn(backend), 1e-5);
    }

    void reportsOtherErrorsAsWhatTheyAre() {
        const std::shared_ptr<Backend> backend = backendNamed("cuda:1");
        state().nextLaunch = cudaErrorIllegalAddress;
        const QString error = errorOf([&] { errorOn(backend); });
        VERIFY_CONTAINS(error, QRegularExpression("on cuda:1: \\w+ failed with cudaErrorIllegalAddress"));
        QVERIFY(!error.contains("memory"));
        QCOMPARE_LE(errorOn(backend), 1e-5);
    }

    void explainsADriverThatCannotRun_data() {
        QTest::addColumn<QString>("reason");
        QTest::newRow("no-driver") << "driver is not installed.*nvidia-driver";
        QTest::newRow("old-driver") << "too old: it has CUDA 10.2.*nvidia-opencl-icd";
        QTest::newRow("no-device") << "finds no GPU.*nvidia-smi";
        QTest::newRow("crash") << "libcuda.so.1 crashed";
    }

    void explainsADriverThatCannotRun() {
        QFETCH(const QString, reason);
        const Machine machine(QTest::currentDataTag());
        VERIFY_CONTAINS(errorOf([&] { machine.open("cuda"); }),
                        QRegularExpression("backend cuda cannot run: .*" + reason));
        QVERIFY(machine.open("auto")->accelerator() == nullptr);
    }

    void autoTakesTheGpuThatWorks() {
        QCOMPARE(Machine("").open("auto")->name(), "cuda");
        const Machine machine("old-card");
        QCOMPARE(machine.open("auto")->name(), "cuda:1");
        VERIFY_CONTAINS(errorOf([&] { machine.open("cuda"); }), "no code for the card");
    }

    void ourKernelStandsInForABadLibrary_data() {
        QTest::addColumn<QString>("multiplier");
        QTest::newRow("healthy") << "cuBLAS";
        QTest::newRow("wrong-blas") << "our own kernel";
        QTest::newRow("crashing-blas") << "our own kernel";
    }

    void ourKernelStandsInForABadLibrary() {
        QFETCH(const QString, multiplier);
        qputenv("GLYPHSCOPE_GEMM", "library");
        const Machine machine(QTest::currentDataTag());
        const std::shared_ptr<Backend> backend = machine.open("cuda:1");
        VERIFY_CONTAINS(backend->devices.front()->description().c_str(), multiplier);
        QCOMPARE_LE(errorOn(backend), 1e-5);
    }
};

QTEST_APPLESS_MAIN(CudaHostTest)
#include "cuda_host_test.moc"
