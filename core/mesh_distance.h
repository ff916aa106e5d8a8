#pragma once

#include <vector>

#include "core/mesh.h"
#include "core/scan.h"

namespace bonetrack {

struct MeshDistances {
  std::vector<float> distances;  // per node, column fastest; negative inside
  std::vector<Vec3> points;      // on the mesh, about one for each unit of area
};

// The signed distance to a mesh at the whole-numbered points from 0 to size - 1. The mesh must lie at least
// two units inside them. It may have small holes, and be wound either way.
MeshDistances SampleMeshDistance(const Mesh& mesh, const Index3& size);

}  // namespace bonetrack
