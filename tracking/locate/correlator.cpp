#include "tracking/locate/correlator.h"

#include <fftw3.h>

#include <algorithm>

namespace bonetrack {
namespace {

using Complex = std::complex<float>;
using ComplexGrid = Eigen::Map<Eigen::ArrayXXcf>;

int FastLength(int least) {
  for (int power = 16;; power *= 2) {
    for (const int eighths : {8, 10, 12, 14}) {
      if (power * eighths / 8 >= least) return power * eighths / 8;
    }
  }
}

fftwf_complex* Raw(Complex* values) { return reinterpret_cast<fftwf_complex*>(values); }

// Sobel, for a pixel that is not on the border.
Complex GradientAt(const FloatImage& image, int x, int y) {
  const float* above = image.Row(y - 1) + x;
  const float* here = image.Row(y) + x;
  const float* below = image.Row(y + 1) + x;
  return {above[1] - above[-1] + 2 * (here[1] - here[-1]) + below[1] - below[-1],
          below[-1] - above[-1] + 2 * (below[0] - above[0]) + below[1] - above[1]};
}

// In blocks that fit the cache. `from` has `rows` rows of `columns`.
void Transpose(const Complex* from, int rows, int columns, Complex* to) {
  constexpr int kBlock = 8;
  for (int top = 0; top < rows; top += kBlock) {
    for (int x = 0; x < columns; ++x) {
      for (int y = top; y < std::min(rows, top + kBlock); ++y) to[x * rows + y] = from[y * columns + x];
    }
  }
}

}  // namespace

// Estimated plans, unlike measured ones, round the same way in every run.
Correlator::Plan Correlator::MakePlan(int length, int count, int sign) const {
  fftwf_make_planner_thread_safe();
  Field from(static_cast<size_t>(length) * count);
  Field to(from.size());
  return {fftwf_plan_many_dft(1, &length, count, Raw(from.data()), nullptr, 1, length, Raw(to.data()),
                              nullptr, 1, length, sign, FFTW_ESTIMATE),
          fftwf_destroy_plan};
}

// Replaces a field, which is 0 outside these rows (they may wrap round), by its transposed spectrum.
void Correlator::Transform(Field& field, Field& spare, int first_row, int rows) const {
  std::ranges::fill(spare, 0);
  Field line(columns_);
  for (int i = 0; i < rows; ++i) {
    const int row = (first_row + i) % rows_;
    fftwf_execute_dft(row_.get(), Raw(&field[row * columns_]), Raw(line.data()));
    for (int x = 0; x < columns_; ++x) spare[x * rows_ + row] = line[x];
  }
  fftwf_execute_dft(all_columns_.get(), Raw(spare.data()), Raw(field.data()));
}

Correlator::Correlator(const PatchImage& image, const uint16_t* words, int shrink)
    : width_(image.camera.width / shrink),
      height_(image.camera.height / shrink),
      columns_(FastLength(width_)),
      rows_(FastLength(height_)),
      row_(MakePlan(columns_, 1, FFTW_FORWARD)),
      all_columns_(MakePlan(rows_, columns_, FFTW_FORWARD)),
      spectrum_(static_cast<size_t>(columns_) * rows_) {
  FloatImage values(width_, height_);
  for (int y = 0; y < height_ * shrink; ++y) {
    for (int x = 0; x < width_ * shrink; ++x) {
      const uint16_t word = words[image.Index(x, y) - image.offset];
      values(x / shrink, y / shrink) += word == 0 ? NAN : static_cast<float>(word);
    }
  }
  Image<Complex> gradients(width_, height_);
  double mean = 1e-6;
  for (int y = 1; y + 1 < height_; ++y) {
    for (int x = 1; x + 1 < width_; ++x) {
      if (const Complex gradient = GradientAt(values, x, y); !std::isnan(gradient.real() + gradient.imag()))
        gradients(x, y) = gradient;
      mean += std::abs(gradients(x, y)) / static_cast<double>(gradients.pixels.size());
    }
  }
  // Less the slow slopes of soft tissue, and scaled so that faint bones count as much as dense ones.
  constexpr int kReach = 4;
  for (int y = 0; y < height_; ++y) {
    for (int x = 0; x < width_; ++x) {
      Complex sum = 0;
      float squares = 0;
      float count = 0;
      for (int v = std::max(0, y - kReach); v <= std::min(height_ - 1, y + kReach); ++v) {
        for (int u = std::max(0, x - kReach); u <= std::min(width_ - 1, x + kReach); ++u, ++count) {
          sum += gradients(u, v);
          squares += std::norm(gradients(u, v));
        }
      }
      const float deviation = std::sqrt(std::max(0.0F, squares / count - std::norm(sum / count)));
      const Complex own = gradients(x, y) - sum / count;
      spectrum_[y * columns_ + x] = own / static_cast<float>(0.5 * (deviation + std::abs(own)) + 0.2 * mean);
    }
  }
  Field spare(spectrum_.size());
  Transform(spectrum_, spare, 0, height_);
  for (Complex& value : spectrum_) value = std::conj(value);
}

void Correlator::Correlate(const FloatImage& drr, int x, int y, FloatImage& scores) const {
  thread_local Field field;
  thread_local Field spare;
  field.assign(spectrum_.size(), 0);
  spare.resize(spectrum_.size());
  const auto wrapped = [](int index, int length) { return (index % length + length) % length; };
  float total = 1e-12F;
  for (int v = 1; v + 1 < drr.height; ++v) {
    Complex* row = &field[wrapped(v - y, rows_) * columns_];
    for (int u = 1; u + 1 < drr.width; ++u) {
      const Complex gradient = GradientAt(drr, u, v);
      if (gradient == Complex(0)) continue;
      row[wrapped(u - x, columns_)] += gradient;
      total += std::sqrt(std::norm(gradient));
    }
  }
  Transform(field, spare, wrapped(-y, rows_), std::min(drr.height, rows_));
  // The real part of an inverse transform is that of the forward transform of the conjugate.
  ComplexGrid(field.data(), rows_, columns_) *=
      Eigen::Map<const Eigen::ArrayXXcf>(spectrum_.data(), rows_, columns_);
  fftwf_execute_dft(all_columns_.get(), Raw(field.data()), Raw(spare.data()));
  Transpose(spare.data(), columns_, rows_, field.data());
  if (scores.width != width_ || scores.height != height_) scores = FloatImage(width_, height_);
  const float scale = 1 / (total * static_cast<float>(field.size()));
  for (int v = 0; v < height_; ++v) {
    fftwf_execute_dft(row_.get(), Raw(&field[v * columns_]), Raw(spare.data()));
    Eigen::ArrayXf::Map(scores.Row(v), width_) = Eigen::ArrayXcf::Map(spare.data(), width_).real() * scale;
  }
}

}  // namespace bonetrack
