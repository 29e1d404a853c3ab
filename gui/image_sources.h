#pragma once

#include <QObject>

class QImage;
class QMimeData;
class QWidget;

namespace glyphscope::gui {

struct Actions;
class Canvas;
class NoticeBar;
class Workbench;

QStringList localFilesIn(const QMimeData& data);

/// What is read besides plain files: the clipboard, a part of the screen, a part of the image, and locked PDFs.
class ImageSources : public QObject {
    Q_OBJECT

public:
    ImageSources(QWidget& window, Workbench& workbench, const Actions& actions, Canvas& canvas, NoticeBar& notice);

    void paste();
    /// As a file in the user's data folder, so that it can be labelled and found again.
    void openAsFile(const QImage& image);

private:
    void captureScreen();
    void pickPart();
    void refresh();
    void askForPassword(const QString& path);

    QWidget& window_;
    Workbench& workbench_;
    const Actions& actions_;
    Canvas& canvas_;
    NoticeBar& notice_;
    QStringList opened_;
    QString offered_; ///< The notice that this has put up, while its reason holds.
};

} // namespace glyphscope::gui
