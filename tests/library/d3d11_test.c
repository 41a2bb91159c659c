// The Direct3D 11 part, for Windows or Wine. Faults are laid over the real context's GetData.
#include <framegate/d3d11.h>
#include <math.h>
#include <string.h>

#include "setup/d3d11_setup.h"

#include <d3d11_1.h>

#define CHECK(condition) ((condition) ? (void)0 : quit(#condition))

static engine d3d;
static ID3D11DeviceContextVtbl real;
static struct {
  int disjoint; // how many frames to come
  UINT64 tick;  // of our own 24 MHz clock, so that Wine's cannot cause a drop
  bool pending;
  int reads, flushing_reads, begins;
} seen;

static HRESULT STDMETHODCALLTYPE get_data(ID3D11DeviceContext *context, ID3D11Asynchronous *query,
                                          void *data, UINT size, UINT flags) {
  if (!data) return real.GetData(context, query, data, size, flags);
  seen.reads++;
  seen.flushing_reads += flags == 0;
  HRESULT result = seen.pending ? S_FALSE : real.GetData(context, query, data, size, flags);
  if (result != S_OK) return result;
  if (size == sizeof(UINT64)) {
    *(UINT64 *)data = seen.tick += 24;
    return result;
  }
  D3D11_QUERY_DATA_TIMESTAMP_DISJOINT *clock = data;
  clock->Frequency = 24000000;
  clock->Disjoint |= seen.disjoint-- > 0;
  return result;
}

static void STDMETHODCALLTYPE begin(ID3D11DeviceContext *context, ID3D11Asynchronous *query) {
  seen.begins++;
  real.Begin(context, query);
}

static void hook_context(void) {
  static union {
    ID3D11DeviceContext1Vtbl whole;
    ID3D11DeviceContextVtbl calls;
  } hooked;
  real = *d3d.context->lpVtbl;
  memcpy(&hooked, d3d.context->lpVtbl, sizeof hooked);
  hooked.calls.GetData = get_data;
  hooked.calls.Begin = begin;
  d3d.context->lpVtbl = &hooked.calls;
}

static void frame(fg_profiler *profiler, int sections) {
  CHECK(fg_frame_begin(profiler));
  for (int i = 0; i < sections; i++) {
    CHECK(fg_section_begin(profiler, "part"));
    CHECK(fg_section_end(profiler));
  }
  CHECK(fg_frame_end(profiler));
}

// Frames are not given back, which destroying the profiler makes up for.
static const fg_frame *next_frame(fg_profiler *profiler) {
  CHECK(fg_profiler_wait(profiler));
  const fg_frame *polled = fg_frame_poll(profiler);
  CHECK(polled);
  return polled;
}

static void check_frequency(fg_profiler *profiler) {
  frame(profiler, 20);
  const fg_frame *polled = next_frame(profiler);
  CHECK(!polled->dropped);
  CHECK(seen.begins == 1);
  CHECK(fabs(polled->root->children->duration - 0.001) < 1e-9);
  CHECK(fabs(polled->root->duration - 0.041) < 1e-9);
}

static void check_disjoint_without_spinning(fg_profiler *profiler) {
  seen.pending = true;
  seen.reads = seen.flushing_reads = 0;
  for (int i = 0; i < 3; i++)
    frame(profiler, 1);
  CHECK(!fg_frame_poll(profiler));
  CHECK(seen.reads == 4);
  CHECK(seen.flushing_reads == 0);

  present(&d3d);
  seen.pending = false;
  seen.disjoint = 1;
  const char *dropped = next_frame(profiler)->dropped;
  CHECK(dropped);
  CHECK(strstr(dropped, "disturbed"));
  CHECK(!next_frame(profiler)->dropped);
  CHECK(!next_frame(profiler)->dropped);
  CHECK(fg_profiler_totals(profiler)->dropped == 1);
}

static void check_misuse(fg_profiler *profiler) {
  CHECK(fg_frame_begin(profiler));
  CHECK(!fg_frame_begin(profiler));
  CHECK(fg_frame_end(profiler));
  CHECK(next_frame(profiler)->dropped);
  CHECK(!next_frame(profiler)->dropped);
  CHECK(!fg_d3d11_create(&(fg_d3d11_desc){0}));
  CHECK(strstr(fg_last_error(), "device is needed"));
}

static void check_memory(fg_profiler *profiler) {
  const fg_heap *local = fg_profiler_memory(profiler);
  CHECK(local);
  CHECK(local->local);
  CHECK(local->budget > 0);
  CHECK(local->next);
  CHECK(!local->next->local);
  CHECK(!local->next->next);
}

static ULONG references(void) {
  ID3D11Device_AddRef(d3d.device);
  return ID3D11Device_Release(d3d.device);
}

int main(void) {
  d3d = open_engine();
  hook_context();
  ULONG before = references();
  fg_profiler *profiler = fg_d3d11_create(&(fg_d3d11_desc){.device = d3d.device});
  CHECK(profiler);
  check_frequency(profiler);
  check_disjoint_without_spinning(profiler);
  check_misuse(profiler);
  check_memory(profiler);
  fg_profiler_destroy(profiler);
  CHECK(references() == before);
  puts("all checks passed");
  return 0;
}
