local profiling = require "tests.cli.profiling"
local support = require "tests.cli.support"

local PROFILE, DOT = profiling.COMMAND, profiling.DOT
local profile, sections = profiling.run, profiling.sections
local MODELS = "/usr/share/assimp/models/"

describe("profile with a Shadertoy shader", function()
  it("gives it the usual inputs and its channels", function()
    local folder <close> = support.folder {
      ["my toy/é.GLSL"] = [[
        // uniform float iTime;
        uniform vec2 iResolution;
        #include <own.glsl>
        float noise2(vec2 p) { return 0.0; } // a name that desktop GLSL has taken
        void mainImage(out vec4 c, in vec2 p) {
          c = vec4(iResolution.xy, float(iFrame) + 600.0 * iTime, 0.0) / 255.0 + noise2(p);
          if (p.x > 8.0) c = texture(iChannel1, p);
          if (p.x > 16.0) c.rgb = vec3(iMouse.x, iChannelResolution[0].x / 2.0, SHARED + OWN) / 255.0;
          if (p.x > 24.0) c = texture(iChannel2, vec3(p, 1.0));
        }]],
      ["lib/own.glsl"] = "const float OWN = float(EXTRA);",
      ["common.txt"] = "const float SHARED = 5.0;",
      ["dot.tga"] = DOT,
    }
    local run, pixel = profile(
      folder,
      "'my toy/é.GLSL' --set channel1=dot.tga --set channel2=cube --set mouse_x=9 --set common=common.txt"
        .. " --set include_dir=lib --set defines=EXTRA=2"
    )
    assert.equal("frame image", sections(run))
    assert.same(
      { { 32, 16, 11 }, { 10, 20, 30 }, { 9, 128, 7 } },
      { pixel(0, 0), pixel(10, 0), pixel(20, 0) }
    )
  end)

  it("feeds a buffer its own last frame, whatever the warm-up", function()
    local folder <close> = support.folder {
      ["a.glsl"] = "void mainImage(out vec4 c, vec2 p) { c = texelFetch(iChannel0, ivec2(p), 0) + 10; }",
      ["image.txt"] = "void mainImage(out vec4 c, vec2 p) { c = texelFetch(iChannel0, ivec2(p), 0).aaaa / 255; }",
    }
    local run, pixel =
      profile(folder, "image.txt --set buffer_a=a.glsl --set channel0=buffer_a --warmup 5")
    assert.equal("frame buffer_a image", sections(run))
    assert.same({ 20, 20, 20 }, pixel(3, 3))
    folder:expect(PROFILE .. "image.txt --set channel0=buffer_b", 2, "buffer_b must name a file")
  end)

  it("is known by what the preprocessor leaves", function()
    local folder <close> = support.folder {
      ["guarded.glsl"] = [[
        #ifdef STANDALONE
        uniform vec2 iResolution;
        void main() {}
        #endif
        float width = iResolution.x;
        void mainImage(out vec4 c, vec2 p) { float main = width; c = vec4(main, iResolution.yz, 0.0) / 255.0; }]],
      ["common.glsl"] = "#define PASS void mainImage(out vec4 c, vec2 p)\n#define OWN uniform vec2 iMouse;",
      ["image.glsl"] = "OWN PASS { c = vec4(iMouse, 0.0, 0.0) / 255.0; }",
    }
    assert.same({ 32, 16, 1 }, select(2, profile(folder, "guarded.glsl"))(0, 0))
    local _, pixel = profile(folder, "image.glsl --set common=common.glsl --set mouse_x=9")
    assert.same({ 9, 0, 0 }, pixel(0, 0))
  end)

  it("reports a mistake at the file's own line", function()
    local folder <close> =
      support.folder { ["a.frag"] = "void mainImage(out vec4 c, vec2 p) {\n  c = oops;\n}" }
    folder:expect(PROFILE .. "a.frag", 2, "a.frag:2: error", "\n    c = oops;")
  end)
end)

