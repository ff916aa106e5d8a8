#pragma once

#include <filesystem>
#include <vector>

#include "core/document.h"
#include "tracking/engine.h"

namespace bonetrack {

// The path of a round brush, in a radiograph's pixels.
struct MaskStroke {
  std::vector<Vec2> points;
  double radius = 1;
  bool erases = false;  // makes pixels count again
};

// The painted mask, else the trial's own; null if there is neither.
const Image<uint8_t>* MaskInEffect(const Trial& trial, const Document& document, int camera);

// That mask after the stroke; null if it changes nothing.
PaintedMask Painted(const Trial& trial, const Document& document, int camera, const MaskStroke& stroke);

// Gives the engine the masks in effect. They last until the end of its next Track.
void UseMasks(Engine& engine, const Document& document);

// Writes <trial>_mask_camera<K>.tif for each camera, keeping a copy of what it replaces. Returns their paths.
std::vector<std::filesystem::path> ExportMasks(const std::filesystem::path& folder, const Trial& trial,
                                               const Document& document);

}  // namespace bonetrack
