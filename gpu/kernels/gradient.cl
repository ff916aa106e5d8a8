// The patch gradient correlation and its derivatives; docs/method.md has the formulas. A view is whole patches
// with a halo. Its planes are the bone's DRR, its depth moment, the DRR with its neighbours, and pixel weights.

#define PATCH 16
#define HALO 2

// These three match gpu/gradient_batch.h.
typedef struct {
  float4 ray;    // x / z and y / z of the first pixel's ray, and their change per pixel
  float4 lever;  // that ray's offset from the bone's centre, at the bone's depth, and its change per pixel
  int view, first_patch, first_link, links, first_mask, masks, by_likelihood, unused;
} Scored;

typedef struct {
  int view, hides;
} Link;

typedef struct {
  float x, y, xx, xy, yy, unused;
} Ellipse;

INLINE float neighbour_at(__global const float* planes, __global const View* view, int x, int y) {
  x -= view->x;
  y -= view->y;
  return x >= 0 && y >= 0 && x < view->width && y < view->height ? planes[view->offset + y * view->width + x] : 0;
}

__kernel void compose(__global const View* views, __global const Scored* all_scored, __global const Link* links,
                      __global const Ellipse* masks, int plane_size, __global float* planes) {
  const Scored scored = all_scored[get_global_id(2)];
  const View view = views[scored.view];
  const int first = get_global_id(0) * LANES, row = get_global_id(1), y = view.y + row;
  if (first >= view.width || row >= view.height) return;
  const int count = MIN(LANES, view.width - first);
  __global float* own = planes + view.offset + row * view.width + first;
  float sum[LANES], weight[LANES];
  for (int i = 0; i < LANES; ++i) {
    sum[i] = i < count ? own[i] : 0;
    weight[i] = 1;
  }
  for (int n = 0; n < scored.links; ++n) {
    const Link link = links[scored.first_link + n];
    __global const View* other = views + link.view;
    for (int i = 0, x = view.x + first; i < count; ++i, ++x) {
      if (!link.hides) {
        sum[i] += neighbour_at(planes, other, x, y);
        continue;
      }
      const float metal = neighbour_at(planes, other, x - 1, y - 1) + neighbour_at(planes, other, x + 1, y - 1) +
                          neighbour_at(planes, other, x - 1, y + 1) + neighbour_at(planes, other, x + 1, y + 1);
      weight[i] *= MAX(1 - metal, 0.0f);
    }
  }
  for (int n = 0; n < scored.masks; ++n) {
    const Ellipse mask = masks[scored.first_mask + n];
    for (int i = 0; i < LANES; ++i) {
      const float u = view.x + first + i - mask.x, v = y - mask.y;
      const float outside = mask.xx * u * u + 2 * mask.xy * u * v + mask.yy * v * v - 1;
      // Never quite 0: a bone that really ends flat has nothing else to hold it lengthwise.
      weight[i] *= MIN(MAX(outside, 0.003f), 1.0f);
    }
  }
  for (int i = 0; i < count; ++i) {
    own[2 * plane_size + i] = sum[i];
    own[3 * plane_size + i] = weight[i];
  }
}

// Weighted sums over a patch. s is the gradient of the composed DRR, p of the bone's own, r of the radiograph,
// and J the change of p with the six motions.
enum { N, S_X, S_Y, R_X, R_Y, P_X, P_Y, SS, RR, SR, PP, PS, PR, PP_ALL, VALUE_SUMS };
enum { J_X = VALUE_SUMS, J_Y = J_X + 6, JS = J_Y + 6, JR = JS + 6, JJ = JR + 6, ALL_SUMS = JJ + 21 };

// A work-item sums one column of a patch, or all 16 as one vector on a processor.
#if LANES == 16
typedef float16 Lane;
typedef float16 __attribute__((aligned(4))) LooseFloats;
typedef ushort16 __attribute__((aligned(2))) LooseWords;
#define LOAD(p) (*(__global const LooseFloats*)(p))
#define LOAD_WORDS(p) CONVERT16(*(__global const LooseWords*)(p), float16)
#define LANE_INDEX (float16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
#define PARTS 1
#define PART(v) sum16(v)
#define WHOLE(sums, index) (sums)[index]
#else
typedef float Lane;
#define LOAD(p) (*(p))
#define LOAD_WORDS(p) (float)(*(p))
#define LANE_INDEX 0.0f
#define PARTS PATCH
#define PART(v) (v)
#define WHOLE(sums, index) sum16(((__global const float16*)(sums))[index])
#endif

