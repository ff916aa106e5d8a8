#include <fmt/core.h>

#include "anatomy/convert.h"
#include "app/commands.h"
#include "app/options.h"
#include "core/keyed_track.h"
#include "io/disk/files.h"
#include "io/trial/trial_layout.h"
#include "workspace/workspace_files.h"

namespace bonetrack {
namespace {

enum class Layout { kRows, kColumns, kSixNumbers, kXmalab };
constexpr std::array<std::string_view, 4> kLayoutNames = {"matrix", "matrix-columns", "xyzypr", "xmalab"};

struct ConvertOptions {
  std::filesystem::path in, out, trial;
  std::string bone;
  TrackingFormat from, to;
  Layout layout = Layout::kRows;
  Space from_space = Space::kBone, to_space = Space::kBone;
  bool spaces = false, interpolate = false;
};

void RunConvert(const ConvertOptions& options, Context& context) {
  TrackingTable table = ReadTracking(options.in, options.from);
  if (options.trial.empty() && options.from_space != options.to_space)
    throw CLI::RequiresError("A change of space", "--trial");
  if (!options.trial.empty()) {
    const auto trial = OpenTrial(options.trial, context);
    const std::vector<int> bones = options.bone.empty() ? BonesOfColumns(table, options.in, *trial)
                                                        : std::vector{trial->BoneIndex(options.bone)};
    if (!options.bone.empty() && table.bones.size() > 1)
      table.bones = {ColumnForBone(table, options.in, *trial, bones.front())};
    table.names.clear();
    for (size_t i = 0; i < bones.size(); ++i) {
      if (bones[i] < 0)
        throw FileError(options.in,
                        fmt::format("column {} is not a bone of the trial; choose one with --bone", i + 1));
      table.bones[i] =
          ChangeSpace(table.bones[i], trial->bones[bones[i]], options.from_space, options.to_space);
      table.names.push_back(trial->bones[bones[i]].name);
    }
  } else if (!options.bone.empty()) {
    const size_t column =
        table.bones.size() == 1 ? 0 : std::ranges::find(table.names, options.bone) - table.names.begin();
    if (table.bones.size() > 1 && column == table.names.size())
      throw FileError(options.in,
                      fmt::format("names no bone {}; add --trial to choose by position", options.bone));
    table = {{table.bones[column]}, {options.bone}};
  }
  for (size_t i = table.names.size(); i < table.bones.size(); ++i)
    table.names.push_back(table.bones.size() == 1 ? options.in.stem().string()
                                                  : fmt::format("bone{}", i + 1));
  for (PoseSeries& poses : table.bones)
    poses = KeyedTrack(poses).Series(static_cast<int>(poses.size()), options.interpolate);
  const TrackingFormat format = {options.layout != Layout::kSixNumbers, options.layout == Layout::kColumns,
                                 !options.spaces, options.to.centimetres, options.to.radians};
  RequireTrackingFileOrNone(options.out);
  WriteAtomically(options.out, options.layout == Layout::kXmalab
                                   ? FormatXmalab(table.bones, table.names, format.centimetres)
                                   : FormatTracking(table.bones, format));
  if (context.json)
    return PrintJson(
        {{"file", options.out.string()}, {"bones", table.names}, {"frames", table.bones.front().size()}});
  fmt::print("{}\n", options.out.string());
}

}  // namespace

void AddConvertCommand(CLI::App& app, Context& context) {
  auto [command, options] =
      AddCommand(app, context, "convert", "Convert a tracking file to another layout, unit or frame",
                 "  bonetrack convert trial_rad.tra rad.csv --to xmalab --to-cm\n"
                 "  bonetrack convert trial_rad.tra rad_ras.tra --trial trial.cfg --to-space ras",
                 RunConvert);
  AddPath(command, "in", options.in, "A .tra file or XMALab's CSV; its layout is detected")->required();
  AddPath(command, "out", options.out, "The file to write")->required();
  AddChoice(command, "--to", options.layout, kLayoutNames, "The layout to write");
  AddUnits(command, options.from, "from-", "The poses read");
  AddUnits(command, options.to, "to-", "The poses written");
  command.add_flag("--spaces", options.spaces, "Separate with spaces, and not commas");
  command.add_flag("--interpolate", options.interpolate, "Fill the frames that have no pose");
  AddChoice(command, "--from-space", options.from_space, kSpaceNames,
            "The frame of the points that the poses read act on");
  AddChoice(command, "--to-space", options.to_space, kSpaceNames,
            "The same for those written: lps or ras animates a mesh in the CT's frame");
  AddPath(command, "--trial", options.trial, "The trial, for the bones' names and places in the CT");
  command.add_option("--bone", options.bone, "The bone that the file holds, or the one to take from it");
}

}  // namespace bonetrack