describe("profile with a plain shader", function()
  it("supplies a fragment shader's inputs, and makes its uniforms parameters", function()
    local folder <close> = support.folder {
      ["a.FS"] = [[
        #version 330 core
#define ABOVE(at) \
          (at.y > 0.5)
        in vec2 TexCoords;
        flat in int id;
        in Surface { vec3 normal; } surface;
        uniform vec2 u_resolution;
        uniform float u_time, gain, bias = 4.0;
        uniform vec3 tint = vec3(1.0);
        uniform mat4 view;
        uniform sampler2D albedo;
        out vec4 color;
        void main() {
          color = view * vec4(u_resolution.x, 600.0 * u_time + gain + bias, id + surface.normal.z, 0.0) / 255.0;
          if ABOVE(TexCoords) color.rgb = texture(albedo, TexCoords).rgb * tint;
        }]],
      ["dot.tga"] = DOT,
      ["web.frag"] = "#version 100\nvarying mediump vec2 at;\nvoid main() { gl_FragColor = vec4(step(0.5, at), 0.0, 1.0); }",
    }
    local run, pixel =
      profile(folder, "a.FS --set albedo=dot.tga --set tint=1,0,2", "all zeros", "use: gain\n")
    assert.equal("frame image", sections(run))
    assert.same({ { 32, 14, 2 }, { 10, 0, 60 } }, { pixel(0, 15), pixel(0, 0) })
    run, pixel = profile(folder, "a.FS --set gain=100")
    assert.same({ 32, 114, 2 }, pixel(0, 15))
    assert.no.matches("zeros", table.concat(run.warnings))
    assert.same({ 255, 255, 0 }, select(2, profile(folder, "web.frag"))(31, 0))
    folder:expect(PROFILE .. "a.FS --set tint=1,2", 2, "tint takes 1 or 3 numbers")
  end)

  it("feeds inputs however they are declared", function()
    local shaders = {
      macro = {
        "#if __VERSION__ >= 130\n#define FROM in\n#else\n#define FROM varying\n#endif\nFROM vec2 at;",
        "at",
      },
      constant = { "const int TAPS = 2; in vec2 taps[TAPS * 2 + 1];", "taps[4]" },
      order = {
        "#version 450\nlayout(location = 2) in flat int one; layout(location = 5) in vec2 at;",
        "at * one",
      },
      condition = { "#ifdef WIDE\nin vec4 at;\n#else\nin vec2 at;\n#endif", "at.xy" },
      nested = {
        "struct S { vec2 at[2]; }; in B { flat int a, b; S s; } each[2];",
        "each[1].s.at[1] * each[0].b",
      },
      ["rejected by glslang"] = { "#version 400\nsubroutine vec2 Pick(); in vec2 at;", "at" },
    }
    for name, shader in pairs(shaders) do
      local source = "%s\nout vec4 c; void main() { c = vec4(step(0.5, %s), 0.0, 1.0); }"
      local folder <close> = support.folder { ["a.frag"] = source:format(table.unpack(shader)) }
      local _, pixel = profile(folder, "a.frag")
      assert.same({ { 255, 255, 0 }, { 0, 0, 0 } }, { pixel(31, 0), pixel(0, 15) }, name)
    end
  end)

  it("takes parameters and their defaults from what the preprocessor leaves", function()
    local folder <close> = support.folder {
      ["a.frag"] = [[
        #define KNOB(name, value) uniform float name = value;
        const float HALF = 0.5;
        KNOB(gain, HALF * 20.0)
        #ifdef FOG
        uniform float density = 0.1;
        #else
        const float density = 0.0;
        #endif
        out vec4 c;
        void main() { c = vec4(gain, density * 100.0, 0.0, 0.0) / 255.0; }]],
    }
    local run, pixel = profile(folder, "a.frag --set defines=FOG")
    assert.same({ { 10, 10, 0 }, 0.1 }, { pixel(0, 0), run.params.density })
    pixel = select(2, profile(folder, "a.frag --set gain=7 --set density=1"))
    assert.same({ 7, 0, 0 }, pixel(0, 0))
    folder:expect(PROFILE .. "a.frag --set HALF=1", 2, "HALF")
  end)

  it("runs a compute shader once for each pixel, and shows its image", function()
    local folder <close> = support.folder {
      ["a.comp"] = [[
        layout(local_size_x = SIDE, local_size_y = SIDE) in;
        layout(rgba16f, binding = 0) uniform writeonly image2D result;
        buffer Values { vec4 values[]; };
        void main() { imageStore(result, ivec2(gl_GlobalInvocationID.xy), vec4(values.length() >= 512, 0, 1, 1)); }]],
    }
    local run, pixel = profile(folder, "a.comp --set defines=SIDE=8 --pipeline")
    assert.equal("frame compute show", sections(run))
    assert.equal(32 * 16, run.sections[2].metrics.invocations.max)
    assert.same({ 255, 0, 255 }, pixel(31, 0))
    run = profile(folder, "a.comp --set defines=SIDE=8 --set groups_x=3 --pipeline")
    assert.equal(3 * 64, run.sections[2].metrics.invocations.max)
  end)

  it("warns of an image that the dispatch does not match, and knows the aspect", function()
    local folder <close> = support.folder {
      ["a.comp"] = [[
        layout(local_size_x = 1) in;
        layout(rgba8) uniform image2D picture;
        uniform float uAspect;
        void main() { imageStore(picture, ivec2(0), vec4(uAspect / 255.0)); }]],
      ["dot.tga"] = DOT,
    }
    local _, pixel = profile(folder, "a.comp --set picture=dot.tga", "give --size 1x1")
    assert.same({ 2, 2, 2 }, pixel(0, 0))
  end)

  it("says what a file is when it cannot be run", function()
    local folder <close> = support.folder {
      ["a.glsl"] = "void main() { gl_Position = vec4(0.0); }",
      ["lib.glsl"] = "float f() { return 1.0; }",
      ["a.png"] = "",
      ["a.blend"] = "BLENDER",
      ["a.bin"] = "PK\3\4\0",
      ["a.comp"] = "void main() {}",
      ["unlinked.frag"] = "void absent(); void main() { absent(); }",
      ["lost.frag"] = '#include "elsewhere.h"',
    }
    folder:expect(PROFILE .. "a.blend", 2, "a.blend is a model that must first be exported")
    folder:expect(PROFILE .. "a.bin", 2, "a.bin is a binary file")
    folder:expect(PROFILE .. "a.comp", 2, "a.comp has no local_size")
    folder:expect(PROFILE .. "unlinked.frag", 2, "unlinked.frag: shader does not link")
    folder:expect(PROFILE .. "lost.frag", 2, "--set include_dir=")
    assert.no.matches("device", folder:expect("$FG profile list --image a.jpg", 2, "end in .png"))
    folder:expect(PROFILE .. "a.glsl", 2, "a.glsl is a vertex shader")
    folder:expect(PROFILE .. "lib.glsl", 2, "neither main nor mainImage")
    folder:expect(PROFILE .. "a.png", 2, "a.png is an image")
    folder:expect(PROFILE .. "gone.frag", 2, "gone.frag: No such file")
    folder:expect(PROFILE .. "model", 2, "--set file=FILE")
  end)
end)

