#include "core/input/pdf/pdf_form_fields.h"

#include "core/input/pdf/pdf_field_appearance.h"

#include <QStringList>

#include <qpdf/Pl_Function.hh>
#include <qpdf/QPDFAcroFormDocumentHelper.hh>
#include <qpdf/QPDFWriter.hh>
#include <qpdf/QUtil.hh>

namespace glyphscope {
namespace {

QString textIn(QPDFObjectHandle string) {
    return string.isString() ? QString::fromStdString(string.getUTF8Value()) : QString();
}

/// A list's options may be pairs of what is stored and what is shown.
QString shownChoice(QPDFFormFieldObjectHelper& field, const QString& stored) {
    for (const QPDFObjectHandle& option : itemsOf(field.getInheritableFieldValue("/Opt"))) {
        if (const std::vector<QPDFObjectHandle> pair = itemsOf(option); pair.size() == 2 && textIn(pair[0]) == stored) {
            return textIn(pair[1]);
        }
    }
    return stored;
}

/// Empty for buttons, signatures and passwords.
QString shownValueOf(QPDFFormFieldObjectHelper field) {
    if (field.isText()) {
        return (field.getFlags() & ff_tx_password) != 0 ? QString() : textIn(field.getValue());
    }
    QStringList chosen;
    if (QPDFObjectHandle value = field.getValue(); field.isChoice() && !value.isNull()) {
        for (const QPDFObjectHandle& each : itemsOf(value.wrapInArray())) {
            chosen << shownChoice(field, textIn(each));
        }
    }
    return chosen.join('\n');
}

bool isShown(QPDFAnnotationObjectHelper& annotation) {
    return (annotation.getFlags() & (an_hidden | an_no_view)) == 0;
}

/// The form then asks viewers to make each field's looks anew.
bool looksMayBeStale(QPDF& pdf) {
    QPDFObjectHandle needsAppearances = pdf.getRoot().getKey("/AcroForm").getKeyIfDict("/NeedAppearances");
    return needsAppearances.isBool() && needsAppearances.getBoolValue();
}

/// A viewer that makes a field's looks may have only a Western font for that.
bool viewersFindValueOf(QPDFAnnotationObjectHelper& widget, QPDF& pdf) {
    const QString value = shownValueOf(widget.getObjectHandle());
    std::string western;
    return !value.isEmpty() && ((widget.getAppearanceStream("/N").isStream() && !looksMayBeStale(pdf)) ||
                                QUtil::utf8_to_win_ansi(value.toStdString(), western));
}

/// No stream if there is nothing to draw.
QPDFObjectHandle appearanceOf(QPDFAnnotationObjectHelper& widget, QPDF& pdf) {
    QPDFObjectHandle stored = widget.getAppearanceStream("/N");
    // A widget is its own field, or inherits from it as from a parent.
    QPDFFormFieldObjectHelper field(widget.getObjectHandle());
    const QString value = shownValueOf(field);
    if (!value.isEmpty() && (!stored.isStream() || looksMayBeStale(pdf)) && canTypeset(value)) {
        return typesetField(pdf, widget.getObjectHandle(), value, (field.getFlags() & ff_tx_multiline) != 0);
    }
    if (!value.isEmpty() && !stored.isStream()) {
        throw std::runtime_error(tr("the form field '%1' was saved without its looks, in a script that cannot be "
                                    "drawn here; save the form again with a PDF viewer")
                                     .arg(QString::fromStdString(field.getFullyQualifiedName()))
                                     .toStdString());
    }
    if (stored.isStream() && !stored.getDict().hasKey("/Resources")) {
        stored.getDict().replaceKey("/Resources", pdf.getRoot().getKey("/AcroForm").getKeyIfDict("/DR"));
    }
    return stored;
}

QPDFObjectHandle stampFor(QPDFObjectHandle widget, const QPDFObjectHandle& appearance) {
    QPDFObjectHandle stamp = QPDFObjectHandle::newDictionary(
        {{"/Subtype", QPDFObjectHandle::newName("/Stamp")}, {"/AP", QPDFObjectHandle::newDictionary()}});
    stamp.getKey("/AP").replaceKey("/N", appearance);
    for (const char* key : {"/Rect", "/F", "/OC"}) {
        stamp.replaceKey(key, widget.getKey(key));
    }
    return stamp;
}

} // namespace

bool hasFormFields(QPDFPageObjectHelper& page) {
    return !page.getAnnotations("/Widget").empty();
}

QByteArray pageWithFieldsAsStamps(QPDFPageObjectHelper& page) {
    QPDF& source = page.getObjectHandle().getQPDF();
    QPDFObjectHandle annotations = QPDFObjectHandle::newArray();
    for (QPDFAnnotationObjectHelper& annotation : page.getAnnotations()) {
        if (annotation.getSubtype() != "/Widget") {
            annotations.appendItem(annotation.getObjectHandle());
        } else if (isShown(annotation)) {
            if (QPDFObjectHandle appearance = appearanceOf(annotation, source); appearance.isStream()) {
                annotations.appendItem(stampFor(annotation.getObjectHandle(), appearance));
            }
        }
    }
    source.pushInheritedAttributesToPage();
    QPDFObjectHandle changed = page.getObjectHandle().shallowCopy();
    changed.replaceKey("/Annots", annotations);

    QPDF copy;
    copy.setSuppressWarnings(true);
    copy.emptyPDF();
    copy.addPage(source.makeIndirectObject(changed), false);
    copyLayers(source, copy);
    QByteArray file;
    Pl_Function output("page", nullptr, [&](const unsigned char* bytes, std::size_t count) {
        file.append(reinterpret_cast<const char*>(bytes), static_cast<qsizetype>(count));
    });
    QPDFWriter writer(copy);
    writer.setStreamDataMode(qpdf_s_preserve);
    writer.setOutputPipeline(&output);
    writer.write();
    return file;
}

QList<QRectF> typedAreasOf(QPDFPageObjectHelper& page) {
    QPDF& pdf = page.getObjectHandle().getQPDF();
    QList<QRectF> areas;
    for (QPDFAnnotationObjectHelper& annotation : page.getAnnotations()) {
        const std::string kind = annotation.getSubtype();
        if (isShown(annotation) &&
            (kind == "/FreeText" || (kind == "/Widget" && viewersFindValueOf(annotation, pdf)))) {
            areas << rectOf(annotation.getObjectHandle().getKey("/Rect"));
        }
    }
    return areas;
}

bool isSigned(QPDF& pdf) {
    const auto holdsSignature = [](QPDFFormFieldObjectHelper field) {
        return field.getFieldType() == "/Sig" && field.getValue().isDictionary();
    };
    // A signature that is not shown may have no widget, and qpdf lists only the fields that have one.
    return std::ranges::any_of(itemsOf(pdf.getRoot().getKey("/AcroForm").getKeyIfDict("/Fields")), holdsSignature) ||
           std::ranges::any_of(QPDFAcroFormDocumentHelper(pdf).getFormFields(), holdsSignature);
}

} // namespace glyphscope
