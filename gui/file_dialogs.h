#pragma once

#include "gui/item_list_model.h"

namespace glyphscope::gui {

/// These return nothing if the user cancels.
QStringList askForImages(QWidget* parent);
QStringList askForFolder(QWidget* parent);

/// Asks where to, and saves the results of `pages` as text or JSON Lines. Returns the path, or nothing if the user
/// cancels. Throws if the file cannot be written, or is one of `open`.
QString saveTextWithDialog(QWidget* parent, const std::vector<Page>& pages, const std::vector<Page>& open);

} // namespace glyphscope::gui