describe("profile with a model", function()
  local function colors(rgb)
    local seen, count = {}, 0
    for color in rgb:gmatch "..." do
      local r, g, b = color:byte(1, 3)
      local key = math.max(r, g, b) - math.min(r, g, b) > 40
        and r // 64 * 16 + g // 64 * 4 + b // 64
      count, seen[key] = count + (key and not seen[key] and 1 or 0), true
    end
    return count
  end

  for _, name in ipairs {
    "FBX/embedded_ascii/box.FBX",
    "FBX/box.fbx",
    "glTF2/BoxTextured-glTF-Embedded/BoxTextured.gltf",
  } do
    it("shows the colours of " .. name, function()
      local folder <close> = support.folder()
      local run, _, rgb = profile(folder, "--size 48x48 --set shadow_size=64 " .. MODELS .. name)
      assert.equal("frame shadows light 1 geometry lighting post", sections(run))
      assert.equal(12, run.sections[2].metrics.triangles.max)
      assert.is_true(colors(rgb) >= (name == "FBX/box.fbx" and 1 or 4))
      assert.no.matches("cannot find", table.concat(run.warnings))
    end)
  end

  it("frames a model of any size, warns of what it lacks, and orbits", function()
    local shape =
      "mtllib a.mtl\nmtllib gone.mtl\nv 5%s 0 0\nv 7%s 0 0\nv 6%s 2%s 0\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1\n"
    local folder <close> = support.folder {
      ["small.obj"] = shape:gsub("%%s", "e-4"),
      ["large.obj"] = shape:gsub("%%s", "e5"),
      ["a.mtl"] = "newmtl a\nKd 1 0 0\nmap_Kd wood.png\n",
    }
    local function red_pixels(arguments)
      local warning = 'cannot find the texture "wood.png"'
      local run, _, rgb =
        profile(folder, "--set shadow_size=64 " .. arguments, warning, '"gone.mtl"')
      assert.matches(warning, table.concat(run.warnings), 1, true)
      local count = 0
      for color in rgb:gmatch "..." do
        count = count + (color:byte(1) > color:byte(2) + 60 and 1 or 0)
      end
      return count
    end
    local area = red_pixels "small.obj"
    assert.is_true(area > 30)
    assert.near(area, red_pixels "large.obj", 1)
    assert.is_true(red_pixels "large.obj --set zoom=0.5" < area / 2)
    assert.is_true(red_pixels "large.obj --set yaw=85" < area / 2)
  end)

  it("warns of an OBJ material that no library has", function()
    local folder <close> = support.folder {
      ["a.obj"] = "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl old oak\nf 1 2 3\nusemtl ash\nf 3 2 1\n",
      ["a.mtl"] = "newmtl old oak\nKd 1 0 0\n",
    }
    local run = profile(folder, "--set shadow_size=16 a.obj", 'cannot find the material "ash"')
    assert.no.matches("oak", table.concat(run.warnings))
  end)

  it("warns of the empty image that gltfpack writes for a missing file", function()
    local folder <close> = support.folder()
    local file = MODELS .. "glTF2/BoxTextured-glTF-Embedded/BoxTextured.gltf"
    folder:expect(("sed '/data:image/d' %s > a.gltf"):format(file), 0)
    profile(folder, "--set shadow_size=16 a.gltf", "textures[0] has no image that can be read")
  end)

  it("warns of a glTF extension that it draws without", function()
    local folder <close> = support.folder()
    local file = MODELS .. "glTF2/ClearCoat-glTF/ClearCoatTest.gltf"
    profile(folder, "--set shadow_size=16 " .. file, "without KHR_materials_clearcoat")
  end)

  it("reads Collada in UTF-16 as in UTF-8", function()
    local folder <close> = support.folder()
    local command = "--set shadow_size=64 " .. MODELS .. "Collada/cube_%s.dae"
    local _, _, wide = profile(folder, command:format "UTF16LE")
    assert.equal(select(3, profile(folder, command:format "UTF8BOM")), wide)
  end)

  it("refuses a cut FBX file", function()
    local folder <close> = support.folder()
    for _, name in ipairs { "FBX/spider.fbx", "FBX/cubes_with_names.fbx" } do
      folder:expect(
        ("head -c 20000 %s%s > cut.fbx; %s cut.fbx"):format(MODELS, name, PROFILE),
        2,
        "cut.fbx: "
      )
    end
  end)

  it("cannot measure where Assimp does not load", function()
    local folder <close> =
      support.folder { ["a.obj"] = "v 0 0 0\n", ["libassimp.so.5"] = "", ["libassimp.so.6"] = "" }
    folder:expect(
      "LD_LIBRARY_PATH=.:$LD_LIBRARY_PATH " .. PROFILE .. "a.obj",
      3,
      "models need Assimp"
    )
  end)
end)
