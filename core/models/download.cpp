#include "core/models/download.h"

#include "core/qt/qt_strings.h"
#include "core/qt/safe_file.h"

#include <QCryptographicHash>
#include <QEventLoop>
#include <QFile>
#include <QNetworkAccessManager>
#include <QNetworkReply>
#include <QRegularExpression>
#include <QTimer>

#include <condition_variable>

namespace glyphscope {
namespace {

using Duration = DownloadControl::Duration;

constexpr int kWhole = 200;
constexpr int kPartial = 206;
constexpr int kUnauthorised = 401;
constexpr int kBadRange = 416;

// These are those of huggingface_hub.
constexpr std::array kStatusesWorthRetrying{408, 429, 500, 502, 503, 504};
constexpr int kMostRetries = 5;
constexpr Duration kFirstPause = std::chrono::seconds(1);
constexpr Duration kLongestOwnPause = std::chrono::seconds(8);
constexpr Duration kUsualSilenceLimit = std::chrono::seconds(10);

bool isHubOffline() {
    return QStringList{"1", "on", "yes", "true"}.contains(qEnvironmentVariable("HF_HUB_OFFLINE").trimmed().toLower());
}

Duration secondsWithinADay(double seconds) {
    constexpr double kDay = 24 * 60 * 60;
    return Duration(seconds > 0 ? qRound64(std::min(seconds, kDay) * 1000) : 0);
}

bool haveSameOrigin(const QUrl& a, const QUrl& b) {
    const int usualPort = a.scheme() == "https" ? 443 : 80;
    return a.scheme() == b.scheme() && a.host() == b.host() && a.port(usualPort) == b.port(usualPort);
}

/// By Retry-After, in seconds or as a date, or by the hub's own RateLimit once no request is left.
std::optional<Duration> pauseAskedBy(const QNetworkReply& reply) {
    static const QRegularExpression kExhausted(R"(\br\s*=\s*0\s*;\s*t\s*=\s*(\d+))");
    const QString limit = kExhausted.match(QString::fromLatin1(reply.rawHeader("RateLimit"))).captured(1);
    QString asked = limit.isEmpty() ? QString::fromLatin1(reply.rawHeader("Retry-After")) : limit;
    bool isNumber = false;
    if (const double seconds = asked.toDouble(&isNumber); isNumber) {
        return secondsWithinADay(seconds);
    }
    const QDateTime date = QDateTime::fromString(asked.replace("GMT", "+0000"), Qt::RFC2822Date);
    return date.isValid()
               ? std::optional(secondsWithinADay(static_cast<double>(QDateTime::currentDateTimeUtc().secsTo(date))))
               : std::nullopt;
}

/// Qt looks only in the system's usual places.
void trustCertificateFile(QNetworkRequest& request) {
    const QString path = qEnvironmentVariable("SSL_CERT_FILE");
    if (path.isEmpty() || request.url().scheme() != "https") {
        return;
    }
    QSslConfiguration tls = request.sslConfiguration();
    tls.setCaCertificates(QSslCertificate::fromPath(path));
    if (tls.caCertificates().isEmpty()) {
        failOn(path, ErrorKind::BadInput, tr("SSL_CERT_FILE names this file, and it holds no certificate in PEM form"));
    }
    request.setSslConfiguration(tls);
}

} // namespace

/// An attempt's failure, which another attempt may not have.
struct DownloadSetback {
    /// How often to try again while no server has answered. The likely cause is then that there is no network, which
    /// people should know within seconds.
    enum Kind { Unreachable = 0, Silent = 1, Broken = 2 };

    QString cause;
    Kind kind = Broken;
    std::optional<Duration> askedPause{};
};

struct Downloader::Target {
    CatalogueFile source; ///< The hub may tell a hash that the catalogue lacks.
    QFile file;

    void clear() {
        if (!file.resize(0)) {
            failOn(file.fileName(), ErrorKind::Storage, file.errorString());
        }
    }
};

/// One request and its redirects, appended to the target. It follows those itself, as Qt would pass the token on.
class Downloader::Attempt {
public:
    Attempt(Downloader& downloader, Target& target)
        : downloader_(downloader), control_(downloader.control_), target_(target) {}

    /// Throws for what another attempt would not mend.
    std::optional<DownloadSetback> run() {
        constexpr int kMostRedirects = 20;
        QUrl url = target_.source.url();
        for (int redirects = 0; redirects <= kMostRedirects; ++redirects) {
            exchange(url);
            const QUrl next = reply_->attribute(QNetworkRequest::RedirectionTargetAttribute).toUrl();
            learnHash(url);
            if (next.isEmpty()) {
                return conclude(url);
            }
            const QUrl last = url;
            url = last.resolved(next);
            if (url.scheme() != "https" && url.scheme() != last.scheme()) {
                failOn(last.host(), ErrorKind::Network, tr("it redirects to an address that is not HTTPS"));
            }
        }
        failOn(url.host(), ErrorKind::Network, tr("it redirects without end"));
    }

private:
    int status() const { return reply_->attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt(); }
    bool carriesFile() const { return status() == kWhole || status() == kPartial; }
    bool isHub(const QUrl& url) const {
        return target_.source.address.isEmpty() && haveSameOrigin(url, target_.source.url());
    }

