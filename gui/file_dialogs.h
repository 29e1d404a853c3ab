#pragma once

#include "gui/item_list_model.h"

namespace glyphscope::gui {

/// These return nothing if the user cancels.
QStringList askForImages(QWidget* parent);
QStringList askForFolder(QWidget* parent);

/// Asks for a file to write, beside `item`. Returns nothing if the user cancels. Throws if it is an image.
QString askForReportFile(QWidget* parent, const Item& item, const QString& filter, const QString& suffix);

/// Asks where to, and saves the results of `pages` as text or JSON Lines. Returns the path, or nothing if the user
/// cancels. Throws if the file cannot be written, or is one of `open`.
QString saveTextWithDialog(QWidget* parent, const std::vector<Page>& pages, const std::vector<Page>& open);

} // namespace glyphscope::gui
