#include "tests/support/scenes.h"
#include "tracking/classic/classic_search.h"

namespace bonetrack {
namespace {

BatchObjective Bowl(const Vec6& bottom, std::vector<size_t>* batches = nullptr) {
  return [=](std::span<const Vec6> points) {
    if (batches != nullptr) batches->push_back(points.size());
    std::vector<double> values;
    for (const Vec6& point : points) values.push_back(0.01 + (point - bottom).squaredNorm());
    return values;
  };
}

TEST(Swarm, TakesOneBatchAnEpochAndRespectsItsLimits) {
  Random random(1);
  std::vector<size_t> batches;
  EXPECT_LT((Swarm(Bowl(Vec6::Constant(1.5), &batches), {}, random).offsets.array() - 1.5).abs().maxCoeff(),
            0.3);
  EXPECT_THAT(batches, testing::Each(100));
  const SearchPoint first =
      Swarm(Bowl(Vec6::Constant(9)), {.min_offset = 1, .max_offset = 2, .max_epochs = 0}, random);
  EXPECT_TRUE((first.offsets.array() >= 1).all() && (first.offsets.array() <= 2).all());
  EXPECT_EQ(Swarm(Bowl(Vec6::Zero()), {}, random).offsets, Vec6::Zero());
}

TEST(Simplex, FindsTheBottomWithOrWithoutLookingAhead) {
  const Vec6 bottom = Vec6::LinSpaced(-1, 1);
  const std::array<double, 6> steps = {0.1, 0.1, 0.1, 0.1, 0.1, 0.1};
  const SearchPoint plain = Simplex(Bowl(bottom), Vec6::Zero(), steps, false);
  EXPECT_LT((plain.offsets - bottom).norm(), 0.02);
  EXPECT_EQ(Simplex(Bowl(bottom), Vec6::Zero(), steps, true).offsets, plain.offsets);
}

TEST(ClassicTracking, EveryGuessFollowsTheBone) {
  Phantom phantom = SmallPhantom({.frames = 3, .speed = 0.5});
  phantom.trial.render_width = phantom.trial.render_height = 128;
  phantom.trial.simplex_steps.fill(0.5);
  const std::vector<Filter> sobel = {{SobelFilter{0, 2}}};
  TrackRequest request = {.bones = {{0, {{}, phantom.truth[0][1], {}}}},
                          .last_frame = 2,
                          .method = Method::kSimplex,
                          .cost = {CostKind::kNcc, {2, {sobel, {}, sobel}}}};
  for (const Guess guess : {Guess::kCurrent, Guess::kPrevious, Guess::kLinear, Guess::kSpline}) {
    request.guess = guess;
    const TrackSummary summary = TrackPhantom(phantom, request);
    ASSERT_EQ(summary.fits.size(), 3);
    for (const Fit& fit : summary.fits) EXPECT_LT(ErrorOf(phantom, fit).distance, 0.5) << fit.frame;
  }
}

TEST(ClassicTracking, TheSwarmImprovesOnItsStartAndIsJudged) {
  Phantom phantom = SmallPhantom({.frames = 1});
  phantom.trial.render_width = phantom.trial.render_height = 96;
  Engine engine(TestDevice(), std::make_shared<Trial>(phantom.trial));
  for (const CostKind kind : {CostKind::kNcc, CostKind::kGradient}) {
    const TrackRequest request = {.bones = {{1, phantom.start[1]}},
                                  .method = Method::kSwarm,
                                  .cost = {kind},
                                  .swarm = {.max_epochs = 8}};
    const Fit fit = Track(engine, request).fits.at(0);
    const std::vector<double> before = engine.Score(0, 1, {&*phantom.start[1][0], 1}, request.cost)[0];
    EXPECT_LT(*fit.Cost(), before[0] + before[1]);
    EXPECT_TRUE(IsRight(ErrorOf(phantom, fit)) || fit.status == FitStatus::kDoubtful);
  }
}

}  // namespace
}  // namespace bonetrack
