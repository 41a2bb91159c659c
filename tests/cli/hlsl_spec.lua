-- Which program compiles HLSL, and what a scene that has HLSL depends on.

local support = require "tests.cli.support"

local PROFILE = "$FG profile scene.lua --frames 2 --warmup 0 --size 8x8"

local SCENE = [[
  local fg = require "framegate"
  return fg.scene {
    setup = function()
      local read = require("framegate.util.files").listen(function(path) print("read " .. path) end)
      local shader = fg.gfx.shader { fragment = fg.file "paint.hlsl", entry = "PS" }
      read:close()
      return shader
    end,
    frame = function(shader) fg.gfx.draw { shader = shader } end,
  }]]

local function project(dxc)
  return support.folder {
    ["scene.lua"] = SCENE,
    ["paint.hlsl"] = '#include "tint.hlsli"\nfloat4 PS() : SV_Target { return TINT; }',
    ["tint.hlsli"] = "#define TINT 0.5",
    ["bin/dxc"] = dxc and "#!/bin/sh\n" .. dxc,
  }
end

local WITH_DXC = 'chmod +x bin/dxc && HERE="$PWD" PATH="bin:$PATH" '

describe("HLSL", function()
  it("counts its includes as files that the scene reads, and no temporary file", function()
    local folder <close> = project()
    folder:expect(PROFILE .. " >log 2>&1", 0)
    local names = {}
    for name in folder:read("log"):gmatch "read [^\n]-([^/\n]+)\n" do
      names[name] = true
    end
    assert.same({ ["paint.hlsl"] = true, ["tint.hlsli"] = true }, names)
  end)

  it("could not be measured with no compiler", function()
    local folder <close> = project()
    folder:expect("PATH=/nowhere " .. PROFILE, 3, "HLSL needs dxc or glslc")
  end)

  it("runs on its own, as does SPIR-V, if it is a compute or a pixel shader", function()
    local folder <close> = support.folder {
      ["all.hlsl"] = [[
        float gain;
        RWTexture2D<float4> picture;
        [numthreads(4, 4, 1)] void CS(uint2 id : SV_DispatchThreadID) { picture[id] = gain; }
        float4 VS(float4 at : POSITION) : SV_Position { return at; }
        float4 PS(float4 tint : COLOR, float2 uv : TEXCOORD) : SV_Target { return tint * gain * uv.x; }]],
    }
    local profile = "$FG profile --frames 2 --warmup 0 --size 8x8 "
    for entry, section in pairs { CS = "compute", PS = "image" } do
      local output = folder:expect(profile .. "all.hlsl --set gain=2 --set entry=" .. entry, 0)
      assert.matches("\n +" .. section .. " ", output)
      assert.not_matches("all zeros", output)
    end
    folder:expect(
      profile .. "all.hlsl --set entry=VS",
      2,
      "VS has neither numthreads nor SV_Target"
    )
    folder:expect(
      "glslc -fshader-stage=comp -fentry-point=CS -fauto-bind-uniforms all.hlsl -o cs.spv",
      0
    )
    folder:expect(
      profile .. "cs.spv",
      0,
      "compute",
      "all zeros, so the shader may do less than in real use: gain"
    )
  end)

  -- No distribution here has dxc, so scripts stand in for it.
  it("goes to dxc if there is one", function()
    local folder <close> = project [[
      echo "$@" >"$HERE/arguments"
      exec glslc -fshader-stage=frag -fentry-point=PS shader.hlsl -o shader.spv]]
    folder:expect(WITH_DXC .. PROFILE, 0)
    assert.matches(
      "^%-spirv .* %-T ps_6_0 %-E PS %-Fo shader.spv shader.hlsl\n$",
      folder:read "arguments"
    )
  end)

  it("has dxc's errors at the author's lines", function()
    local folder <close> = project [[
      printf '%s\n' "shader.hlsl:3:34: error: use of undeclared identifier" "float4 PS()" "   ^" >&2
      exit 1]]
    folder:expect(WITH_DXC .. PROFILE, 2, "paint.hlsl:2: error: use of undeclared identifier")
  end)
end)
