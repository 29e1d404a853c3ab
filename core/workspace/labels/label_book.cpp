#include "core/workspace/labels/label_book.h"

#include <QCoreApplication>
#include <QFileInfo>

namespace glyphscope {

LabelBook::LabelBook(const std::vector<Item>& items, const std::stop_token& stop) {
    std::map<QString, std::shared_ptr<LabelStore>> byPlace; // One folder may be spelt in several ways.
    for (const Item& item : items) {
        std::shared_ptr<LabelStore>& store = stores_[item.folder()];
        if (store) {
            continue;
        }
        std::shared_ptr<LabelStore>& same = byPlace[QFileInfo(item.folder()).canonicalFilePath()];
        store = same = same ? same : std::make_shared<LabelStore>(item.folder());
        for (const auto attempt : {&LabelStore::claim, &LabelStore::open}) {
            try {
                if (QFileInfo::exists(store->path())) {
                    (*store.*attempt)(stop);
                }
            } catch (const Error& error) {
                trouble_ = error;
            }
        }
    }
}

const std::shared_ptr<LabelStore>& LabelBook::storeOf(const Item& item) const {
    return stores_.at(item.folder());
}

void LabelBook::claim(const Item& item) {
    if (LabelStore& store = *storeOf(item); !store.isClaimed()) {
        store.claim();
        reload();
    }
    load(item);
}

Document& LabelBook::load(const Item& item) {
    const Key key{item.path, item.page};
    if (!documents_.contains(key)) {
        std::erase_if(documents_, [](const auto& entry) { return !entry.second.hasHistory(); });
        documents_.emplace(key, storeOf(item)->sheetOf(item));
    }
    return documents_.at(key);
}

const Document& LabelBook::documentOf(const Item& item) {
    return load(item);
}

void LabelBook::apply(const Item& item, const QString& name, Sheet next) {
    saveIf(load(item).apply(name, std::move(next)), item);
}

void LabelBook::amend(const Item& item, Sheet next) {
    saveIf(load(item).amend(std::move(next)), item);
}

void LabelBook::undo(const Item& item) {
    saveIf(load(item).undo(), item);
}

void LabelBook::redo(const Item& item) {
    saveIf(load(item).redo(), item);
}

void LabelBook::reload() {
    for (auto entry = documents_.begin(); entry != documents_.end();) {
        auto& [key, document] = *entry;
        const Item item{key.first, key.second};
        if (document.hasHistory() && !unsaved_.contains(key)) {
            document.apply(QCoreApplication::translate("Labels", "import"), storeOf(item)->sheetOf(item));
        }
        entry = document.hasHistory() ? std::next(entry) : documents_.erase(entry);
    }
}

void LabelBook::saveIf(bool hasChanged, const Item& item) {
    if (hasChanged) {
        unsaved_.emplace(Key{item.path, item.page}, item);
        flush();
    }
}

bool LabelBook::flush() {
    trouble_.reset();
    std::erase_if(unsaved_, [this](const auto& entry) {
        try {
            storeOf(entry.second)->save({{entry.second, documents_.at(entry.first).sheet()}});
            return true;
        } catch (const Error& error) {
            trouble_ = error;
            return false;
        }
    });
    return unsaved_.empty();
}

std::vector<std::pair<Item, Sheet>> LabelBook::unsaved() const {
    std::vector<std::pair<Item, Sheet>> sheets;
    sheets.reserve(unsaved_.size());
    for (const auto& [key, item] : unsaved_) {
        sheets.emplace_back(item, documents_.at(key).sheet());
    }
    return sheets;
}

} // namespace glyphscope
