#pragma once

#include <map>

#include "anatomy/report.h"
#include "tracking/engine.h"

namespace bonetrack {

// A radiograph, at most `max_side` pixels wide and high, with the outlines of these bones.
RgbImage DrawOverlay(Engine& engine, int frame, int camera, const std::map<int, Pose>& bone_poses,
                     int max_side);

// For a report page. The engine must outlive the result.
OverlayDrawer ReportOverlays(Engine& engine);

// The sum of the bones' line integrals, on the camera's own pixels.
FloatImage DrawDrr(Engine& engine, int camera, const std::map<int, Pose>& bone_poses,
                   const DrrSettings& settings);

}  // namespace bonetrack
