#include <QStringList>

#include "io/cameras/corrections_file.h"
#include "ui/menus/actions.h"
#include "ui/widgets.h"
#include "workspace/correction_report.h"

namespace bonetrack {
namespace {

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

}  // namespace

void AddCamerasMenu(QMenu* menu, Actions& actions) { AddCorrectionActions(menu, actions); }

}  // namespace bonetrack
