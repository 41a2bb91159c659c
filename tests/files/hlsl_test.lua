-- HLSL and SPIR-V files. glslc compiles both.

local context = require "framegate.measure.context"
local fg = require "framegate"
local helpers = require "gfx_support"
local run_options = require "framegate.measure.run_options"
local scratch = require "scratch"
local support = require "support"
local workload = require "framegate.measure.workload"
local gfx, holds, refuses = fg.gfx, helpers.holds, support.refuses

local GEOMETRY = { requires = { "compute", "geometry" } }

local function test(name, body)
  return helpers.test(name, helpers.COMPUTE, body)
end

local function floats(...)
  return gfx.buffer { data = gfx.pack("f32", { ... }) }
end

local function kernel(declarations, body)
  local text = "RWStructuredBuffer<float> Out;\n%s\n[numthreads(1, 1, 1)] void main() { %s; }"
  return gfx.shader { compute = text:format(declarations, body), entry = "main" }
end

local function computes(expected, shader, uniforms)
  uniforms.Out = gfx.buffer { size = 4 * #expected }
  gfx.dispatch { shader = shader, groups = { 1, 1, 1 }, uniforms = uniforms }
  holds(uniforms.Out, "f32", expected)
end

test("HLSL's remainders have the sign of the dividend", function()
  local body = "Out[0] = fmod(a, b); Out[1] = a % b; Out[2] = int(a) % int(b); Out[3] = b % a"
  computes({ -1, -1, -1, 3 }, kernel("float a, b;", body), { a = -7, b = 3 })
end)

helpers.test("SV_InstanceID counts from 0", { requires = "indirect_instance_id" }, function()
  local target, texture = helpers.sheet(1, 1)
  local shader = gfx.shader {
    vertex = [[
      float4 main(uint id : SV_InstanceID, out float value : VALUE) : SV_Position {
        value = id + 0.5;
        return float4(0, 0, 0, 1);
      }]],
    fragment = "float4 main(float value : VALUE) : SV_Target { return value; }",
    entry = "main",
  }
  local arguments = gfx.buffer { data = gfx.pack("u32", { 1, 2, 0, 5 }) }
  gfx.pass({ target = target }, function()
    gfx.draw { shader = shader, primitive = "points", blend = "add", indirect = arguments }
  end)
  holds(texture, "f32", { 2 })
end)

local SPRITE = [[
#include "lib/common.hlsli"
struct Vertex { float2 corner : POSITION; float shade : COLOR; };
struct Made { float4 position : SV_Position; float shade : COLOR0; float moved : TEXCOORD1; };
struct Taken { float moved : TEXCOORD1; float shade : color; };
float4x4 transform;
float2x3 wide;
Texture2D input;
Texture2D unused;
SamplerState sampling;
Made VS(Vertex vertex) {
  Made made;
  made.position = float4(vertex.corner, 0, 1);
  made.shade = vertex.shade;
  made.moved = mul(transform, float4(0, 0, 0, 1)).x;
  return made;
}
float4 PS(Taken taken) : SV_Target {
  return float4(taken.shade * GAIN, taken.moved, wide[0][2], twice(input.Sample(sampling, 0).r));
}
]]

test("HLSL keeps its names, connects stages by semantic, and takes matrices by column", function()
  local folder <close> = scratch.folder {
    ["sprite.hlsl"] = SPRITE,
    ["lib/common.hlsli"] = "float twice(float x) { return 2 * x; }",
  }
  local file = folder:file "sprite.hlsl"
  local entry = { vertex = "VS", fragment = "PS" }
  local shader =
    gfx.shader { vertex = file, fragment = file, entry = entry, defines = { GAIN = 3 } }
  local attributes = {
    corner = { data = { -1, -1, 3, -1, -1, 3 }, components = 2 },
    shade = { data = { 2, 2, 2 }, components = 1 },
  }
  local texture = gfx.texture { size = { 1, 1 }, format = "r32f", data = gfx.pack("f32", { 4 }) }
  local uniforms = {
    transform = { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 7, 0, 0, 1 },
    wide = { 11, 21, 12, 22, 13, 23 },
    input = texture,
    unused = texture,
  }
  local target, result = helpers.sheet(1, 1, "rgba32f")
  gfx.pass({ target = target }, function()
    gfx.draw { shader = shader, mesh = gfx.mesh { attributes = attributes }, uniforms = uniforms }
  end)
  holds(result, "f32", { 6, 7, 13, 8 }, 1e-5)
end)

helpers.test("a geometry shader in HLSL passes values on by semantic", GEOMETRY, function()
  local source = [[
    struct Seed { float shade : COLOR; };
    struct Made { float4 position : SV_Position; float shade : COLOR; };
    Seed VS() { Seed seed = { 4 }; return seed; }
    [maxvertexcount(3)] void GS(triangle Seed seeds[3], inout TriangleStream<Made> stream) {
      for (int i = 0; i < 3; i++) {
        Made made = { float4(float2(i == 1, i == 2) * 4 - 1, 0, 1), seeds[i].shade + 1 };
        stream.Append(made);
      }
    }
    float4 PS(float shade : COLOR) : SV_Target { return shade; }]]
  local entry = { vertex = "VS", geometry = "GS", fragment = "PS" }
  local shader = gfx.shader { vertex = source, geometry = source, fragment = source, entry = entry }
  holds(helpers.evaluate(shader), "f32", { 5, 5, 5, 5 }, 1e-5)
end)

test("buffers of one type keep their own names, and Direct3D's offsets", function()
  local shader = kernel(
    [[struct Body { float3 position; float mass; float2x2 turn; };
      StructuredBuffer<Body> First, Second;
      ByteAddressBuffer Raw;
      cbuffer Settings { float2 a : packoffset(c0); float b : packoffset(c0.z); float4 c : packoffset(c2); };]],
    [[Out[0] = First[1].mass; Out[1] = Second[0].turn[0][1]; Out[2] = asfloat(Raw.Load(4));
      Out[3] = b; Out[4] = c.y]]
  )
  local counting = floats(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
  local uniforms = { First = counting, Raw = counting, Settings = counting }
  uniforms.Second = floats(0, 0, 0, 0, 20, 21, 22, 23)
  computes({ 11, 22, 1, 2, 9 }, shader, uniforms)
  refuses('"b" is part of block Settings', computes, { 0 }, shader, { b = 1 })
end)

test("an append buffer's counter is a buffer of its own", function()
  local shader = kernel("AppendStructuredBuffer<float> List;", "List.Append(5); Out[0] = 1")
  local list, counter = floats(0, 0), gfx.buffer { data = gfx.pack("u32", { 1 }) }
  computes({ 1 }, shader, { List = list, ["List.counter"] = counter })
  holds(list, "f32", { 0, 5 })
  holds(counter, "u32", { 2 })
end)

test("a buffer that Direct3D would lay out otherwise is refused", function()
  for _, case in ipairs {
    {
      "tbuffer T { float a[2]; };",
      "a[1]",
      'stride of "a" is 16 bytes in Direct3D, but would be 4',
    },
    {
      "StructuredBuffer<float3> B;",
      "B[0].x",
      'stride of "B" is 12 bytes in Direct3D, but would be 16',
    },
    {
      "struct S { float3 a; float b; float3 c; }; StructuredBuffer<S> B;",
      "B[0].b",
      'stride of "B" is 28 bytes in Direct3D, but would be 32',
    },
    {
      "struct S { float a; float4 b; }; StructuredBuffer<S> B;",
      "B[0].a",
      'offset of "b" is 4 bytes in Direct3D, but would be 16',
    },
    {
      "cbuffer C { float a[2]; float b; };",
      "b",
      'offset of "b" is 20 bytes in Direct3D, but would be 32',
    },
    {
      "cbuffer C { float3x3 m; float b; };",
      "b",
      'offset of "b" is 44 bytes in Direct3D, but would be 48',
    },
  } do
    refuses(case[3], kernel, case[1], "Out[0] = " .. case[2])
  end
end)

test(
  "an image that is only written has its texture's format; one that is read must match",
  function()
    local image = gfx.texture { size = { 1, 1 }, format = "rgba8" }
    local declared = "RWTexture2D<unorm float4> Image;"
    local writes = kernel(declared, "Image[uint2(0, 0)] = float4(1, 0, 0.2, 1); Out[0] = 1")
    computes({ 1 }, writes, { Image = image })
    holds(image, "u8", { 255, 0, 51, 255 })
    local read = "Out[0] = Image[uint2(0, 0)].r"
    refuses(
      "is an image of format rgba32f",
      computes,
      { 1 },
      kernel(declared, read),
      { Image = image }
    )
    computes({ 1 }, kernel("[[spv::format_rgba8]] " .. declared, read), { Image = image })
  end
)

test("SampleCmp makes a shadow sampler", function()
  local shader = kernel(
    "Texture2D<float> Depth; SamplerComparisonState compare;",
    "Out[0] = Depth.SampleCmpLevelZero(compare, 0.5, 0.25); Out[1] = Depth.SampleCmpLevelZero(compare, 0.5, 0.75)"
  )
  local depth = gfx.texture { size = { 1, 1 }, format = "depth32f" }
  gfx.pass { target = gfx.target { depth = depth }, clear = { depth = 0.5 } }
  computes({ 1, 0 }, shader, { Depth = depth })
end)

test("a mistake in HLSL is shown at its file and line", function()
  local folder <close> = scratch.folder {
    ["main.hlsl"] = '#include "part.hlsli"\n[numthreads(1, 1, 1)] void CS() { f(); }',
    ["part.hlsli"] = "// a part\nfloat f() { return nothing; }",
    ["fine.hlsl"] = "[numthreads(1, 1, 1)] void CS() {}",
    ["plain.comp"] = "layout(local_size_x = 1) in; void main() {}",
  }
  local raised = refuses(
    "part.hlsli:2: error: 'nothing'",
    gfx.shader,
    { compute = folder:file "main.hlsl", entry = "CS" }
  )
  assert(raised:find("float f() { return nothing; }", 1, true), raised)
  refuses("no function of the name in `entry`", gfx.shader, { compute = folder:file "fine.hlsl" })
  refuses("no entry but main", gfx.shader, { compute = folder:file "plain.comp", entry = "CS" })
end)

local SCALE = [[
  #version 450
  layout(local_size_x = 1) in;
  layout(set = 2, binding = 5) buffer Out { float values[]; };
  layout(push_constant) uniform Pushed { float low, gain; };
  void main() { values[0] = 3.0 * gain; }
]]

local function spirv_of(options)
  local folder <close> = scratch.folder { ["scale.comp"] = SCALE }
  assert(os.execute(("cd '%s' && glslc %s scale.comp -o scale.spv"):format(folder.path, options)))
  return folder:file("scale.spv"):read()
end

local function from_bytes(bytes, stage)
  local folder <close> = scratch.folder { ["scale.spv"] = bytes }
  return gfx.shader { [stage or "compute"] = folder:file "scale.spv" }
end

test("a .spv file runs, of any version, and with its names or without", function()
  for _, options in ipairs { "", "-g", "--target-env=vulkan1.2", "--target-env=vulkan1.3" } do
    computes({ 6 }, from_bytes(spirv_of(options)), { gain = 2 })
  end
  local out = floats(0)
  local uniforms = { set2_binding5 = out, offset4 = 2 }
  gfx.dispatch { shader = from_bytes(spirv_of "-O"), groups = { 1, 1, 1 }, uniforms = uniforms }
  holds(out, "f32", { 6 })
end)

test("a damaged .spv file is an error that names it", function()
  local whole = spirv_of ""
  refuses('no fragment entry point "main"; it has "main" (compute)', from_bytes, whole, "fragment")
  for _, bytes in ipairs {
    "",
    SCALE,
    whole:sub(1, 20),
    whole:sub(1, -2),
    whole:sub(1, -9),
    whole .. "x",
  } do
    local raised = refuses("it is not valid SPIR-V", from_bytes, bytes)
    assert(raised:find("scale.spv: ", 1, true), raised)
  end
end)

local function sorted_run(params, options)
  options = options or {}
  options.frames, options.warmup, options.size = 2, 0, { 32, 32 }
  return fg.run(fg.scenes.sort(params), options)
end

fg.test(
  "the scene sort sorts with shared memory or without, and notices a wrong result",
  helpers.COMPUTE,
  function()
    sorted_run({ count = 2048 }):budget {
      blocks = { dispatches = fg.exactly(1) },
      merge = { dispatches = fg.exactly(5) },
    }
    sorted_run({ count = 1024, shared = false }):budget { blocks = { dispatches = fg.exactly(45) } }
    refuses("count must be a power of two", sorted_run, { count = 1000 })

    local sort = fg.scenes.sort
    local spoilt = fg.scene {
      params = { count = 512, shared = true },
      setup = sort.setup,
      frame = function(state, frame)
        sort.frame(state, frame)
        state.keys:update(gfx.pack("u32", { 1 << 31 }), { offset = 4 * 300 })
      end,
      finish = sort.finish,
    }
    refuses("the sort is wrong: key 300 is", fg.run, spoilt, support.QUICK)
  end
)

fg.test(
  "flat_shader replaces a pixel shader, and keeps a vertex shader",
  helpers.COMPUTE,
  function()
    local source = [[
    struct Made { float4 position : SV_Position; float shade : COLOR; };
    float shade;
    Made VS(uint id : SV_VertexID) {
      Made made = { float4(float2(id == 1, id == 2) * 4 - 1, 0, 1), shade };
      return made;
    }
    float4 PS(Made made) : SV_Target { return made.shade; }]]
    local scene = fg.scene {
      setup = function()
        return gfx.shader {
          vertex = source,
          fragment = source,
          entry = { vertex = "VS", fragment = "PS" },
        }
      end,
      frame = function(shader)
        fg.section("paint", function()
          gfx.draw { shader = shader, uniforms = { shade = 0.2 } }
        end)
      end,
    }
    local function red_of(shown)
      local work = workload.of("the test", "the scene", shown)
      return work
        :measure(run_options.make_plan(work, support.QUICK, { api = context.settings.api })).picture.rgb
        :byte()
    end
    support.equal(
      { red_of(scene), red_of(fg.experiment(scene, { paint = "flat_shader" })) },
      { 51, 255 }
    )
    context.note_figure_read()
  end
)
