#include "core/models/structure/structure_loader.h"

#include "core/models/model_loader.h"
#include "core/qt/qt_strings.h"
#include "core/vision/load_pipeline.h"

#include <QFileInfo>

namespace glyphscope {
namespace {

/// A catalogue model for another job is refused before it is downloaded.
std::filesystem::path locateStructureModel(const QString& name, StructureRole role, const ModelStore& store,
                                           const DownloadControl& control) {
    const CatalogueModel* model = QFileInfo::exists(name) ? nullptr : store.find(name);
    if (model != nullptr && model->structureRole != role) {
        failOn(name, ErrorKind::BadModel,
               role == StructureRole::Layout ? tr("this model does not find a page's layout")
                                             : tr("this model does not find a table's cells"));
    }
    return toPath(locateModel(name, store, control));
}

} // namespace

std::shared_ptr<LayoutModel> loadLayoutModel(const QString& name, const ModelStore& store,
                                             const std::shared_ptr<Backend>& backend, const DownloadControl& control) {
    return layoutModelAt(locateStructureModel(name, StructureRole::Layout, store, control), backend, {control.stop});
}

std::shared_ptr<TableModel> loadTableModel(const QString& name, const ModelStore& store,
                                           const std::shared_ptr<Backend>& backend, const DownloadControl& control) {
    return tableModelAt(locateStructureModel(name, StructureRole::Table, store, control), backend, {control.stop});
}

} // namespace glyphscope
