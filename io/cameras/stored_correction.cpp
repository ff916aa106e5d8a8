#include "io/cameras/stored_correction.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/error.h"
#include "core/limits.h"
#include "io/text/pose_json.h"

namespace bonetrack {
namespace {

using ProjectionRows = Eigen::Matrix<double, 3, 4, Eigen::RowMajor>;
using WarpRows = std::array<std::array<double, Warp::kTerms>, 2>;

ProjectionRows ProjectionOf(const Camera& camera) {
  return camera.intrinsics * camera.camera_from_lab.affine();
}

// Another program may have written the same calibration with fewer digits.
bool SameProjection(const ProjectionRows& a, const ProjectionRows& b) {
  constexpr double kPrecision = 1e-5;
  return a.leftCols<3>().isApprox(b.leftCols<3>(), kPrecision) && a.isApprox(b, kPrecision);
}

void ShiftImages(CameraCorrection& correction, int by) {
  for (DelayJump& jump : correction.jumps) jump.image += by;
  for (int& image : correction.repeated_images) image += by;
}

double FrameCountIn(const nlohmann::json& json) {
  const double frames = json;
  if (!(std::abs(frames) <= kMaxFrames)) throw Error("a number of frames is out of range");
  return frames;
}

nlohmann::json WarpJson(const Warp& warp) {
  WarpRows terms;
  for (int axis = 0; axis < 2; ++axis) std::ranges::copy(warp.terms.row(axis), terms.at(axis).begin());
  return {{"centre", {warp.centre.x(), warp.centre.y()}}, {"half_width", warp.half_width}, {"terms", terms}};
}

Warp JsonWarp(const nlohmann::json& json) {
  Warp warp = {Vec2(json.at("centre").get<std::array<double, 2>>().data()), json.at("half_width")};
  const auto terms = json.at("terms").get<WarpRows>();
  for (int axis = 0; axis < 2; ++axis) warp.terms.row(axis) = Warp::Powers(terms.at(axis).data());
  if (!(warp.half_width > 0) || !(warp.terms.cwiseAbs().maxCoeff() < warp.half_width))
    throw Error("a warp is larger than its detector");
  return warp;
}

StoredCorrection JsonStoredCorrection(const nlohmann::json& json) {
  CameraCorrection correction = {.delay_frames = FrameCountIn(json.at("delay_frames")),
                                 .corrected_from_calibrated = JsonPose(json.at("corrected_from_calibrated"))};
  if (json.contains("warp")) correction.warp = JsonWarp(json["warp"]);
  double jumped = 0;
  for (const nlohmann::json& jump : json.value("jumps", nlohmann::json::array())) {
    correction.jumps.push_back({static_cast<int>(FrameCountIn(jump.at("image"))),
                                static_cast<int>(FrameCountIn(jump.at("frames")))});
    jumped = FrameCountIn(jumped + correction.jumps.back().frames);
  }
  for (const nlohmann::json& image : json.value("repeated_images", nlohmann::json::array()))
    correction.repeated_images.push_back(static_cast<int>(FrameCountIn(image)));
  std::ranges::sort(correction.jumps, {}, &DelayJump::image);
  std::ranges::sort(correction.repeated_images);
  return {correction, json.at("calibration"), json.value("warp_pixels", 0.0)};
}

}  // namespace

std::vector<StoredCorrection> StoreCorrections(const Trial& trial, const Corrections& corrections) {
  const Corrections all = InEffect(trial, corrections);
  std::vector<StoredCorrection> stored(all.size());
  for (int camera = 0; camera < trial.camera_count(); ++camera) {
    StoredCorrection& entry = stored[camera];
    entry.correction = all[camera];
    entry.correction.delay_frames = TotalDelay(trial, all, camera);
    ShiftImages(entry.correction, -LateStart(trial, camera));
    ProjectionRows::Map(entry.calibration.data()) = ProjectionOf(trial.cameras[camera]);
    entry.warp_pixels = all[camera].WarpPixels(trial.cameras[camera]);
  }
  return stored;
}

std::optional<Corrections> RestoreCorrections(const Trial& trial,
                                              const std::vector<StoredCorrection>& stored) {
  if (!stored.empty() && stored.size() != trial.cameras.size()) return std::nullopt;
  Corrections corrections;
  for (int camera = 0; camera < std::ssize(stored); ++camera) {
    if (!SameProjection(ProjectionRows(stored[camera].calibration.data()),
                        ProjectionOf(trial.cameras[camera])))
      return std::nullopt;
    CameraCorrection& correction = corrections.emplace_back(stored[camera].correction);
    correction.delay_frames -=
        stored.front().correction.delay_frames + LateStart(trial, camera) - LateStart(trial, 0);
    ShiftImages(correction, LateStart(trial, camera));
  }
  return corrections;
}

nlohmann::json StoredCorrectionsJson(const std::vector<StoredCorrection>& stored) {
  nlohmann::json list = nlohmann::json::array();
  for (const auto& [correction, calibration, warp_pixels] : stored) {
    nlohmann::json entry = {{"delay_frames", correction.delay_frames},
                            {"turn_deg", correction.TurnDegrees()},
                            {"warp_pixels", warp_pixels},
                            {"corrected_from_calibrated", PoseJson(correction.corrected_from_calibrated)},
                            {"calibration", calibration}};
    if (correction.warp) entry["warp"] = WarpJson(*correction.warp);
    for (const DelayJump& jump : correction.jumps)
      entry["jumps"].push_back({{"image", jump.image}, {"frames", jump.frames}});
    if (!correction.repeated_images.empty()) entry["repeated_images"] = correction.repeated_images;
    list.push_back(std::move(entry));
  }
  return list;
}

std::vector<StoredCorrection> JsonStoredCorrections(const nlohmann::json& json) {
  if (!json.is_array()) throw Error("the corrections are not a list");
  std::vector<StoredCorrection> stored;
  for (const nlohmann::json& entry : json) stored.push_back(JsonStoredCorrection(entry));
  return stored;
}

}  // namespace bonetrack
