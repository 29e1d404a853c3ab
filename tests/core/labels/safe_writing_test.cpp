// Fails each call that needs room on the disk in turn, as SQLite's tests do.

#include "core/export/output_formats.h"
#include "core/qt/safe_file.h"
#include "tests/core/labels/failing_disk.h"
#include "tests/support/environment.h"
#include "tests/support/labelled_folder.h"
#include "tests/support/suite.h"
#include "tests/support/text_images.h"

#include <QDirIterator>
#include <QProcess>
#include <QTest>

namespace glyphscope::test::safe_writing_test {

constexpr auto kCause = "No space left on device";

/// Contents by path. A folder is listed with a slash.
using Snapshot = QMap<QString, QByteArray>;

Snapshot snapshotOf(const QString& folder) {
    Snapshot files;
    for (QDirIterator entries(folder, QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot,
                              QDirIterator::Subdirectories);
         entries.hasNext();) {
        const QFileInfo entry = entries.nextFileInfo();
        const QString path = entry.filePath().mid(folder.size());
        files.insert(entry.isDir() ? path + '/' : path, entry.isDir() ? QByteArray() : readBytes(entry.filePath()));
    }
    return files;
}

void restore(const QString& folder, const Snapshot& files) {
    QDir(folder).removeRecursively();
    QDir().mkpath(folder);
    for (const auto& [path, contents] : files.asKeyValueRange()) {
        if (path.endsWith('/')) {
            QDir().mkpath(folder + path);
        } else {
            writeBytes(folder + path, contents);
        }
    }
}

/// Whether all files that are not hidden are as in `whole`.
bool isPartOf(const Snapshot& part, const Snapshot& whole) {
    return std::all_of(part.keyValueBegin(), part.keyValueEnd(), [&](const auto& file) {
        return file.first.endsWith('/') || file.first.contains("/.") ||
               (whole.contains(file.first) && whole[file.first] == file.second);
    });
}

/// While it lives, `fails` decides on the calls for a folder.
class DiskWatch {
public:
    DiskWatch(const QString& folder, std::function<bool(DiskCall)> fails) : folder_(folder.toUtf8()) {
        decision() = std::move(fails);
        interceptDiskCalls(folder_.constData(), [](DiskCall call) { return decision()(call); });
    }
    ~DiskWatch() { interceptDiskCalls(nullptr, nullptr); }

private:
    static std::function<bool(DiskCall)>& decision() {
        static std::function<bool(DiskCall)> current;
        return current;
    }

    QByteArray folder_;
};

/// What went wrong, if `write` does not either fail by name and change nothing, or do all that it does unhindered.
/// A disk that `staysFull` refuses all that follows too, but for renaming.
QString faultWhenEachCallFails(const QString& folder, bool staysFull, const std::function<void()>& write) {
    const Snapshot before = snapshotOf(folder);
    write();
    const Snapshot after = snapshotOf(folder);
    int errors = 0;
    for (int failing = 0;; ++failing) {
        restore(folder, before);
        int calls = 0;
        const QString error = [&] {
            const DiskWatch watch(folder, [&](DiskCall call) {
                const int number = calls++;
                return number == failing || (staysFull && number > failing && call != DiskCall::Rename);
            });
            return errorOf(write);
        }();
        const bool isNamed = error.startsWith(folder) && error.contains(kCause);
        if ((!error.isEmpty() && !isNamed) || snapshotOf(folder) != (error.isEmpty() ? after : before)) {
            return QStringLiteral("call %1 gave '%2', and left %3")
                .arg(QString::number(failing), error, snapshotOf(folder).keys().join(' '));
        }
        errors += error.isEmpty() ? 0 : 1;
        if (calls <= failing) {
            restore(folder, before);
            return errors >= 3 && before != after ? QString() : "too few calls were failed to show anything";
        }
    }
}

/// Two images, exported once and then changed so that all goes to the other side, with other texts and one file less.
struct ChangedSet {
    LabelledFolder folder;
    QString disk = folder.outside("disk");
    const LabelFormat& format;
    QString target = disk + "/new/set" + (*format.suffix != 0 ? "." : "") + format.suffix;

    explicit ChangedSet(const QString& name) : format(labelFormatNamed(name)) {
        QDir().mkpath(disk);
        folder.addImage("a.png");
        folder.addImage("b.png");
        label("old", false);
    }

