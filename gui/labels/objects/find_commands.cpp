#include "gui/labels/objects/find_commands.h"

#include "core/input/image_view.h"
#include "core/labels/groups.h"
#include "core/labels/outlines.h"
#include "core/models/model_store.h"
#include "core/qt/polygons.h"
#include "core/qt/qt_strings.h"
#include "core/vision/open_vocabulary/queries.h"
#include "gui/labels/editing/labeller.h"
#include "gui/state/workbench.h"
#include "gui/widgets/notices/notice_bar.h"
#include "gui/widgets/plain_text.h"

#include <QAction>
#include <QDialog>
#include <QDialogButtonBox>
#include <QLineEdit>
#include <QPushButton>
#include <QVBoxLayout>

namespace glyphscope::gui {

FindCommands::FindCommands(Labeller& labeller, const LabelActions& actions, NoticeBar& notice, QWidget& window)
    : labeller_(labeller), workbench_(labeller.workbench()), actions_(actions), notice_(notice), window_(window) {
    connect(actions.findByWords, &QAction::triggered, this, &FindCommands::askForWords);
    connect(actions.findLikeSelected, &QAction::triggered, this, &FindCommands::addExamples);
    connect(actions.forgetExamples, &QAction::triggered, this, [this] {
        Settings change;
        setExamples(change, {});
        workbench_.model().change(change);
    });
    connect(&workbench_.model(), &ActiveModel::ready, this, &FindCommands::runPending, Qt::QueuedConnection);
    connect(&workbench_.model(), &ActiveModel::failed, this, [this] { pending_ = {}; });
    connect(&workbench_.view(), &ResultView::changed, this, &FindCommands::refresh);
    connect(&labeller, &Labeller::changed, this, &FindCommands::refresh);
    connect(&labeller.selection(), &QItemSelectionModel::selectionChanged, this, &FindCommands::refresh);
    refresh();
}

void FindCommands::refresh() {
    const Settings settings = workbench_.model().settings();
    const Annotations chosen = labeller_.selected();
    actions_.findByWords->setEnabled(workbench_.images().currentPage() != nullptr);
    actions_.findLikeSelected->setEnabled(!workbench_.images().picture().isNull() &&
                                          !std::ranges::all_of(chosen, &Annotation::isText));
    actions_.forgetExamples->setEnabled(settings.has("examples") && !settings.text("examples").empty());
}

void FindCommands::withFinder(const std::function<void()>& work) {
    ActiveModel& model = workbench_.model();
    pending_ = work;
    try {
        if (!findsByWords(model.traits())) {
            Q_EMIT modelWanted(workbench_.outliner().store().defaultModelForWords().name);
        }
    } catch (const Error& error) {
        pending_ = {};
        notice_.present({describe(error)});
    }
    model.isReady() ? runPending() : model.load();
}

void FindCommands::runPending() {
    if (!workbench_.model().isReady()) {
        return;
    }
    const std::function<void()> work = std::exchange(pending_, {});
    try {
        if (work && findsByWords(workbench_.model().traits())) {
            work();
        }
    } catch (const Error& error) {
        notice_.present({describe(error)});
    }
}

void FindCommands::askForWords() {
    const Settings settings = workbench_.model().settings();
    QStringList classes = workbench_.view().classSet().names;
    classes.removeIf(ClassSet::isGap);
    auto* dialog = new QDialog(&window_);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Find by words"));
    dialog->setObjectName("settings");
    auto* words =
        new QLineEdit(phrasesIn(settings).empty() ? classes.join(", ") : QString::fromStdString(settings.text("find")));
    words->setObjectName("findWords");
    words->setAccessibleName(tr("What to find"));
    words->setPlaceholderText("cat, traffic light");
    words->setMinimumWidth(400);
    words->selectAll();
    QLabel* note = plainLabel(
        tr("Name each class in English, with commas between. The results are predictions for you to review."), "muted");
    note->setWordWrap(true);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    QPushButton* one = buttons->addButton(tr("Find in this image"), QDialogButtonBox::AcceptRole);
    QPushButton* all = buttons->addButton(tr("Find in all images"), QDialogButtonBox::AcceptRole);
    one->setDefault(true);
    all->setHidden(workbench_.images().items().rowCount() < 2);
    auto* column = new QVBoxLayout(dialog);
    column->setContentsMargins(16, 16, 16, 16);
    column->setSpacing(10);
    column->addWidget(plainLabel(tr("What to find"), "heading"));
    column->addWidget(words);
    column->addWidget(note);
    column->addWidget(buttons);
    const auto enable = [=] {
        for (QPushButton* button : {one, all}) {
            button->setEnabled(!words->text().remove(',').trimmed().isEmpty());
        }
    };
    enable();
    connect(words, &QLineEdit::textChanged, dialog, enable);
    connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    for (QPushButton* button : {one, all}) {
        connect(button, &QPushButton::clicked, this, [this, dialog, words, readsAll = button == all] {
            dialog->accept();
            withFinder([this, readsAll, text = words->text().toStdString()] {
                Settings change;
                change.set("find", text);
                if (phrasesIn(workbench_.model().settings()).empty()) {
                    change.set("nms", "iou"); // A person would have to delete each second box of an object.
                }
                workbench_.model().change(change);
                if (readsAll) {
                    workbench_.queue().readAll();
                }
            });
        });
    }
    dialog->open();
}

void FindCommands::addExamples() {
    std::vector<std::pair<std::string, Quad>> boxes;
    for (const Annotations& parts : objectsOf(labeller_.selected())) {
        if (!parts.front().isText()) {
            boxes.emplace_back(parts.front().label.toStdString(), quadOf(shapeWith(cornersOf(boundsOf(parts)))));
        }
    }
    const auto take = [this](const std::vector<ExampleObject>& examples) {
        job_ = {};
        withFinder([this, examples] {
            Settings change;
            setExamples(change, examples);
            workbench_.model().change(change);
            if (workbench_.images().items().rowCount() > 1) {
                notice_.present({tr("The model now looks for objects like these too."),
                                 false,
                                 {},
                                 tr("Find in all images"),
                                 [this] {
                                     notice_.hide();
                                     workbench_.queue().readAll();
                                 }});
            }
        });
    };
    const ModelJob work = [take, boxes,
                           image = workbench_.images().picture().image()](const JobContext& context) -> JobCallback {
        auto& detector = dynamic_cast<OpenVocabularyDetector&>(*context.loaded.pipeline);
        std::vector<ExampleObject> examples = examplesIn(context.options.settings);
        for (const auto& [name, box] : boxes) {
            examples.push_back({name, detector.embeddingOf(viewOf(image), box, context.options)});
        }
        return [take, examples] { take(examples); };
    };
    withFinder([this, work] {
        job_ = workbench_.model().startJob(
            {}, work, {[](const Progress&) {}, {}, [this](const QString& message) { notice_.present({message}); }});
    });
}

} // namespace glyphscope::gui
