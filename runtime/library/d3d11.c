// The public profiler for Direct3D 11, and memory figures from DXGI.
#include "framegate/d3d11.h"

#define COBJMACROS
#include <d3d11.h>
#include <dxgi1_4.h>

#include "library/library.h"
#include "timers/d3d11_timer.h"

// Spelled out, so that nothing of DirectX need be linked.
static const IID DXGI_DEVICE = {
    0x54ec77fa, 0x1377, 0x44e6, {0x8c, 0x32, 0x88, 0xfd, 0x5f, 0x44, 0xc8, 0x4c}};
static const IID DXGI_ADAPTER3 = {
    0x645967a4, 0x1392, 0x4310, {0xa7, 0x98, 0x80, 0x53, 0xce, 0x3e, 0x93, 0xfd}};

static bool read_heaps(void *self, fg_heaps *heaps, fg_error *error) {
  IDXGIAdapter3 *adapter = self;
  if (!adapter) return fg_fail(error, FG_UNAVAILABLE, "memory figures need Windows 10's DXGI 1.4");
  const DXGI_MEMORY_SEGMENT_GROUP groups[] = {DXGI_MEMORY_SEGMENT_GROUP_LOCAL,
                                              DXGI_MEMORY_SEGMENT_GROUP_NON_LOCAL};
  heaps->count = FG_COUNT(groups);
  for (size_t i = 0; i < heaps->count; i++) {
    DXGI_QUERY_VIDEO_MEMORY_INFO info;
    HRESULT result = IDXGIAdapter3_QueryVideoMemoryInfo(adapter, 0, groups[i], &info);
    if (FAILED(result))
      return fg_fail(error, FG_UNAVAILABLE, "QueryVideoMemoryInfo failed with 0x%08lx",
                     (unsigned long)result);
    heaps->items[i] = (fg_stream_heap){.usage = info.CurrentUsage,
                                       .budget = info.Budget,
                                       .local = groups[i] == DXGI_MEMORY_SEGMENT_GROUP_LOCAL};
  }
  return true;
}

static void destroy(void *self) {
  IDXGIAdapter3 *adapter = self;
  if (adapter) IDXGIAdapter3_Release(adapter);
}

static const fg_api D3D11 = {.name = "d3d11", .read_heaps = read_heaps, .destroy = destroy};

static void describe(ID3D11Device *device, fg_profiler_setup *setup) {
  unsigned level = ID3D11Device_GetFeatureLevel(device);
  snprintf(setup->version, sizeof setup->version, "Direct3D 11, feature level %u_%u", level >> 12,
           (level >> 8) & 15);

  IDXGIDevice *dxgi = NULL;
  IDXGIAdapter *adapter = NULL;
  if (FAILED(ID3D11Device_QueryInterface(device, &DXGI_DEVICE, (void **)&dxgi))) return;
  HRESULT result = IDXGIDevice_GetAdapter(dxgi, &adapter);
  IDXGIDevice_Release(dxgi);
  if (FAILED(result)) return;

  DXGI_ADAPTER_DESC found;
  if (SUCCEEDED(IDXGIAdapter_GetDesc(adapter, &found))) {
    WideCharToMultiByte(CP_UTF8, 0, found.Description, -1, setup->renderer,
                        sizeof setup->renderer - 1, NULL, NULL);
    snprintf(setup->vendor, sizeof setup->vendor, "0x%04x", found.VendorId);
  }
  if (FAILED(IDXGIAdapter_QueryInterface(adapter, &DXGI_ADAPTER3, &setup->self)))
    setup->self = NULL;
  IDXGIAdapter_Release(adapter);
}

static bool make_setup(const fg_d3d11_desc *desc, fg_profiler_setup *setup, fg_error *error) {
  if (!desc->device) return fg_fail(error, FG_INVALID, "device is needed");
  *setup =
      (fg_profiler_setup){.api = &D3D11, .mode = FG_BOUNDARY_ASYNC, .max_entries = FG_MAX_ENTRIES};
  if (!fg_d3d11_timer_create(&setup->timer, desc->device, error)) return false;
  describe(desc->device, setup);
  return true;
}

fg_profiler *fg_d3d11_create(const fg_d3d11_desc *desc) {
  fg_profiler_setup setup;
  fg_error error;
  if (FG_CHECK_DESC(desc, &error) && make_setup(desc, &setup, &error))
    return fg_library_create(&setup, __func__);
  fg_library_fail(__func__, error.message);
  return NULL;
}
