#pragma once

#include <QString>

#include <optional>
#include <span>

namespace glyphscope {

class Intake;
class Shipment;

/// Another tool's way to store labels.
struct LabelFormat {
    enum class Layout {
        File,   ///< One file, without the images.
        Flat,   ///< A folder with the images at its top.
        Nested, ///< A folder with the images in a subfolder.
    };

    const char* name; ///< As `--from` and `--to` take it.
    const char* title;
    Layout layout;
    void (*read)(Intake&);
    void (*write)(Shipment&);
    const char* suffix = ""; ///< Of the one file.
};

std::span<const LabelFormat> labelFormats();
/// Throws for any other name.
const LabelFormat& labelFormatNamed(const QString& name);

struct LabelSource {
    const LabelFormat* format;
    QString path;
};

/// Other tools' labels for the images of a folder, where those tools usually put them.
std::optional<LabelSource> findLabelsFor(const QString& folder);

void readPpocr(Intake& intake);
void writePpocr(Shipment& shipment);
void readLabelme(Intake& intake);
void writeLabelme(Shipment& shipment);
void writeAnyLabeling(Shipment& shipment);
void readYolo(Intake& intake);
void writeYolo(Shipment& shipment);
void readCoco(Intake& intake);
void writeCoco(Shipment& shipment);
void readVoc(Intake& intake);
void writeVoc(Shipment& shipment);
void readIcdar(Intake& intake);
void writeIcdar(Shipment& shipment);
void readJsonLines(Intake& intake);
void writeJsonLines(Shipment& shipment);

/// Where Ultralytics looks for the labels of the images in `folder`; empty if no part of its path is "images".
QString yoloLabelFolderOf(const QString& folder);

} // namespace glyphscope
