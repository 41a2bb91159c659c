-- Runs tests of programs. CTest sets GAMES to the folder of our own.

local cli = require "tests.cli.support"

local support = {}

support.games = os.getenv "GAMES" or cli.root .. "/build/tests/programs"

-- `game "a b"` is the windowless game with those arguments, and `few` and `all` are run options.
support.PRELUDE = ([[
local fg = require "framegate"; local GAMES, exactly = %q, fg.exactly
local function game(words, given) local p = given or {}; p[1] = p[1] or GAMES .. "/egl_game"; for word in words:gmatch "%%S+" do p[#p + 1] = word end; return fg.program(p) end
local few, all = { frames = 6, warmup = 1 }, { frames = "all", warmup = 0 }
local KNOWN = { ["shadows/light *"] = { draw_calls = exactly(3), triangles = exactly(6), gpu = fg.at_least "1ns" }, shadows = { draw_calls = exactly(6), upload_bytes = 0 }, world = { draw_calls = fg.between(1, 3), triangles = exactly(4), upload_bytes = exactly(112) } }
]]):format(support.games)

--- The value, or nil where the driver has no OpenGL ES.
function support.with_gles(value)
  return cli.has_gles() and value or nil
end

--- A folder whose a_test.lua has one test for each name, in the order of the names.
function support.tests(bodies)
  local names, lines = {}, {}
  for name in pairs(bodies) do
    names[#names + 1] = name
  end
  table.sort(names)
  for at, name in ipairs(names) do
    lines[at] = ("fg.test(%q, function() %s end)\n"):format(name, bodies[name])
  end
  return cli.folder { ["a_test.lua"] = support.PRELUDE .. table.concat(lines) }
end

--- Runs such tests, and gives each one's result by name, and the output.
function support.results(folder, status, prefix)
  -- The timer check may take zink for serial on a busy machine, and it is here to be async.
  local timer = prefix == cli.ZINK and " --timer async" or ""
  local command = ("%s $FG test a_test.lua --json r.json%s"):format(prefix or "", timer)
  local output = folder:expect(command, status)
  local results = {}
  for _, test in ipairs(folder:json("r.json").tests) do
    results[test.name] = test
  end
  return results, output
end

function support.warnings(test)
  return table.concat(test.runs[1].warnings, "\n")
end

return support
