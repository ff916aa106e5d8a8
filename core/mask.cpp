#include "core/mask.h"

#include <algorithm>
#include <array>
#include <queue>
#include <unordered_map>
#include <utility>

namespace bonetrack {
namespace {

// A cell is the cube between eight voxel centres. Bit n of a corner's number is its offset along axis n, and
// an edge's number is 3 * its lower corner + its axis.
using EdgeLoop = std::vector<int>;

Index3 CornerOffset(int corner) { return {corner & 1, (corner >> 1) & 1, corner >> 2}; }

int EdgeBetween(int a, int b) { return 3 * std::min(a, b) + (a ^ b) / 2; }

// The polygons of marching cubes (Lorensen and Cline, 1987) for a cell whose inside corners are these bits.
// On each face, a line cuts off each run of inside corners. Neighbouring cells cut their shared face alike,
// so the surface has no holes.
std::vector<EdgeLoop> CellPolygons(int inside) {
  std::array<int, 24> next;
  next.fill(-1);
  for (int face = 0; face < 6; ++face) {
    const int axis = face / 2;
    const int base = (face % 2) << axis;
    const int u = 1 << ((axis + 1) % 3);
    const int v = 1 << ((axis + 2) % 3);
    std::array ring = {base, base + u, base + u + v, base + v};
    if (base == 0) std::ranges::reverse(ring);  // anticlockwise, seen from outside the cell
    const auto is_inside = [&](int i) { return ((inside >> ring[i % 4]) & 1) != 0; };
    const auto edge_after = [&](int i) { return EdgeBetween(ring[i % 4], ring[(i + 1) % 4]); };
    for (int before = 0; before < 4; ++before) {
      if (is_inside(before) || !is_inside(before + 1)) continue;
      int last = before + 1;
      while (is_inside(last + 1)) ++last;
      next[edge_after(before)] = edge_after(last);
    }
  }
  std::vector<EdgeLoop> loops;
  for (int first = 0; first < std::ssize(next); ++first) {
    EdgeLoop loop;
    for (int edge = first; next[edge] >= 0; edge = std::exchange(next[edge], -1)) loop.push_back(edge);
    if (!loop.empty()) loops.push_back(std::move(loop));
  }
  return loops;
}

bool ShareFace(int edge, int other) {
  for (int axis = 0; axis < 3; ++axis) {
    if (axis != edge % 3 && axis != other % 3 &&
        CornerOffset(edge / 3)[axis] == CornerOffset(other / 3)[axis])
      return true;
  }
  return false;
}

// A polygon is drawn as a fan from its first vertex. No spoke may lie in a face of the cell, where the
// neighbour could draw it too.
void StartAtHub(EdgeLoop& loop) {
  const auto is_hub = [&] {
    return std::none_of(loop.begin() + 2, loop.end() - 1, [&](int edge) { return ShareFace(loop[0], edge); });
  };
  for (size_t turns = 0; turns < loop.size() && !is_hub(); ++turns)
    std::rotate(loop.begin(), loop.begin() + 1, loop.end());
}

}  // namespace

Mask FillCavities(Mask mask) {
  constexpr uint8_t kOutside = 2;
  const Grid grid = {.size = mask.size};
  std::queue<Index3> front;
  const auto reach = [&](const Index3& index) {
    if (!grid.Contains(index) || mask.inside[grid.Offset(index)] != 0) return;
    mask.inside[grid.Offset(index)] = kOutside;
    front.push(index);
  };
  const Eigen::Array3i last = mask.size.array() - 1;
  ForEachIndex(mask.size, [&](const Index3& index) {
    if ((index.array() == 0 || index.array() == last).count() >= 2) reach(index);
  });
  for (; !front.empty(); front.pop()) {
    for (int axis = 0; axis < 3; ++axis) {
      reach(front.front() - Index3::Unit(axis));
      reach(front.front() + Index3::Unit(axis));
    }
  }
  for (uint8_t& voxel : mask.inside) voxel = voxel != kOutside;
  return mask;
}

Mesh MaskBoundary(const Mask& mask) {
  std::array<std::vector<EdgeLoop>, 256> polygons;
  for (int inside = 0; inside < std::ssize(polygons); ++inside) {
    polygons[inside] = CellPolygons(inside);
    std::ranges::for_each(polygons[inside], StartAtHub);
  }
  const Grid grid = {.size = mask.size};
  std::array<size_t, 8> corner_steps;
  for (int corner = 0; corner < 8; ++corner) corner_steps[corner] = grid.Offset(CornerOffset(corner));

  Mesh mesh;
  std::unordered_map<size_t, int> vertex_of_edge;
  ForEachIndex(mask.size - Index3::Ones(), [&](const Index3& cell) {
    const auto vertex = [&](int edge) {
      const Index3 low = cell + CornerOffset(edge / 3);
      const auto [entry, is_new] =
          vertex_of_edge.try_emplace(3 * grid.Offset(low) + edge % 3, static_cast<int>(mesh.vertices.size()));
      if (is_new) mesh.vertices.emplace_back(low.cast<double>() + 0.5 * Vec3::Unit(edge % 3));
      return entry->second;
    };
    const uint8_t* voxels = &mask.inside[grid.Offset(cell)];
    int inside = 0;
    for (int corner = 0; corner < 8; ++corner) inside |= voxels[corner_steps[corner]] << corner;
    for (const EdgeLoop& loop : polygons[inside]) {
      for (size_t i = 2; i < loop.size(); ++i)
        mesh.triangles.push_back({vertex(loop[0]), vertex(loop[i - 1]), vertex(loop[i])});
    }
  });
  return mesh;
}

}  // namespace bonetrack
