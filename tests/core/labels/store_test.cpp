#include "core/labels/database.h"
#include "core/labels/open_labels.h"
#include "core/labels/quality/model_runs.h"
#include "tests/support/environment.h"
#include "tests/support/labelled_folder.h"
#include "tests/support/suite.h"

#include <QRandomGenerator>
#include <QScopeGuard>
#include <QTest>

#include <csignal>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

namespace glyphscope::test::store_test {

ImageLabels numberedLabels(int number) {
    ImageLabels labels{LabelState::Edited, {}, {200, 100}};
    for (int line = 0; line <= number % 90; ++line) {
        labels.add(boxOf({1, 2, 30, 40}, QString::number(number)));
    }
    return labels;
}

int numberOn(const ImageLabels& labels) {
    return labels.shapes.value(0).text.toInt();
}

/// Writes each edit's number to `pipe` once it is finished. Every other one ends with a redo.
/// An exception must end the child: unwinding would wait for Qt Test's watchdog thread, which it does not have.
[[noreturn]] void editUntilKilled(const Item& item, int pipe) noexcept { // NOLINT(bugprone-exception-escape)
    OpenLabels openLabels({item});
    openLabels.claim(item);
    for (int number = numberOn(openLabels.documentOf(item).labels()) + 1;; ++number) {
        openLabels.apply(item, "edit", numberedLabels(number));
        if (number % 2 == 0) {
            openLabels.undo(item);
            openLabels.redo(item);
        }
        if (openLabels.storageError() || write(pipe, &number, sizeof(number)) < 0) {
            _exit(1);
        }
    }
}

Prediction predictionFor(const Item& item, const QString& model, const char* text) {
    return {{.item = item,
             .size = {200, 100},
             .model = model,
             .regions = {{{{{1, 2}, {31, 2}, {31, 42}, {1, 42}}}, text, 0.5F}}},
            model};
}

class StoreTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void losesNoFinishedEditToAKill() {
        const LabelledFolder folder;
        const Item item = folder.addImage("a.png");
        QRandomGenerator random(1);
        int finished = 0;
        for (int round = 0; round < 100; ++round) {
            std::array<int, 2> ends{};
            QCOMPARE(pipe(ends.data()), 0);
            const pid_t child = fork();
            QVERIFY(child >= 0);
            if (child == 0) {
                editUntilKilled(item, ends[1]);
            }
            close(ends[1]);
            QVERIFY(round % 4 == 0 || read(ends[0], &finished, sizeof(finished)) > 0); // Some die while opening.
            usleep(random.bounded(20'000));
            kill(child, SIGKILL);
            int status = 0;
            QVERIFY(waitpid(child, &status, 0) == child && WIFSIGNALED(status));
            while (read(ends[0], &finished, sizeof(finished)) > 0) {
            }
            close(ends[0]);
            const ImageLabels labels = folder.labelsOf("a.png");
            QVERIFY(numberOn(labels) == finished || numberOn(labels) == finished + 1);
            finished = numberOn(labels);
            QVERIFY(finished == 0 || labels == numberedLabels(finished));
        }
        QVERIFY(finished >= 75);
    }

    void savesUndoAndKeepsItAcrossImages() {
        const LabelledFolder folder;
        const std::vector items{folder.addImage("a.png"), folder.addImage("b.png")};
        OpenLabels openLabels(items);
        QVERIFY(!QFile::exists(folder.path(LabelStore::kFileName)));
        openLabels.claim(items[0]);
        openLabels.apply(items[0], "one", numberedLabels(1));
        openLabels.apply(items[0], "two", numberedLabels(2));
        openLabels.apply(items[1], "three", numberedLabels(3));
        openLabels.undo(items[0]);
        QCOMPARE(numberOn(folder.labelsOf("a.png")), 1);
        QCOMPARE(numberOn(folder.labelsOf("b.png")), 3);
    }

    void followsRenamedImagesAndAMovedFolder() {
        const LabelledFolder folder;
        for (const char* name : {"a.png", "b.png", "c.png", "d.png"}) {
            folder.confirm(folder.addImage(name).fileName(), {boxOf({1, 2, 3, 4}, name)});
        }
        QDir files(folder.path());
        QVERIFY(files.rename("a.png", "x") && files.rename("b.png", "a.png") && files.rename("x", "b.png") &&
                files.rename("c.png", "新.png"));
        folder.addImage("d.png", {201, 100});
        const LabelledFolder moved;
        QVERIFY(files.rmdir(moved.path()) && files.rename(folder.path(), moved.path()));
        for (int round = 0; round < 2; ++round) {
            for (const auto& [name, text] :
                 {std::pair{"a.png", "b.png"}, {"b.png", "a.png"}, {"新.png", "c.png"}, {"d.png", "d.png"}}) {
                QCOMPARE(moved.labelsOf(name).shapes.value(0).text, text);
            }
            LabelStore(moved.path()).claim();
        }
    }

    void keepsPredictionsPerModelAndApartFromLabels() {
        const LabelledFolder folder;
        const Item item = folder.addImage("a.png");
        folder.confirm("a.png", {boxOf({1, 2, 30, 40}, "right")});
        {
            LabelStore store(folder.path());
            store.keep(predictionFor(item, "good", "right"));
            store.keep(predictionFor(item, "bad", "rigid"));
            QCOMPARE(store.labelsOf(item).shapes.value(0).text, "right");
            QCOMPARE(store.models(), QStringList({"bad", "good"}));
            QCOMPARE(evaluateStored(store, {item}, {}).at(1).characterErrors, 0);
            QCOMPARE(evaluateStored(store, {item}, {}).at(0).characterErrors, 2);
            QCOMPARE(store.predictedCounts({item}, "good"), std::vector{1});
        }
        folder.addImage("a.png", {300, 100});
        LabelStore retouched(folder.path());
        retouched.open();
        QCOMPARE(retouched.predictedCounts({item}, "good"), std::vector{-1});
    }

    void letsASecondInstanceOnlyRead() {
        const LabelledFolder folder;
        const Item item = folder.addImage("a.png");
        folder.confirm("a.png", {boxOf({1, 2, 3, 4}, "1")});
        auto first = std::make_unique<OpenLabels>(std::vector{item});
        OpenLabels second({item});
        VERIFY_CONTAINS(errorOf([&] { second.claim(item); }), "glyphscope.sqlite: another Glyphscope is using it");
        QCOMPARE(numberOn(second.documentOf(item).labels()), 1);
        first->apply(item, "edit", numberedLabels(2));
        first.reset();
        second.claim(item);
        QCOMPARE(numberOn(second.documentOf(item).labels()), 2);
    }

    void takesOverALockThatAKillLeftEmpty() {
        const LabelledFolder folder;
        const Item item = folder.addImage("a.png");
        QFile lock(folder.path(LabelStore::kFileName) + ".lock");
        QVERIFY(lock.open(QIODevice::WriteOnly));
        lock.close();
        OpenLabels openLabels({item});
        openLabels.claim(item);
        openLabels.apply(item, "edit", numberedLabels(2));
        QCOMPARE(numberOn(folder.labelsOf("a.png")), 2);
    }

    void readsAReadOnlyFolder() {
        const LabelledFolder folder;
        const Item item = folder.addImage("a.png");
        folder.confirm("a.png", {boxOf({1, 2, 3, 4}, "1")});
        QVERIFY(chmod(qPrintable(folder.outside({})), 0755) == 0 && chmod(folder.path().toUtf8(), 0555) == 0);
        constexpr uid_t kNobody = 65534;
        const bool isRoot = getuid() == 0; // Who may write anywhere.
        QVERIFY(!isRoot || setresuid(kNobody, kNobody, 0) == 0);
        const auto restore = qScopeGuard(
            [&] { QVERIFY((!isRoot || setresuid(0, 0, 0) == 0) && chmod(folder.path().toUtf8(), 0755) == 0); });
        OpenLabels openLabels({item});
        VERIFY_CONTAINS(errorOf([&] { openLabels.claim(item); }), "it is read-only");
        QCOMPARE(numberOn(openLabels.documentOf(item).labels()), 1);
    }

    void holdsEditsWhileTheFileCannotGrow() {
        const LabelledFolder folder;
        const Item item = folder.addImage("a.png");
        OpenLabels openLabels({item});
        openLabels.claim(item);
        openLabels.apply(item, "edit", numberedLabels(1));
        rlimit usual{};
        QVERIFY(getrlimit(RLIMIT_FSIZE, &usual) == 0 && signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
        const rlimit full{static_cast<rlim_t>(QFileInfo(folder.path(LabelStore::kFileName)).size()), usual.rlim_max};
        setrlimit(RLIMIT_FSIZE, &full);
        openLabels.apply(item, "edit", numberedLabels(89));
        setrlimit(RLIMIT_FSIZE, &usual);
        VERIFY_CONTAINS(openLabels.storageError().value_or(Error({}, "none")).what(), "glyphscope.sqlite: ");
        QCOMPARE(openLabels.unsaved().size(), 1U);
        QCOMPARE(numberOn(folder.labelsOf("a.png")), 1);
        QVERIFY(openLabels.flush());
        QCOMPARE(numberOn(folder.labelsOf("a.png")), 89);
    }

    void leavesDamagedAndNewerFilesAlone() {
        const LabelledFolder folder;
        const Item item = folder.addImage("a.png");
        folder.confirm("a.png", {});
        const QString path = folder.path(LabelStore::kFileName);
        const QByteArray cut = readBytes(path).left(6000);
        Database(path).run("PRAGMA user_version = 3");
        for (const auto& [bytes, cause] :
             QList<std::pair<QByteArray, QString>>{{readBytes(path), "a newer Glyphscope wrote it"},
                                                   {cut, "it is damaged"},
                                                   {"some notes", "it is damaged"}}) {
            writeBytes(path, bytes);
            OpenLabels openLabels({item});
            VERIFY_CONTAINS(errorOf([&] { openLabels.claim(item); }), "glyphscope.sqlite: " + cause);
            QCOMPARE(readBytes(path), bytes);
        }
        QCOMPARE(readBytes(LabelStore(folder.path()).setAside()), "some notes");
        folder.confirm("a.png", {});
    }

    void opensVersionOne() {
        const LabelledFolder folder;
        writeBytes(folder.path(LabelStore::kFileName), readBytes(sourcePath("tests/fixtures/labels_v1.sqlite")));
        LabelStore store(folder.path());
        store.claim();
        const ImageLabels labels = store.labelsOf(folder.item("页 1.png"));
        QVERIFY(labels.state == LabelState::Confirmed);
        QCOMPARE(spelt(labels.shapes),
                 QStringList({"text|总计, \"net\"| 10,20 90,20 90,40 10,40", "cat|| 1.5,2 30,4 15,50",
                              "text|###| 5,5 20,6 21,15 4,14", "eye|| 7,8"}));
        QCOMPARE(labels.shapes[0].extra["ppocr"]["key_cls"].toString(), "total");
        QCOMPARE(store.classes(), QStringList({"cat", "eye"}));
        QVERIFY(store.isPinned(folder.item("页 1.png")));
        const Prediction prediction = store.predictionOf(folder.item("b.png"), "reader").value_or(Prediction{});
        QCOMPARE(prediction.result.regions.at(0).text, "guess");
        QVERIFY(store.summaryOf(folder.item("b.png")).state == LabelState::Predicted);
    }

    void upgradesVersionOneOnlyToWriteAndKeepsACopy() {
        const LabelledFolder folder;
        const QString path =
            writeBytes(folder.path(LabelStore::kFileName), readBytes(sourcePath("tests/fixtures/labels_v1.sqlite")));
        Database(path).run(R"(UPDATE labels SET sheet = json_set(sheet,
            '$.regions[0].extra.ppocr.id', 7, '$.regions[0].extra.ppocr.linking', json('[[7,9]]'),
            '$.regions[2].extra', json('{"ppocr":{"id":9,"linking":[[7,9]]}}')))");
        const QByteArray original = readBytes(path);
        const ImageLabels before = folder.labelsOf("页 1.png");
        QCOMPARE(readBytes(path), original);

        writeBytes(path + ".v1", "an older copy");
        LabelStore(folder.path()).claim();
        LabelStore(folder.path()).claim();
        QCOMPARE(readBytes(path + ".v1"), "an older copy");
        QCOMPARE(readBytes(path + ".v1-2"), original);
        QVERIFY(!QFileInfo::exists(path + ".v1-3"));
        QCOMPARE(Database(path).firstRow("PRAGMA user_version").at(0).toInt(), 2);
        const ImageLabels after = folder.labelsOf("页 1.png");
        QCOMPARE(spelt(after.shapes), spelt(before.shapes));
        QCOMPARE(after.shapes[0].keyClass, "total");
        QCOMPARE(after.shapes[0].links, {after.shapes[2].id});
    }
};

const Suite<StoreTest> kSuite("store", Application::Console);

} // namespace glyphscope::test::store_test

#include "store_test.moc"
