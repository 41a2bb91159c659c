local fg = require "framegate"
local helpers = require "gfx_support"
local scratch = require "scratch"
local support = require "support"
local gfx, test, refuses = fg.gfx, helpers.test, support.refuses

local MAIN = "\nout vec4 color;\nvoid main() { color = vec4(value()); }\n"
local SEVEN = "float value() { return 7.0; }\n"

local function value_of(fragment, settings)
  settings = settings or {}
  settings.fragment = fragment
  return gfx.unpack("f32", helpers.evaluate(gfx.shader(settings)))[1]
end

local function gives(expected, files, settings)
  local folder <close> = scratch.folder(files)
  support.equal(value_of(folder:file "main.frag", settings), expected + 0.0)
end

-- The error, with the folder's name taken out.
local function error_of(files, settings)
  local folder <close> = scratch.folder(files)
  local raised = refuses("", value_of, folder:file "main.frag", settings)
  return (raised:gsub(folder.path:gsub("%p", "%%%0") .. "/?", ""))
end

local function has(text, part)
  assert(text:find(part, 1, true), ("got: %s\nexpected: %s"):format(text, part))
end

test(
  "an include is found beside its includer, then in include_dirs; <name> the other way",
  function()
    local folder <close> = scratch.folder {
      ["quoted.frag"] = '#include "v.glsl"' .. MAIN,
      ["angled.frag"] = "  #  include <v.glsl> // the library's" .. MAIN,
      ["far.frag"] = '#include "sub/outer.glsl"' .. MAIN,
      ["v.glsl"] = "float value() { return 1.0; }",
      ["lib/v.glsl"] = "float value() { return 2.0; }",
      ["lib/sub/outer.glsl"] = '#include "v.glsl"',
      ["lib/sub/v.glsl"] = "float value() { return 3.0; }",
    }
    for value, name in ipairs { "quoted", "angled", "far" } do
      local dirs = { folder.path .. "/none", folder:file "lib" }
      assert(value_of(folder:file(name .. ".frag"), { include_dirs = dirs }) == value)
    end
  end
)

test("source in a script includes from beside the script, and may come in parts", function()
  assert(value_of('#include "shaders/gain.frag"', { defines = { GAIN = 3 } }) == 3)
  local folder <close> = scratch.folder { ["v.glsl"] = "#version 300 es\n" .. SEVEN }
  assert(value_of { "precision highp float;", folder:file "v.glsl", MAIN } == 7)
  refuses(
    "fragment source 2, line 1: error",
    value_of,
    { SEVEN, "float f() { return oops; }", MAIN }
  )
end)

test("#pragma once and include guards let files include each other", function()
  gives(7, {
    ["main.frag"] = '#include "a.glsl"\n#include "./b.glsl"\n#include "sub/../a.glsl"' .. MAIN,
    ["a.glsl"] = '#pragma once\n#include "b.glsl"\nfloat value() { return B; }',
    ["b.glsl"] = '// b\n#ifndef B_H\n#define B_H\n#include "a.glsl"\nconst float B = 7.0;\n#endif\n',
    ["sub/x"] = "",
  })
end)

test("a cycle under a condition is an error only if the condition lets it go on", function()
  local files = {
    ["main.frag"] = '#include "a"' .. MAIN,
    a = '// no whole guard\n#define OTHER\n#if !defined(A) || LOOP\n#define A\n#include "b"\n#endif',
    b = '#include "a"\n' .. SEVEN,
  }
  gives(7, files, { defines = { LOOP = 0 } })
  has(error_of(files, { defines = { LOOP = 1 } }), "b:1: error: #include cycle: a -> b -> a")
end)

test(
  "a file without a guard is included each time, and so is one whose guard was undefined",
  function()
    gives(4, {
      ["main.frag"] = 'float value() { float x = 0.0;\n#include "add"\n#include "add"\n'
        .. '#include "g"\n#include "g"\n#undef G\n#include "g"\nreturn x; }'
        .. MAIN,
      add = "x += 1.0;",
      g = "#ifndef G\n#define G\nx += 1.0;\n#endif",
    })
  end
)

test("an include counts only where its condition holds", function()
  local files = {
    ["main.frag"] = '#ifdef EARLY\n#include "v.glsl"\n#endif\n#ifdef OTHER\n#include "gone.glsl"\n#endif\n'
      .. '/*\n#include "gone.glsl" */\n#include "v.glsl"'
      .. MAIN,
    ["v.glsl"] = "#pragma once\n" .. SEVEN,
  }
  gives(7, files, { defines = { OTHER = false } })
  gives(7, files, { defines = { EARLY = true } })
  has(
    error_of(files, { defines = { OTHER = true } }),
    'main.frag:5: error: cannot find "gone.glsl"'
  )
end)

test("a file that the driver skipped is included again later", function()
  local files = {
    ["main.frag"] = '#if 0\n#include "v"\n#else\n#include "g"\n#endif\n#include "v"' .. MAIN,
    g = '#ifndef G\n#define G\n#include "v"\n#endif',
    v = "#pragma once\n" .. SEVEN,
  }
  gives(7, files)
  files["main.frag"] = '#include "g"\n#include "v"' .. MAIN
  gives(7, files, { defines = { G = true } })
end)

