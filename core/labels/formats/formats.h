#pragma once

#include <QString>

#include <optional>
#include <span>

namespace glyphscope {

class LabelImporter;
class LabelExporter;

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
    void (*read)(LabelImporter&); ///< Null if it is only written.
    void (*write)(LabelExporter&);
    const char* suffix = ""; ///< Of the one file.
    bool holdsBlocks = false;
    bool holdsForms = false; ///< Key classes and links.
};

/// Those that hold an image's shapes.
std::span<const LabelFormat> labelFormats();
/// Those, and then the ones that hold a page's blocks or tables.
std::span<const LabelFormat> allLabelFormats();
/// Throws for any other name.
const LabelFormat& labelFormatNamed(const QString& name);

struct LabelSource {
    const LabelFormat* format;
    QString path;
};

/// Other tools' labels for the images of a folder, where those tools usually put them.
std::optional<LabelSource> findLabelsFor(const QString& folder);

void readPpocr(LabelImporter& importer);
void writePpocr(LabelExporter& exporter);
void readLabelme(LabelImporter& importer);
void writeLabelme(LabelExporter& exporter);
void writeAnyLabeling(LabelExporter& exporter);
void readYolo(LabelImporter& importer);
void writeYolo(LabelExporter& exporter);
void readCoco(LabelImporter& importer);
void writeCoco(LabelExporter& exporter);
void readVoc(LabelImporter& importer);
void writeVoc(LabelExporter& exporter);
void readIcdar(LabelImporter& importer);
void writeIcdar(LabelExporter& exporter);
void readJsonLines(LabelImporter& importer);
void writeJsonLines(LabelExporter& exporter);
void readFunsd(LabelImporter& importer);
void writeFunsd(LabelExporter& exporter);
void readPngMasks(LabelImporter& importer);
void writePngMasks(LabelExporter& exporter);
void readPubtabnet(LabelImporter& importer);
void writePubtabnet(LabelExporter& exporter);
void writeCocoLayout(LabelExporter& exporter);

/// Where Ultralytics looks for the labels of the images in `folder`; empty if no part of its path is "images".
QString yoloLabelFolderOf(const QString& folder);

} // namespace glyphscope