    void label(const QString& text, bool isSwapped) const {
        folder.confirm("a.png", {boxOf({10, 10, 50, 20}, text), boxOf({10, 40, 50, 20}, isSwapped ? "" : "gone")});
        folder.confirm("b.png", {boxOf({20, 20, 50, isSwapped ? 30.0 : 20.0}, text)});
        LabelStore store(folder.path());
        store.pin(folder.item("a.png"), isSwapped);
        store.pin(folder.item("b.png"), !isSwapped);
    }
    void write() const { folder.exportTo(format.name, target); }
};

void addExportFormats() {
    QTest::addColumn<QString>("name");
    for (const LabelFormat& format : labelFormats()) {
        QTest::newRow(format.name) << format.name;
    }
}

struct FailedRun {
    int status;
    QString errors;
};

FailedRun runWithFailingCall(const QStringList& arguments, const QString& folder, int call) {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("LD_PRELOAD", GLYPHSCOPE_FAILING_DISK);
    environment.insert("ASAN_OPTIONS", environment.value("ASAN_OPTIONS") + ":verify_asan_link_order=0");
    environment.insert("GLYPHSCOPE_FAILING_FOLDER", folder);
    environment.insert("GLYPHSCOPE_FAILING_CALL", QString::number(call));
    QProcess process;
    process.setProcessEnvironment(environment);
    process.start(programFolder() + "/glyphscope-cli", arguments);
    process.waitForFinished(-1);
    return {process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1, process.readAllStandardError()};
}

bool isWholeResult(const QByteArray& bytes, const QString& format, int images) {
    if (format == "docx" || format == "xlsx") {
        return bytes.right(22).startsWith("PK\5\6");
    }
    return format == "png"   ? !QImage::fromData(bytes).isNull()
           : format == "pdf" ? bytes.endsWith("%%EOF\n")
                             : bytes.count("Newer") == images;
}

class SafeWritingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aFileIsReplacedWholeOrNotAtAll() {
        const QTemporaryDir folder;
        const QString path = writeBytes(folder.filePath("results"), "old");
        for (const bool staysFull : {false, true}) {
            QCOMPARE(faultWhenEachCallFails(folder.path(), staysFull, [&] { replaceFile(path, "small"); }), "");
            const auto inParts = [](const ByteSink& sink) {
                sink(QByteArray(40'000, 'a'));
                errorOf([&] { sink("an error that a library swallows"); });
            };
            QCOMPARE(faultWhenEachCallFails(folder.path(), staysFull, [&] { replaceFile(path, inParts); }), "");
        }
    }

    void linksAndPermissionsStay() {
        const LabelledFolder folder;
        folder.confirm(folder.addImage("a.png").fileName(), {});
        const QString real = writeBytes(folder.outside("elsewhere/real"), "old");
        const QString link = folder.outside("link");
        QVERIFY(QFile::setPermissions(real, QFile::ReadOwner | QFile::WriteOwner) && QFile::link(real, link));
        const QFile::Permissions permissions = QFile::permissions(real);
        replaceFile(link, "new");
        QCOMPARE(readBytes(real), "new");
        folder.exportTo("jsonl", link);
        VERIFY_CONTAINS(readBytes(real), "a.png");
        QVERIFY(QFileInfo(link).isSymLink() && QFile::permissions(real) == permissions);
    }

    void anExportChangesAllFilesOrNone_data() { addExportFormats(); }
    void anExportChangesAllFilesOrNone() {
        QFETCH(const QString, name);
        const ChangedSet set(name);
        QCOMPARE(faultWhenEachCallFails(set.disk, true, [&] { set.write(); }), "");
        set.write();
        set.label("new", true);
        QCOMPARE(faultWhenEachCallFails(set.disk, false, [&] { set.write(); }), "");
    }

    void anExportThatIsKilledNeverMixesTwoSplits_data() { addExportFormats(); }
    void anExportThatIsKilledNeverMixesTwoSplits() {
        QFETCH(const QString, name);
        const ChangedSet set(name);
        set.write();
        const Snapshot before = snapshotOf(set.disk);
        set.label("new", true);
        QList<Snapshot> moments;
        {
            const DiskWatch watch(set.disk, [&](DiskCall call) {
                if (call == DiskCall::Rename) {
                    moments << snapshotOf(set.disk);
                }
                return false;
            });
            set.write();
        }
        const Snapshot after = snapshotOf(set.disk);
        QVERIFY(!moments.isEmpty() && !isPartOf(after, before));
        set.label("old", false);
        for (Snapshot& moment : moments) {
            QVERIFY2(isPartOf(moment, before) || isPartOf(moment, after), qPrintable(moment.keys().join(' ')));
            // Ours would count as a running export's.
            moment.removeIf([](Snapshot::iterator file) { return file.key().endsWith(".lock"); });
            restore(set.disk, moment);
            set.write();
            QCOMPARE(snapshotOf(set.disk), before);
        }
    }

    void anExportThatIsCancelledOrBlockedChangesNothing() {
        const ChangedSet set("yolo");
        set.write();
        set.label("new", true);
        const Snapshot before = snapshotOf(set.disk);
        LabelStore store(set.folder.path());
        store.open();
        const std::stop_source stop;
        const auto interfere = [&](double share) {
            VERIFY_CONTAINS(errorOf([&] { set.write(); }), "another run is writing it");
            if (share == 1) {
                stop.request_stop();
            }
        };
        const LabelExporter exporter(store, set.format, set.target, {});
        QVERIFY_THROWS_EXCEPTION(Cancelled, exporter.write(stop.get_token(), interfere));
        QCOMPARE(snapshotOf(set.disk), before);

        QVERIFY(QFile::remove(set.target + "/data.yaml") && QDir(set.target).mkdir("data.yaml"));
        const Snapshot blocked = snapshotOf(set.disk);
        VERIFY_CONTAINS(errorOf([&] { set.write(); }), "data.yaml: this is a folder");
        QCOMPARE(snapshotOf(set.disk), blocked);
    }

    void anImageLeavesTheOtherSideWhoeverPutItThere() {
        const ChangedSet set("yolo");
        set.write();
        QVERIFY(QFile::remove(set.target + "/.glyphscope-export.json"));
        set.folder.exportTo("yolo", set.target, {.validationShare = 0});
        QCOMPARE(LabelImporter::filesIn(set.target, {"b.*"}, 2),
                 QStringList({set.target + "/images/train/b.png", set.target + "/labels/train/b.txt"}));
    }

    void anImportIsStoredWholeOrNotAtAll() {
        const ChangedSet set("jsonl");
        set.write();
        set.label("own", false);
        const Snapshot before = snapshotOf(set.folder.path());
        int errors = 0;
        for (int failing = 0, calls = 0; failing <= calls; ++failing) { // Until one import ends before its call.
            restore(set.folder.path(), before);
            calls = 0;
            const QString error = [&] {
                const DiskWatch watch(set.folder.path(), [&](DiskCall /*call*/) { return calls++ == failing; });
                return errorOf([&] { set.folder.importFrom("jsonl", set.target, {.replaces = true}); });
            }();
            const bool isNamed =
                error.contains(LabelStore::kFileName) && (error.contains("full") || error.contains(kCause));
            QVERIFY2(error.isEmpty() || isNamed, qPrintable(error));
            errors += error.isEmpty() ? 0 : 1;
            for (const char* image : {"a.png", "b.png"}) {
                QCOMPARE(set.folder.labelsOf(image).shapes.value(0).text, error.isEmpty() ? "old" : "own");
            }
        }
        QVERIFY(errors > 5);
    }

    void resultsAreReplacedWholeOrNotAtAll_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<int>("images");
        for (const QString& name : formatNamesFor(Task::Text)) {
            QTest::newRow(qPrintable(name)) << name << 1;
        }
        for (const char* name : {"text", "jsonl", "png", "pdf"}) {
            QTest::addRow("%s of two", name) << name << 2;
        }
    }

