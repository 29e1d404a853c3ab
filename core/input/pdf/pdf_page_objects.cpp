#include "core/input/pdf/pdf_page_objects.h"

#include <QPolygonF>

namespace glyphscope {

namespace {

class RenderingModes final : public QPDFObjectHandle::TokenFilter {
public:
    bool hasInvisible = false;

    void handleToken(const QPDFTokenizer::Token& token) override {
        if (token.getType() != QPDFTokenizer::tt_space) {
            hasInvisible = hasInvisible || (followsThree_ && token.isWord("Tr"));
            followsThree_ = token.getType() == QPDFTokenizer::tt_integer && token.getValue() == "3";
        }
    }

private:
    bool followsThree_ = false;
};

} // namespace

QRectF shownPartOf(QPDFPageObjectHelper& page) {
    const QRectF stated = rectOf(page.getMediaBox());
    const QRectF media = stated.isEmpty() ? QRectF(0, 0, 612, 792) : stated;
    const QRectF cropped = media & rectOf(page.getCropBox());
    return cropped.isEmpty() ? media : cropped;
}

int rotationOf(QPDFPageObjectHelper& page) {
    QPDFObjectHandle rotation = page.getAttribute("/Rotate", false);
    return rotation.isInteger() ? rotation.getIntValueAsInt() % 360 / 90 * 90 : 0;
}

QTransform pixelsToPage(QSizeF pixels, QPDFPageObjectHelper& page) {
    const QRectF shown = shownPartOf(page);
    // Clockwise from the top left, as the page is seen; its own y runs upwards.
    QPolygonF corners{{shown.bottomLeft(), shown.bottomRight(), shown.topRight(), shown.topLeft()}};
    std::rotate(corners.begin(), corners.end() - (rotationOf(page) / 90 % 4 + 4) % 4, corners.end());
    const QPointF across = (corners[1] - corners[0]) / pixels.width();
    const QPointF down = (corners[3] - corners[0]) / pixels.height();
    return {across.x(), across.y(), down.x(), down.y(), corners[0].x(), corners[0].y()};
}

bool hasFonts(QPDFPageObjectHelper& page) {
    const auto namesFonts = [](QPDFPageObjectHelper owner) {
        QPDFObjectHandle fonts = owner.getAttribute("/Resources", false).getKeyIfDict("/Font");
        return fonts.isDictionary() && !fonts.getKeys().empty();
    };
    bool found = namesFonts(page);
    page.forEachFormXObject(true, [&](QPDFObjectHandle& form, QPDFObjectHandle& /*owner*/, const std::string& /*key*/) {
        found = found || namesFonts(form);
    });
    return found;
}

bool hasInvisibleText(QPDFPageObjectHelper& page) {
    RenderingModes modes;
    page.filterContents(&modes);
    page.forEachFormXObject(true, [&](QPDFObjectHandle& form, QPDFObjectHandle& /*owner*/, const std::string& /*key*/) {
        form.filterAsContents(&modes);
    });
    return modes.hasInvisible;
}

} // namespace glyphscope
