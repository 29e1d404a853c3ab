#include "gui/profile/captions.h"

#include "core/qt/qt_strings.h"
#include "gui/widgets/theme.h"

#include <QLocale>
#include <QPainter>

namespace glyphscope::gui {
namespace {

constexpr QRgb kBlue = 0x3b74e0;
constexpr QRgb kViolet = 0x8657d6;
constexpr QRgb kTeal = 0x12909a;
constexpr QRgb kGreen = 0x3f9150;
constexpr QRgb kOchre = 0xa98408;
constexpr QRgb kOrange = 0xd9661c;
constexpr QRgb kRose = 0xcc4a80;
constexpr QRgb kBrown = 0x8d6b55;
constexpr QRgb kGrey = 0x7b8494;

QString figure(double value) {
    return QString::number(value, 'g', 4);
}

} // namespace

QColor colourOf(const StageCost& stage, const Costs& costs) {
    if (stage.kind != StageCost::Kind::Network) {
        return std::array{kBrown, kGreen, kBlue, kOchre, kRose, kOrange, kGrey}.at(
            static_cast<std::size_t>(stage.kind));
    }
    const auto first = std::ranges::find(costs.stages, stage.kind, &StageCost::kind);
    const auto own = std::ranges::find(first, costs.stages.end(), stage.network, &StageCost::network);
    return std::array{kBlue, kTeal, kViolet}.at((own - first) % 3);
}

QColor colourOf(const StepFacts& step) {
    if (step.isHelper) {
        return step.isTransfer() ? kOrange : kGrey;
    }
    if (!step.fallbackReason.empty()) {
        return kRose;
    }
    return step.type.starts_with("Conv")                                              ? kBlue
           : step.type == "MatMul" || step.type == "Attention" || step.type == "Lstm" ? kViolet
                                                                                      : kTeal;
}

QString titleOf(const StepFacts& step) {
    return QString::fromStdString(join(step.type, " '", step.name, "'"));
}

Overlay overlayOf(const TensorPictures& pictures, const OperatorId& id, const StepFacts* writer, int channel) {
    if (pictures.elements == 0) {
        return {.caption = {tr("This layer has no step of its own, so it writes no tensor.")}};
    }
    const bool isHeat = pictures.channels > 0;
    Overlay overlay{pictures.patches, isHeat ? 0.8 : 1};
    overlay.caption << (writer != nullptr ? titleOf(*writer)
                                          : tr("Input of the %1").arg(QString::fromStdString(id.network)))
                    << tr("min %1 · max %2 · %3 NaN")
                           .arg(figure(pictures.minimum), figure(pictures.maximum), QLocale().toString(pictures.nans));
    if (!isHeat) {
        overlay.caption << (pictures.patches.empty() ? tr("It is no map of the image.")
                                                     : tr("Its channels as red, green and blue"));
        return overlay;
    }
    if (pictures.channels > 1) {
        overlay.caption
            << (channel == TensorChoice::kAllChannels
                    ? tr("Mean magnitude of %1 channels").arg(pictures.channels)
                    : tr("Channel %1 of %2").arg(std::min(channel, pictures.channels - 1)).arg(pictures.channels));
    }
    overlay.coldest = figure(pictures.coldest);
    overlay.hottest = figure(pictures.hottest);
    return overlay;
}

std::vector<Overlay::Mark> marksOf(const Comparison& comparison) {
    std::vector<Overlay::Mark> marks;
    for (const RegionDifference& difference : comparison.regions) {
        const auto& [first, second] = difference;
        QString label = tr("only on %1").arg(comparison.sides[first ? 0 : 1].title);
        if (first && second) {
            label =
                first->text == second->text ? tr("moved") : QString::fromStdString(first->text + " ≠ " + second->text);
        }
        marks.push_back({difference.any().box, label});
    }
    return marks;
}

void drawFitted(QPainter& painter, const QRectF& box, const QString& text, const QColor& colour) {
    constexpr int kNarrowest = 34;
    const QFontMetrics metrics = painter.fontMetrics();
    if (box.width() >= kNarrowest && box.height() >= metrics.height() - 2) {
        const QRectF inside = box.adjusted(5, 0, -3, 0);
        painter.setPen(colour);
        painter.drawText(inside, Qt::AlignVCenter | Qt::TextSingleLine,
                         metrics.elidedText(text, Qt::ElideRight, static_cast<int>(inside.width())));
    }
}

QList<KeyEntry> keyOfSteps() {
    return {{tr("Convolution"), kBlue},         {tr("Product or LSTM"), kViolet}, {tr("Other operator"), kTeal},
            {tr("On a slower backend"), kRose}, {tr("Transfer"), kOrange},        {tr("Change of layout"), kGrey}};
}

void drawKey(QPainter& painter, QRectF row, const QList<KeyEntry>& entries) {
    constexpr int kSwatchSide = 10;
    for (const KeyEntry& entry : entries) {
        const int width = kSwatchSide + painter.fontMetrics().horizontalAdvance(entry.name) + 10;
        if (width > row.width()) {
            return;
        }
        painter.fillRect(QRectF(row.left(), row.center().y() - kSwatchSide / 2.0, kSwatchSide, kSwatchSide),
                         entry.colour);
        painter.setPen(colours().muted);
        painter.drawText(row.adjusted(kSwatchSide + 5, 0, 0, 0), Qt::AlignVCenter | Qt::TextSingleLine, entry.name);
        row.setLeft(row.left() + width + 10);
    }
}

} // namespace glyphscope::gui
