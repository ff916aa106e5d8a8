#pragma once

#include <complex>
#include <memory>
#include <vector>

#include "core/image.h"
#include "gpu/gradient_batch.h"

struct fftwf_plan_s;

namespace bonetrack {

// Tries a DRR at every position of one radiograph, by correlating their gradient directions through FFTs.
class Correlator {
 public:
  // `words` is the camera's pyramid from this level's offset. It is binned by `shrink` more.
  Correlator(const PatchImage& image, const uint16_t* words, int shrink);

  // For each pixel, from -1 to 1: how well the DRR matches with its pixel (x, y) there. Threads may share
  // this.
  void Correlate(const FloatImage& drr, int x, int y, FloatImage& scores) const;

 private:
  using Field = std::vector<std::complex<float>, Eigen::aligned_allocator<std::complex<float>>>;
  using Plan = std::unique_ptr<fftwf_plan_s, void (*)(fftwf_plan_s*)>;

  Plan MakePlan(int length, int count, int sign) const;
  void Transform(Field& field, Field& spare, int first_row, int rows) const;

  int width_;
  int height_;
  int columns_;  // of the FFT
  int rows_;
  Plan row_;
  Plan all_columns_;
  Field spectrum_;  // transposed
};

}  // namespace bonetrack
