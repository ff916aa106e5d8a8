#include "anatomy/compare.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.h"
#include "io/text/csv.h"

namespace bonetrack {
namespace {

double Median(std::vector<double> values) {
  std::ranges::sort(values);
  return values.empty() ? NAN : (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

Agreement AgreementOf(const std::vector<double>& list) {
  if (list.empty()) return {NAN, NAN, NAN, NAN};
  const auto values = Eigen::ArrayXd::Map(list.data(), std::ssize(list));
  const double bias = values.mean();
  const double reach =
      list.size() < 2
          ? NAN
          : 1.96 * std::sqrt((values - bias).square().sum() / static_cast<double>(list.size() - 1));
  return {bias, std::sqrt(values.square().mean()), bias - reach, bias + reach};
}

}  // namespace

std::vector<Vec3> ErrorPoints(const Bone& bone) {
  constexpr size_t kPoints = 2000;
  if (!bone.implant) return bone.volume.OccupiedPoints(kPoints);
  const Mesh& mesh = *bone.mesh;
  const size_t corners = 3 * mesh.triangles.size();
  std::vector<Vec3> points;
  for (size_t i = 0; i < corners; i += std::max<size_t>(1, corners / kPoints))
    points.push_back(mesh.vertices[mesh.triangles[i / 3][i % 3]]);
  return points;
}

std::vector<FrameError> CompareTracks(const PoseSeries& result, const PoseSeries& reference,
                                      std::span<const Vec3> bone_points) {
  if (result.size() != reference.size()) throw Error("The two tracks differ in length.");
  Vec3 centroid = Vec3::Zero();
  for (const Vec3& point : bone_points) centroid += point / static_cast<double>(bone_points.size());
  std::vector<FrameError> errors;
  for (int frame = 0; frame < std::ssize(reference); ++frame) {
    if (!reference[frame]) continue;
    FrameError& error = errors.emplace_back(frame);
    if (!result[frame]) continue;
    error.error = Difference(*result[frame], *reference[frame], bone_points);
    Vec3::Map(error.components.data()) = *result[frame] * centroid - *reference[frame] * centroid;
    Vec3::Map(error.components.data() + 3) =
        Degrees(1) * VectorFromRotation(result[frame]->linear() * reference[frame]->linear().transpose());
  }
  return errors;
}

ErrorSummary Summarise(std::span<const FrameError> errors, const PoseError& tolerance) {
  ErrorSummary summary = {.frames = static_cast<int>(errors.size())};
  std::vector<double> distances;
  std::vector<double> angles;
  std::array<std::vector<double>, 6> components;
  int within = 0;
  for (const FrameError& frame : errors) {
    if (!frame.error) continue;
    distances.push_back(frame.error->distance);
    angles.push_back(frame.error->degrees);
    for (size_t i = 0; i < 6; ++i) components[i].push_back(frame.components[i]);
    within +=
        frame.error->distance <= tolerance.distance && frame.error->degrees <= tolerance.degrees ? 1 : 0;
  }
  summary.missing = summary.frames - static_cast<int>(distances.size());
  summary.rms = {AgreementOf(distances).rms, AgreementOf(angles).rms};
  std::ranges::transform(components, summary.components.begin(), AgreementOf);
  if (errors.empty()) return summary;
  distances.resize(errors.size(), INFINITY);
  angles.resize(errors.size(), INFINITY);
  summary.median = {Median(distances), Median(angles)};
  summary.worst = {std::ranges::max(distances), std::ranges::max(angles)};
  summary.share_within = static_cast<double>(within) / summary.frames;
  return summary;
}

std::string ErrorsCsv(std::span<const BoneErrors> bones, const std::string& length_unit) {
  std::string text =
      fmt::format("frame,bone,error_{0},error_deg,dx_{0},dy_{0},dz_{0},rx_deg,ry_deg,rz_deg\n", length_unit);
  for (const BoneErrors& bone : bones) {
    for (const FrameError& frame : bone.frames) {
      text += fmt::format("{},{}", frame.frame, CsvText(bone.bone));
      text += frame.error
                  ? fmt::format(",{},{}", CsvNumber(frame.error->distance), CsvNumber(frame.error->degrees))
                  : ",,";
      for (const double value : frame.components) text += "," + (frame.error ? CsvNumber(value) : "");
      text += "\n";
    }
  }
  return text;
}

}  // namespace bonetrack
