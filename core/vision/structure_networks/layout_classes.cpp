#include "core/vision/structure_networks/layout_classes.h"

#include <map>

namespace glyphscope {
namespace {

/// "Page-header" and "page_header" are both "pageheader".
std::string lettersOfClassName(const std::string& name) {
    std::string letters;
    for (const char letter : name) {
        if (letter != ' ' && letter != '_' && letter != '-') {
            letters += letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
        }
    }
    return letters;
}

/// Without a kind are those that lie within or over another block.
const std::map<std::string, std::optional<BlockKind>>& kindsOfLayoutClasses() {
    using enum BlockKind;
    static const auto kKinds = [] {
        std::map<std::string, std::optional<BlockKind>> kinds;
        const auto add = [&](std::optional<BlockKind> kind, std::initializer_list<const char*> names) {
            for (const char* name : names) {
                kinds[name] = kind;
            }
        };
        add(Paragraph, {"text", "plaintext", "paragraph", "abstract", "algorithm", "asidetext", "code", "content",
                        "reference", "referencecontent", "verticaltext", "tablefootnote", "visionfootnote"});
        add(Heading, {"title", "doctitle", "paragraphtitle", "sectionheader"});
        add(ListItem, {"list", "listitem"});
        add(Table, {"table", "tablerotated"});
        add(Figure, {"figure", "picture", "image", "chart"});
        add(Caption, {"caption", "figurecaption", "tablecaption", "figuretitle", "tabletitle", "charttitle"});
        add(Formula, {"formula", "displayformula", "isolateformula", "equation"});
        add(Footnote, {"footnote"});
        add(Header, {"header", "pageheader", "headerimage", "abandon"});
        add(Footer, {"footer", "pagefooter", "footerimage"});
        add(PageNumber, {"number", "pagenumber"});
        add(std::nullopt, {"inlineformula", "formulanumber", "formulacaption", "seal"});
        return kinds;
    }();
    return kKinds;
}

} // namespace

LayoutClasses::LayoutClasses(const std::vector<std::string>& names) : names_(names.size()) {
    require(!names.empty(), "its classes have no names, so it cannot tell a page's blocks apart");
    std::ranges::transform(names, names_.begin(), lettersOfClassName);
    const auto known =
        std::ranges::count_if(names_, [](const std::string& name) { return kindsOfLayoutClasses().contains(name); });
    constexpr std::size_t kMostShown = 4;
    require(2 * known > std::ssize(names), "its classes (",
            listed(std::span(names).first(std::min(names.size(), kMostShown))),
            names.size() > kMostShown ? ", ..." : "",
            ") are not those of a page's layout, such as text, title and table");
}

std::optional<LayoutBox> LayoutClasses::blockOf(int classIndex, const Box& box, float score, int pageHeight) const {
    if (classIndex < 0 || classIndex >= std::ssize(names_)) {
        return std::nullopt;
    }
    const auto has = [this](const char* other) { return std::ranges::count(names_, other) > 0; };
    const std::string& name = names_[classIndex];
    const auto found = kindsOfLayoutClasses().find(name);
    const std::optional<BlockKind> kind = found != kindsOfLayoutClasses().end() ? found->second : std::nullopt;
    // Where each reference has a box of its own, this one only surrounds them.
    if (!kind || (name == "reference" && has("referencecontent"))) {
        return std::nullopt;
    }
    // DocLayout-YOLO has one class for both margins. And a "title" is any heading, unless those have their own class.
    const bool isLowMargin = name == "abandon" && 2 * box.centre().y > static_cast<float>(pageHeight);
    return LayoutBox{.kind = isLowMargin ? BlockKind::Footer : *kind,
                     .box = box,
                     .score = score,
                     .isTitle = name == "doctitle" || (name == "title" && has("sectionheader"))};
}

std::vector<LayoutBox> withoutDoubles(std::vector<LayoutBox> blocks, OverlapLimits limits) {
    std::ranges::stable_sort(blocks, std::greater{}, &LayoutBox::score);
    std::vector<LayoutBox> kept;
    for (const LayoutBox& block : blocks) {
        const auto beats = [&](const LayoutBox& better) {
            const float shared = block.box.sharedArea(better.box);
            const float limit = block.kind == better.kind ? limits.withinKind : limits.acrossKinds;
            return shared > limit * (block.box.area() + better.box.area() - shared);
        };
        if (std::ranges::none_of(kept, beats)) {
            kept.push_back(block);
        }
    }
    return kept;
}

} // namespace glyphscope
