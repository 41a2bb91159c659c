// A Direct3D 11 program that knows nothing of framegate. Each frame clears a window to blue, draws
// two red triangles over half of it, and presents with vsync.
#define COBJMACROS
#include <d3d11.h>
#include <d3dcompiler.h>

#include "setup/quit.h"

#define MUST(call) (SUCCEEDED(call) ? (void)0 : quit(#call))

enum { SIZE_IN_PIXELS = 200 };

static ID3DBlob *compile(const char *entry, const char *profile) {
  static const char SOURCE[] = "float4 place(float4 at : POSITION) : SV_Position { return at; }\n"
                               "float4 paint() : SV_Target { return float4(1, 0, 0, 1); }\n";
  ID3DBlob *code;
  MUST(D3DCompile(SOURCE, sizeof SOURCE - 1, "", NULL, NULL, entry, profile, 0, 0, &code, NULL));
  return code;
}

static void bind_triangle(ID3D11Device *device, ID3D11DeviceContext *context) {
  ID3DBlob *place = compile("place", "vs_4_0"), *paint = compile("paint", "ps_4_0");
  ID3D11VertexShader *vertex_shader;
  ID3D11PixelShader *pixel_shader;
  ID3D11InputLayout *layout;
  ID3D11Buffer *buffer;
  static const float corners[3][4] = {{-1, -1, 0, 1}, {-1, 1, 0, 1}, {1, 1, 0, 1}};
  D3D11_INPUT_ELEMENT_DESC position = {.SemanticName = "POSITION",
                                       .Format = DXGI_FORMAT_R32G32B32A32_FLOAT};
  D3D11_BUFFER_DESC vertices = {.ByteWidth = sizeof corners, .BindFlags = D3D11_BIND_VERTEX_BUFFER};
  MUST(ID3D11Device_CreateVertexShader(device, ID3D10Blob_GetBufferPointer(place),
                                       ID3D10Blob_GetBufferSize(place), NULL, &vertex_shader));
  MUST(ID3D11Device_CreatePixelShader(device, ID3D10Blob_GetBufferPointer(paint),
                                      ID3D10Blob_GetBufferSize(paint), NULL, &pixel_shader));
  MUST(ID3D11Device_CreateInputLayout(device, &position, 1, ID3D10Blob_GetBufferPointer(place),
                                      ID3D10Blob_GetBufferSize(place), &layout));
  MUST(ID3D11Device_CreateBuffer(device, &vertices, &(D3D11_SUBRESOURCE_DATA){.pSysMem = corners},
                                 &buffer));
  ID3D11DeviceContext_VSSetShader(context, vertex_shader, NULL, 0);
  ID3D11DeviceContext_PSSetShader(context, pixel_shader, NULL, 0);
  ID3D11DeviceContext_IASetInputLayout(context, layout);
  ID3D11DeviceContext_IASetVertexBuffers(context, 0, 1, &buffer, &(UINT){sizeof *corners},
                                         &(UINT){0});
  ID3D11DeviceContext_IASetPrimitiveTopology(context, D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
  D3D11_VIEWPORT whole = {.Width = SIZE_IN_PIXELS, .Height = SIZE_IN_PIXELS, .MaxDepth = 1};
  ID3D11DeviceContext_RSSetViewports(context, 1, &whole);
}

int main(void) {
  DXGI_SWAP_CHAIN_DESC window = {
      .BufferDesc = {SIZE_IN_PIXELS, SIZE_IN_PIXELS, .Format = DXGI_FORMAT_R8G8B8A8_UNORM},
      .SampleDesc.Count = 1,
      .BufferUsage = DXGI_USAGE_RENDER_TARGET_OUTPUT,
      .BufferCount = 1,
      .OutputWindow = CreateWindowA("static", "", WS_POPUP | WS_VISIBLE, 0, 0, SIZE_IN_PIXELS,
                                    SIZE_IN_PIXELS, NULL, NULL, NULL, NULL),
      .Windowed = TRUE};
  IDXGISwapChain *swap_chain;
  ID3D11Device *device;
  ID3D11DeviceContext *context;
  ID3D11Resource *back_buffer;
  ID3D11RenderTargetView *view;
  MUST(D3D11CreateDeviceAndSwapChain(NULL, D3D_DRIVER_TYPE_HARDWARE, NULL, 0, NULL, 0,
                                     D3D11_SDK_VERSION, &window, &swap_chain, &device, NULL,
                                     &context));
  MUST(IDXGISwapChain_GetBuffer(swap_chain, 0, &IID_ID3D11Texture2D, (void **)&back_buffer));
  MUST(ID3D11Device_CreateRenderTargetView(device, back_buffer, NULL, &view));
  bind_triangle(device, context);
  for (;;) {
    ID3D11DeviceContext_OMSetRenderTargets(context, 1, &view, NULL);
    ID3D11DeviceContext_ClearRenderTargetView(context, view, ((const float[]){0, 0, 1, 1}));
    ID3D11DeviceContext_Draw(context, 3, 0);
    ID3D11DeviceContext_Draw(context, 3, 0);
    MUST(IDXGISwapChain_Present(swap_chain, 1, 0));
  }
}
