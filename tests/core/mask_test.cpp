#include "core/mask.h"

#include <map>

#include "tests/support/scenes.h"

namespace bonetrack {
namespace {

Mask MaskOf(int side, const std::function<bool(const Index3&)>& is_inside) {
  Mask mask = {.size = Index3::Constant(side)};
  ForEachIndex(mask.size, [&](const Index3& index) { mask.inside.push_back(is_inside(index)); });
  return mask;
}

double RadiusOf(const Index3& index) { return (index.cast<double>() - Vec3::Constant(12)).norm(); }

TEST(Mask, BoundaryOfNoiseIsClosedWithTwoTrianglesAtEachEdge) {
  Random random(1);
  const Mesh mesh = MaskBoundary(MaskOf(24, [&](const Index3& index) {
    return index.minCoeff() > 0 && index.maxCoeff() < 23 && random.Uniform(0, 1) < 0.5;
  }));
  std::map<std::pair<int, int>, int> uses;
  for (const auto& triangle : mesh.triangles) {
    for (int i = 0; i < 3; ++i) ++uses[{triangle[i], triangle[(i + 1) % 3]}];
  }
  ASSERT_GT(uses.size(), 10000U);
  for (const auto& [edge, count] : uses) {
    ASSERT_EQ(count, 1);
    ASSERT_TRUE(uses.contains({edge.second, edge.first}));
  }
}

TEST(Mask, BoundaryFacesOutwardsAndHoldsTheVolume) {
  const Mesh mesh = MaskBoundary(MaskOf(25, [](const Index3& index) { return RadiusOf(index) < 10.2; }));
  double volume = 0;
  for (const auto& [a, b, c] : mesh.triangles)
    volume += mesh.vertices[a].dot(mesh.vertices[b].cross(mesh.vertices[c])) / 6;
  EXPECT_NEAR(volume / (4.18879 * std::pow(10.2, 3)), 1, 0.02);
}

TEST(Mask, OnlyEnclosedCavitiesAreFilled) {
  Mask shell = MaskOf(25, [](const Index3& index) { return RadiusOf(index) < 10 && RadiusOf(index) > 7; });
  EXPECT_EQ(FillCavities(shell).inside,
            MaskOf(25, [](const Index3& index) { return RadiusOf(index) < 10; }).inside);
  for (int x = 0; x < 12; ++x) shell.inside[Grid{.size = shell.size}.Offset({x, 12, 12})] = 0;
  EXPECT_EQ(FillCavities(shell).inside, shell.inside);
}

}  // namespace
}  // namespace bonetrack
