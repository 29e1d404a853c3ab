#include "gui/line_list_model.h"

#include "gui/plain_text.h"

namespace glyphscope::gui {

int LineListModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(lines_.size());
}

QVariant LineListModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const TextLine& line = lines_[index.row()];
    if (role == Qt::DisplayRole) {
        return QString::fromStdString(line.text);
    }
    if (role == Qt::ToolTipRole) {
        return plainToolTip(QString::fromStdString(line.text) + '\n' + tr("Confidence: %1").arg(scoreText(line)));
    }
    return {};
}

void LineListModel::setLines(std::vector<TextLine> lines) {
    if (lines == lines_) {
        return; // Keeps the selection.
    }
    beginResetModel();
    lines_ = std::move(lines);
    endResetModel();
}

QString LineListModel::textOf(QModelIndexList rows) const {
    for (int row = 0, missing = rows.isEmpty() ? rowCount() : 0; row < missing; ++row) {
        rows.append(index(row));
    }
    std::ranges::sort(rows, {}, &QModelIndex::row);
    QStringList texts;
    for (const QModelIndex& row : rows) {
        texts.append(row.data().toString());
    }
    return texts.join('\n');
}

QString LineListModel::scoreText(const TextLine& line) {
    return tr("%1%").arg(static_cast<int>(line.score * 100));
}

} // namespace glyphscope::gui
