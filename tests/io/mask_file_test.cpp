#include "io/images/mask_file.h"

#include "io/images/image_file.h"
#include "tests/io/trial_files.h"

namespace bonetrack {
namespace {

TEST_F(TrialFiles, AMaskIsZeroOnlyWhereItsImageIs) {
  Radiograph image(48, 32, 1);
  image(5, 7) = 0;
  WriteRadiograph(folder_ / "mask.tif", image, 16);
  Load("MaskFile none\nMaskFile mask.tif\n");
  WriteTrialDescription(folder_ / "copy.cfg", ReadTrialDescription(path_));
  const Trial trial = LoadTrial(folder_ / "copy.cfg", {});
  EXPECT_THAT(trial.masks.at(0).pixels, testing::IsEmpty());
  EXPECT_EQ(trial.masks.at(1)(5, 7), 0);
  EXPECT_EQ(std::ranges::count(trial.masks[1].pixels, 0), 1);
}

TEST_F(TrialFiles, MistakenMasksAreNamed) {
  WriteMask(folder_ / "turned.tif", {32, 48, 255});
  WriteMask(folder_ / "black.tif", {48, 32, 0});
  EXPECT_THAT([&] { Load("MaskFile turned.tif\nMaskFile none\n"); },
              Refuses("turned.tif: this MaskFile is 32 x 48"));
  EXPECT_THAT([&] { Load("MaskFile black.tif\n"); }, Refuses("one for each"));
  EXPECT_THAT(Load("MaskFile none\nMaskFile black.tif\n").warnings,
              testing::Contains(testing::HasSubstr("all of camera 2")));
}

}  // namespace
}  // namespace bonetrack
