-- Two workloads draw frame against frame, so that noise and clock ramps hit both alike.

local native = require "framegate.native"

local turns = {}

---@class Side One workload, freshly set up. Closing it frees it.
---@field __close fun(self: Side)
---@field start fun(self: Side) returns when it has loaded
---@field warm_up fun(self: Side, frames: integer) until it has drawn so many unmeasured frames in all
---@field turn fun(self: Side, index: integer): boolean waits for the GPU too; false if it has ended
---@field finish fun(self: Side, metrics: string[]?): TurnSamples, Measurement

---@class SweepSide: Side
---@field memory fun(self: SweepSide): integer bytes of its resources
---@field warm_up fun(self: SweepSide, frames: integer?) with no number, as a run on its own does
---@field conclude fun(self: SweepSide): Measurement
---@field close fun(self: SweepSide)

---For a program that starts alone, and fails beside the other side.
---@param message string why it failed
---@return string
function turns.blame_one_instance(message)
  local cause = "\nlikely cause: it starts alone, so it allows only one instance at a time (a lock "
    .. "file, a port) or pauses while its window is covered, and a comparison runs two at once; "
    .. "give each side its own, or turn the pausing off"
  local first_line, rest = message:gsub("\nlikely cause: [^\n]*", ""):match "^([^\n]*)(.*)"
  return first_line .. cause .. rest
end

---Its own generator: a script may have seeded Lua's, and must not find it moved on.
local state = math.tointeger(native.system.now() * 1e9 // 1) or 1

---@param count integer
---@return integer from 1 to count
function turns.random(count)
  state = state * 6364136223846793005 + 1442695040888963407
  return (state >> 33) % count + 1
end

---@return ("base"|"new")[] both sides, in random order
function turns.order()
  return turns.random(2) == 1 and { "base", "new" } or { "new", "base" }
end

---Plays every measured frame of the run, in order, on two sides that have warmed up. They strictly
---alternate, so each always finds the caches as the other left them.
---@param sides table<string, { turn: fun(self: any, index: integer): boolean }> base and new
---@param frames number math.huge for as many as they have
---@param after_frame fun()?
function turns.play(sides, frames, after_frame)
  local order, index = turns.order(), 0
  repeat
    index = index + 1
    local first_drew = sides[order[1]]:turn(index)
    local second_drew = sides[order[2]]:turn(index)
    if after_frame then
      after_frame()
    end
  until index == frames or not (first_drew or second_drew)
end

return turns
