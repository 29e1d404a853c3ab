#pragma once

#include "core/qt/safe_file.h"

#include <QTemporaryDir>

#include <map>

namespace glyphscope {

/// A Word or Excel file in the making. Its parts wait in a temporary folder. Errors are of kind Storage.
class OfficePackage {
public:
    static constexpr auto kXmlStart = R"(<?xml version="1.0" encoding="UTF-8" standalone="yes"?>)"
                                      "\n";
    static constexpr auto kRelationSpace = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

    /// `type` is the end of the main part's content type, such as "spreadsheetml.sheet.main".
    OfficePackage(QString mainPart, const QString& type);

    /// Makes a part that the main one refers to, and returns the id of that relation. Its name starts in the main
    /// part's folder. A picture has no `type`.
    QString addPart(const QString& name, const QString& type, const QString& relation, const QByteArray& contents);
    void appendToMain(const QString& xml) { append(mainPart_, xml.toUtf8()); }
    /// Once only.
    void writeTo(const ByteSink& sink);

private:
    void append(const QString& name, const QByteArray& bytes);

    QTemporaryDir folder_;
    QString mainPart_;
    std::map<QString, QString> files_; ///< By the parts' names.
    QString types_;
    QString relations_;
};

} // namespace glyphscope
