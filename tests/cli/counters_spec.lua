local support = require "tests.cli.support"

local function budget(limits)
  return support.with_test(
    'fg.test("t", function() fg.run(tiny { n = 3 }, quick):budget ' .. limits .. " end)"
  )
end

describe("counters", function()
  it("are listed by group", function()
    local folder <close> = support.folder()
    local groups = {}
    for name, calls in folder:expect("$FG counters", 0):gmatch "([%a_]+)\n(.-\n)\n" do
      groups[name] = calls:gsub("%s+", " ")
    end
    local expected = {
      draw_api = { "glDrawArrays", "glMultiDrawElementsIndirect", "glDispatchCompute", "glClear" },
      upload_api = {
        "glBufferSubData",
        "glMapBufferRange",
        "glUnmapBuffer",
        "glCompressedTexImage2D",
      },
      texture_api = { "glTexSubImage2D", "glCompressedTexImage2D" },
      wait_api = { "glFinish", "glFlush", "glClientWaitSync", "eglSwapBuffers", "glXSwapBuffers" },
      shader_api = { "glCompileShader", "glLinkProgram" },
    }
    for group, calls in pairs(expected) do
      for _, call in ipairs(calls) do
        assert.matches(" " .. call .. " ", groups[group])
      end
    end
    assert.not_matches("glDrawBuffer", groups.draw_api)
    assert.not_matches("glBufferData", groups.texture_api)
    folder:expect("$FG counters --all", 0, "glUseProgram")
  end)

  it("fail a budget with their exact figures, and reach the JSON", function()
    local folder <close> = budget '{ shadows = { draw_calls = 2 }, frame = { memory = "31KiB" } }'
    folder:expect(
      "$FG test --json r.json",
      1,
      "draw_calls max          3  >          2  (+50%)",
      "32.00 KiB  >  31.00 KiB"
    )
    local run = folder:json("r.json").tests[1].runs[1]
    assert.same({ { frame = 1, bytes = 32768 }, { frame = 5, bytes = 0 } }, run.memory.events)
    assert.same({ "glDrawArrays", 3 }, { run.calls[1].name, run.calls[1].count })
    assert.is_true(run.setup.shader_api > 0)
    assert.is_true(run.setup.ms > run.setup.shader_api)
  end)

  it("that have no source exit 3, while the rest still work", function()
    local folder <close> =
      budget '{ frame = { cpu_load_scaled = "90%", fragments = 5, memory_budget = "1GB", triangles = 3 } }'
    folder:expect(
      "FRAMEGATE_SYS=$PWD $FG test",
      3,
      "(cpufreq)",
      "needs pipeline = true",
      "memory_budget is unavailable",
      "1 more passed"
    )
  end)

  it("scale cpu_load by the CPU's frequency", function()
    local folder <close> =
      budget "{ frame = { cpu_load = { mean = 1e6 }, cpu_load_scaled = { mean = 1e6 } } }"
    for core, current in ipairs { 1000000, 2000000 } do
      folder:write(
        ("devices/system/cpu/cpu%d/cpufreq/scaling_cur_freq"):format(core),
        current .. "\n"
      )
      folder:write(("devices/system/cpu/cpu%d/cpufreq/cpuinfo_max_freq"):format(core), "4000000\n")
    end
    folder:expect("FRAMEGATE_SYS=$PWD $FG test --json r.json", 0)
    local checks = folder:json("r.json").tests[1].checks
    assert.near(0.375, checks[2].value / checks[1].value, 1e-9)
  end)
end)

describe("profile", function()
  local frames = {
    GPU = "gfx.draw { shader = s }",
    script = "for _ = 1, 3e6 do math.random() end",
    driver = "for _ = 1, 48 do gfx.buffer({ size = 1 << 24 }):release() end",
  }
  for bound, frame in pairs(frames) do
    it("knows a frame that is bound by the " .. bound, function()
      local folder <close> = support.folder {
        ["s.lua"] = support.PRELUDE
          .. [[
          return fg.scene {
            setup = function()
              return gfx.shader { fragment = "out vec4 c; void main() { c = gl_FragCoord; for (int i = 0; i < 300; i++) c = sin(c); }" }
            end,
            frame = function(s) ]]
          .. frame
          .. " end }",
      }
      folder:expect(
        support.LLVMPIPE .. " $FG profile s.lua --frames 9 --warmup 1 --size 128x128",
        0,
        "bound by the " .. bound
      )
    end)
  end

  it("shows counts, calls, memory and set-up", function()
    local folder <close> = support.folder()
    local command = "$FG profile draw_calls --set draws=25 --frames 2 --size 64x64 --pipeline"
    local output = folder:expect(
      command,
      0,
      "costliest calls",
      "run target",
      "first frame",
      "fragments",
      "draw_api"
    )
    assert.matches("\n  glDrawElements +[%d.]+ ms +25 ", output)
  end)
end)
