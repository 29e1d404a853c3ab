#include "core/vision/shapes/logit_grid.h"
#include "core/vision/shapes/mask_polygons.h"
#include "core/vision/shapes/run_lengths.h"
#include "tests/support/engine/tensors.h"
#include "tests/support/environment.h"
#include "tests/support/suite.h"

namespace glyphscope::test::masks_test {

constexpr int kWidth = 13;
constexpr int kHeight = 9;

Mask maskWhere(const std::function<bool(Point)>& covers) {
    std::vector<Mask::Span> spans;
    for (int y = 0; y < kHeight; ++y) {
        for (int x = 0; x < kWidth; ++x) {
            if (covers({static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F})) {
                spans.push_back({y, x, x + 1});
            }
        }
    }
    return Mask(spans);
}

/// From empty to full, with holes, islands, and parts that touch at a corner.
Mask randomMask(Random& random) {
    return maskWhere([&, share = random.real(-0.1F, 1.1F)](Point) { return random.real(0, 1) < share; });
}

class MasksTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void runsAreSpeltAsByPycocotools() {
        const RunLengths runs{42, 36, 4, 36, 7, 4, 36, 4, 71};
        QCOMPARE(compressedRuns(runs), "Z1T1403POm00S1");
        QCOMPARE(decompressedRuns("Z1T1403POm00S1"), runs);
        const Mask mask = maskOfRuns(runs, 6, 40);
        QVERIFY(mask.bounds() == (PixelBox{1, 2, 5, 38}));
        QCOMPARE(mask.area(), 80);
        QVERIFY(!errorOf([&] { maskOfRuns(runs, 6, 41); }).isEmpty());
        QVERIFY(!errorOf([&] { decompressedRuns("Z1T"); }).isEmpty());
    }

    void everyFormOfAMaskGivesItBack() {
        Random random(1);
        for (int round = 0; round < 300; ++round) {
            const Mask mask = randomMask(random);
            QVERIFY(maskOfRuns(decompressedRuns(compressedRuns(runsOf(mask, kWidth, kHeight))), kWidth, kHeight) ==
                    mask);
            QVERIFY(maskOfRowRuns(rowRunsOf(mask, kWidth, kHeight), kWidth, kHeight) == mask);
            QVERIFY(Mask::inside(mask.rings()) == mask);
            QVERIFY(Mask::inside(std::array{joinedRings(mask.rings())}) == mask);
            const auto turn = [](Point point) { return Point{20 - point.y, point.x}; };
            QVERIFY(mask.mapped(turn).mapped(turn).mapped(turn).mapped(turn) == mask);
        }
    }

    void masksCombinePixelByPixel() {
        Random random(2);
        for (int round = 0; round < 300; ++round) {
            const Mask a = randomMask(random);
            const Mask b = randomMask(random);
            QVERIFY(a.unitedWith(b) == maskWhere([&](Point at) { return a.contains(at) || b.contains(at); }));
            QVERIFY(a.sharedWith(b) == maskWhere([&](Point at) { return a.contains(at) && b.contains(at); }));
            QVERIFY(a.without(b) == maskWhere([&](Point at) { return a.contains(at) && !b.contains(at); }));
            QVERIFY(a.croppedTo({2, -4, 7, 5}) ==
                    maskWhere([&](Point at) { return a.contains(at) && at.x > 2 && at.x < 7 && at.y < 5; }));
        }
    }

    void logitsAreEnlargedLinearly() {
        const std::array logits{3.0F, -1.0F, 3.0F, -1.0F}; // At x = 25 and 75, so they cross 0 at 62.5.
        const Mask mask = LogitGrid{logits, 2, 2, {0, 0}, {100, 10}}.maskWithin({0, 2, 100, 10});
        QVERIFY(mask.bounds() == (PixelBox{0, 2, 62, 10}));
        QCOMPARE(mask.area(), 62 * 8);
    }

    void aLonePixelStillBecomesAPolygon() {
        const std::vector<Ring> polygons = editablePolygonsOf(Mask({{4, 7, 8}}));
        QCOMPARE(polygons.size(), 1U);
        QVERIFY(Mask::inside(polygons) == Mask({{4, 7, 8}}));
    }
};

const Suite<MasksTest> kSuite("masks", Application::None);

} // namespace glyphscope::test::masks_test

#include "masks_test.moc"
