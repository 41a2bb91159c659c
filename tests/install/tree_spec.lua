local cli = require "tests.cli.support"
local install = require "tests.install.support"

describe("an installed tree that was moved", function()
  local folder
  setup(function()
    folder = install.installed()
    folder:expect("ln -s 'moved tree/share' share", 0)
  end)
  teardown(function()
    local _ <close> = folder
  end)

  it("runs the main job", function()
    install.main_job(folder, "moved tree")
  end)

  it("has every file that the manual links to", function()
    local links =
      [[cd share/doc/framegate/docs && grep -oh '](\.\./[^)#]*' *.md | cut -c 3- | xargs ls]]
    folder:expect(links, 0, "results.schema.json")
  end)

  it("has the definitions, the schema, the manual and the licences", function()
    for path, text in pairs {
      ["framegate/types/framegate.lua"] = "---@meta",
      ["framegate/schema/results.schema.json"] = "$schema",
      ["doc/framegate/docs/install.md"] = "cmake --install",
      ["doc/framegate/LICENSE"] = "MIT",
      ["doc/framegate/licenses/DejaVu.txt"] = "Bitstream",
      ["doc/framegate/licenses/argparse.txt"] = "Melnichenko",
    } do
      assert.matches(text, folder:read("share/" .. path) or path .. " is missing", 1, true)
    end
  end)

  it("completes commands, options and choices in bash and fish", function()
    folder:write(
      "complete.bash",
      [[source share/bash-completion/completions/framegate
        COMP_WORDS=(framegate "$@") COMP_CWORD=$#; _framegate; echo "${COMPREPLY[*]}"]]
    )
    local fish = [[HOME=$PWD fish -N -c 'source share/fish/vendor_completions.d/framegate.fish
      complete -C "framegate %s"']]
    for typed, completed in pairs {
      doc = "doctor",
      ["test --req"] = "--require-gpu",
      ["test --timer se"] = "serial",
    } do
      assert.equal(completed .. "\n", folder:expect("bash complete.bash " .. typed, 0))
      folder:expect(fish:format(typed), 0, completed)
    end
  end)

  it("has a completion script that zsh can read", function()
    local script = "share/zsh/vendor-completions/_framegate"
    folder:expect("zsh -n " .. script .. " && cat " .. script, 0, "#compdef framegate", "--timer")
  end)

  it("runs its own tests and benchmarks with one command", function()
    local run = "share/framegate/selftest/run "
    -- A real benchmark is slow and needs a quiet machine, so a quick one takes their place.
    folder:expect("cd share/framegate/selftest/bench && test -f accuracy.lua && rm *.lua", 0)
    folder:write(
      "share/framegate/selftest/bench/quick.lua",
      cli.PRELUDE .. [[fg.test("a quick benchmark", function() fg.run(tiny, quick) end)]]
    )
    folder:expect(
      run .. "'my results' --filter 'index stays' --filter 'quick bench'",
      0,
      "2 passed"
    )
    local tests = folder:json("my results/results.json").tests
    assert.same({ "gpu/run_test.lua", "bench/quick.lua" }, { tests[1].file, tests[2].file })
    assert.matches("2 passed.*Driver: `", folder:read "my results/machine.md")
    folder:expect("LIBGL_ALWAYS_SOFTWARE=1 " .. run .. "refused --require-gpu --filter quick", 3)
    assert.matches("1 problem.*is a software renderer", folder:read "refused/machine.md")
    folder:expect(run .. "'my results' --no-such-option", 2)
    local page = folder:read "my results/machine.md"
    assert.matches("unknown option", page)
    assert.not_matches("passed", page) -- which would be of the earlier results
    folder:expect(run, 2, "usage: ")
  end)
end)

describe("framegate init", function()
  it("never overwrites a file or a link", function()
    local folder <close> = cli.folder { ["perf/starter_test.lua"] = "mine" }
    folder:expect("$FG init", 2, "perf/starter_test.lua exists already")
    assert.equal("mine", folder:read "perf/starter_test.lua")
    folder:expect("ln -sf nowhere perf/starter_test.lua && $FG init", 2, "exists already")
    folder:expect("readlink perf/starter_test.lua", 0, "nowhere")
  end)

  it("says why it cannot write", function()
    local folder <close> = cli.folder { perf = "a file" }
    folder:expect("$FG init", 2, "cannot write perf/starter_test.lua: Not a directory")
  end)
end)
