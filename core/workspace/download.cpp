#include "core/workspace/download.h"

#include "core/workspace/qt_strings.h"

#include <QCoreApplication>
#include <QCryptographicHash>
#include <QEventLoop>
#include <QFile>
#include <QNetworkAccessManager>
#include <QNetworkReply>
#include <QTimer>

namespace glyphscope {
namespace {

constexpr int kWhole = 200;
constexpr int kPartial = 206;
/// How far past its rough size a file of unknown size may go.
constexpr qint64 kMostUnknownBytes = 64 << 20;

/// One request, appended to an open file.
class Reception {
    Q_DECLARE_TR_FUNCTIONS(Reception)

public:
    Reception(const CatalogueFile& source, QFile& target, const DownloadControl& control)
        : source_(source), target_(target), control_(control) {}

    void run() {
        QNetworkRequest request(source_.url());
        request.setHeader(QNetworkRequest::UserAgentHeader, "Glyphscope/" GLYPHSCOPE_VERSION);
        request.setRawHeader("Accept-Encoding", "identity"); // Ranges count the bytes that are sent.
        if (target_.size() > 0) {
            request.setRawHeader("Range", "bytes=" + QByteArray::number(target_.size()) + '-');
        }
        QNetworkAccessManager network;
        reply_ = network.get(request);

        QEventLoop loop;
        QTimer silence;
        silence.setSingleShot(true);
        silence.start(control_.firstAnswerWithin);
        const auto heard = [&] { silence.start(DownloadControl::kPatience); };
        QObject::connect(&silence, &QTimer::timeout, &loop,
                         [this] { giveUp(ErrorKind::Network, tr("%1 does not answer").arg(reply_->url().host())); });
        QObject::connect(reply_, &QNetworkReply::redirected, &loop, heard);
        QObject::connect(reply_, &QNetworkReply::readyRead, &loop, [&] {
            heard();
            store();
        });
        QObject::connect(reply_, &QNetworkReply::finished, &loop, &QEventLoop::quit);
        const std::stop_callback onStop(
            control_.stop, [this] { QMetaObject::invokeMethod(reply_, &QNetworkReply::abort, Qt::QueuedConnection); });
        loop.exec();
        conclude();
    }

private:
    int status() const { return reply_->attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt(); }
    bool carriesFile() const { return status() == kWhole || status() == kPartial; }

    void giveUp(ErrorKind kind, const QString& cause) {
        failure_.emplace(kind, cause.toStdString());
        reply_->abort();
    }

    void store() {
        const QByteArray bytes = reply_->readAll();
        if (!carriesFile() || failure_) {
            return;
        }
        if (received_ == 0 && status() == kWhole) {
            target_.resize(0); // The server ignored the range.
        }
        received_ += bytes.size();
        if (target_.size() + bytes.size() >
            (source_.bytes > 0 ? source_.bytes : source_.roughBytes + kMostUnknownBytes)) {
            target_.resize(0);
            giveUp(ErrorKind::Network, tr("%1 is larger than it should be").arg(source_.target));
        } else if (target_.write(bytes) != bytes.size() || !target_.flush()) {
            giveUp(ErrorKind::Storage, target_.fileName() + ": " + target_.errorString());
        } else if (control_.progress) {
            control_.progress(target_.size(), source_.expectedBytes());
        }
    }

    void conclude() const {
        if (control_.stop.stop_requested()) {
            throw Cancelled{};
        }
        if (failure_) {
            throw Error(*failure_);
        }
        const QString host = reply_->url().host();
        if (status() != 0 && !carriesFile()) {
            fail(ErrorKind::Network,
                 tr("%1 answered with HTTP status %2").arg(host, QString::number(status())).toStdString());
        }
        if (reply_->error() != QNetworkReply::NoError) {
            failOn(host.isEmpty() ? source_.url().toString() : host, ErrorKind::Network, reply_->errorString());
        }
        // Qt sometimes reports a connection that closes early as a success.
        if (received_ < reply_->header(QNetworkRequest::ContentLengthHeader).toLongLong()) {
            failOn(host, ErrorKind::Network, tr("the connection closed before the end of %1").arg(source_.target));
        }
    }

    const CatalogueFile& source_;
    QFile& target_;
    const DownloadControl& control_;
    QNetworkReply* reply_ = nullptr;
    qint64 received_ = 0;
    std::optional<Error> failure_;
};

bool matchesCatalogue(QFile& contents, const CatalogueFile& file) {
    QCryptographicHash hash(QCryptographicHash::Sha256);
    return contents.size() > 0 && (file.bytes == 0 || contents.size() == file.bytes) &&
           (file.sha256.isEmpty() ||
            (contents.seek(0) && hash.addData(&contents) && hash.result().toHex() == file.sha256));
}

} // namespace

void downloadFile(const CatalogueFile& file, const QString& path, const DownloadControl& control) {
    QFile target(path);
    if (!target.open(QIODevice::ReadWrite | QIODevice::Append)) {
        failOn(path, ErrorKind::Storage, target.errorString());
    }
    if (!file.sha256.isEmpty() && target.size() > 0) {
        if (target.size() < file.bytes) {
            Reception(file, target, control).run();
        }
        if (matchesCatalogue(target, file)) {
            return;
        }
    }
    target.resize(0); // Also when the continued file turned out wrong: its first part may have been the damaged one.
    Reception(file, target, control).run();
    if (!matchesCatalogue(target, file)) {
        target.remove();
        failOn(file.target, ErrorKind::Network,
               Reception::tr("the download does not match its published size and SHA-256"));
    }
}

} // namespace glyphscope
