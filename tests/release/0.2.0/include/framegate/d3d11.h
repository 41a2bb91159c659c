// A profiler for the immediate context of a Direct3D 11 device. Every call on the profiler uses
// that context, so it needs the same care with threads.
#ifndef FRAMEGATE_D3D11_H
#define FRAMEGATE_D3D11_H

#include "framegate.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct fg_d3d11_desc {
  struct ID3D11Device *device; // required; the profiler holds a reference
  void *reserved[8];
} fg_d3d11_desc;

FG_API fg_profiler *fg_d3d11_create(const fg_d3d11_desc *desc);

#ifdef FG_DISABLE
FG_API fg_profiler *fg_d3d11_create(const fg_d3d11_desc *desc) {
  return fg_disabled_profiler(desc);
}
#endif

#ifdef __cplusplus
}
#endif

#endif
