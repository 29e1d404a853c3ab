#include "gui/text/text_tabs.h"

#include "gui/canvas/canvas.h"
#include "gui/commands/actions.h"
#include "gui/labels/editing/folder_editor.h"
#include "gui/labels/editing/labeller.h"
#include "gui/text/find_panel.h"
#include "gui/text/text_pane.h"
#include "gui/widgets/notices/notice_bar.h"

#include <QAction>
#include <QTabBar>

namespace glyphscope::gui {

TextTabs::TextTabs(FolderEditor& editor, Canvas& canvas, const Actions& actions, NoticeBar& notice, QWidget* rows,
                   QWidget* fields, QWidget* document)

    : editor_(editor), actions_(actions), shown_(editor.workbench(), canvas),
      selector_(editor.workbench(), canvas, shown_), pane_(new TextPane(editor, shown_)),
      finding_(new FindPanel(editor, shown_)) {
    setObjectName("sideTabs");
    setDocumentMode(true);
    setUsesScrollButtons(false);
    setElideMode(Qt::ElideRight);
    tabBar()->setDrawBase(false);
    tabBar()->setExpanding(true);
    addTab(rows, tr("Lines"));
    addTab(pane_, tr("Paragraphs"));
    addTab(finding_, tr("Find"));
    addTab(fields, tr("Fields"));
    addTab(document, tr("Document"));

    connect(this, &QTabWidget::currentChanged, this, [this] {
        if (currentIndex() > 0 && currentWidget() != finding_ && editor_.labeller().isOn()) {
            editor_.labeller().setOn(false);
        }
    });
    connect(actions.showText, &QAction::triggered, this, [this] {
        setCurrentWidget(currentWidget() == pane_ ? widget(0) : pane_);
        pane_->setFocus();
    });
    connect(actions.showFields, &QAction::triggered, this,
            [this, fields] { setCurrentWidget(currentWidget() == fields ? widget(0) : fields); });
    connect(actions.showDocument, &QAction::triggered, this,
            [this, document] { setCurrentWidget(currentWidget() == document ? widget(0) : document); });
    for (QAction* action : {actions.find, actions.replace}) {
        connect(action, &QAction::triggered, this, [this, action] {
            if (tabBar()->isHidden()) { // Objects are found by their class.
                actions_.search->trigger();
                return;
            }
            const QString words = shown_.selectedText();
            setCurrentWidget(finding_);
            finding_->begin(words, action == actions_.replace);
        });
    }
    connect(finding_, &FindPanel::replaced, this, [this, &notice](const QString& summary) {
        notice.present({summary, false, {}, tr("Undo"), [this, &notice, step = editor_.undoName()] {
                            notice.hide();
                            if (editor_.undoName() == step) {
                                editor_.undo();
                            }
                        }});
    });
    connect(&editor.workbench().view(), &ResultView::changed, this, &TextTabs::refresh);
    refresh();
}

// The pages refer to the members.
TextTabs::~TextTabs() {
    disconnect();
    delete pane_;
    delete finding_;
}

void TextTabs::refresh() {
    const ResultView& view = editor_.workbench().view();
    const bool isOpen = editor_.workbench().images().currentPage() != nullptr;
    const bool isText = isOpen && readsText(editor_.workbench().view().regions().task());
    tabBar()->setVisible(isText);
    for (QAction* action : {actions_.replace, actions_.showText, actions_.showFields, actions_.showDocument}) {
        action->setEnabled(isText);
    }
    actions_.find->setEnabled(isText || (isOpen && editor_.workbench().images().items().rowCount() > 1));
    if (view.isLabelling() && !wasLabelling_) {
        shown_.select({});
    }
    if (!isText || (view.isLabelling() && !wasLabelling_)) {
        setCurrentIndex(0);
    }
    wasLabelling_ = view.isLabelling();
}

} // namespace glyphscope::gui
