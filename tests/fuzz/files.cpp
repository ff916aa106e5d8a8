// The first byte chooses a parser. Each must return, or throw our own Error.

#include <cstdint>
#include <cstdlib>

#include "core/error.h"
#include "io/bones/obj_file.h"
#include "io/bones/ply_file.h"
#include "io/bones/stl_file.h"
#include "io/cameras/camera_file.h"
#include "io/cameras/corrections_file.h"
#include "io/poses/tracking_file.h"
#include "io/results/report_file.h"
#include "io/results/session_file.h"
#include "io/settings/batch_file.h"
#include "io/settings/filter_file.h"
#include "io/trial/trial_file.h"

namespace bonetrack {
namespace {

class BlankVideo : public Video {
  Radiograph Read(int /*frame*/) const override { return {}; }
};

void ParseAny(int kind, std::string_view text) {
  const Trial trial = {.name = "phantom",
                       .cameras = {Camera()},
                       .videos = {std::make_shared<BlankVideo>()},
                       .frame_count = 12,
                       .bones = {{.name = "upper"}, {.name = "lower"}}};
  std::vector<std::string> warnings;
  if (kind == 0) ParseTrialDescription(text, "trial.cfg", &warnings);
  if (kind == 1) ParseCamera(text, "camera.txt", &warnings);
  if (kind == 2) ParseFilters(text, "filters.vie");
  if (kind == 3) ParseBatch(text, "batch.xml");
  if (kind == 4) ParseStl(text, "mesh.stl");
  if (kind == 5) ParseReport(text, "report.csv", trial);
  if (kind == 6) ParseSession(text, "session.json", trial, warnings);
  if (kind == 8) ParseCorrections(text, "corrections.json", trial);
  if (kind == 9) ParseObj(text, "mesh.obj");
  if (kind == 10) ParsePly(text, "mesh.ply");
  if (kind != 7) return;
  for (const PoseSeries& poses : ParseTracking(text, "poses.tra").bones) {
    for (const std::optional<Pose>& pose : poses) {
      if (pose && !(pose->matrix().allFinite() && pose->linear().isUnitary(1e-3))) std::abort();
    }
  }
}

}  // namespace
}  // namespace bonetrack

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size == 0) return 0;
  try {
    bonetrack::ParseAny(data[0] % 16, {reinterpret_cast<const char*>(data) + 1, size - 1});
  } catch (const bonetrack::Error& error) {
    if (*error.what() == 0) std::abort();
  }
  return 0;
}