    void resultsAreReplacedWholeOrNotAtAll() {
        QFETCH(const QString, name);
        QFETCH(const int, images);
        const QTemporaryDir home;
        const QString disk = home.filePath("disk");
        QDir().mkpath(disk);
        const auto argumentsFor = [&](const QString& text) {
            const QImage page = renderText({text});
            QStringList arguments{"ocr", "--model", "tessdata:eng", "--threads", "1", "--format", name};
            for (int image = 0; image < images; ++image) {
                arguments << writeBytes(home.filePath(QString::number(image) + ".png"), encodeImage(page, "png"));
            }
            if (name == "xlsx") {
                arguments << "--table"; // Or every workbook would be the same, and empty.
            }
            return arguments << "--output" << disk + "/results";
        };
        QCOMPARE(runWithFailingCall(argumentsFor("Old"), disk, -1).status, 0);
        const Snapshot before = snapshotOf(disk);
        const QStringList arguments = argumentsFor("Newer");
        int errors = 0;
        for (int call = 0;; ++call) {
            restore(disk, before);
            const FailedRun run = runWithFailingCall(arguments, disk, call);
            const Snapshot after = snapshotOf(disk);
            const QString place = QStringLiteral("call %1: %2").arg(call).arg(run.errors);
            QVERIFY2(run.status == 0 || (run.status == 1 && run.errors.contains(disk) && run.errors.contains(kCause)),
                     qPrintable(place));
            errors += run.status;
            // Each picture is a file of its own, and those before the one that failed are new.
            const bool mayBeMixed = run.status != 0 && name == "png" && images > 1;
            for (const auto& [path, old] : before.asKeyValueRange()) {
                if (path.endsWith('/')) {
                    continue;
                }
                const QByteArray now = after.value(path);
                const bool isNew = now != old && isWholeResult(now, name, images);
                QVERIFY2(run.status == 0 ? isNew : now == old || (mayBeMixed && isNew), qPrintable(path + place));
            }
            if (!run.errors.contains(kDiskFailedMark)) {
                QVERIFY2(run.status == 0 && errors >= 3, qPrintable(place));
                break;
            }
        }
    }
};

const Suite<SafeWritingTest> kSuite("safe_writing", Application::Window);

} // namespace glyphscope::test::safe_writing_test

#include "safe_writing_test.moc"
