#include "anatomy/masks.h"

#include <vtkIdTypeArray.h>
#include <vtkImageConnectivityFilter.h>
#include <vtkImageData.h>
#include <vtkImageDilateErode3D.h>
#include <vtkIntArray.h>
#include <vtkNew.h>

#include <algorithm>

namespace bonetrack {
namespace {

vtkSmartPointer<vtkImageData> ToVtk(const Mask& mask) {
  auto image = vtkSmartPointer<vtkImageData>::New();
  image->SetDimensions(mask.size.data());
  image->AllocateScalars(VTK_UNSIGNED_CHAR, 1);
  std::ranges::copy(mask.inside, static_cast<uint8_t*>(image->GetScalarPointer()));
  return image;
}

template <typename Sample>
std::vector<Sample> OutputSamples(vtkImageAlgorithm& filter) {
  filter.Update();
  const auto* first = static_cast<const Sample*>(filter.GetOutput()->GetScalarPointer());
  return {first, first + filter.GetOutput()->GetNumberOfPoints()};
}

// Spreads `value`, 0 or 1, by a ball.
Mask Spread(const Mask& mask, int value, int radius) {
  vtkNew<vtkImageDilateErode3D> filter;
  filter->SetInputData(ToVtk(mask));
  filter->SetDilateValue(value);
  filter->SetErodeValue(1 - value);
  filter->SetKernelSize(2 * radius + 1, 2 * radius + 1, 2 * radius + 1);
  return {mask.size, OutputSamples<uint8_t>(*filter)};
}

}  // namespace

Mask FillLeakyCavities(const Mask& mask, int radius) {
  return Spread(FillCavities(Spread(mask, 1, radius)), 0, radius);
}

Pieces FindPieces(const Mask& mask, int least_voxels) {
  vtkNew<vtkImageConnectivityFilter> filter;
  filter->SetInputData(ToVtk(mask));
  filter->SetScalarRange(1, 1);
  filter->SetExtractionModeToAllRegions();
  filter->SetSizeRange(least_voxels, VTK_ID_MAX);
  filter->SetLabelScalarTypeToUnsignedShort();
  filter->SetLabelModeToSizeRank();
  filter->GenerateRegionExtentsOn();
  Pieces pieces{.labels = OutputSamples<uint16_t>(*filter)};
  for (vtkIdType piece = 0; piece < filter->GetNumberOfExtractedRegions(); ++piece) {
    const int* extent = filter->GetExtractedRegionExtents()->GetPointer(6 * piece);
    pieces.boxes.emplace_back(Index3(extent[0], extent[2], extent[4]),
                              Index3(extent[1], extent[3], extent[5]));
    pieces.voxel_counts.push_back(filter->GetExtractedRegionSizes()->GetValue(piece));
  }
  return pieces;
}

}  // namespace bonetrack
