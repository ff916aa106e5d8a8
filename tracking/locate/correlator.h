#pragma once

#include <complex>
#include <map>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "core/image.h"
#include "gpu/gradient_batch.h"

namespace bonetrack {

// Tries a DRR at every position of one radiograph, by correlating their gradient directions through FFTs.
class Correlator {
 public:
  // `words` is the camera's pyramid from this level's offset. It is binned by `shrink` more.
  Correlator(const PatchImage& image, const uint16_t* words, int shrink);

  // For each pixel: how well the DRR matches with its pixel (x, y) there, near 1 at best and near -1 at
  // worst. What falls outside the radiograph adds nothing. Threads may share this.
  void Correlate(const FloatImage& drr, int x, int y, FloatImage& scores) const;

 private:
  using Field = Image<std::complex<float>>;
  struct Spectra {
    std::mutex mutex;
    std::map<std::pair<int, int>, Field> by_size;
  };

  // Of the directions, padded with zeros to this size.
  const Field& Spectrum(int columns, int rows) const;

  Field directions_;
  std::unique_ptr<Spectra> spectra_ = std::make_unique<Spectra>();
};

}  // namespace bonetrack
