#pragma once

#include "core/image.h"

namespace bonetrack {

// How a radiograph's values become greys on a screen.
struct Tone {
  float black = 0;
  float white = 65535;
  float lift = 0;  // a share x of the range shows as x (1 + lift) / (1 + lift x)

  float Grey(float value) const;  // from 0 to 1
};

// Uses the whole range, and lifts a dark limb to about mid-grey.
Tone ToneFor(const Radiograph& image);

}  // namespace bonetrack
