-- A program's API errors, shader compiles and shader runs.

local against = require "tests.cli.against_support"
local cli = require "tests.cli.support"
local support = require "tests.programs.support"

local FAULTS = support.games .. "/faults"

--- The start of a test whose `run` is of that program.
local function run(words, options, given)
  local code = [[local p = %s; p[1] = GAMES .. "/faults"; local run = fg.run(game(%q, p), %s); ]]
  return code:format(given or "{}", words, options or "few")
end

local function counts(words, errors, compiles)
  local budget = [[local rest = { api_errors = exactly(%d), shader_compiles = exactly(%d) }
    run:budget { frame = rest, rest = rest, sound = { api_errors = 0, shader_compiles = 0 } }]]
  return run(words) .. budget:format(errors, compiles)
end

local function lacks(path, metric, reason)
  return ("assert(select(2, run:has(%q, %q)):find(%q)); "):format(path, metric, reason)
end

describe("a program's errors and compiles", function()
  it("count in their sections, and the first messages are warnings", function()
    local folder <close> = support.tests {
      sound = counts("", 0, 0),
      enum = counts("enum", 1, 0),
      link = counts("link", 0, 1),
      ["bad link"] = counts("bad-link", 1, 1),
      ["bad compile"] = counts("bad-compile", 1, 0),
      unbound = counts("unbound", 1, 0),
      loading = counts("bad-load", 0, 0),
      afterwards = counts("late", 0, 0),
      loader = run "loader" .. [[run:budget { frame = { shader_compiles = exactly(1) } }]],
      nothing = counts("nothing", 0, 0),
    }
    local results = support.results(folder, 0)
    local expected = {
      enum = "API errors: 6, in 6 of 6 measured frames.*\nAPI error: GL_INVALID_ENUM in glBlendEq",
      ["bad link"] = "API error: a program does not link: .*absent",
      ["bad compile"] = "API error: a shader does not compile: .*undeclared",
      unbound = "API error: a draw has no shader program bound",
      loading = "API error while loading: a program does not link: .*absent",
      nothing = "it drew nothing",
    }
    folder:expect("$FG test --strict --json strict.json", 1)
    for _, test in ipairs(folder:json("strict.json").tests) do
      local warnings = support.warnings(results[test.name])
      if expected[test.name] then
        assert.matches(expected[test.name], warnings)
      else
        assert.not_matches("API error", warnings, test.name)
      end
      assert.equal(expected[test.name] and "failed" or "passed", test.status, test.name)
    end
  end)

  it("keep --update-budgets from writing limits, as no draws do", function()
    local function kept(words)
      return run(words) .. 'run:budget(fg.file "a.budgets.lua")'
    end
    local folder <close> = support.tests { enum = kept "enum", nothing = kept "nothing" }
    local refusal = "no limits can be taken from faults: "
    folder:expect(
      "$FG test --update-budgets",
      3,
      refusal .. "API errors: 6",
      refusal .. "it drew nothing"
    )
    assert.is_nil(folder:read "a.budgets.lua")
  end)

  it("are unavailable, and not 0, where the driver does not tell", function()
    local old = [[{ env = { MESA_EXTENSION_OVERRIDE = "-GL_KHR_debug" } }]]
    local folder <close> = support.tests {
      ["no error"] = run "no-error" .. lacks("frame", "api_errors", "does not check"),
      old = run("enum", nil, old) .. lacks("sound", "api_errors", "KHR_debug"),
    }
    support.results(folder, 0)
  end)

  it("count in the frame alone on a threaded driver", function()
    local threaded = [[{ env = { mesa_glthread = "true" } }]]
    local folder <close> = support.tests {
      sound = run("", nil, threaded) .. [[run:budget { rest = { api_errors = 0 } }]],
      faulty = run("enum bad-link", nil, threaded)
        .. lacks("rest", "api_errors", "late")
        .. [[run:budget { frame = { api_errors = exactly(2) } }]],
    }
    support.results(folder, 0)
  end)

  it("leave the program's flag, callback, filter and log as they were", function()
    for _, words in ipairs { "look", "look debug" } do
      local folder <close> = support.tests {
        look = run(words, "all") .. [[run:budget { rest = { api_errors = exactly(7) } }]],
      }
      folder:expect(("%s %s && mv seen.txt alone.txt"):format(FAULTS, words), 0)
      support.results(folder, 0)
      assert.matches("\nlog 824c .*\nmine 8246 824c", folder:read "alone.txt")
      assert.equal(folder:read "alone.txt", folder:read "seen.txt")
    end
  end)

  it("are shown when the program gives up before its first frame", function()
    local folder <close> = cli.folder {}
    folder:expect("$FG profile -- " .. FAULTS .. " bad-load quit", 3, "a program does not link")
  end)

  it("show in comparisons", function()
    local test = [[fg.test("t", function() fg.run(game(%q, { "./faults" }), few) end)
      fg.test("c", function() fg.compare(game("", { "./faults" }), game(%q, { "./faults" }), few) end)]]
    local folder <close> = cli.folder {
      ["base/a_test.lua"] = support.PRELUDE .. test:format("", ""),
      ["new/a_test.lua"] = support.PRELUDE .. test:format("enum link", "enum"),
    }
    folder:expect(("cp %s base && cp %s new"):format(FAULTS, FAULTS), 0)
    local tests = against.compare(folder, against.ANY_TIME, 0)
    for _, metric in ipairs { "api_errors", "shader_compiles" } do
      assert.equal("grew", against.row(tests.t.comparisons[1], "frame", metric).verdict)
    end
    assert.matches("API errors", tests.c.comparisons[1].doubts[1])
  end)
end)

describe("a strip drawn with primitive restart on", function()
  it("has a count of triangles only if its indices cannot hold a restart", function()
    local folder <close> = support.tests {
      none = run "strip" .. "run:budget { rest = { triangles = exactly(3) } }",
      restart = run "strip restart" .. lacks("rest", "triangles", "restart"),
      elsewhere = run "strip elsewhere" .. lacks("rest", "triangles", "restart"),
    }
    support.results(folder, 0)
  end)
end)

describe("a program's shader runs", function()
  it("come from a second start, if that draws the same", function()
    local counted = "{ frames = 6, warmup = 1, pipeline = true }"
    local sound =
      [[sound = { vertices = exactly(3), fragments = fg.between(256, 512), invocations = 0 }]]
    local folder <close> = support.tests {
      plain = run("", counted) .. ("run:budget { %s, rest = { fragments = 0 } }"):format(sound),
      ["own query"] = run("own-query", counted)
        .. lacks("rest", "vertices", "query of its own")
        .. ("run:budget { %s, rest = { fragments = fg.at_least(256) } }"):format(sound),
      differs = run("by-start", counted) .. lacks("frame", "vertices", "clock"),
      unasked = run "" .. lacks("frame", "vertices", "pipeline = true"),
    }
    support.results(folder, 0)
  end)
end)
