// The Direct3D 11 part, for Windows or Wine. Faults are laid over the real context's GetData.
#include <framegate/d3d11.h>
#include <math.h>
#include <string.h>

#include "dxbc.h"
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

enum { TIMED_GROUPS = 256, TIMED_THREADS = TIMED_GROUPS * DXBC_THREADS, TURNS = 1000 };

static void bind_uints(void) {
  D3D11_UNORDERED_ACCESS_VIEW_DESC uints = {.Format = DXGI_FORMAT_R32_UINT,
                                            .ViewDimension = D3D11_UAV_DIMENSION_BUFFER,
                                            .Buffer.NumElements = TIMED_THREADS};
  ID3D11UnorderedAccessView *view;
  MUST(ID3D11Device_CreateUnorderedAccessView(d3d.device, d3d.buffers[0], &uints, &view));
  ID3D11DeviceContext_CSSetUnorderedAccessViews(d3d.context, 0, 1, &view, NULL);
}

static void check_values(uint32_t turns) {
  D3D11_BUFFER_DESC readable = {.ByteWidth = 4 * TIMED_THREADS,
                                .Usage = D3D11_USAGE_STAGING,
                                .CPUAccessFlags = D3D11_CPU_ACCESS_READ};
  D3D11_BOX part = {.right = readable.ByteWidth, .bottom = 1, .back = 1};
  ID3D11Resource *copy;
  D3D11_MAPPED_SUBRESOURCE mapped;
  MUST(ID3D11Device_CreateBuffer(d3d.device, &readable, NULL, (ID3D11Buffer **)&copy));
  ID3D11DeviceContext_CopySubresourceRegion(d3d.context, copy, 0, 0, 0, 0, d3d.buffers[0], 0,
                                            &part);
  MUST(ID3D11DeviceContext_Map(d3d.context, copy, 0, D3D11_MAP_READ, 0, &mapped));
  // The loop is linear in the thread's id, so one pass over it gives every thread's value.
  uint32_t slope = 1, offset = 0;
  for (uint32_t left = turns; left != 0; left--) {
    slope *= DXBC_FACTOR;
    offset = offset * DXBC_FACTOR + left;
  }
  for (uint32_t id = 0; id < TIMED_THREADS; id++)
    CHECK(((const uint32_t *)mapped.pData)[id] == slope * id + offset);
  ID3D11DeviceContext_Unmap(d3d.context, copy, 0);
  ID3D11Resource_Release(copy);
}

// The least of several frames, since a busy machine and the first frame's compiling only add time.
static double time_dispatch(fg_profiler *profiler, uint32_t turns) {
  dxbc code = dxbc_assemble(turns);
  ID3D11ComputeShader *shader;
  MUST(ID3D11Device_CreateComputeShader(d3d.device, code.words, 4 * code.count, NULL, &shader));
  ID3D11DeviceContext_CSSetShader(d3d.context, shader, NULL, 0);
  double least = INFINITY;
  for (int i = 0; i < 8; i++) {
    CHECK(fg_frame_begin(profiler));
    CHECK(fg_section_begin(profiler, "dispatch"));
    ID3D11DeviceContext_Dispatch(d3d.context, TIMED_GROUPS, 1, 1);
    CHECK(fg_section_end(profiler));
    CHECK(fg_frame_end(profiler));
    present(&d3d);
    const fg_frame *polled = next_frame(profiler);
    if (!polled->dropped) least = fmin(least, polled->root->children->duration);
  }
  CHECK(isfinite(least));
  check_values(turns);
  return least;
}

// On the device's own timestamps, so it comes before the hooks. The spec compares the two times.
static void check_dispatch(void) {
  fg_profiler *profiler = fg_d3d11_create(&(fg_d3d11_desc){.device = d3d.device});
  CHECK(profiler);
  bind_uints();
  double light = time_dispatch(profiler, TURNS), heavy = time_dispatch(profiler, 4 * TURNS);
  printf("a dispatch took %.3f ms, and 4 times the work %.3f ms\n", light, heavy);
  CHECK(light > 0);
  fg_profiler_destroy(profiler);
}

// Wine takes any checksum, but Windows does not. So ours is held against the compiler's, on pixel
// shaders of enough lengths for both kinds of padding.
static void check_checksum(void) {
  bool padded[2] = {false, false};
  for (int length = 1; length <= 64; length += 4) {
    char name[65] = {0}, source[160];
    memset(name, 'A', (size_t)length);
    sprintf(source, "float4 main(float4 color : %s) : SV_Target { return color; }", name);
    ID3DBlob *compiled;
    MUST(D3DCompile(source, strlen(source), "", NULL, NULL, "main", "ps_4_0", 0, 0, &compiled,
                    NULL));
    const void *theirs = ID3D10Blob_GetBufferPointer(compiled);
    size_t bytes = ID3D10Blob_GetBufferSize(compiled);
    dxbc code = {0};
    CHECK(bytes <= sizeof code.words);
    dxbc_add(&code, theirs, bytes);
    code.words[DXBC_CHECKSUM_AT] ^= 1;
    dxbc_sign(&code);
    CHECK(memcmp(code.words, theirs, bytes) == 0);
    padded[(code.count - DXBC_SUMMED_FROM) % 16 >= 14] = true;
    ID3D10Blob_Release(compiled);
  }
  CHECK(padded[0] && padded[1]);
}

static ULONG references(void) {
  ID3D11Device_AddRef(d3d.device);
  return ID3D11Device_Release(d3d.device);
}

int main(void) {
  d3d = open_engine();
  check_checksum();
  check_dispatch();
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
