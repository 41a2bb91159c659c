-- Runs `framegate profile` on a file, and reads its picture.

local support = require "tests.cli.support"

local PROFILE = "$FG profile --frames 2 --warmup 1 --size 32x16 --image out.png --json out.json "

--- Profiles, and gives the run and pixel(x, y) from the top left.
local function profile(folder, arguments, ...)
  folder:expect(PROFILE .. arguments, 0, ...)
  local convert =
    "from PIL import Image; open('out.rgb', 'wb').write(Image.open('out.png').tobytes())"
  folder:expect("/usr/bin/python3 -c " .. support.quote(convert), 0)
  local rgb, run = folder:read "out.rgb", folder:json("out.json").tests[1].runs[1]
  return run,
    function(x, y)
      local at = (y * run.size[1] + x) * 3 + 1
      return { rgb:byte(at, at + 2) }
    end,
    rgb
end

local function sections(run)
  local names = {}
  for index, section in ipairs(run.sections) do
    names[index] = section.name
  end
  return table.concat(names, " ")
end

local DOT = string.pack("<xxBxxxxxxxxxI2I2BB", 2, 1, 1, 24, 0) .. "\30\20\10"

return { COMMAND = PROFILE, DOT = DOT, run = profile, sections = sections }
