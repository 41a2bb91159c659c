// Conversions between doubles and the 16-bit floats of half-precision textures and buffers.
#pragma once

#include <math.h>
#include <stdint.h>

// IEEE half precision, rounded to nearest; what is too large becomes infinite.
static inline uint16_t fg_to_half(double value) {
  unsigned sign = signbit(value) ? 0x8000 : 0;
  if (isnan(value)) return 0x7E00;
  if (fabs(value) >= 65520) return (uint16_t)(sign | 0x7C00);
  int exponent = fabs(value) < 0x1p-14 ? -14 : ilogb(value);
  // The leading 1 of a normal number is 1024 here, and so adds one to the stored exponent.
  long significand = lrint(ldexp(fabs(value), 10 - exponent));
  return (uint16_t)(sign | (unsigned)((exponent + 14L) * 1024 + significand));
}

static inline double fg_from_half(uint16_t half) {
  int exponent = half >> 10 & 31;
  int fraction = half & 1023;
  double value;
  if (exponent == 31)
    value = fraction ? NAN : INFINITY;
  else if (exponent == 0)
    value = ldexp(fraction, -24);
  else
    value = ldexp(fraction + 1024, exponent - 25);
  return half & 0x8000 ? -value : value;
}
