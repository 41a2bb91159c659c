-- The viewer's keys and mouse: turns the window's input events into calls on the session. The table
-- of bindings is also the text of the help.

local native = require "framegate.native"
local parameters = require "framegate.worker.view.parameters"
local tables = require "framegate.util.tables"

local controls = {}

local METRICS = { "gpu", "cpu", "script", "draw_calls", "triangles", "upload_bytes" }
local DEGREES_PER_HEIGHT, ZOOM_PER_TURN = 200, 1.12

---@class Binding
---@field keys string[] none for a line of the help alone
---@field label string
---@field help string
---@field act fun(session: ViewSession, event: native.InputEvent, overlay: Overlay)?

---@param session ViewSession
---@param event native.InputEvent
local function select_parameter(session, event)
  local count = math.max(1, #parameters.names(session.stage.current.scene))
  local from = math.min(session.selected, count) - 1
  session.selected = (from + (event.key == "down" and 1 or -1)) % count + 1
end

---@param session ViewSession
---@param event native.InputEvent
local function step_frame(session, event)
  session:pause_at(session.stage.index + (event.key == "." and 1 or -1))
end

---@param session ViewSession
---@param event native.InputEvent
---@param overlay Overlay
local function save(session, event, overlay)
  local version = session.stage.current
  if event.key == "S" then
    overlay:draw(session)
    session:save(overlay.source, { overlay.width, overlay.height })
  elseif version.run then
    if session.paused and not session.stage.history:window()[1] then
      session:advance() -- the camera has moved since the picture was drawn
    end
    session:save(version.run.running.source, version.plan.size)
  end
end

---In the order of the help.
---@type Binding[]
controls.BINDINGS = {
  {
    keys = { "up", "down" },
    label = "↑  ↓",
    help = "choose a parameter",
    act = select_parameter,
  },
  {
    keys = { "left", "right" },
    label = "←  →",
    help = "change it; with Shift, halve or double it",
    act = function(session, event)
      session:step_parameter(event.key == "right" and 1 or -1, event.shift)
    end,
  },
  {
    keys = { "enter" },
    label = "Enter",
    help = "type its value",
    act = function(session)
      session.typing = session:selection() and ""
      session.hidden = false
    end,
  },
  {
    keys = { "backspace" },
    label = "Backspace",
    help = "put it back to its default",
    act = function(session)
      local name = session:selection()
      local version = session.stage.current
      if name and version.sets[name] then
        session:queue { [name] = tostring(version.scene.params[name]) }
      end
    end,
  },
  { keys = {}, label = "drag, wheel", help = "orbit and zoom the camera" },
  {
    keys = { " " },
    label = "Space",
    help = "pause, or go on",
    act = function(session)
      session.paused = not session.paused
      session.frames_due = 0
    end,
  },
  { keys = { ",", "." }, label = ",  .", help = "step a frame back, or on", act = step_frame },
  {
    keys = { "home" },
    label = "Home",
    help = "go back to frame 1",
    act = function(session)
      session:show_frame(1)
    end,
  },
  {
    keys = { "p" },
    label = "P",
    help = "pin the figures, to see changes against them",
    act = function(session)
      session:toggle_pin()
    end,
  },
  {
    keys = { "m" },
    label = "M",
    help = "show the next metric in the bars and the graph",
    act = function(session)
      session.metric = METRICS[tables.find(METRICS, session.metric) % #METRICS + 1]
    end,
  },
  { keys = {}, label = "click a section", help = "graph it; its arrow folds it" },
  {
    keys = {},
    label = "point at the graph",
    help = "see that frame's figures; a click goes to it",
  },
  {
    keys = { "s", "S" },
    label = "S",
    help = "save a picture; with Shift, of the window",
    act = save,
  },
  {
    keys = { "f" },
    label = "F",
    help = "render at the window's size",
    act = function(session, _, overlay)
      local size = { overlay.width, overlay.height }
      session:change(session.stage.current.sets, table.concat(size, "x"), size)
    end,
  },
  {
    keys = { "v" },
    label = "V",
    help = "run at 60 frames a second, or flat out",
    act = function(session)
      session.paced = not session.paced
      native.window.set_vsync(session.paced)
      session:say(session.paced and "at most 60 frames a second" or "flat out, without vsync")
    end,
  },
  {
    keys = { "r" },
    label = "R",
    help = "reload, as saving a file does",
    act = function(session)
      session:reload(session.stage.name)
    end,
  },
  {
    keys = { "tab" },
    label = "Tab",
    help = "hide the overlay, or show it",
    act = function(session)
      session.hidden = not session.hidden
    end,
  },
  {
    keys = { "h", "?", "f1" },
    label = "H",
    help = "this help",
    act = function(session)
      session.help = not session.help
    end,
  },
  {
    keys = { "q", "escape" },
    label = "Q, Esc",
    help = "quit, and print the flags for this state",
    act = function(session, event)
      local only_closes_help = event.key == "escape" and session.help
      session.closing = not only_closes_help
      session.help = false
    end,
  },
}

---@param key string
---@return Binding?
local function binding_of(key)
  for _, binding in ipairs(controls.BINDINGS) do
    if tables.find(binding.keys, key) or tables.find(binding.keys, key:lower()) then
      return binding
    end
  end
end

---A key while the user types a parameter's value.
---@param session ViewSession
---@param event native.InputEvent
local function type_value(session, event)
  local typed = session.typing or ""
  local name = session:selection()
  if event.kind == "character" then
    session.typing = typed .. event.key
  elseif event.key == "backspace" then
    session.typing = typed:sub(1, (utf8.offset(typed, -1) or 1) - 1)
  elseif event.key == "enter" or event.key == "escape" then
    session.typing = nil
    if name and typed ~= "" and event.key == "enter" then
      session:queue { [name] = typed }
    end
  end
end

---@param session ViewSession
---@param name string
---@return number
local function number_of(session, name)
  return tonumber(session:value_of(name)) or 0
end

---@param value number
---@param digits integer after the point
---@return number
local function rounded(value, digits)
  return tonumber(("%." .. digits .. "f"):format(value)) or value
end

---Where the pointer and the camera were when the button went down.
---@class Drag
---@field x number
---@field y number
---@field yaw number
---@field pitch number

---@param session ViewSession
---@param overlay Overlay
---@param drag Drag
local function follow_drag(session, overlay, drag)
  local pointer = overlay.pointer
  local size = session.stage.current.plan.size
  local area = overlay:scene_area(session)
  local rate = DEGREES_PER_HEIGHT / overlay.height
  local across = math.max(0, math.min(1, (pointer.x - area.x) / area.width))
  local down = math.max(0, math.min(1, (pointer.y - area.y) / area.height))
  session:set_mouse_params {
    yaw = rounded((drag.yaw - (pointer.x - drag.x) * rate + 180) % 360 - 180, 1),
    pitch = rounded(drag.pitch + (pointer.y - drag.y) * rate, 1),
    mouse_x = rounded(across * size[1], 0),
    mouse_y = rounded((1 - down) * size[2], 0),
  }
end

---Over a panel the mouse works that panel, and elsewhere the camera.
---@param session ViewSession
---@param overlay Overlay
---@param event native.InputEvent
local function use_mouse(session, overlay, event)
  local pointer = overlay.pointer
  local region = overlay:region_at_pointer()
  if event.kind == "move" then
    pointer.x, pointer.y = event.x * overlay.width, event.y * overlay.height
  elseif event.kind == "release" then
    pointer.drag = nil
  elseif region and event.kind == "press" then
    if region.click then
      region.click(pointer.x / overlay.pen.scale, pointer.y / overlay.pen.scale)
    end
  elseif region then
    if region.wheel and event.turns ~= 0 then
      region.wheel(event.turns > 0 and 1 or -1)
    end
  elseif event.kind == "wheel" then
    local zoom = number_of(session, "zoom") * ZOOM_PER_TURN ^ event.turns
    session:set_mouse_params { zoom = tonumber(("%.4g"):format(zoom)) or zoom }
  else
    local yaw, pitch = number_of(session, "yaw"), number_of(session, "pitch")
    pointer.drag = { x = pointer.x, y = pointer.y, yaw = yaw, pitch = pitch }
  end
  if pointer.drag and event.kind ~= "wheel" then
    follow_drag(session, overlay, pointer.drag)
  end
end

---@param session ViewSession
---@param overlay Overlay
---@param events native.InputEvent[]
function controls.handle(session, overlay, events)
  for _, event in ipairs(events) do
    -- Steps of a parameter add up to one change. Any other event must see that change made.
    local is_step = event.key == "left" or event.key == "right" or event.kind == "wheel"
    if not is_step then
      session:apply_queued()
    end
    local binding = event.key and binding_of(event.key)
    if not event.key then
      use_mouse(session, overlay, event)
    elseif session.typing then
      type_value(session, event)
    elseif binding and binding.act then
      binding.act(session, event, overlay)
    end
  end
  session:apply_queued()
end

return controls
