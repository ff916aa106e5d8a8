// Compiled before every other kernel file. No kernel uses local memory or barriers, so any work-group size
// gives the same result, and sums run in a fixed order.

// One window of one camera, for one pose. Matches View in gpu/drr.h.
typedef struct {
  float4 point;    // the first pixel's ray at the bone's depth, in voxels; w: steps from the source to there
  float4 step;     // one step along that ray; w: the depth of a step
  float4 step_dx;  // how the step changes from pixel to pixel
  float4 step_dy;
  int x, y, width, height;  // the window on the camera's grid
  int offset;               // of the window's pixels in a batch's planes
  int image_offset;         // of the window's first pixel in the radiographs
  int image_stride;
  int warp;  // 0, or 1 + its index among the batch's warps
} View;

// PoCL's own conversions of 16-vectors are not inlined, and cost more than the sampling.
#ifdef __clang__
#define CONVERT16(value, type) __builtin_convertvector(value, type)
#else
#define CONVERT16(value, type) convert_##type(value)
#endif

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define INLINE static inline __attribute__((always_inline))

INLINE float sum16(float16 v) {
  const float8 a = v.lo + v.hi;
  const float4 b = a.lo + a.hi;
  return (b.x + b.y) + (b.z + b.w);
}
