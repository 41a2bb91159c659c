-- A program's passes have descriptions and lasting names, comparisons pair them, and its memory is counted.

local against = require "tests.cli.against_support"
local cli = require "tests.cli.support"
local support = require "tests.programs.support"

local NAMES = [[{ shadows = { size = { 64, 64 }, format = "depth" }, scene = { label = "scene*" },
  post = { uniform = "spread" }, ui = { format = "window" } }]]
local NAMED_DRAWS = [[{ shadows = { draw_calls = exactly(2) }, scene = { draw_calls = exactly(4) },
  post = { draw_calls = exactly(1) }, ui = { draw_calls = exactly(3) } }]]

local function program(habits, passes)
  return ([[game(%q, { GAMES .. "/passes", passes = %s })]]):format(habits, passes or "nil")
end

local function run(habits, passes)
  return ("local run = fg.run(%s, few); "):format(program(habits, passes))
end

describe("a program's passes", function()
  it("name the start of every further run: for a fixed clock, and for the last picture", function()
    local painter =
      [[game("frames=12", { GAMES .. "/painter", passes = { ui = { format = "window" } },
      start = { section = "ui" }, clock = %s })]]
    local folder <close> = support.tests {
      clock = ("fg.run(%s, few)"):format(painter:format '"60fps"'),
      picture = ("fg.run(%s, all):save_image 'last.png'"):format(painter:format "nil"),
    }
    support.results(folder, 0)
  end)

  it("keep their names when others come, go or are made in another way", function()
    local tests = {
      merged = run("", [[{ small = { size = { 64, 64 } } }]])
        .. [[run:budget { small = { draw_calls = exactly(3), entries = exactly(2) }, ["pass 2"] = { draw_calls = exactly(4) } }]],
      cleared = run("clear", [[{ ui = { size = { 128, 128 }, format = "window" } }]])
        .. "run:budget { ui = { entries = exactly(2) } }",
      compute = run("compute", [[{ cull = { uniform = "seed" } }]])
        .. [[run:budget { ["pass 2/cull"] = { dispatches = exactly(2), draw_calls = 0, entries = 1 } }]],
      dispatch = run "compute"
        .. [[run:budget { ["pass 2/dispatch 1"] = { dispatches = exactly(2) } }]],
      start = [[fg.run(game("", { GAMES .. "/passes", passes = ]]
        .. NAMES
        .. [[, start = { section = "post" } }), few)]],
    }
    for _, habit in ipairs { "insert", "alternate", "dsa pipelines" } do
      tests[habit] = run(habit, NAMES) .. "run:budget " .. NAMED_DRAWS
    end
    local folder <close> = support.tests(tests)
    support.results(folder, 0)
  end)

  it("merge debug groups whose names change, before those reach the limit", function()
    local many = "local run = fg.run(%s, { frames = 28, warmup = 0 }); "
    local folder <close> = support.tests {
      merged = many:format(
        program("groups", [[{ step = { label = "Frame *" }, post = { uniform = "spread" } }]])
      )
        .. [[run:budget { step = { entries = exactly(2000) }, ["step/post"] = { draw_calls = exactly(1) } }]],
    }
    assert.not_matches("limit", support.warnings(support.results(folder, 0, cli.ZINK).merged))
  end)

  it("say why a rule names nothing, and refuse a wrong one", function()
    local folder <close> = support.tests {
      typo = run("", [[{ post = { uniform = "spraed" } }]]) .. [[run:budget { post = "1s" }]],
      near = run("large", NAMES) .. [[run:budget { shadows = "1s" }]],
      key = run("", [[{ post = { uniforms = "spread" } }]]),
    }
    local results = support.results(folder, 2)
    assert.matches('did you mean the uniform "spread"', results.typo.stop.message)
    assert.matches("nearest: pass 1 (128x128 depth24", results.near.stop.message, 1, true)
    assert.matches('unknown key "uniforms"', results.key.stop.message)
    for _, test in ipairs { results.typo, results.near } do
      assert.matches("stopped drawing that pass; it draws:.* %(128x128 window", test.stop.message)
    end
  end)

  it(
    "fail, and are still compared, if the base has a named pass and the new side has not",
    function()
      local body = [[for name, uniform in pairs { gone = "spread", wrong = "absent" } do
      fg.test(name, function()
        local program = game(NEW and "sharp black" or "", { GAMES .. "/passes", passes = { post = { uniform = uniform } } })
        fg.run(program, few):budget { post = "9s" }
      end) end]]
      local folder <close> = against.sides(body, support.PRELUDE)
      local tests, output = against.compare(folder, against.ANY_TIME, 2)
      assert.same({ "failed", "error" }, { tests.gone.status, tests.wrong.status })
      assert.matches('the base draws the pass "post", and the new side does not', output)
      assert.matches("pictures differ in 100%%", output)
      assert.matches("pictures differ", table.concat(tests.gone.comparisons[1].warnings))
    end
  )

  it(
    "are described by profile, with thumbnails on the page and a table that can be pasted",
    function()
      local folder <close> = cli.folder()
      local command = "$FG profile --frames 3 --warmup 1 --json r.json --html r.html -- %s/passes"
      local output = folder:expect(command:format(cli.quote(support.games)), 0)
      assert.matches('pass 2 +"scene colour" 128x128 rgba16f +%x+ +sun', output)
      assert.matches("pass 4 +128x128 window", output)
      local sections, seen = cli.by_path(folder:json("r.json").tests[1].runs[1].sections), {}
      for number, side in ipairs { 64, 128, 64, 128 } do
        local picture = sections["pass " .. number].picture
        assert.equal(side, picture.width)
        assert.is_nil(seen[picture.base64])
        assert.truthy(folder:read("r.html"):find(picture.base64, 1, true))
        seen[picture.base64] = true
      end
      local pasted <close> = support.tests {
        pasted = run("insert", output:match "passes = (%b{})")
          .. [[run:budget { spread = { draw_calls = exactly(1) } }
        assert(table.concat(run:sections(), " "):gsub("frame/", "") == "frame depth scene colour pass 3 spread window")]],
      }
      support.results(pasted, 0)
    end
  )

  it("are paired by what they are", function()
    local function compare(base, new)
      return ("fg.compare(%s, %s, { frames = 4, warmup = 1 })"):format(program(base), program(new))
    end
    local folder <close> = support.tests {
      changed = compare("", "insert edited large"),
      alternate = compare("alternate", "alternate insert"),
      split = ([[local ratio = %s:ratio("base + added passes", "draw_calls")
        assert(math.abs(ratio - 1.1) < 0.001, ratio)]]):format(compare("", "split")),
    }
    local results = support.results(folder, 0)
    local changed = results.changed.comparisons[1]
    local sections = cli.by_path(changed.sections)
    assert.same({ { "frame/pass 3" }, {} }, { changed.added, changed.removed })
    assert.matches("^128x128 depth24.*; was 64x64 depth24", sections["pass 1"].pass)
    assert.same({ metric = "draw_calls", base = 1, new = 5 }, sections["pass 4"].counts[1])
    local alternate = results.alternate.comparisons[1]
    assert.same({ 1, 0 }, { #alternate.added, #alternate.removed })
    for _, section in ipairs(alternate.sections) do
      assert.is_true(not section.pass or #section.counts == 0, section.path)
    end
  end)

  it("blame Godot's SSAO on the new passes, while a named budget stays on its own", function()
    local test = [[local fg = require "framegate"
      local game = fg.program { "godot3", "--path", ".", "--audio-driver", "Dummy", env = { HOME = fg.file ".." },
        passes = { shadows = { format = "depth" }, glow = { uniform = "glow_strength" } } }
      fg.test("level", function()
        fg.run(game, { frames = 2, warmup = 2, against = { ["*"] = "+1000%", frame = "+1000%", ["base + added passes"] = "+3%" } })
          :budget { glow = { draw_calls = fg.exactly(10) }, ["pass 14"] = "1s" }
      end)]]
    local script = [[extends Spatial
func _ready():
	var camera = Camera.new(); add_child(camera); camera.translation.z = 2
	camera.environment = Environment.new()
	camera.environment.glow_enabled = true
	camera.environment.ssao_enabled = %s
	var sun = DirectionalLight.new(); sun.shadow_enabled = true; add_child(sun)
	var box = MeshInstance.new(); box.mesh = CubeMesh.new(); box.scale *= 0.9; add_child(box)
]]
    local files = {}
    for side, ssao in pairs { base = false, new = true } do
      files[side .. "/a_test.lua"], files[side .. "/main.gd"] = test, script:format(ssao)
      files[side .. "/main.tscn"] = '[gd_scene load_steps=2 format=2]\n[ext_resource path="res://main.gd" type="Script" id=1]\n'
        .. '[node name="Main" type="Spatial"]\nscript = ExtResource( 1 )\n'
      files[side .. "/project.godot"] = 'config_version=4\n[application]\nrun/main_scene="res://main.tscn"\n'
        .. "[display]\nwindow/size/width=320\nwindow/size/height=240\n[rendering]\n"
        .. "quality/directional_shadow/size=256\nquality/shadow_atlas/size=256\nquality/reflections/atlas_size=128\n"
    end
    local folder <close> = cli.folder(files)
    -- A busy machine needs more than the least number of rounds, and the verdict ends them.
    local command = "cd new && %s $FG test . --against ../base --compare-time 200s --json ../r.json"
    local output = folder:expect(command:format(cli.XVFB), 1)
    assert.matches("the regression is in the added passes", output)
    assert.matches("is new, and takes [^\n]*uniforms bias", output)
    assert.matches('the budget on "pass 14" now judges other work: [^\n]* is now pass 28', output)
    local result = folder:json("r.json").tests[1]
    local budgets = {}
    for _, check in ipairs(result.checks) do
      budgets[check.path .. " " .. check.metric] = check.value
    end
    assert.equal(10, budgets["frame/glow draw_calls"])
    assert.same({ 14, 0 }, { #result.comparisons[1].added, #result.comparisons[1].removed })
    assert.same({}, cli.by_path(result.comparisons[1].sections).glow.counts)
  end)

  it("are paired in stored results too", function()
    local folder <close> = cli.folder()
    for _, habit in ipairs { "plain", "insert" } do
      local command = "$FG profile --frames 20 --warmup 2 --json %s.json -- %s/passes %s"
      folder:expect(command:format(habit, cli.quote(support.games), habit), 0)
    end
    -- The verdict of so short a run is left to chance.
    folder:expect("$FG report insert.json --against plain.json --json r.json; test $? != 2", 0)
    local comparison = folder:json("r.json").tests[1].comparisons[1]
    local sections = cli.by_path(comparison.sections)
    assert.matches("^128x128 r8", comparison.added_passes[1].pass)
    assert.matches("was pass 3$", sections["pass 4"].pass)
    assert.is_true(sections["base + added passes"].new > sections.frame.base)
  end)
end)

describe("a program's memory", function()
  it("is exact, by kind and label, and shows a leak", function()
    local exact = [[local memory = run:memory()
      assert(memory.kinds.texture == 64 * 64 * 8 + 128 * 128 * 8 + 504, memory.kinds.texture)
      assert(memory.kinds.target == 1024 and memory.kinds.buffer == 1300, memory.kinds.buffer)
      assert(memory.labels["scene colour"] == 128 * 128 * 8 and memory.labels["index buffers"] == 300)
      assert(memory.peak > 1 << 20)
      run:budget { frame = { memory = { max = exactly(memory.bytes), growth = 0 } } }]]
    local folder <close> = support.tests {
      bound = run "" .. exact,
      dsa = run "dsa" .. exact,
      leak = run "leak" .. [[assert(run:memory().labels["uniform buffers"] == 8 * 256)
        run:budget { frame = { memory = { growth = 0 } } }]],
    }
    local results, output = support.results(folder, 1)
    assert.same({ "passed", "passed" }, { results.bound.status, results.dsa.status }, output)
    assert.equal("failed", results.leak.checks[1].status)
  end)

  it("has a deleted object for as long as a container holds it", function()
    -- The kinds of container that keep their objects, by what becomes of the container.
    local keepers = {
      leaked = "binding buffer_texture context egl_renderbuffer egl_target egl_texture "
        .. "elements feedback fixed named_bindings named_elements pointer renderbuffer texture view",
      bound = "buffer_texture context egl_renderbuffer egl_target egl_texture view",
      emptied = "context egl_renderbuffer egl_texture view", -- these cannot be emptied
      deleted = "",
    }
    local body = [[local run, kept = fg.run(fg.program { GAMES .. "/holders", %q }, few), {}
      for label, bytes in pairs(run:memory().labels) do
        assert(bytes == 0 or bytes == 8 * 1024, label .. " has " .. bytes)
        kept[#kept + 1] = bytes > 0 and label or nil
      end
      table.sort(kept)
      assert(table.concat(kept, " ") == %q, table.concat(kept, " "))]]
    local bodies = {}
    for fate, kinds in pairs(keepers) do
      bodies[fate] = body:format(fate, kinds)
    end
    local folder <close> = support.tests(bodies)
    support.results(folder, 0)
  end)
end)
