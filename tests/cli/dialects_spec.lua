local profiling = require "tests.cli.profiling"
local support = require "tests.cli.support"

local PROFILE, profile, sections = profiling.COMMAND, profiling.run, profiling.sections

-- Each kind of variable adds to red, and is spoilt for the next turn, which must find zero again.
local UNSET = [[
#define COUNT(i, n) for (float i; i++ < n;)
const int N = 2;
struct Hit { float t; vec2 uv, st; };
struct Path { Hit hits[N]; bool done; };
float total, seen[N + 1];
Path last;
Hit first;
void measure(float skip, out float result, out Path path) { result += 1.0 + path.hits[1].uv.y; }
void mainImage(out vec4 o, vec2 p) {
  COUNT(i, 3.0) COUNT(j, 4.0) {
    highp float a, row[N], b = row[1] + 1.0, c;
    float[2] pair, other;
    Hit hit;
    Path path;
    struct Own { mat2 m; } own;
    struct { float t; } left, right;
    total += left.t++ + right.t++;
    total += a + b + c + pair[0] + other[1] + hit.st.x + path.hits[1].t + own.m[1][1];
    a = c = row[1] = pair[0] = other[1] = hit.st.x = path.hits[1].t = own.m[1][1] = 9.0;
    path.hits[1].uv.y = 9.0;
    measure(0.0, a, path);
    seen[2] += a + last.hits[0].t + first.uv.x;
    if (i > 0.0)
      for (float sums[N], k = sums[0]; k++ < 1.0;)
        for (Path walk; !walk.done; walk.done = true)
          if (k < 0.0) do total++; while (false);
          else if (k > 0.0) { total += sums[1]++ + walk.hits[0].t++ - 1.0; }
          else total++;
    else total++;
    total++;
  }
  o += vec4(total, seen[2], 5, 0) / 255.0;
}]]

local function pass(name, kind, code, inputs, id)
  local text = '{"name":"%s","type":"%s","code":"%s","inputs":[%s],"outputs":[{"id":%s}]}'
  return text:format(name, kind, code, inputs or "", id or 37)
end

local function toy(body)
  return "void mainImage(out vec4 c, vec2 p) {\\n" .. body .. "\\n}"
end

local function export(...)
  return ('{"ver":"0.1","renderpass":[%s]}'):format(table.concat({ ... }, ","))
end

-- The passes are out of order, and have the fields of both the API and the site.
local WHOLE = export(
  pass(
    "Image",
    "image",
    toy "c = vec4(AT(iChannel0).r, textureLod(iChannel0, p, 9.0).g, 255.0 * AT(iChannel1).b, 0) / 255.0 + AT(iChannel3);",
    '{"channel":0,"ctype":"buffer","id":258,"sampler":{"filter":"mipmap","wrap":"clamp"}},'
      .. '{"channel":1,"type":"texture","filepath":"/media/a/dot.tga"},'
      .. '{"channel":2,"ctype":"volume","src":"/media/a/grey.bin"}'
  ),
  pass(
    "Buffer B",
    "buffer",
    toy "c = vec4(2.0 * AT(iChannel0).a, p.x < 16.0 ? 0.0 : 100.0, 0, 0);",
    '{"channel":0,"type":"buffer","id":"4dXGR8"}',
    258
  ),
  pass("Common", "common", "#define AT(channel) texelFetch(channel, ivec2(0), 0)"),
  pass("Sound", "sound", "vec2 mainSound(int at, float time) { return vec2(0); }"),
  pass(
    "Buf A",
    "buffer",
    toy "c = AT(iChannel0) + 10.0;",
    '{"channel":0,"type":"buffer","id":"4dXGR8"}',
    '"4dXGR8"'
  )
)

local VIEWER = [[
#ifdef GL_ES
precision mediump float;
#endif
uniform sampler2D u_buffer0; // 4x2
uniform sampler2D u_doubleBuffer0;
uniform vec2 u_resolution;
void main() {
#if defined(BUFFER_0)
  gl_FragColor = vec4(u_resolution, 0.0, 0.0);
#elif defined(DOUBLE_BUFFER_0)
  gl_FragColor = texture2D(u_doubleBuffer0, vec2(0.5)) + 10.0;
#elif defined(POSTPROCESSING)
  gl_FragColor = vec4(1.0);
#else
  gl_FragColor = vec4(texture2D(u_buffer0, vec2(0.5)).xy, texture2D(u_doubleBuffer0, vec2(0.5)).xx) / 255.0;
#endif
}]]

local OLD = [[
#version 100
#extension GL_OES_standard_derivatives : require
#extension GL_EXT_shader_texture_lod : require
precision mediump float;
uniform sampler2D texture;
uniform samplerCube sky;
varying vec2 at;
void main() {
  float turns;
  for (int i; i < 7; i++) turns++;
  gl_FragColor += texture2DLodEXT(texture, at, 0.0) + textureCube(sky, at.xyy) * dFdx(turns);
  gl_FragColor.b = turns / 255.0;
}]]

