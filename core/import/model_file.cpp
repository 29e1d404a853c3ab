#include "core/import/model_file.h"

#include "core/graph/error.h"
#include "core/import/files.h"
#include "core/import/onnx/importer.h"
#include "core/import/tessdata/importer.h"

namespace glyphscope {

namespace fs = std::filesystem;

ModelFormat formatOf(const fs::path& file) {
    const std::string extension = lowerCase(file.extension().string());
    if (extension == ".onnx") {
        return ModelFormat::Onnx;
    }
    return extension == ".traineddata" ? ModelFormat::Tessdata : ModelFormat::Unknown;
}

std::vector<fs::path> modelFilesIn(const fs::path& folder, int depth) {
    std::vector<fs::path> files;
    for (const fs::path& entry : visibleEntries(folder)) {
        if (!isFolder(entry)) {
            if (formatOf(entry) != ModelFormat::Unknown) {
                files.push_back(entry);
            }
        } else if (depth > 0) {
            std::ranges::copy(modelFilesIn(entry, depth - 1), std::back_inserter(files));
        }
    }
    return files;
}

Graph importModel(const fs::path& fileOrFolder) {
    fs::path file = fileOrFolder;
    if (isFolder(fileOrFolder)) {
        const std::vector<fs::path> files = modelFilesIn(fileOrFolder, 0);
        if (files.size() != 1) {
            fail(ErrorKind::BadModel, fileOrFolder.string(), ": expected one model file in this folder, found ",
                 files.size());
        }
        file = files.front();
    }
    return within(file.string(), [&] {
        std::string bytes = readFile(file);
        require(!bytes.starts_with("version https://git-lfs"),
                "this is a Git LFS pointer, not the model; fetch it with 'git lfs pull'");
        return formatOf(file) == ModelFormat::Tessdata ? parseTessdata(bytes).graph
                                                       : parseOnnx(std::move(bytes), file.parent_path());
    });
}

} // namespace glyphscope
