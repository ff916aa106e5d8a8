#include <QStringList>

#include "io/cameras/corrections_file.h"
#include "ui/menus/actions.h"
#include "ui/widgets.h"
#include "workspace/correction_report.h"

namespace bonetrack {
namespace {

constexpr const char* kBrushTopic = "brush";
constexpr const char* kCorrectionsTopic = "corrections";
constexpr const char* kCorrectionsFiles = "Corrections (*.json)";

CorrectionReport ActiveCorrections(const Workspace& workspace) {
  return DescribeCorrections(workspace.trial(), workspace.corrections());
}

void SaveCorrectionsAs(Actions& actions) {
  Session& session = actions.session();
  const Trial& trial = session.workspace.trial();
  const std::filesystem::path path =
      AskSaveFile(actions.window(), "Save corrections", kCorrectionsFiles,
                  trial.path.parent_path() / (trial.name + "_corrections.json"));
  if (path.empty()) return;
  WriteCorrections(path, session.workspace.trial(), session.workspace.corrections());
  session.Show({.text = "To use them, choose Cameras > Load Corrections in another trial, or add to its "
                        "file: CorrectionsFile " +
                        PathText(path)});
}

void ShowCorrections(Actions& actions) {
  const CorrectionReport report = ActiveCorrections(actions.session().workspace);
  QStringList lines;
  for (const std::string& sentence : report.Sentences()) lines << Text(sentence);
  Notice notice = {report.faults.empty() ? Notice::Kind::kInfo : Notice::Kind::kWarning,
                   lines.isEmpty() ? "The cameras are used as calibrated." : lines.join('\n'),
                   {},
                   kCorrectionsTopic};
  if (!report.found.empty())
    notice.choices.push_back({"Save for other trials…", [&actions] { SaveCorrectionsAs(actions); }, false});
  actions.session().Show(notice);
}

// The notice follows the active set, whatever changed it: a run, a client, Undo, or opening a trial.
void WatchCorrections(QObject* owner, Actions& actions) {
  struct Told {
    std::weak_ptr<const Trial> trial;
    Corrections corrections;
  };
  actions.session().Watch(owner, [&actions, told = std::make_shared<Told>()] {
    Session& session = actions.session();
    const Workspace& workspace = session.workspace;
    if (session.worker.busy() ||
        (told->trial.lock() == workspace.shared_trial() && told->corrections == workspace.corrections()))
      return;
    *told = {workspace.shared_trial(), workspace.corrections()};
    ActiveCorrections(workspace).FoundAny() ? ShowCorrections(actions)
                                            : session.Show({.topic = kCorrectionsTopic});
  });
}

void AddCorrectionActions(QMenu* menu, Actions& actions) {
  constexpr auto kIdle = Actions::Needs::kIdle;
  Workspace& workspace = actions.session().workspace;
  actions.Add(menu, "show_corrections", {"Show &Corrections"}, [&actions] { ShowCorrections(actions); });
  actions.Add(menu, "save_corrections", {"&Save Corrections for Other Trials…", {}, {}, kIdle},
              [&actions] { SaveCorrectionsAs(actions); });
  actions.Add(menu, "load_corrections", {"&Load Corrections…", {}, {}, kIdle}, [&actions, &workspace] {
    const std::filesystem::path path = AskOpenFile(actions.window(), "Load corrections", kCorrectionsFiles);
    if (!path.empty()) workspace.SetCorrections(ReadCorrections(path, workspace.trial()));
  });
  actions.Add(menu, "discard_corrections", {"&Discard Corrections", {}, {}, kIdle},
              [&workspace] { workspace.SetCorrections({}); });
  WatchCorrections(menu, actions);
}

void ChooseBrush(Session& session, Brush brush) {
  session.view.trial.brush = brush;
  if (brush == Brush::kNone) return session.Show({.topic = kBrushTopic});
  const auto put_down = [&session] { session.view.trial.brush = Brush::kNone; };
  session.Show({Notice::Kind::kInfo,
                QString(brush == Brush::kPaint ? "Drag over what tracking should ignore in every frame."
                                               : "Drag over the mask to erase it.") +
                    " [ and ] size the brush, and Ctrl+drag pans.",
                {{"Done", put_down}},
                kBrushTopic,
                put_down});
}

void SaveMasksAsFiles(Actions& actions) {
  Session& session = actions.session();
  const std::filesystem::path folder = AskFolder(actions.window(), "Folder for the masks");
  if (folder.empty()) return;
  QString text = "To use these masks in another trial, add to its file:";
  for (const auto& path : ExportMasks(folder, session.workspace.trial(), session.workspace.document()))
    text += "\nMaskFile " + PathText(path);
  session.Show({.text = text});
}

void AddMaskActions(QMenu* menu, Actions& actions) {
  Session& session = actions.session();
  ViewState& view = session.view;
  const auto add_brush = [&](const QString& name, const Actions::Look& look, Brush brush) {
    actions.AddSwitch(
        menu, name, look, [&view, brush] { return view.trial.brush == brush; },
        [&session, brush] {
          ChooseBrush(session, session.view.trial.brush == brush ? Brush::kNone : brush);
        });
  };
  add_brush("paint_mask", {"&Paint Mask", "M"}, Brush::kPaint);
  add_brush("erase_mask", {"&Erase Mask", "Shift+M"}, Brush::kErase);
  actions.Add(menu, "larger_brush", {"La&rger Brush", "]"},
              [&view] { view.brush_pixels = std::min(view.brush_pixels * 1.25, 200.0); });
  actions.Add(menu, "smaller_brush", {"Smaller &Brush", "["},
              [&view] { view.brush_pixels = std::max(view.brush_pixels / 1.25, 2.0); });
  actions.Add(menu, "save_masks", {"Save &Masks for Other Trials…"},
              [&actions] { SaveMasksAsFiles(actions); });
  actions.Add(menu, "discard_masks", {"D&iscard Painted Masks"},
              [&session] { session.workspace.DiscardPaintedMasks(); });
  QObject::connect(actions["stop"], &QAction::triggered, menu,
                   [&session] { session.Try([&] { ChooseBrush(session, Brush::kNone); }); });
}

}  // namespace

void AddCamerasMenu(QMenu* menu, Actions& actions) {
  AddCorrectionActions(menu, actions);
  menu->addSeparator();
  AddMaskActions(menu, actions);
}

}  // namespace bonetrack