// A row of a 3 x 3 stencil: its smoothed value, slope and curvature along x.
typedef struct {
  Lane value, slope, curve;
} Row;

INLINE Row make_row(Lane left, Lane middle, Lane right) {
  const Row row = {0.25f * (left + right) + 0.5f * middle, 0.5f * (right - left), left + right - 2 * middle};
  return row;
}

#define ROW(p) make_row(LOAD((p)-1), LOAD(p), LOAD((p) + 1))
#define DX(r) (0.25f * (r[0].slope + r[2].slope) + 0.5f * r[1].slope)
#define DY(r) (0.5f * (r[2].value - r[0].value))
#define DXX(r) (0.25f * (r[0].curve + r[2].curve) + 0.5f * r[1].curve)
#define DXY(r) (0.5f * (r[2].slope - r[0].slope))
#define DYY(r) (r[0].value + r[2].value - 2 * r[1].value)
#define PUSH(r, next) r[0] = r[1], r[1] = r[2], r[2] = next

// How an image changes with a shift and a turn of the bone, in camera axes, from the spatial gradients g of the
// image and h of its depth moment.
INLINE void motion(Lane gx, Lane gy, Lane hx, Lane hy, Lane a, float b, Lane lever_x, float lever_y, Lane* j) {
  const Lane gz = -(a * gx + b * gy), hz = -(a * hx + b * hy);
  j[0] = -gx;
  j[1] = -gy;
  j[2] = -gz;
  j[3] = hy - b * hz - lever_y * gz;
  j[4] = lever_x * gz + a * hz - hx;
  j[5] = lever_y * gx - lever_x * gy + b * hx - a * hy;
}

INLINE void sum_columns(__global const View* views, __global const Scored* all_scored, __global const float* planes,
                        int plane_size, __global const ushort* images, __global float* sums, const int count) {
  const Scored scored = all_scored[get_global_id(2)];
  const View view = views[scored.view];
  const int across = view.width / PATCH, column = get_global_id(0) * LANES, band = get_global_id(1);
  if (column >= across * PATCH || band >= view.height / PATCH) return;
  sums += (size_t)(scored.first_patch + band * across + column / PATCH) * count * PARTS + column % PARTS;
  const int x = column + HALO, top = band * PATCH + HALO;
  __global const float* own = planes + view.offset + (top - 1) * view.width + x;
  __global const ushort* image = images + view.image_offset + (top - 1) * view.image_stride + x;

#if LANES == 16
  Lane matter = 0;
  for (int i = 0; i < PATCH + 2; ++i) matter += LOAD(own + i * view.width) * LOAD(own + i * view.width);
  if (sum16(matter) == 0) {
    for (int k = 0; k < count; ++k) sums[k] = 0;
    return;
  }
#endif

  Lane sum[ALL_SUMS];
#pragma unroll
  for (int k = 0; k < ALL_SUMS; ++k) sum[k] = 0;
  const Row none = {0, 0, 0};
  Row p[3] = {none, none, none}, q[3] = {none, none, none}, s[3] = {none, none, none}, r[3] = {none, none, none};
  Lane least[3] = {0, 0, 0};  // of the radiograph, where 0 marks a pixel without data
  const Lane a = scored.ray.x + scored.ray.z * ((float)x + LANE_INDEX);
  const Lane lever_x = scored.lever.x + scored.lever.z * ((float)x + LANE_INDEX);
  const float per_x = 1 / scored.lever.z, per_y = 1 / scored.lever.w;

  for (int i = -2; i < PATCH; ++i, own += view.width, image += view.image_stride) {
    const Lane left = LOAD_WORDS(image - 1), middle = LOAD_WORDS(image), right = LOAD_WORDS(image + 1);
    const Lane lower = MIN(left, right);
    PUSH(least, MIN(lower, middle));
    PUSH(r, make_row(left, middle, right));
    PUSH(p, ROW(own));
    PUSH(s, ROW(own + 2 * plane_size));
    if (count == ALL_SUMS) PUSH(q, ROW(own + plane_size));
    if (i < 0) continue;

    const Lane wanted = LOAD(own + 3 * plane_size - view.width);
    const Lane m = least[0] * least[1] * least[2] > 0 ? wanted : (Lane)0;
    const Lane sx = DX(s), sy = DY(s), rx = DX(r), ry = DY(r), px = DX(p), py = DY(p);
    sum[N] += m;
    sum[S_X] += m * sx;
    sum[S_Y] += m * sy;
    sum[R_X] += m * rx;
    sum[R_Y] += m * ry;
    sum[P_X] += m * px;
    sum[P_Y] += m * py;
    sum[SS] += m * (sx * sx + sy * sy);
    sum[RR] += m * (rx * rx + ry * ry);
    sum[SR] += m * (sx * rx + sy * ry);
    sum[PP] += m * (px * px + py * py);
    sum[PS] += m * (px * sx + py * sy);
    sum[PR] += m * (px * rx + py * ry);
    sum[PP_ALL] += wanted * (px * px + py * py);
    if (count != ALL_SUMS) continue;

    const float b = scored.ray.y + scored.ray.w * (top + i), lever_y = scored.lever.y + scored.lever.w * (top + i);
    Lane jx[6], jy[6];
    motion(DXX(p) * per_x, DXY(p) * per_y, DXX(q) * per_x, DXY(q) * per_y, a, b, lever_x, lever_y, jx);
    motion(DXY(p) * per_x, DYY(p) * per_y, DXY(q) * per_x, DYY(q) * per_y, a, b, lever_x, lever_y, jy);
    jx[5] -= py * (scored.lever.z * per_y);  // a turn in the image plane also turns the gradient
    jy[5] += px * (scored.lever.w * per_x);
#pragma unroll
    for (int k = 0; k < 6; ++k) {
      const Lane mx = m * jx[k], my = m * jy[k];
      sum[J_X + k] += mx;
      sum[J_Y + k] += my;
      sum[JS + k] += mx * sx + my * sy;
      sum[JR + k] += mx * rx + my * ry;
#pragma unroll
      for (int l = 0; l < 6; ++l) {
        if (l <= k) sum[JJ + k * (k + 1) / 2 + l] += mx * jx[l] + my * jy[l];
      }
    }
  }
#pragma unroll
  for (int k = 0; k < ALL_SUMS; ++k) {
    if (k < count) sums[k * PARTS] = PART(sum[k]);
  }
}

