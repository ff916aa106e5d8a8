#include "io/medical/transform_file.h"

#include "io/bones/ct_transform_file.h"
#include "io/disk/files.h"
#include "tests/support/folders.h"
#include "tests/support/scenes.h"

namespace bonetrack {
namespace {

TEST(TransformFile, HonoursTheCentreAndRoundTrips) {
  const TempFolder folder;
  WriteAtomically(
      folder / "a.tfm",
      "#Insight Transform File V1.0\n#Transform 0\nTransform: AffineTransform_double_3_3\nParameters: 0 -1 0 "
      "1 0 0 0 0 1 1 2 3\nFixedParameters: 10 0 0\n");
  EXPECT_TRUE((ReadRigidTransformFile(folder / "a.tfm") * Vec3(11, 0, 0)).isApprox(Vec3(11, 3, 3)));
  Random random(4);
  const Pose pose = RandomPose(random);
  WriteTransformFile(folder / "b.tfm", pose);
  EXPECT_TRUE(ReadRigidTransformFile(folder / "b.tfm").isApprox(pose, 1e-9));
  WriteAtomically(folder / "c.tfm",
                  "#Insight Transform File V1.0\n#Transform 0\nTransform: "
                  "BSplineTransform_double_3_3\nParameters: 0\nFixedParameters: 0\n");
  EXPECT_THAT([&] { ReadTransformFile(folder / "c.tfm"); }, Refuses("c.tfm"));
}

}  // namespace
}  // namespace bonetrack
