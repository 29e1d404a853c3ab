#pragma once

#include "core/workspace/interchange/formats.h"
#include "core/workspace/interchange/remarks.h"
#include "core/workspace/labels/label_store.h"

#include <QJsonDocument>
#include <QTransform>

#include <functional>
#include <memory>

namespace glyphscope {

struct IntakeOptions {
    enum class VocOrigin { Guess, Zero, One };

    /// Otherwise an image that a person has worked on keeps its labels.
    bool replaces = false;
    /// The coordinates are for the pixels as they are stored, without the EXIF orientation.
    bool isInStoredFrame = false;
    VocOrigin vocOrigin = VocOrigin::Guess;
    /// For an image in a subfolder, that folder's store if the caller has it open; otherwise null.
    std::function<std::shared_ptr<LabelStore>(const Item&)> openStoreOf{};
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
Transfer importLabels(LabelStore& store, const LabelSource& source, const IntakeOptions& options,
                      const std::stop_token& stop = {});

/// What a format's reader works with: it finds files and images, and collects the labels and the problems.
class Intake {
public:
    static constexpr qint64 kMaxFileBytes = qint64{1} << 30;

    /// The labels of one image, as they come in.
    struct Arrival {
        Item item;
        Sheet sheet;
        QSize size{}; ///< In the source's frame.
        QTransform toUpright{};

        void add(Annotation shape);
    };

    Intake(const QString& folder, const LabelSource& source, IntakeOptions chosen, std::stop_token stop);

    const IntakeOptions options;
    Remarks remarks;
    QStringList classes;
    std::vector<Prediction> predictions;
    QJsonObject extra; ///< What the source says about the whole set, and we do not edit.

    const QString& folder() const { return folder_; }
    const QString& source() const { return source_; }
    /// The source if it is a file; otherwise the files below it that match, down to `depth` folders. Throws for none.
    QStringList files(const QStringList& patterns, int depth = 0) const;
    static QStringList filesIn(const QString& place, const QStringList& patterns, int depth = 0);

    /// Without a byte-order mark.
    static QByteArray contentsOf(const QString& path);
    static QJsonDocument parseJson(const QByteArray& text);
    /// Turns an error in `work` into a problem at `place`. An image that arrives in it with problems and no shapes is
    /// dropped.
    void attempt(const QString& place, const std::function<void()>& work);
    /// Attempts each line that is not blank.
    void forEachLine(const QString& path, const std::function<void(const QString&)>& work);

    /// `name` may have a folder, in either slash, or lack its suffix. Throws unless it means just one image.
    const Item& imageNamed(const QString& name, int page = 1) const;
    /// That of a file beside it, which also gives it as `named`.
    const Item& imageOf(const QString& labelFile, const QString& named) const;
    bool hasImage(const QString& name) const;
    /// Begins confirmed. `declared` is the size that the source gives.
    Arrival& arrivalFor(const Item& item, QSize declared = {});
    bool hasArrived(const Item& item) const { return arrivals_.contains({item.path, item.page}); }
    std::vector<std::pair<Item, Sheet>> sheets() const;

private:
    QList<qsizetype> candidatesFor(const QString& name, int page) const;

    QString folder_;
    QString source_;
    std::stop_token stop_;
    std::vector<Item> items_;
    QMultiHash<std::pair<QString, int>, qsizetype> byName_;
    std::map<std::pair<QString, int>, Arrival> arrivals_;
    decltype(arrivals_)::iterator latest_ = arrivals_.end();
};

} // namespace glyphscope
