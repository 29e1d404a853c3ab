#pragma once

#include "core/labels/formats/label_importer.h"
#include "core/labels/review.h"

namespace glyphscope {

struct ExportOptions {
    static constexpr int kUsualLongestText = 25; ///< PaddleOCR's max_text_length.

    /// Images that have not come this far are left out.
    LabelState leastState = LabelState::Confirmed;
    double validationShare = kUsualValidationShare;
    /// Whose predictions stand in for labels; empty for the latest.
    QString model{};
    bool usesUprightBoxes = false;
    /// The recogniser's characters. Empty for those of the labels.
    QStringList dictionary{};
    int longestText = kUsualLongestText;
    std::shared_ptr<PdfSource> pdfSource{};
    bool leavesOutKeyPoints = false; ///< So that a YOLO set is one of outlines, and not of poses.
};

/// An export. It is planned whole before anything is written, so that people can be asked about overwriting.
class LabelExporter {
public:
    struct Sample {
        Item item;
        ImageLabels labels;
        QString stem{};     ///< For the files about it.
        QString fileName{}; ///< Of its copy, or of itself where none is made.
        bool isForValidation = false;
        bool needsEncoding = false;
    };

    /// Throws if there is nothing to export, or if it would write over an image or the store.
    LabelExporter(LabelStore& store, const LabelFormat& format, const QString& target, ExportOptions chosen,
                  const std::stop_token& stop = {});

    /// The files that write() would replace, or remove as left over from an earlier export.
    const QStringList& filesAtRisk() const { return atRisk_; }
    /// All or nothing, as FileSet says.
    Transfer write(const std::stop_token& stop = {}, const std::function<void(double)>& progress = {}) const;

    // The rest is for the formats.
    const ExportOptions options;
    Remarks remarks;

    /// Absolute.
    const QString& target() const { return target_; }
    const std::vector<Sample>& samples() const { return samples_; }
    /// The folder's, in their order, and then any others that the samples use.
    const QStringList& classes() const { return classes_; }
    /// What a class was called before any renaming.
    QString firstNameOf(const QString& name) const { return firstNames_.value(name, name); }
    /// For each class that has key points or a skeleton of its own; long enough for all samples.
    const QMap<QString, Skeleton>& skeletons() const { return skeletons_; }
    /// What an import in this format has kept.
    const QJsonObject& extra() const { return extra_; }
    bool hasValidationImages() const;
    /// The stored reading, which knows where its lines' letters stand. It is empty if there is none. Only while
    /// planning.
    PageResult predictionFor(const Sample& sample) const;

    /// Paths start in the target folder, or beside the target file.
    void addFile(const QString& path, const QByteArray& contents);
    void addFile(const QString& path, std::function<QByteArray()> make);
    /// If it is there, whoever wrote it.
    void removeFile(const QString& path) { unwanted_ << path; }
    /// An upright copy, unless the image lies there already.
    void addImage(const Sample& sample, const QString& folder = {});
    /// `prefix` + "train.txt" and "val.txt", with what `linesOf` gives for each sample.
    void addSplitLists(const QString& prefix, const std::function<QString(const Sample&)>& linesOf);

    /// What a format can hold besides outlines.
    struct Holds {
        bool masks = false;
        bool keyPoints = false;
    };
    /// Those that cover an area. The others are noted, and so are those that become a plain outline.
    Annotations areasOf(const Sample& sample, Holds holds);
    Annotations areasOf(const Sample& sample) { return areasOf(sample, {false, false}); }
    /// For formats that hold no classes: these become the text.
    QString textFor(const Sample& sample, const Annotation& shape);
    /// With spaces for line breaks, and for tabs unless it `keepsTabs`.
    QString onOneLine(const Sample& sample, QString text, bool keepsTabs);
    QPolygon inWholePixels(const Sample& sample, const QPolygonF& points);
    void note(const Sample& sample, const QString& what) { remarks.note(what, sample.item.shortName()); }
    /// The same, and the sample no longer counts as exported.
    void leaveOut(const Sample& sample, const QString& why);

private:
    /// False if it cannot be exported.
    bool examineImage(Sample& sample, bool copies);
    void gather(LabelStore& store, const std::vector<Item>& items, bool copies, const std::stop_token& stop);
    void split(LabelStore& store);
    void noteUntrainedClasses();
    void noteWhatIsNotHeld(const LabelFormat& format);
    void gatherSkeletons(const ClassSet& classes);
    void noteSubfolders(const LabelStore& store, const std::stop_token& stop);
    bool isOwnFile(const QString& path) const;
    QStringList leftOvers() const;
    QStringList findFilesAtRisk() const;

    LabelStore& store_;
    QString target_;
    QString base_;
    bool isFolder_;
    std::vector<Sample> samples_;
    QStringList classes_;
    QMap<QString, QString> firstNames_;
    QMap<QString, Skeleton> skeletons_;
    QJsonObject extra_;
    std::vector<std::pair<QString, std::function<QByteArray()>>> files_;
    QStringList labelledSubfolders_;
    QStringList unwanted_;
    QSet<QString> ownImages_; ///< Canonical paths.
    QSet<QString> leftOutStems_;
    QStringList atRisk_;
};

QByteArray encodeImage(const QImage& image, const QString& suffix);
/// For ExportOptions. Errors name the file.
QStringList dictionaryIn(const QString& path);

} // namespace glyphscope