    QNetworkRequest requestFor(const QUrl& url) const {
        QNetworkRequest request(url);
        request.setAttribute(QNetworkRequest::RedirectPolicyAttribute, QNetworkRequest::ManualRedirectPolicy);
        request.setHeader(QNetworkRequest::UserAgentHeader, "Glyphscope/" GLYPHSCOPE_VERSION);
        request.setRawHeader("Accept-Encoding", "identity"); // Ranges count the bytes that are sent.
        if (target_.file.size() > 0) {
            request.setRawHeader("Range", "bytes=" + QByteArray::number(target_.file.size()) + '-');
        }
        if (const QByteArray token = qgetenv("HF_TOKEN").simplified(); !token.isEmpty() && isHub(url)) {
            request.setRawHeader("Authorization", "Bearer " + token);
        }
        trustCertificateFile(request);
        return request;
    }

    void exchange(const QUrl& url) {
        reply_.reset(downloader_.network_->get(requestFor(url)));
        isSent_ = false;
        QEventLoop loop;
        QTimer silence;
        silence.setSingleShot(true);
        silence.start(downloader_.hasHeardServer_ ? control_.silenceLimit : control_.connectsWithin);
        QObject::connect(&silence, &QTimer::timeout, &loop, [&] {
            setback_ = DownloadSetback{tr("%1 does not answer").arg(url.host()),
                                       isSent_ ? DownloadSetback::Silent : DownloadSetback::Unreachable};
            reply_->abort();
        });
        QObject::connect(reply_.get(), &QNetworkReply::requestSent, &loop, [&] {
            isSent_ = true;
            silence.start(control_.silenceLimit);
        });
        QObject::connect(reply_.get(), &QNetworkReply::readyRead, &loop, [&] {
            try {
                store(reply_->readAll());
            } catch (const Error& error) { // It must not pass through the event loop.
                failure_ = error;
                reply_->abort();
            }
            silence.start(control_.silenceLimit);
        });
        QObject::connect(reply_.get(), &QNetworkReply::finished, &loop, &QEventLoop::quit);
        const std::stop_callback onStop(control_.stop, [this] {
            QMetaObject::invokeMethod(reply_.get(), &QNetworkReply::abort, Qt::QueuedConnection);
        });
        loop.exec();
        downloader_.hasHeardServer_ = downloader_.hasHeardServer_ || status() != 0;
        if (control_.stop.stop_requested()) {
            throw Cancelled{};
        }
        if (failure_) {
            throw Error(*failure_);
        }
    }

    /// For a large file, the hub sends its SHA-256 with the redirect to its storage.
    void learnHash(const QUrl& url) {
        static const QRegularExpression kSha256(R"re(^"?([0-9a-f]{64})"?$)re");
        if (target_.source.sha256.isEmpty() && isHub(url)) {
            target_.source.sha256 =
                kSha256.match(QString::fromLatin1(reply_->rawHeader("X-Linked-Etag"))).captured(1).toLatin1();
        }
    }

    void store(const QByteArray& bytes) {
        constexpr qint64 kMostUnknownBytes = 64 << 20; // Past its rough size.
        const CatalogueFile& source = target_.source;
        if (!carriesFile() || failure_) {
            return;
        }
        if (received_ == 0 && status() == kWhole) {
            target_.clear(); // The server ignored the range.
        }
        received_ += bytes.size();
        if (target_.file.size() + bytes.size() >
            (source.bytes > 0 ? source.bytes : source.roughBytes + kMostUnknownBytes)) {
            target_.clear();
            const bool isPage = reply_->rawHeader("Content-Type").startsWith("text/html");
            failOn(source.target, ErrorKind::Network,
                   isPage ? tr("a web page came in its place") : tr("it is larger than it should be"));
        }
        writeThrough(target_.file, bytes);
        if (control_.progress) {
            control_.progress(target_.file.size(), source.expectedBytes());
        }
    }

    DownloadSetback concludeFromStatus(const QUrl& url) {
        const QString cause = tr("%1 answered with HTTP status %2").arg(url.host(), QString::number(status()));
        if (status() == kBadRange && target_.file.size() > 0) {
            target_.clear();
            return {cause, DownloadSetback::Broken, Duration()};
        }
        if (std::ranges::find(kStatusesWorthRetrying, status()) != kStatusesWorthRetrying.end()) {
            return {cause, DownloadSetback::Broken, pauseAskedBy(*reply_)};
        }
        const bool mayNeedToken = status() == kUnauthorised && isHub(url);
        fail(ErrorKind::Network, (mayNeedToken ? tr("%1; check HF_TOKEN").arg(cause) : cause).toStdString());
    }

