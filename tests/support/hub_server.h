#pragma once

#include <QMap>
#include <QStringList>
#include <QThread>

#include <atomic>
#include <mutex>

class QTcpSocket;

namespace glyphscope::test {

/// A model hub on the loopback address, with its own thread. While it lives, HF_ENDPOINT points to it.
/// Like the real one, it redirects to a storage path.
class HubServer {
public:
    enum class Behaviour { Normal, IgnoreRanges, DropHalfway, StallHalfway, Silent, Refuse };

    HubServer();
    ~HubServer();

    std::atomic<Behaviour> behaviour = Behaviour::Normal;

    /// Serves `files` by their target paths, and returns a catalogue with one model, "Sample", that consists of them.
    /// As in the built-in catalogue, only networks have a known size and hash.
    QByteArray publish(const QMap<QString, QByteArray>& files);
    /// Serves other contents than the catalogue promises.
    void replace(const QString& target, const QByteArray& contents);
    /// "target from offset" for each request to the storage so far.
    QStringList requests() const;

private:
    void answer(QTcpSocket& socket, const QString& request);

    mutable std::mutex mutex_;
    QMap<QString, QByteArray> files_;
    QStringList requests_;
    QThread thread_;
};

/// The detector and the recogniser as the hub lays them out: no metadata, and the dictionary in inference.yml.
QMap<QString, QByteArray> filesInHubLayout();

} // namespace glyphscope::test
