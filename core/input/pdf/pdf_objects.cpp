#include "core/input/pdf/pdf_objects.h"

#include <qpdf/ClosedFileInputSource.hh>
#include <qpdf/QUtil.hh>

namespace glyphscope {

std::unique_ptr<QPDF> parsePdf(const QString& path, const QString& password, FileHandle handle) {
    const auto parseWith = [&](const QByteArray& bytes) {
        auto pdf = std::make_unique<QPDF>();
        pdf->setSuppressWarnings(true);
        auto file = std::make_shared<ClosedFileInputSource>(toPath(path).c_str());
        file->stayOpen(true);
        pdf->processInputSource(file, bytes.constData());
        file->stayOpen(handle == FileHandle::Held);
        return pdf;
    };
    try {
        return parseWith(password.toUtf8());
    } catch (const QPDFExc& error) {
        if (error.getErrorCode() != qpdf_e_password) {
            throw;
        }
    }
    return parseWith(password.toLatin1());
}

QString inPdfDocEncoding(const QString& password) {
    std::string bytes;
    return QUtil::utf8_to_pdf_doc(password.toStdString(), bytes) ? QString::fromLatin1(bytes.c_str()) : password;
}

QRectF rectOf(QPDFObjectHandle box) {
    const QPDFObjectHandle::Rectangle sides = box.getArrayAsRectangle();
    return QRectF(QPointF(sides.llx, sides.lly), QPointF(sides.urx, sides.ury)).normalized();
}

double userUnitOf(QPDFPageObjectHelper page) {
    constexpr double kLargestUnit = 75000; // Acrobat's.
    QPDFObjectHandle stated = page.getObjectHandle().getKey("/UserUnit");
    const double unit = stated.isNumber() ? stated.getNumericValue() : 1;
    return unit > 0 && unit <= kLargestUnit ? unit : 1;
}

std::vector<QPDFObjectHandle> itemsOf(QPDFObjectHandle array) {
    return array.isArray() ? array.getArrayAsVector() : std::vector<QPDFObjectHandle>();
}

void copyLayers(QPDF& from, QPDF& to) {
    QPDFObjectHandle stated = from.getRoot().getKey("/OCProperties");
    if (!stated.isDictionary()) {
        return;
    }
    // qpdf copies each object once, so these are the groups that the copied pages name.
    QPDFObjectHandle added = to.copyForeignObject(stated.isIndirect() ? stated : from.makeIndirectObject(stated));
    if (!to.getRoot().hasKey("/OCProperties")) {
        to.getRoot().replaceKey("/OCProperties", QPDFObjectHandle::parse("<< /OCGs [] /D << /OFF [] /Order [] /AS [] "
                                                                         "/RBGroups [] /Locked [] >> >>"));
    }
    QPDFObjectHandle all = to.getRoot().getKey("/OCProperties");
    QPDFObjectHandle view = added.getKey("/D");
    const std::vector<QPDFObjectHandle> shown = itemsOf(view.getKeyIfDict("/ON"));
    for (const QPDFObjectHandle& group : itemsOf(added.getKey("/OCGs"))) {
        all.getKey("/OCGs").appendItem(group);
        const auto isThis = [&](const QPDFObjectHandle& other) { return other.getObjGen() == group.getObjGen(); };
        // Documents may differ in their base state, so the result names each hidden group.
        if (view.getKeyIfDict("/BaseState").isNameAndEquals("/OFF") && std::ranges::none_of(shown, isThis)) {
            all.getKey("/D").getKey("/OFF").appendItem(group);
        }
    }
    for (const std::string& key : all.getKey("/D").getKeys()) {
        for (const QPDFObjectHandle& item : itemsOf(view.getKeyIfDict(key))) {
            all.getKey("/D").getKey(key).appendItem(item);
        }
    }
}

} // namespace glyphscope
