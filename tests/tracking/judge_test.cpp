#include "tracking/quality/judge.h"

#include "tests/support/scenes.h"
#include "tracking/quality/notes.h"
#include "tracking/quality/rivals.h"

namespace bonetrack {
namespace {

class Judging : public testing::Test {
 protected:
  FrameFit FitFrom(const Pose& start) {
    const BoneStarts starts = {.poses = {start}};
    return FitFrame(scene_, {&starts, 1}, {.search_widely = false}, {}).at(0);
  }

  // From camera 1 to the bone.
  Vec3 Ray() { return found_.lab_from_bone * scene_.Shape(0).centroid - scene_.cameras()[0].Source(); }

  Phantom phantom_ = SmallPhantom({.frames = 1});
  Engine engine_{TestDevice(), std::make_shared<Trial>(phantom_.trial)};
  Scene& scene_ = engine_.scene();
  FrameFit found_ = FitFrom(*phantom_.truth[0][0]);
};

TEST_F(Judging, ARightFitIsOkAndWithinItsUncertainty) {
  const Fit fit = Judge(scene_, found_, {});
  EXPECT_EQ(fit.status, FitStatus::kOk);
  EXPECT_LT(ErrorOf(phantom_, fit).distance, 3 * *fit.uncertainty_length);
  EXPECT_LT(*fit.uncertainty_length, 0.1);
  EXPECT_FALSE(fit.uncertainty_in_depth);
}

TEST_F(Judging, ErrorsThatFramesShareAddToTheUncertainty) {
  Context context;
  context.shared_covariance(0, 0) = 0.5 * 0.5;
  const Fit fit = Judge(scene_, found_, context);
  EXPECT_NEAR(*fit.uncertainty_length, 0.5, 0.02);
  EXPECT_EQ(fit.note, notes::kImprecise);
  EXPECT_EQ(Judge(scene_, found_, {.withheld = Vec6::Unit(1)}).note, notes::kAsCalibrated);
}

TEST_F(Judging, ViewsThatWantTheBoneApartAreDoubted) {
  for (const int camera : {0, 1}) {
    ViewCost& view = found_.match.views[camera];
    view.gradient += view.hessian * (camera - 0.5) * Vec6::Unit(1);
  }
  EXPECT_EQ(Judge(scene_, found_, {}).note, notes::kViewsDisagree);
}

TEST_F(Judging, ViewsThatFallOutInPartOfATrialMayBeAFrameApart) {
  for (const int camera : {0, 1}) {
    ViewCost& view = found_.match.views[camera];
    view.gradient += view.hessian * 0.4 * (camera - 0.5) * Vec6::Unit(1);
  }
  found_.velocity = 2 * Vec6::Unit(0);
  EXPECT_EQ(Judge(scene_, found_, {.usual_apart = 0.4}).status, FitStatus::kOk);
  const Fit fit = Judge(scene_, found_, {.usual_apart = 0.01});
  EXPECT_EQ(fit.note, notes::kViewsDisagree);
  EXPECT_GT(fit.uncertainty_length, 2);
}

TEST_F(Judging, ACameraThatMatchesFarWorseThanTheOtherIsNamed) {
  found_.match.views[1].correlation = 0.1;
  EXPECT_THAT(Judge(scene_, found_, {}).note, testing::HasSubstr("camera 2"));
  found_.match.views[0].correlation = 0.5;
  found_.match.views[1].correlation = 0.3;
  EXPECT_EQ(Judge(scene_, found_, {.usual = std::array{0.5, 0.3}}).status, FitStatus::kOk);
  EXPECT_THAT(Judge(scene_, found_, {.usual = std::array{0.5, 0.2}}).note, testing::HasSubstr("camera 2"));
}

TEST_F(Judging, TheTruthBeatsItsLookAlikesAndARolledFitLosesToIt) {
  const Contest own = Challenge(scene_, {&found_, 1}, {}, {}).at(0);
  EXPECT_FALSE(own.better);
  EXPECT_EQ(own.doubt, "");
  const FrameFit rolled = FitFrom(
      found_.lab_from_bone * MotionAbout(scene_.Shape(0).centroid, Vec3(0, Radians(180), 0), Vec3::Zero()));
  EXPECT_TRUE(
      IsRight(ErrorOf(phantom_, {.lab_from_bone = Challenge(scene_, {&rolled, 1}, {}, {}).at(0).better})));
}

TEST_F(Judging, AFitAtTheWrongDepthInOneCameraLosesToTheTruth) {
  const FrameFit slid = FitFrom(Eigen::Translation3d(0.025 * Ray()) * found_.lab_from_bone);
  ASSERT_FALSE(IsRight(ErrorOf(phantom_, {.lab_from_bone = slid.lab_from_bone})));
  const Contest contest = Challenge(scene_, {&slid, 1}, {}, {}).at(0);
  EXPECT_TRUE(IsRight(ErrorOf(phantom_, {.lab_from_bone = contest.better})));
  EXPECT_EQ(contest.doubt, "");
}

TEST_F(Judging, ARivalWithTheSameShadowInOneCameraMustClearlyWinThere) {
  const auto doubt = [&](const Vec3& shift, double evidence_factor) {
    Hypothesis rival = found_;
    rival.lab_from_bone.pretranslate(shift);
    rival.match.views[0].evidence *= evidence_factor;
    rival.match.views[1].evidence = 0;
    return Decide(scene_, found_, {&rival, 1}).doubt;
  };
  EXPECT_EQ(doubt(8 * Ray().normalized(), 1.04), "");
  EXPECT_EQ(doubt(8 * Ray().normalized(), 1.2), notes::kOneCameraMisfits);
  EXPECT_EQ(doubt(8 * Ray().unitOrthogonal(), 1.04), notes::kOneCameraMisfits);
}

TEST(Options, OneThatIsOutOfRangeIsNamed) {
  EXPECT_NO_THROW(Validate(TrackerOptions()));
  EXPECT_THAT([] { Validate(TrackerOptions{.search = {.finalists = 0}}); }, Refuses("search.finalists is 0"));
  EXPECT_THAT([] { Validate(TrackerOptions{.quality = {.right_degrees = NAN}}); },
              Refuses("quality.right_degrees"));
}

}  // namespace
}  // namespace bonetrack
