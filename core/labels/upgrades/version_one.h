#pragma once

#include <QString>

namespace glyphscope {

class Database;

/// Copies the file, and makes it version 2, which has the same tables. Its sheets may hold masks, key points, key
/// classes and links, which version 1's readers would refuse or drop.
void upgradeFromVersionOne(Database& database, const QString& path);

} // namespace glyphscope
