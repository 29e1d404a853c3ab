#pragma once

#include "core/vision/text_line.h"

#include <QAbstractListModel>

namespace glyphscope::gui {

/// The lines of the image in view. The canvas and the text panel both show it, and share one selection over it.
class LineListModel : public QAbstractListModel {
    Q_OBJECT

public:
    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

    const std::vector<TextLine>& lines() const { return lines_; }
    void setLines(std::vector<TextLine> lines);

    /// The text of the given rows in reading order, or of all if none are given.
    QString textOf(QModelIndexList rows) const;

    /// Whether a line deserves a second look.
    static bool isDoubtful(const TextLine& line) { return line.score < 0.9F; }
    static QString scoreText(const TextLine& line);

private:
    std::vector<TextLine> lines_;
};

} // namespace glyphscope::gui
