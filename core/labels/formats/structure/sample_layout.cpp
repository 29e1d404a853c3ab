#include "core/labels/formats/structure/sample_layout.h"

#include "core/input/image_loader.h"
#include "core/labels/predictions.h"
#include "core/qt/qt_strings.h"
#include "core/structure/layout_finder.h"

#include <QImage>

namespace glyphscope {

std::optional<SampleLayout> layoutOfSample(LabelExporter& exporter, const LabelExporter::Sample& sample) {
    try {
        const PageResult page = withLabels(exporter.predictionFor(sample), sample.labels);
        if (!page.layout) {
            exporter.note(sample, tr("Pages whose blocks are as the rules found them"));
        }
        const PageLayout layout = page.layout ? *page.layout : findLayout(loadImage(sample.item), page);
        return SampleLayout{layout.frame, contentOf(layout, page.regions)};
    } catch (const Error& error) {
        exporter.remarks.addProblem(describe(error.within(sample.item.shortName().toStdString())));
        exporter.leaveOut(sample, tr("Images left out because their blocks could not be had"));
        return std::nullopt;
    }
}

} // namespace glyphscope
