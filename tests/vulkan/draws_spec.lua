-- Draws and experiments in the Vulkan layer.

local cli = require "tests.cli.support"
local support = require "tests.vulkan.support"

local FORMS = require "tests.vulkan.forms"
local VALIDATED = support.LAVAPIPE .. " " .. support.VALIDATION

-- The programs end a few frames after those that are measured, which keeps the extra frames few.
local function measure(program, entries)
  local subject = entries and ("fg.experiment(%s, %s)"):format(program, entries) or program
  return ([[local run = fg.run(%s, { frames = 2, warmup = 2, draws = true })
    local function only(path) local rows = run:draws(path); assert(#rows == 1, path); return rows[1] end
    ]]):format(subject)
end

local function labelled(form, option)
  local options = form == "reused" and 'delimiter = "submit"' or 'delimiter = "wait"'
  if form == "multiview" then -- the driver leaves some results unwritten, so new memory must not be 0
    options = options .. ', env = { MALLOC_PERTURB_ = "1" }'
  end
  return support.program(
    ("labelled %s %d light %s"):format(form, option and 15 or 11, option or ""),
    options
  )
end

local function tests_of(forms, body_of)
  local tests = {}
  for _, form in ipairs(forms) do
    tests[form] = body_of(form)
  end
  return support.tests(tests)
end

-- The validation layers have a message of their own about "suspended"; see layer_spec.lua.
local function assert_valid(folder)
  for name in folder:read("said"):gmatch "Validation %a+: %[ (%S+) %]" do
    assert.equal("VUID-VkSubmitInfo2KHR-commandBuffer-06192", name)
  end
end

local function problems_of(test)
  for _, outcome in ipairs(test.runs[1].experiments) do
    if outcome.problem or outcome.altered == 0 then
      return outcome.problem or outcome.kind .. " changed nothing"
    end
  end
end

describe("a Vulkan program's draws", function()
  local function listed(form, has_fragments)
    return measure(labelled(form))
      .. ([[for name, units in pairs { one = 1, four = 4, two = 2 } do
          local rows = run:draws(name)
          assert(#rows == units * %d, name)
          for _, row in ipairs(rows) do
            assert(row.gpu > 0 and row.gpu < 20 * run:stat("frame", "gpu", "max"), row.gpu)
            if row.kind == "draw" then
              assert(row.triangles == 1 and row.shader == "work.frag")
              assert(%s, row.fragments)
            else
              assert(row.shader:find "^shader of %%l+$" and not row.triangles and not row.fragments)
            end
          end
        end]]):format(
        form == "twice" and 2 or 1,
        not has_fragments and "not row.fragments"
          or ("math.abs(row.fragments / %d / 256 / 64 - 1) < 0.1"):format(
            form:find "multiview" and 2 or 1
          )
      )
  end

  it("are in their sections, however they are recorded and submitted", function()
    local folder <close> = tests_of(FORMS, function(form)
      return listed(form, true)
    end)
    support.results(folder, 0, VALIDATED)
    assert_valid(folder)
  end)

  it("have no fragments on SwiftShader, which cannot count them", function()
    local folder <close> = tests_of({ "mixed", "secondary", "reused" }, listed)
    support.results(folder, 0, support.SWIFTSHADER)
  end)

  it("have their labels, counts and sources, and leave the program its own queries", function()
    local folder <close> = support.tests {
      varied = measure(support.program "varied 11")
        .. [[
        assert(only("first").label == "rock" and not only("last").label)
        assert(only("static").shader == "fixed" and only("linked").shader == "of libraries")
        assert(only("indirect").triangles == 2 and only("indirect").fragments == 2 * only("last").fragments)
        assert(only("counted").gpu > 0 and not only("counted").fragments)]],
      constant = measure(support.program "varied 11 constant")
        .. [[assert(only("last").gpu > 0 and not only("last").fragments and not only("indirect").triangles)]],
      sources = ([[local work = require("framegate.measure.workload").of("test", "it", %s)
        local plan = require("framegate.measure.run_options").make_plan(work, { frames = 2, warmup = 1, draws = true }, {})
        local shaders, written = work:measure(plan).draws.shaders, io.open(%q):read "a"
        for _, name in ipairs { "work.frag", "of libraries" } do
          assert(shaders[name].stages.fragment:sub(1, #written) == written, name)
          assert(shaders[name].stages.vertex:find "OpEntryPoint Vertex", name)
        end]]):format(support.program "varied 11", cli.root .. "/tests/vulkan/work.frag"),
      untimed = measure(labelled "simultaneous-secondary")
        .. [[assert(only("one").triangles == 1 and not only("one").gpu)]],
    }
    support.results(folder, 0, VALIDATED)
    assert_valid(folder)
  end)
end)

describe("an experiment on a Vulkan program", function()
  local CHANGES = '{ one = "skip", four = "one_pixel" }'

  it("alters just its section, however that is recorded and submitted", function()
    local folder <close> = tests_of(FORMS, function(form)
      return measure(labelled(form), CHANGES)
        .. [[assert(#run:draws "one" == 0 and run:stat("one", "draw_calls", "max") == 0)
          local small, whole = run:draws("four")[1], run:draws("two")[1]
          assert(small.kind == "dispatch" or small.fragments <= 32, small.fragments)
          assert(whole.kind == "dispatch" or whole.fragments > 10000, whole.fragments)]]
    end)
    local results = support.results(folder, 0, VALIDATED)
    assert_valid(folder)
    for _, form in ipairs(FORMS) do
      local has_no_pixels = form == "dispatches" or form == "mixed"
      local expected = "one_pixel changed nothing"
      assert.equal(has_no_pixels and expected or nil, problems_of(results[form]), form)
    end
  end)

  it("finds a pass by its number, in any of several command buffers", function()
    local folder <close> = tests_of({ "passes", "threads" }, function(form)
      return measure(labelled(form, "plain"), '{ ["pass 2"] = "skip" }')
        .. [[assert(#run:draws "pass 1" == 1 and #run:draws "pass 2" == 0 and #run:draws "pass 3" == 2)]]
    end)
    local results = support.results(folder, 0)
    assert.is_nil(problems_of(results.passes) or problems_of(results.threads))
  end)

  it("says so if a buffer that is recorded once does not show its section", function()
    local folder <close> = support.tests {
      kept = measure(labelled("queue-labels", "kept"), '{ four = "skip" }'),
    }
    assert.matches("was recorded before a submit", problems_of(support.results(folder, 0).kept))
  end)

  it("changes pipelines of every make, and gives later draws their own state back", function()
    local function altered(kind, check)
      local entries = ("{ static = %q, linked = %q, first = %q }"):format(kind, kind, kind)
      return measure(support.program "varied 11", entries)
        .. ([[local last = only "last"; assert(last.fragments > 10000)
          for _, name in ipairs { "static", "linked", "first" } do local row = only(name); assert(%s, name) end]]):format(
          check
        )
    end
    local folder <close> = support.tests {
      one_pixel = altered("one_pixel", "row.fragments <= 16"),
      flat_shader = altered(
        "flat_shader",
        "row.gpu / row.fragments < 0.6 * last.gpu / last.fragments"
      ),
      no_blend = altered("no_blend", "row.fragments > 5000"),
    }
    for name, test in pairs((support.results(folder, 0, VALIDATED))) do
      assert.is_nil(problems_of(test), name)
    end
    assert_valid(folder)
  end)
end)

it("vkcube, which records once, and mpv have draws and experiments", function()
  local cube = [[fg.program { "sh", "-c", "exec vkcube >> said 2>&1" }]]
  local mpv =
    [[fg.program { "mpv", "--no-config", "--vo=gpu", "--gpu-api=vulkan", "--untimed", "--ao=null",
    "--vulkan-device=" .. io.popen("vulkaninfo --summary 2>/dev/null"):read("a"):match "deviceName += ([^\n]*)",
    "av://lavfi:testsrc2=size=320x180" }]]
  local folder <close> = support.tests {
    cube = measure(cube, '{ ["pass 1"] = "flat_shader" }')
      .. [[assert(only("pass 1").triangles == 12 and only("pass 1").fragments > 10000)]],
    mpv = measure(mpv, '{ vk_pass_run = "one_pixel" }')
      .. [[assert(run:draws("vk_pass_run")[1].fragments <= 32)]],
  }
  local results = support.results(folder, 0, support.VALIDATION .. " " .. support.WINDOW)
  assert.is_nil(problems_of(results.cube) or problems_of(results.mpv))
  assert.not_matches("Validation", folder:read "said")
end)

describe("the text of a SPIR-V module", function()
  local SOURCE = [[#version 450
layout(location = 0) out vec4 color;
void main() { color = vec4(SHADE); }
]]
  -- Compiles SOURCE, and reads it as if the layer had sent it with one specialization constant.
  local function text_of(options, prefix)
    local folder <close> = support.tests {
      read = [[local digits = io.open("frag.spv"):read("a"):gsub("....", function(bytes)
          return ("%08x"):format((string.unpack("<I4", bytes)))
        end)
        local text = require("framegate.measure.program.spirv").read("SPIR-V " .. digits .. "\nconstant 7\n")
        io.open("text", "w"):write(text):close()]],
    }
    folder:write("a.frag", SOURCE)
    folder:expect(("glslangValidator -V %s a.frag"):format(options), 0)
    support.results(folder, 0, prefix)
    return folder:read "text"
  end

  it("is its source, in either form, and shows a change that the source does not", function()
    local plain = text_of "-g -DSHADE=1"
    for _, text in ipairs { plain, text_of "-gVS -DSHADE=1" } do
      assert.equal(SOURCE .. "// constant 7\n", text:match "^(.*)// compiled")
    end
    assert.not_equal(plain, text_of "-g -DSHADE=2")
  end)

  it("is a disassembly if it has no source, or else a digest", function()
    assert.matches("OpConstant %%float 0.5\n.*; constant 7\n$", text_of "-DSHADE=0.5")
    assert.matches("digest %x+ %(install spirv%-tools", text_of("-DSHADE=1", "PATH=/nowhere"))
  end)
end)
