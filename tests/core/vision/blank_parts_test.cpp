#include "core/vision/text_detection/blank_parts.h"
#include "tests/support/engine/tensors.h"
#include "tests/support/suite.h"

#include <QTest>
#include <opencv2/core.hpp>

namespace glyphscope::test::blank_parts_test {

constexpr int kCell = InkedParts::kCell;

cv::Mat paper(int columns, int rows) {
    return {rows * kCell, columns * kCell, CV_8UC4, cv::Scalar(240, 240, 240, 255)};
}

/// 0 for the paper.
cv::Mat marksIn(const cv::Mat& image, int colour) {
    cv::Mat plane;
    cv::extractChannel(image, plane, colour);
    return plane != 240;
}

class BlankPartsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void marginsGoAndBandsAreShortened() {
        cv::Mat image = paper(20, 30);
        image.at<cv::Vec4b>(3 * kCell, 4 * kCell) = {0, 0, 0, 255};
        image.at<cv::Vec4b>(20 * kCell, 15 * kCell) = {0, 0, 0, 255};
        QVERIFY(InkedParts(image).pixels().size() == cv::Size(14 * kCell, 6 * kCell));
    }

    void everyFaintMarkComesBackToItsPlace() {
        Random random(1);
        for (int round = 0; round < 200; ++round) {
            cv::Mat image = paper(random.between(1, 9), random.between(1, 14));
            const int colour = random.between(0, 2);
            for (int mark = random.between(0, 4); mark > 0; --mark) {
                image.at<cv::Vec4b>(random.between(0, image.rows - 1), random.between(0, image.cols - 1))[colour] = 232;
            }
            const InkedParts parts(image);
            QVERIFY(!parts.pixels().empty() && parts.pixels().rows % kCell == 0 && parts.pixels().cols % kCell == 0);
            QCOMPARE(cv::countNonZero(parts.restore(marksIn(parts.pixels(), colour)) != marksIn(image, colour)), 0);
        }
    }

    void anEdgeBetweenTwoPlainColoursStays() {
        const cv::Mat image = paper(2, 10);
        image.rowRange(0, 5 * kCell) = cv::Scalar(0, 0, 0, 255);
        QVERIFY(InkedParts(image).pixels().size() == cv::Size(2 * kCell, 2 * kCell));
    }
};

const Suite<BlankPartsTest> kSuite("blank_parts", Application::None);

} // namespace glyphscope::test::blank_parts_test

#include "blank_parts_test.moc"
