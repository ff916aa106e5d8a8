#include "tracking/search/descent.h"

#include "tests/support/scenes.h"

namespace bonetrack {
namespace {

class Descending : public testing::Test {
 protected:
  Hypothesis Displaced(int frame, const Vec6& motion) {
    return {{{0, Moved(*phantom_.truth[0][frame], engine_.scene().Shape(0).centroid, motion)}, frame}};
  }

  Phantom phantom_ = SmallPhantom({.frames = 2, .speed = 4});
  Engine engine_{TestDevice(), std::make_shared<Trial>(phantom_.trial)};
};

TEST_F(Descending, StartsInSeveralFramesEachReachTheirOwnTruth) {
  Random random(2);
  std::vector<Hypothesis> starts;
  starts.reserve(8);
  for (int i = 0; i < 8; ++i)
    starts.push_back(
        Displaced(i % 2, (Vec6() << random.Direction(), Radians(3) * random.Direction()).finished()));
  for (const Stage stage : {Stage::kCoarse, Stage::kFine})
    Descend(engine_.scene(), starts,
            {.stage = stage, .limits = {.most_steps = 20, .tolerance_pixels = 0.02}});
  for (const Hypothesis& end : starts) {
    EXPECT_TRUE(end.settled);
    EXPECT_LT(ErrorOf(phantom_, {.frame = end.frame, .lab_from_bone = end.lab_from_bone}).distance, 0.1);
  }
}

TEST_F(Descending, NoStepLeavesTheTrustRegion) {
  Scene& scene = engine_.scene();
  Hypothesis hypothesis = Displaced(0, 3 * Vec6::Unit(0));
  const Pose start = hypothesis.lab_from_bone;
  Descend(scene, {&hypothesis, 1}, {.limits = {.most_steps = 1}});
  const double pixels = ShadowDistance(scene, hypothesis, start) / scene.Pixel(0, Stage::kCoarse);
  EXPECT_FALSE(hypothesis.settled);
  EXPECT_GT(pixels, 0.2);
  EXPECT_LT(pixels, 1.01 * scene.options().search.trust_radius_pixels);
}

TEST_F(Descending, OneMinimumIsKeptOnceWithAllItsVotes) {
  std::vector<Hypothesis> found = {Displaced(0, 20 * Vec6::Unit(0)), Displaced(0, 0.5 * Vec6::Unit(1)),
                                   Displaced(0, -0.5 * Vec6::Unit(2))};
  Descend(engine_.scene(), found, {});
  KeepBest(engine_.scene(), found, {.count = 3});
  ASSERT_EQ(found.size(), 2);
  EXPECT_EQ(found[0].votes, 2);
  EXPECT_LT(found[0].match.value, found[1].match.value);
}

}  // namespace
}  // namespace bonetrack
