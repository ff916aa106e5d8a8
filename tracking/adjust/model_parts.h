#pragma once

#include <vector>

#include "gpu/density.h"
#include "tracking/model/bone_shape.h"

namespace bonetrack {

// Densities on one grid whose weighted sums undo what scanning and segmenting do to a bone: they sharpen a
// blurred CT, grow a narrow mask, and give a bare surface a cortex. The first is the plain density, and the
// second reaches furthest.
std::vector<Density> ModelParts(const Bone& bone, const BoneShape& shape);

Density WeightedSum(std::span<const Density> parts, const Eigen::VectorXd& weights);

}  // namespace bonetrack
