#pragma once

#include <functional>
#include <map>

#include "tracking/engine.h"

namespace bonetrack {

// A radiograph, at most `max_side` pixels wide and high, with the outlines of these bones.
RgbImage DrawOverlay(Engine& engine, int frame, int camera, const std::map<int, Pose>& bone_poses,
                     int max_side);

// One camera's radiograph with the given bones drawn on it. May throw Error; the page then says why.
using OverlayDrawer = std::function<RgbImage(int frame, int camera, const std::map<int, Pose>& bone_poses)>;

// For a report page. The engine must outlive the result.
OverlayDrawer ReportOverlays(Engine& engine);

// The sum of the bones' line integrals, on the camera's own pixels.
FloatImage DrawDrr(Engine& engine, int camera, const std::map<int, Pose>& bone_poses,
                   const DrrSettings& settings);

}  // namespace bonetrack
