// A plugin for clang-tidy. .ci/tidy builds and loads it.
#include <clang-tidy/ClangTidyCheck.h>
#include <clang-tidy/ClangTidyModule.h>
#include <clang-tidy/ClangTidyModuleRegistry.h>

#include <vector>

namespace {

using namespace clang;
using namespace clang::ast_matchers;

// Keeps every check from walking through the libraries' headers, where findings are dropped anyway.
class SkipLibraries : public tidy::ClangTidyCheck {
public:
    using ClangTidyCheck::ClangTidyCheck;

    void registerMatchers(MatchFinder* finder) override { finder->addMatcher(decl().bind("declaration"), this); }

    void check(const MatchFinder::MatchResult& result) override {
        ASTContext& context = *result.Context;
        TranslationUnitDecl* unit = context.getTranslationUnitDecl();
        if (result.Nodes.getNodeAs<Decl>("declaration") == unit) {
            std::vector<Decl*> own;
            for (Decl* declaration : unit->decls()) {
                if (!result.SourceManager->isInSystemHeader(declaration->getLocation())) {
                    own.push_back(declaration);
                }
            }
            context.setTraversalScope(own);
            isNarrowed_ = true;
        } else if (isNarrowed_) {
            // The walk has copied the scope by now. A check that follows a call into a library needs all of it.
            context.setTraversalScope({unit});
            isNarrowed_ = false;
        }
    }

private:
    bool isNarrowed_ = false;
};

auto isOfRecord(const DeclarationMatcher& record) {
    return hasType(hasUnqualifiedDesugaredType(recordType(hasDeclaration(record))));
}

// Braces with no type before them, or a member that is left out, for one of our structs that owns memory.
StatementMatcher unnamedAggregate() {
    const auto plain = matchesName("^::(Q(Size|Point|Rect|Line)F?|QColor|QFlags|cv::.*_|cv::Range|std::(array|span|"
                                   "basic_string_view|chrono::.*))$");
    const auto owner = cxxRecordDecl(isExpansionInSystemHeader(), unless(plain));
    const auto holder = cxxRecordDecl(has(fieldDecl(isOfRecord(owner))));
    const auto nesting = cxxRecordDecl(has(fieldDecl(isOfRecord(holder))));
    const auto aggregate =
        cxxRecordDecl(unless(isExpansionInSystemHeader()), unless(has(cxxConstructorDecl(unless(isImplicit())))),
                      unless(has(fieldDecl(isPrivate()))), anyOf(holder, nesting));
    const auto named =
        anyOf(callExpr(), cxxConstructExpr(), castExpr(), cxxBindTemporaryExpr(), conditionalOperator(), parenExpr());
    return expr(unless(named), isOfRecord(aggregate));
}

StatementMatcher throwingExpression() {
    const auto mayThrow = functionDecl(
        unless(isNoThrow()), unless(isImplicit()),
        anyOf(unless(isExpansionInSystemHeader()), matchesName("^::nlohmann::|^::YAML::|^::std::.*::(at|value)$")));
    const auto call = expr(anyOf(callExpr(callee(mayThrow)), cxxConstructExpr(hasDeclaration(mayThrow))));
    const auto inLambda = hasAncestor(lambdaExpr(hasAncestor(initListExpr())));
    return expr(unless(lambdaExpr()), anyOf(call, hasDescendant(expr(call, unless(inLambda)))));
}

// In Outer{{text, 1}, mayThrow()}, and also in Outer{.later = mayThrow()}, GCC 12 destroys the inner aggregate twice
// if the later initialiser throws.
class UnnamedAggregates : public tidy::ClangTidyCheck {
public:
    using ClangTidyCheck::ClangTidyCheck;

    void registerMatchers(MatchFinder* finder) override {
        finder->addMatcher(initListExpr(unless(isExpansionInSystemHeader()), isOfRecord(recordDecl())).bind("list"),
                           this);
    }

    void check(const MatchFinder::MatchResult& result) override {
        const auto* list = result.Nodes.getNodeAs<InitListExpr>("list");
        bool followsUnnamed = false;
        for (const Expr* member : list->inits()) {
            if (followsUnnamed && !match(throwing_, *member, *result.Context).empty()) {
                diag(list->getBeginLoc(),
                     "GCC 12 compiles this list wrongly: name the inner type, or assign the later member afterwards");
                return;
            }
            followsUnnamed = followsUnnamed || !match(unnamed_, *member, *result.Context).empty();
        }
    }

private:
    StatementMatcher unnamed_ = unnamedAggregate();
    StatementMatcher throwing_ = throwingExpression();
};

class Checks : public tidy::ClangTidyModule {
public:
    void addCheckFactories(tidy::ClangTidyCheckFactories& factories) override {
        factories.registerCheck<SkipLibraries>("glyphscope-skip-libraries");
        factories.registerCheck<UnnamedAggregates>("glyphscope-unnamed-aggregates");
    }
};

const tidy::ClangTidyModuleRegistry::Add<Checks> registration("glyphscope", "Glyphscope's own checks");

} // namespace
