#include "tests/support/scenes.h"

namespace bonetrack {
namespace {

class AlteredVideo : public Video {
 public:
  AlteredVideo(std::shared_ptr<const Video> plain, std::function<void(int, Radiograph&)> alter)
      : plain_(std::move(plain)), alter_(std::move(alter)) {}

  Radiograph Read(int frame) const override {
    Radiograph image = plain_->Read(frame);
    alter_(frame, image);
    return image;
  }

 private:
  std::shared_ptr<const Video> plain_;
  std::function<void(int, Radiograph&)> alter_;
};

class ReorderedVideo : public Video {
 public:
  ReorderedVideo(std::shared_ptr<const Video> plain, std::function<int(int)> original)
      : plain_(std::move(plain)), original_(std::move(original)) {}

  Radiograph Read(int frame) const override { return plain_->Read(original_(frame)); }

 private:
  std::shared_ptr<const Video> plain_;
  std::function<int(int)> original_;
};

}  // namespace

std::shared_ptr<Device> TestDevice() {
  // Never destroyed: the driver may be gone by then.
  static const auto* const device = new std::shared_ptr(OpenDevice());
  return *device;
}

Phantom SmallPhantom(PhantomOptions options) {
  if (options.width == PhantomOptions().width) options.width = options.height = 320;
  return MakePhantom(options);
}

void AlterFrames(Trial& trial, int camera, const std::function<void(int, Radiograph&)>& alter) {
  trial.videos[camera] = std::make_shared<AlteredVideo>(trial.videos[camera], alter);
}

void ReorderFrames(Trial& trial, int camera, const std::function<int(int)>& original) {
  trial.videos[camera] = std::make_shared<ReorderedVideo>(trial.videos[camera], original);
}

TrackRequest RequestFor(const Phantom& phantom) {
  TrackRequest request = {.last_frame = phantom.trial.frame_count - 1};
  for (int bone = 0; bone < phantom.trial.bone_count(); ++bone)
    request.bones.push_back({bone, phantom.start[bone]});
  return request;
}

TrackSummary TrackPhantom(const Phantom& phantom, const TrackRequest& request) {
  Engine engine(TestDevice(), std::make_shared<Trial>(phantom.trial));
  return Track(engine, request);
}

PoseError ErrorOf(const Phantom& phantom, const Fit& fit) {
  if (!fit.lab_from_bone) return {INFINITY, INFINITY};
  return Difference(*fit.lab_from_bone, *phantom.truth[fit.bone][fit.frame],
                    phantom.trial.bones[fit.bone].volume.OccupiedPoints(200));
}

bool IsRight(const PoseError& error) { return error.distance <= 1 && error.degrees <= 2; }

void ExpectAllOk(const Phantom& phantom, const TrackSummary& summary, const PoseError& limits) {
  ASSERT_EQ(std::ssize(summary.fits), phantom.trial.bone_count() * phantom.trial.frame_count);
  for (const Fit& fit : summary.fits) {
    EXPECT_EQ(fit.status, FitStatus::kOk)
        << fit.frame << " " << fit.note << " " << fit.uncertainty_length.value_or(0) << " "
        << fit.uncertainty_degrees.value_or(0);
    EXPECT_LT(ErrorOf(phantom, fit).distance, limits.distance) << fit.frame;
    EXPECT_LT(ErrorOf(phantom, fit).degrees, limits.degrees) << fit.frame;
  }
}

int CheckHonesty(const Phantom& phantom, const TrackSummary& summary) {
  EXPECT_EQ(std::ssize(summary.fits), phantom.trial.bone_count() * phantom.trial.frame_count);
  int flagged = 0;
  for (const Fit& fit : summary.fits) {
    const bool right = IsRight(ErrorOf(phantom, fit));
    EXPECT_TRUE(right || fit.status != FitStatus::kOk) << "bone " << fit.bone << ", frame " << fit.frame;
    EXPECT_EQ(fit.note.empty(), fit.status == FitStatus::kOk);
    flagged += right && fit.status != FitStatus::kOk ? 1 : 0;
  }
  return flagged;
}

Pose RandomPose(Random& random, double reach) {
  const Vec3 turn = random.Direction() * random.Uniform(0, 3.1);
  return MotionAbout(Vec3::Zero(), turn, reach * random.Direction());
}

Mesh BoxMesh(const Vec3& low, const Vec3& high) {
  Mesh mesh = {.triangles = {{0, 2, 1},
                             {1, 2, 3},
                             {4, 5, 6},
                             {5, 7, 6},
                             {0, 1, 4},
                             {1, 5, 4},
                             {2, 6, 3},
                             {3, 6, 7},
                             {0, 4, 2},
                             {2, 4, 6},
                             {1, 3, 5},
                             {3, 7, 5}}};
  for (int i = 0; i < 8; ++i)
    mesh.vertices.push_back(Box3(low, high).corner(static_cast<Box3::CornerType>(i)));
  return mesh;
}

}  // namespace bonetrack
