-- Commands that keep running while a spec acts on them, and an X server to show their windows on.

local assert = require "luassert"
local support = require "tests.cli.support"

local background = {}

local PATIENCE_SECONDS = 60

--- Waits for `fn` to give something, and gives that.
function background.await(what, fn)
  local deadline = os.time() + PATIENCE_SECONDS
  repeat
    local found = fn()
    if found then
      return found
    end
    os.execute "sleep 0.03"
  until os.time() > deadline
  error("waited in vain for " .. (type(what) == "function" and what() or what), 2)
end

local Job = {}
Job.__index = Job

--- Starts a simple command in a scratch folder. Hold it in a <close> variable.
function background.start(folder, command)
  local own = support.folder()
  local inner = support.quote(("echo $$ >%s/pid; exec env %s"):format(own.path, command))
  folder:shell(("(sh -c %s; echo $? >%s/status) >%s/log 2>&1 &"):format(inner, own.path, own.path))
  local pid = background.await("the job to start", function()
    return (own:read "pid" or ""):match "^(%d+)\n"
  end)
  return setmetatable({ own = own, pid = pid, seen = 0 }, Job)
end

function Job:status()
  return tonumber(self.own:read "status" or "")
end

function Job:signal(name)
  if not self:status() then
    os.execute(("kill -%s %s"):format(name, self.pid))
  end
end

function Job:log()
  return self.own:read "log"
end

--- Waits for it to print the text, and gives all that it has printed since the last such wait.
function Job:expect(wanted)
  return background.await(function()
    return ("%q in:\n%s"):format(wanted, self:log())
  end, function()
    local ended, log = self:status(), self:log()
    local from, to = self.seen + 1, select(2, log:find(wanted, self.seen + 1, true))
    assert(to or not ended, ("it ended without %q:\n%s"):format(wanted, log))
    self.seen = to or self.seen
    return to and log:sub(from, to)
  end)
end

--- Waits for it to end with the status, and gives its last line.
function Job:finish(status)
  local actual = background.await(function()
    return "the end of:\n" .. self:log()
  end, function()
    return self:status()
  end)
  assert.equal(status, actual, self:log())
  return self:log():match "([^\n]*)\n$"
end

function Job:__close()
  local _ <close> = self.own
  self:signal "TERM"
  background.await("the job to end", function()
    return self:status()
  end)
end

local Screen = { WIDTH = 1000, HEIGHT = 600 }
Screen.__index = Screen

--- An Xvfb whose pixels are in a file. With no window manager, a window this large fills it.
function background.screen()
  local folder = support.folder()
  local server = background.start(
    folder,
    ("Xvfb -displayfd 1 -nolisten tcp -noreset -fbdir . -screen 0 %dx%dx24 >display"):format(
      Screen.WIDTH,
      Screen.HEIGHT
    )
  )
  local number = background.await("Xvfb", function()
    return (folder:read "display" or ""):match "^(%d+)\n"
  end)
  return setmetatable({ folder = folder, server = server, display = "DISPLAY=:" .. number }, Screen)
end

function Screen:close()
  local _ <close> = self.folder
  local _ <close> = self.server
end

function Screen:xdotool(arguments)
  self.folder:expect(self.display .. " xdotool " .. arguments, 0)
end

--- Waits for a window to show with this title, before " - framegate", and gives it the keyboard.
function Screen:expect_title(wanted)
  local title
  background.await(function()
    return ("the title %q; it is %q"):format(wanted, title)
  end, function()
    -- This fails until the window shows.
    local search = "search --onlyvisible --name framegate windowfocus %1 getwindowname %1"
    title = self.folder:shell(self.display .. " xdotool " .. search)
    return title == wanted .. " - framegate\n"
  end)
end

--- How many pixels of the area are within 12 of the colour, in each channel.
function Screen:count(color, x, y, width, height)
  local xwd = self.folder:read "Xvfb_screen0"
  local start = string.unpack(">I4", xwd) + 12 * string.unpack(">I4", xwd, 77)
  local stride, count = string.unpack(">I4", xwd, 49), 0
  for row = y, y + height - 1 do
    for at = start + row * stride + 4 * x + 1, start + row * stride + 4 * (x + width), 4 do
      local blue, green, red = xwd:byte(at, at + 2)
      local gap =
        math.max(math.abs(red - color[1]), math.abs(green - color[2]), math.abs(blue - color[3]))
      count = count + (gap <= 12 and 1 or 0)
    end
  end
  return count
end

--- Waits for an area to have at least `least` such pixels, or with 0, none.
function Screen:expect_color(color, area, least)
  local count
  background.await(function()
    return ("%d pixels of %s; there are %d"):format(least, table.concat(color, ","), count)
  end, function()
    count = self:count(color, table.unpack(area))
    return least == 0 and count == 0 or least > 0 and count >= least
  end)
end

return background