test("a missing include, a cycle and a malformed line are named", function()
  has(
    error_of { ["main.frag"] = '\n#include "noize.glsl"', ["noise.glsl"] = "" },
    'main.frag:2: cannot find "noize.glsl" in ; did you mean "noise.glsl"?\n    #include "noize.glsl"'
  )
  has(
    error_of { ["main.frag"] = '#include "a"', a = '#include "b"', b = '\n\n#include "a"' },
    "b:3: #include cycle: a -> b -> a"
  )
  has(error_of { ["main.frag"] = "#include noise" }, 'main.frag:1: #include takes "file" or <file>')
  has(
    error_of { ["main.frag"] = '#include "x.png"', ["x.png"] = "\0\1" },
    "x.png holds a zero byte"
  )
end)

test("includes nest 64 deep, and what grows past the limit is refused", function()
  local function chain(depth, line)
    local files = { ["main.frag"] = '#include "1"' .. MAIN, [tostring(depth)] = SEVEN }
    for level = 1, depth - 1 do
      files[tostring(level)] = line:gsub("N", level + 1)
    end
    return files
  end
  gives(7, chain(64, '#include "N"'))
  has(error_of(chain(65, '#include "N"')), "64:1: #include is nested deeper than the limit of 64")
  local doubling = chain(40, '#include "N"\n#include "N"')
  has(error_of(doubling), "past the limit of 10000 includes")
  doubling = chain(40, '#pragma once\n#include "N"\n#include "N"')
  doubling["40"] = "#pragma once\n" .. SEVEN
  doubling["main.frag"] = '#if 1\n#include "1"\n#endif' .. MAIN
  gives(7, doubling)
end)

test("a compile error names the line of its own file, and shows it", function()
  local raised = error_of({
    ["main.frag"] = '/* a\nb */\n#version 330\n#line 500\n#include "lib/v.glsl"\nfloat b = second;'
      .. MAIN,
    ["lib/v.glsl"] = "#pragma once\n\nfloat value() { return first; } // 100%s",
  }, { defines = { A = 1, B = 2 } })
  assert(raised:find "\nlib/v%.glsl:3: error[^\n]*first", raised)
  has(raised, "\n    float value() { return first; } // 100%s\n")
  assert(raised:find "\nmain%.frag:6: error[^\n]*second", raised)
  has(
    error_of { ["main.frag"] = "\nfloat цвет;" .. MAIN },
    "main.frag:2: error: GLSL allows only ASCII"
  )
  has(error_of { ["main.frag"] = '#include "v"', v = "\n#error too slow" }, "\nv:2: ")
end)

fg.test("the logs of NVIDIA and AMD are mapped as Mesa's are", function()
  local folder <close> = scratch.folder { ["a.frag"] = '#include "b"\nbad', b = "\nworse" }
  local assembled =
    require("framegate.scene.shader.source").assemble(folder:file "a.frag", "fragment", {})
  for log, message in pairs {
    ['0(3) : error C1008: undefined variable "worse"'] = 'error C1008: undefined variable "worse"',
    ["ERROR: 0:3: 'worse' : undeclared identifier\r\n"] = "error: 'worse' : undeclared identifier",
    ["0:3(1): error: `worse' undeclared"] = "error: `worse' undeclared",
  } do
    local explained = require("framegate.scene.shader.compiler_log").explain(log, assembled)
    support.equal(explained, ("%s/b:2: %s\n    worse"):format(folder.path, message))
  end
end)

test("#version and #extension may come from anywhere", function()
  gives(300, {
    ["main.frag"] = '#include "head"\n#extension all : warn\n#extension GL_GOOGLE_include_directive : require\n'
      .. "float value() { return float(__VERSION__ * ONE); }"
      .. MAIN,
    head = "// for the web\n#version 300 es\nprecision highp float;",
  }, { defines = { ONE = 1 } })
  gives(330, {
    ["main.frag"] = '#version 330\n#include "v"' .. MAIN,
    v = "#version 999\nfloat value() { return float(__VERSION__); }",
  })
end)

test("shaders give one result however they were saved", function()
  local main = '// café\n#version 330\n#include "Lib\\my é.GLSL"' .. MAIN
  local included =
    scratch.as_saved "/* é */\n#pragma once\n\u{A0}\u{A0}float value() { return 7.0; }\n"
  included.latin1 = included.latin1:gsub("\u{A0}", " ")
  for way, saved in pairs(scratch.as_saved(main)) do
    saved = way == "latin1" and saved:gsub("my \xE9", "my é") or saved
    gives(7, { ["main.frag"] = saved, ["lib/my é.glsl"] = included[way] })
  end
  for way, saved in pairs(scratch.as_saved "// é\nfloat a = oops;\n") do
    has(error_of { ["main.frag"] = saved }, way == "indented" and "main.frag:3:" or "main.frag:2:")
  end
end)
