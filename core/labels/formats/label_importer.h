#pragma once

#include "core/labels/formats/formats.h"
#include "core/labels/formats/image_index.h"
#include "core/labels/formats/remarks.h"
#include "core/labels/label_store.h"

#include <QJsonDocument>
#include <QTransform>

#include <functional>
#include <memory>

namespace glyphscope {

struct LabelImportOptions {
    enum class VocOrigin { Guess, Zero, One };

    /// Otherwise an image that a person has worked on keeps its labels.
    bool replaces = false;
    /// The coordinates are for the pixels as they are stored, without the EXIF orientation.
    bool isInStoredFrame = false;
    VocOrigin vocOrigin = VocOrigin::Guess;
    /// For an image in a subfolder, that folder's store if the caller has it open; otherwise null.
    std::function<std::shared_ptr<LabelStore>(const Item&)> openStoreOf{};
    std::shared_ptr<PdfSource> pdfSource{};
};

/// How much went in or out.
struct Transfer {
    int images = 0;
    qsizetype shapes = 0;
    Remarks remarks{};

    /// "2 images with 1 shape"
    QString amount() const;
};

/// Saves all that can be read in one transaction for each folder. Only JSON Lines reach into subfolders.
/// Throws if the source is missing or the store cannot be written.
Transfer importLabels(LabelStore& store, const LabelSource& source, const LabelImportOptions& options,
                      const std::stop_token& stop = {});

/// What a format's reader works with: it finds files and images, and collects the labels and the problems.
class LabelImporter {
public:
    static constexpr qint64 kMaxFileBytes = qint64{1} << 30;

    /// The labels of one image, as they come in. Those that are incomplete or in doubt are saved as predicted, so that
    /// they stay out of exports and a later import replaces them.
    struct ImportedImage {
        Item item;
        ImageLabels labels;
        QSize size{}; ///< In the source's frame.
        QTransform toUpright{};
        bool isIncomplete = false;
        QString doubt{}; ///< A note that says why a person should look them over.

        void add(Annotation shape);
    };

    LabelImporter(const QString& folder, const LabelSource& source, LabelImportOptions chosen, std::stop_token stop);

    const LabelImportOptions options;
    const ImageIndex images;
    Remarks remarks;
    QStringList classes;
    bool numbersClasses = false; ///< A class is known by its place in `classes`.
    std::vector<Prediction> predictions;
    QMap<QString, Skeleton> skeletons; ///< By class. The shapes' key points stand in their order.
    QJsonObject extra;                 ///< What the source says about the whole set, and we do not edit.

    const QString& folder() const { return folder_; }
    const QString& source() const { return source_; }
    /// The source if it is a file; otherwise the files in it that match. Throws for none.
    QStringList files(const QStringList& patterns) const;
    /// Down one level, but not into the folder's subfolders of other images.
    QStringList filesInAndBelow(const QString& place, const QStringList& patterns);
    static QStringList filesIn(const QString& place, const QStringList& patterns, int depth = 0);

    /// Without a byte-order mark.
    static QByteArray contentsOf(const QString& path);
    /// With the blank ones, and without their ends.
    static QByteArrayList linesOf(const QByteArray& contents);
    /// Throws unless it is UTF-8.
    static QString textOf(const QByteArray& bytes);
    static QJsonDocument parseJson(const QByteArray& text);
    /// Those that are not blank, for a look ahead. It leaves all problems to forEachLine().
    static QStringList previewLinesOf(const QString& path);

    /// Turns an error in `work` into a problem at `place`.
    void attempt(const QString& place, const std::function<void()>& work);
    /// The same for work that adds shapes, which all must go through here: any problem leaves `imported` incomplete.
    void fill(ImportedImage& imported, const QString& place, const std::function<void()>& work);
    /// Attempts each line that is not blank.
    void forEachLine(const QString& path, const std::function<void(const QString&)>& work);
    /// For one of ImageIndex::namesInOtherFolders().
    void noteOtherFolder(const QString& name);

    /// That of a file beside it, which also gives it as `named`.
    const Item& imageOf(const QString& labelFile, const QString& named) const;
    /// Begins confirmed, and lives until takeLabels(). `declared` is the size that the source gives.
    ImportedImage& importedImageFor(const Item& item, QSize declared = {});
    bool hasImported(const Item& item) const { return importedImages_.contains({item.path, item.page}); }
    std::vector<std::pair<Item, ImageLabels>> takeLabels();

private:
    QString folder_;
    QString source_;
    std::stop_token stop_;
    std::map<std::pair<QString, int>, ImportedImage> importedImages_;
};

} // namespace glyphscope
