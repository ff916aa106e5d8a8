#pragma once
#include <cstdlib>
inline double Tune(const char* n, double v) {
  const char* t = getenv(n);
  return t ? atof(t) : v;
}