for _, api in ipairs { "gl", "vulkan" } do
  describe("shader dialects on " .. api, function()
    local function run(files, arguments, ...)
      local folder <close> = support.folder(files)
      local result, pixel = profile(folder, arguments .. " --timer serial --api " .. api, ...)
      return pixel(0, 0), sections(result)
    end

    it("starts WebGL's variables at zero, each time that they are declared", function()
      assert.same({ 12, 12, 5 }, (run({ ["a.glsl"] = UNSET }, "a.glsl")))
      local whole = "#version 300 es\nprecision highp float;\n%s\nout vec4 color;\n"
        .. "void main() { vec4 part; mainImage(part, vec2(0)); color += part; }"
      assert.same({ 12, 12, 5 }, (run({ ["a.frag"] = whole:format(UNSET) }, "a.frag")))
    end)

    it("runs WebGL 1, whose words and extensions are gone from later versions", function()
      local files = { ["a.frag"] = OLD, ["dot.tga"] = profiling.DOT }
      assert.same({ 10, 20, 7 }, (run(files, "a.frag --set texture=dot.tga")))
    end)

    it("takes packed as a name, as WebGL 2 does", function()
      local code = "uniform float packed; void mainImage(out vec4 c, vec2 p) { c = vec4(packed); }"
      local whole = "#version 300 es\nprecision highp float;\nuniform float packed;\nout vec4 c;\n"
        .. "void main() { c = vec4(packed / 255.0); }"
      assert.same({ 0, 0, 0 }, (run({ ["a.glsl"] = code }, "a.glsl")))
      assert.same({ 9, 9, 9 }, (run({ ["a.frag"] = whole }, "a.frag --set packed=9")))
    end)

    it("names a brace that is never closed, and not the code after the file", function()
      local code =
        "float f() { return 1.0; }\nvoid mainImage(out vec4 c, vec2 p) {\nif (p.x > 0.0) {\n}"
      local folder <close> = support.folder { ["a.glsl"] = code }
      local message = "a.glsl:2: error: this { is never closed"
      assert.no.matches(
        "fragment source",
        folder:expect(PROFILE .. "a.glsl --api " .. api, 2, message)
      )
    end)

    it("runs a Shadertoy export whole, and names what it lacks", function()
      assert.same({ { 40, 50, 30 }, "frame buffer_a buffer_b image" }, {
        run(
          { ["toy.json"] = '{"Shader":' .. WHOLE .. "}", ["dot.tga"] = profiling.DOT },
          "toy.json",
          "the Sound pass is not run",
          'iChannel2 of image is the volume "/media/a/grey.bin"'
        ),
      })
    end)

    it("runs glslViewer's buffers", function()
      assert.same(
        { { 4, 2, 20 }, "frame buffer_0 double_buffer_0 image" },
        { run({ ["a.frag"] = VIEWER }, "a.frag", "pass POSTPROCESSING is not run") }
      )
    end)
  end)
end

describe("shader dialects", function()
  it("gives each pass its own channels, and warns of a buffer that nothing reads", function()
    local add =
      "void mainImage(out vec4 c, vec2 p) { c = texelFetch(iChannel0, ivec2(p), 0) + %s / 255.0; }"
    local folder <close> = support.folder {
      ["a.glsl"] = add:format "vec4(1, 0, 0, 0)",
      ["b.glsl"] = add:format "vec4(0, 7, 0, 0)",
      ["image.glsl"] = add:format "vec4(0)",
    }
    local tabs =
      "image.glsl --timer serial --set buffer_a=a.glsl --set buffer_b=b.glsl --set channel0=buffer_"
    local run, pixel = profile(
      folder,
      tabs .. "b --set buffer_a_channels=buffer_a --set buffer_b_channels=buffer_a,cube"
    )
    assert.same({ 2, 7, 0 }, pixel(0, 0))
    assert.no.matches("no channel", table.concat(run.warnings))
    folder:expect(PROFILE .. tabs .. "a", 0, "buffer_b is drawn, but no channel leads")
  end)

  it("names what it cannot run", function()
    local image = pass("Image", "image", toy "c = oops;")
    for content, message in pairs {
      [export(image)] = "a.txt (image):2: error",
      [export(image, pass("Cube A", "cubemap", ""))] = '"Cube A" is of the kind "cubemap"',
      [("[%s,%s]"):format(WHOLE, WHOLE)] = "export of 2 shaders",
      [WHOLE:sub(1, 200)] = "a.txt is not valid JSON",
      ['{"asset":{}}'] = "no Shadertoy export",
      ['/*{ "INPUTS": [] }*/\nvoid main() { gl_FragColor = vec4(TIME); }'] = "a.txt is in ISF",
      ['#iChannel0 "file://a.png"\nvoid mainImage(out vec4 c, vec2 p) {}'] = "a.txt:1: error: #iChannel is the dialect",
    } do
      local folder <close> = support.folder { ["a.txt"] = content }
      folder:expect(PROFILE .. "a.txt --timer serial", 2, message)
    end
  end)
end)
