#include "anatomy/compare.h"
#include "io/disk/files.h"
#include "io/results/report_file.h"
#include "study/report.h"
#include "ui/dialogs/dialogs.h"
#include "ui/menus/actions.h"
#include "ui/widgets.h"
#include "workspace/exports.h"
#include "workspace/overlay.h"
#include "workspace/saved_tracks.h"

namespace bonetrack {
namespace {

// What an export needs, copied for the background thread.
struct Snapshot {
  std::shared_ptr<const Trial> trial;
  Document document;
  SavedTracks tracks;
  ViewState::PerTrial view;
  int bone = 0;
  int frame = 0;
  Pose pose;
  CostSettings ncc;
};

Snapshot TakeSnapshot(const Session& session) {
  const Workspace& workspace = session.workspace;
  return {workspace.shared_trial(),
          workspace.document(),
          TracksOf(workspace.trial(), workspace.document()),
          session.view.trial,
          workspace.bone(),
          workspace.frame(),
          session.ShownPose(workspace.bone()),
          workspace.Cost(CostKind::kNcc)};
}

using MakeText = std::function<std::string(const Snapshot&, Engine&, const std::stop_token&)>;

void ExportText(Actions& actions, const QString& title, const std::string& ending, const MakeText& make) {
  Session& session = actions.session();
  const Trial& trial = session.workspace.trial();
  const std::filesystem::path suggestion = trial.path.parent_path() / (trial.name + ending);
  const std::filesystem::path path = AskSaveFile(
      actions.window(), title, title + " (*" + PathText(suggestion.extension()) + ")", suggestion);
  if (path.empty()) return;
  session.worker.Run(
      [path, make, snapshot = TakeSnapshot(session)](Engine& engine, const std::stop_token& stop) {
        WriteAtomically(path, make(snapshot, engine, stop));
      },
      session.Then([&session, path] { session.Log("Wrote " + PathText(path)); }));
}

std::string JointTable(const Snapshot& from, int reference, int moving) {
  const Bone& still = from.trial->bones[reference];
  const Bone& moved = from.trial->bones[moving];
  const DistanceField still_field(still);
  const DistanceField moved_field(moved);
  KinematicsOptions options = from.view.joint;
  options.axes = ChooseJointAxes(still, moved, from.view.axes[0], from.view.axes[1]);
  options.reference_field = &still_field;
  options.moving_field = &moved_field;
  const auto motion = [&](int bone) { return MotionOf(from.tracks.poses[bone], from.tracks.fits, bone); };
  return KinematicsCsv(
      ComputeKinematics(motion(reference), motion(moving), options),
      {.reference = still.name,
       .moving = moved.name,
       .order = options.order,
       .frame_rate_hz = options.smoothing ? std::optional(options.smoothing->frame_rate_hz) : std::nullopt});
}

void ExportComparison(Actions& actions) {
  const TrackingSet* compared = actions.session().ComparedSet();
  if (compared == nullptr)
    throw Error(
        "First choose a set to compare with, under Tracking sets. A reference can be imported into a new "
        "set.");
  ExportText(
      actions, "Differences", "_differences.csv",
      [other = *compared](const Snapshot& from, Engine&, const std::stop_token&) {
        std::vector<BoneErrors> bones;
        for (int bone = 0; bone < from.trial->bone_count(); ++bone) {
          const Bone& shape = from.trial->bones[bone];
          bones.push_back({shape.name, CompareTracks(from.tracks.poses[bone],
                                                     other.bones[bone]->curve.Series(from.trial->frame_count),
                                                     ErrorPoints(shape))});
        }
        return ErrorsCsv(bones);
      });
}

void ExportInSpace(Actions& actions, Space space) {
  ExportText(actions, "Poses",
             "_" + actions.session().workspace.trial().bones[actions.session().workspace.bone()].name + "_" +
                 std::string(kSpaceNames.at(static_cast<int>(space))) + ".tra",
             [space](const Snapshot& from, Engine&, const std::stop_token&) {
               const PoseSeries poses = ChangeSpace(from.tracks.poses[from.bone],
                                                    from.trial->bones[from.bone], Space::kBone, space);
               return FormatTracking({&poses, 1});
             });
}

void ExportDrrs(Actions& actions, bool all_frames) {
  Session& session = actions.session();
  const std::filesystem::path folder = AskFolder(actions.window(), "Folder for the DRRs");
  if (folder.empty()) return;
  const auto write = [folder, all_frames, from = TakeSnapshot(session)](Engine& engine,
                                                                        const std::stop_token& stop) {
    std::vector<PoseSeries> poses;
    for (const auto& track : from.document.sets[from.document.active_set].bones)
      poses.push_back(track->curve.Series(from.trial->frame_count, true));
    for (int frame = all_frames ? from.view.first_frame : from.frame;
         frame <= (all_frames ? from.view.last_frame : from.frame) && !stop.stop_requested(); ++frame) {
      WriteDrrs(engine, folder, "", frame, PosesInFrame(poses, frame), from.document.filters);
    }
  };
  session.worker.Run(write,
                     session.Then([&session, folder] { session.Log("Wrote DRRs in " + PathText(folder)); }));
}

}  // namespace

void AddExportMenu(QMenu* menu, Actions& actions) {
  const auto add_text = [&](const QString& name, const QString& text, const QString& title,
                            const std::string& ending, const MakeText& make) {
    actions.Add(menu, name, {text},
                [&actions, title, ending, make] { ExportText(actions, title, ending, make); });
  };
  add_text("export_report", "&Report Page…", "Report", ".html",
           [](const Snapshot& from, Engine& engine, const std::stop_token&) {
             return ReportHtml(*from.trial, {.poses = from.tracks.poses,
                                             .fits = from.tracks.fits,
                                             .corrections = from.tracks.corrections,
                                             .reference_bone = from.view.reference_bone,
                                             .draw_overlay = ReportOverlays(engine)});
           });
  add_text("export_status", "&Status Table…", "Status table", "_report.csv",
           [](const Snapshot& from, Engine&, const std::stop_token&) {
             return FormatReport(*from.trial, from.tracks.fits);
           });
  actions.Add(menu, "export_joint", {"&Joint Angles…"}, [&actions] {
    if (!EditJointSettings(actions.window(), actions.session())) return;
    ExportText(actions, "Joint angles", "_joint.csv",
               [joint = actions.session().Joint()](const Snapshot& from, Engine&, const std::stop_token&) {
                 return JointTable(from, joint.first, joint.second);
               });
  });
  actions.Add(menu, "export_comparison", {"&Differences from the Compared Set…"},
              [&actions] { ExportComparison(actions); });
  menu->addSeparator();
  add_text("export_xmalab", "&XMALab Rigid Bodies…", "Rigid bodies", "_xmalab.csv",
           [](const Snapshot& from, Engine&, const std::stop_token&) {
             std::vector<std::string> names;
             for (const Bone& bone : from.trial->bones) names.push_back(bone.name);
             return FormatXmalab(from.tracks.poses, names, false);
           });
  actions.Add(menu, "export_lps", {"This Bone's Poses for CT Meshes in &LPS…"},
              [&actions] { ExportInSpace(actions, Space::kCtLps); });
  actions.Add(menu, "export_ras", {"This Bone's Poses for CT Meshes in R&AS…"},
              [&actions] { ExportInSpace(actions, Space::kCtRas); });
  menu->addSeparator();
  add_text("export_ncc", "&NCC of Every Frame…", "NCC values", ".ncc",
           [](const Snapshot& from, Engine& engine, const std::stop_token& stop) {
             return CostTable(engine, from.bone,
                              from.document.sets[from.document.active_set].bones[from.bone]->curve, from.ncc,
                              stop);
           });
  add_text("export_profile", "NCC Near This &Pose…", "NCC profile", "_profile.csv",
           [](const Snapshot& from, Engine& engine, const std::stop_token&) {
             return CostProfile(engine, from.frame, from.bone, from.pose,
                                from.document.bone_from_pivot[from.bone].translation(), from.ncc);
           });
  actions.Add(menu, "export_drr", {"DRRs of This &Frame…"}, [&actions] { ExportDrrs(actions, false); });
  actions.Add(menu, "export_sequence", {"DRRs of the &Timeline's Range…"},
              [&actions] { ExportDrrs(actions, true); });
}

}  // namespace bonetrack