__kernel void patch_values(__global const View* views, __global const Scored* scored, __global const float* planes,
                           int plane_size, __global const ushort* images, __global float* sums) {
  sum_columns(views, scored, planes, plane_size, images, sums, VALUE_SUMS);
}

__kernel void patch_slopes(__global const View* views, __global const Scored* scored, __global const float* planes,
                           int plane_size, __global const ushort* images, __global float* sums) {
  sum_columns(views, scored, planes, plane_size, images, sums, ALL_SUMS);
}

// Matches GradientTotals in gpu/gradient_batch.h.
enum { WEIGHT, MATCH, GAIN_WEIGHT, GAIN, GAIN_SQUARE, SEEN, ALL, VALUE_TERMS };
enum { SLOPE = VALUE_TERMS, HESSIAN = SLOPE + 6, SCATTER = HESSIAN + 21, AGREE = SCATTER + 21, STRAIN, ALL_TERMS };

// Each patch's share of its view's totals.
__kernel void patch_terms(__global const View* views, __global const Scored* all_scored, __global const float* sums,
                          int slopes, __global float* terms) {
  const Scored scored = all_scored[get_global_id(2)];
  const int patch = get_global_id(0);
  if (patch >= (views[scored.view].width / PATCH) * (views[scored.view].height / PATCH)) return;
  sums += (size_t)(scored.first_patch + patch) * (slopes ? ALL_SUMS : VALUE_SUMS) * PARTS;
  terms += (size_t)(scored.first_patch + patch) * (slopes ? ALL_TERMS : VALUE_TERMS);

  const float n = WHOLE(sums, N), per_n = 1 / MAX(n, 1e-6f);
  const float2 s = (float2)(WHOLE(sums, S_X), WHOLE(sums, S_Y)), r = (float2)(WHOLE(sums, R_X), WHOLE(sums, R_Y));
  const float2 p = (float2)(WHOLE(sums, P_X), WHOLE(sums, P_Y));
  const float raw_pp = WHOLE(sums, PP), raw_ss = WHOLE(sums, SS), raw_rr = WHOLE(sums, RR);
  // The floors keep rounding errors, and the last wisp of a shadow, from being correlated.
  const float ss = raw_ss - dot(s, s) * per_n + 1e-4f * raw_ss + 1e-4f;
  const float rr = raw_rr - dot(r, r) * per_n + 1e-4f * raw_rr + n + 1;
  const float per_s = 1 / sqrt(ss), per_r = 1 / sqrt(rr);
  const float sr = WHOLE(sums, SR) - dot(s, r) * per_n, rho = sr * per_s * per_r;
  const float pp = MAX(raw_pp - dot(p, p) * per_n, 0.0f), strength = sqrt(pp);
  const float positive = MAX(rho, 0.0f);

  // The match is the partial correlation, given the neighbours' gradient o = s - p. Otherwise a wrong pose would
  // score well by hiding behind a neighbour.
  const float ps = WHOLE(sums, PS) - dot(p, s) * per_n, pr = WHOLE(sums, PR) - dot(p, r) * per_n;
  const float per_oo = 1 / (MAX(ss - 2 * ps + pp, 0.0f) + 0.02f * ss), op = ps - pp, orr = sr - pr;
  const float own_pp = MAX(pp - op * op * per_oo, 0.0f) + 1e-4f * raw_pp + 1e-4f;
  const float own = (pr - op * orr * per_oo) / sqrt(own_pp * MAX(rr - orr * orr * per_oo, 0.01f * rr));
  terms[WEIGHT] = strength;
  terms[MATCH] = strength * own;
  const float gain = (pr - op * orr * per_oo) / own_pp;
  terms[GAIN] = own_pp * gain;
  terms[GAIN_SQUARE] = own_pp * gain * gain;
  terms[GAIN_WEIGHT] = own_pp;
  terms[SEEN] = sqrt(raw_pp);
  terms[ALL] = sqrt(WHOLE(sums, PP_ALL));
  if (!slopes) return;

  // A patch's likelihood, with its own unknown noise, is (1 - rho^2)^(-n/2).
  const float weight = scored.by_likelihood ? n * positive / (1.02f - rho * rho) : strength;
  float2 j[6];
  float along[6], slope[6], curvature[3];
#pragma unroll
  for (int k = 0; k < 6; ++k) {
    j[k] = (float2)(WHOLE(sums, J_X + k), WHOLE(sums, J_Y + k));
    along[k] = (WHOLE(sums, JS + k) - dot(j[k], s) * per_n) * per_s;
    slope[k] = weight * per_s * (rho * along[k] - (WHOLE(sums, JR + k) - dot(j[k], r) * per_n) * per_r);
    terms[SLOPE + k] = slope[k];
#pragma unroll
    for (int l = 0; l < 6; ++l) {
      if (l > k) continue;
      const int entry = k * (k + 1) / 2 + l;
      const float across = WHOLE(sums, JJ + entry) - dot(j[k], j[l]) * per_n - along[k] * along[l];
      terms[HESSIAN + entry] = weight * MAX(rho, 0.15f) * across / ss;
      if (entry < 3) curvature[entry] = weight * MAX(rho, 0.15f) * across / ss;
      terms[SCATTER + entry] = slope[k] * slope[l];
    }
  }

  // How many pixels this patch would slide, across its edges, if it were free of the rest of the bone.
  const float per_trace = 1 / MAX(curvature[0] + curvature[2], 1e-20f);
  const float xx = curvature[0] * per_trace + 0.05f, xy = curvature[1] * per_trace, yy = curvature[2] * per_trace + 0.05f;
  const float u = slope[0] * per_trace / scored.lever.z, v = slope[1] * per_trace / scored.lever.z;
  const float slide = (yy * u * u - 2 * xy * u * v + xx * v * v) / (xx * yy - xy * xy);
  terms[AGREE] = strength * positive;
  terms[STRAIN] = strength * positive * (slide >= 0 && slide < 1 ? sqrt(slide) : 1);
}

__kernel void view_totals(__global const View* views, __global const Scored* all_scored, __global const float* terms,
                          int count, __global float* totals) {
  const int term = get_global_id(0), index = get_global_id(2);
  if (term >= count) return;
  const Scored scored = all_scored[index];
  const int patches = (views[scored.view].width / PATCH) * (views[scored.view].height / PATCH);
  terms += (size_t)scored.first_patch * count + term;
  float total = 0;
#pragma unroll 8
  for (int patch = 0; patch < patches; ++patch) total += terms[patch * count];
  totals[index * count + term] = total;
}
