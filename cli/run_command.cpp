#include "cli/commands.h"
#include "cli/console.h"
#include "cli/profiling.h"
#include "core/import/importer.h"
#include "core/import/npy.h"

#include "core/models/model_loader.h"
#include "core/qt/qt_strings.h"
#include "core/qt/safe_file.h"
#include "core/runtime/backend.h"
#include "core/runtime/session.h"

#include <QDir>

namespace glyphscope::cli {

ExitStatus runCommand(Arguments& arguments) {
    const QList<QCommandLineOption> options{
        {"model", "A model file, a folder that holds one, or tessdata:LANGUAGE.", "model"},
        {"weights", "The weights of a Paddle, Darknet or Hugging Face model, if they lie elsewhere.", "file"},
        {"input", "A tensor in NumPy's format. Give one for each of the network's inputs, in order.", "file.npy"},
        {"output-dir", "Where output_0.npy, output_1.npy and so on are written.", "folder"}};
    arguments.parse("Runs one network on raw tensors.", {},
                    options + Arguments::backendOptions() + Profiling::options());
    Profiling profiling(arguments);
    const Tuning tuning = arguments.tuning();
    const QString model = arguments.required("model").back();
    const QStringList inputFiles = arguments.required("input");
    const QDir folder(arguments.required("output-dir").back());
    BackendChoice choice = arguments.backend();
    if (arguments.leavesPrecisionOpen()) {
        choice.precision.reset(); // With nothing to check by, that is f32 unless the network is quantised.
    }
    const std::shared_ptr<Backend> backend = openBackendWithWarning(choice);
    backend->tuning = tuning;

    Tensors inputs;
    for (const QString& file : inputFiles) {
        inputs.push_back(readNpy(toPath(file)));
    }
    Graph graph = importModel(toPath(locateModel(model, ModelStore(), downloadWithProgress())),
                              {toPath(arguments.text("weights"))})
                      .graph;
    const std::unique_ptr<Session> session =
        within(model.toStdString(), [&] { return Session::optimised(model.toStdString(), std::move(graph), backend); });
    Tensors outputs;
    profiling.measure([&](Recorder* recorder) -> Profiling::Report {
        if (recorder != nullptr) {
            recorder->begin(*backend);
        }
        outputs = session->run(inputs, {.recorder = recorder});
        return recorder != nullptr ? std::make_shared<const JobReport>(recorder->end(*backend)) : nullptr;
    });

    if (!folder.mkpath(".")) {
        failOn(folder.path(), ErrorKind::Storage, "this folder cannot be created");
    }
    for (std::size_t index = 0; index < outputs.size(); ++index) {
        const QString file = folder.filePath(QStringLiteral("output_%1.npy").arg(index));
        replaceFile(file, QByteArray::fromStdString(toNpy(outputs[index])));
        print(file + QString::fromStdString(
                         join("  ", nameOf(outputs[index].type()), toString(outputs[index].shape()), '\n')));
    }
    profiling.finish();
    return kDone;
}

} // namespace glyphscope::cli
