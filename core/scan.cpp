#include "core/scan.h"

#include <algorithm>

namespace bonetrack {

Grid Grid::Cropped(const IndexBox& box) const {
  return {.size = box.sizes() + Index3::Ones(),
          .ct_from_index = ct_from_index * Eigen::Translation3d(box.min().cast<double>())};
}

PlacedVolume PlaceVolume(const Grid& grid, std::vector<uint16_t> values) {
  Eigen::Affine3d ct_from_index = grid.ct_from_index;
  const int pages = grid.size.z();
  if (ct_from_index.linear().determinant() < 0) {
    const ptrdiff_t area = static_cast<ptrdiff_t>(grid.size.x()) * grid.size.y();
    for (int page = 0; page < pages / 2; ++page) {
      std::swap_ranges(values.begin() + page * area, values.begin() + (page + 1) * area,
                       values.begin() + (pages - 1 - page) * area);
    }
    ct_from_index.translation() += (pages - 1) * ct_from_index.linear().col(2);
    ct_from_index.linear().col(2) *= -1;
  }
  PlacedVolume placed{.volume = {.columns = grid.size.x(),
                                 .rows = grid.size.y(),
                                 .pages = pages,
                                 .voxel_size = grid.Spacing(),
                                 .values = std::move(values)}};
  placed.ct_from_bone =
      Orthonormalised(Pose((ct_from_index * placed.volume.BoneFromIndex().inverse()).matrix()));
  return placed;
}

double SixteenBitScale(double largest, bool whole_numbers) {
  constexpr double kFull = 65534;  // leaves room for the 1 that keeps a bone's faintest voxel from being 0
  const bool fits = largest <= kFull + 1 && (whole_numbers || largest >= 255);
  return fits || largest <= 0 ? 1 : kFull / largest;
}

}  // namespace bonetrack