    std::optional<DownloadSetback> conclude(const QUrl& url) {
        const QString host = url.host().isEmpty() ? url.toDisplayString() : url.host();
        if (status() != 0 && !carriesFile()) {
            return concludeFromStatus(url);
        }
        if (setback_) {
            return setback_;
        }
        const QNetworkReply::NetworkError error = reply_->error();
        if (error == QNetworkReply::SslHandshakeFailedError) {
            failOn(host, ErrorKind::Network,
                   tr("%1; SSL_CERT_FILE can name the certificates to trust").arg(reply_->errorString()));
        }
        if (error != QNetworkReply::NoError) {
            const bool wasReached = isSent_ || error == QNetworkReply::RemoteHostClosedError;
            return DownloadSetback{host + ": " + reply_->errorString(),
                                   wasReached ? DownloadSetback::Broken : DownloadSetback::Unreachable};
        }
        // Qt sometimes reports a connection that closes early as a success.
        if (received_ < reply_->header(QNetworkRequest::ContentLengthHeader).toLongLong()) {
            return DownloadSetback{host + ": " +
                                   tr("the connection closed before the end of %1").arg(target_.source.target)};
        }
        return std::nullopt;
    }

    Downloader& downloader_;
    const DownloadControl& control_;
    Target& target_;
    std::unique_ptr<QNetworkReply> reply_;
    bool isSent_ = false;
    qint64 received_ = 0;
    std::optional<DownloadSetback> setback_;
    std::optional<Error> failure_;
};

Downloader::Downloader(DownloadControl control)
    : control_(std::move(control)), network_(std::make_unique<QNetworkAccessManager>()) {
    if (control_.silenceLimit == Duration()) {
        const Duration stated = secondsWithinADay(qEnvironmentVariable("HF_HUB_DOWNLOAD_TIMEOUT").toDouble());
        control_.silenceLimit = stated > Duration() ? stated : kUsualSilenceLimit;
    }
}

Downloader::~Downloader() = default;

void Downloader::pauseFor(Duration duration) const {
    if (control_.pause) {
        control_.pause(duration);
    } else {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any().wait_for(lock, control_.stop, duration, [] { return false; });
    }
    if (control_.stop.stop_requested()) {
        throw Cancelled{};
    }
}

void Downloader::fetchRest(Target& target) {
    if (isHubOffline()) {
        fail(ErrorKind::Network, "HF_HUB_OFFLINE is set");
    }
    qint64 mostBytes = target.file.size();
    for (int retries = 0;; ++retries) {
        const std::optional<DownloadSetback> setback = Attempt(*this, target).run();
        if (!setback) {
            return;
        }
        if (target.source.sha256.isEmpty()) {
            target.clear(); // Nothing would show that its two parts belong together.
        } else if (target.file.size() > mostBytes) {
            mostBytes = target.file.size();
            retries = 0;
        }
        if (retries >= (hasHeardServer_ ? kMostRetries : setback->kind)) {
            fail(ErrorKind::Network, setback->cause.toStdString());
        }
        const Duration pause = setback->askedPause.value_or(std::min(kFirstPause * (1 << retries), kLongestOwnPause));
        if (pause > control_.longestPause) {
            fail(ErrorKind::Network, setback->cause.toStdString(), ", and asks to try again in ", pause.count() / 1000,
                 " seconds");
        }
        pauseFor(pause);
        network_->clearConnectionCache();
    }
}

void Downloader::fetch(const CatalogueFile& file, const QString& path) {
    const bool isPinned = !file.sha256.isEmpty();
    if (isPinned && matchesCatalogue(path, file)) {
        return;
    }
    Target target{file, QFile(path)};
    if (!target.file.open(QIODevice::WriteOnly | QIODevice::Append | QIODevice::Unbuffered)) {
        failOn(path, ErrorKind::Storage, target.file.errorString());
    }
    if (!isPinned || (file.bytes > 0 && target.file.size() >= file.bytes)) {
        target.clear();
    }
    const bool continues = target.file.size() > 0;
    fetchRest(target);
    bool matches = matchesCatalogue(path, target.source);
    if (!matches && continues) { // Its first part may have been the damaged one.
        target.clear();
        fetchRest(target);
        matches = matchesCatalogue(path, target.source);
    }
    if (!matches) {
        target.file.remove();
        failOn(file.target, ErrorKind::Network, tr("the download does not match its published size and SHA-256"));
    }
    syncToDisk(target.file);
}

bool matchesCatalogue(const QString& path, const CatalogueFile& file) {
    QFile contents(path);
    QCryptographicHash hash(QCryptographicHash::Sha256);
    return contents.open(QIODevice::ReadOnly) && contents.size() > 0 &&
           (file.bytes == 0 || contents.size() == file.bytes) &&
           (file.sha256.isEmpty() || (hash.addData(&contents) && hash.result().toHex() == file.sha256));
}

} // namespace glyphscope
