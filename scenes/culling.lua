-- A field of towers, drawn the GPU-driven way: a compute shader culls them against the view and
-- writes the arguments of one indirect multi-draw. At the end, the CPU checks what it kept.

local check = require "framegate.scenes.support.check"
local fg = require "framegate"
local gfx = fg.gfx

local GROUP_SIZE = 64
local SPACING, EYE_HEIGHT, PITCH, FAR = 3, 14, -0.42, 110
local TAN_HALF_VIEW = 0.5
local SKY = { 0.62, 0.72, 0.84 }
-- Each kind is one draw of the multi-draw. All fit the unit sphere.
local KINDS = {
  { sides = 4, taper = 1 },
  { sides = 4, taper = 0 },
  { sides = 6, taper = 0.7 },
  { sides = 16, taper = 0 },
}
local HALF_HEIGHT, BASE_RADIUS = 0.88, 0.46
local OBJECT_BYTES, WORDS_PER_DRAW = 16, 5

local CULL = [[
  layout(local_size_x = GROUP_SIZE) in;
  struct Draw { uint indices, instances, first_index, first_vertex, first_instance; };
  layout(std430) readonly buffer Objects { vec4 objects[]; }; // centre, radius
  layout(std430) writeonly buffer Visible { vec4 visible[]; };
  layout(std430) buffer Draws { Draw draws[]; };
  uniform vec4 planes[5];

  void main() {
    uint index = gl_GlobalInvocationID.x, kind = index % uint(KINDS);
    if (index >= uint(COUNT)) return;
    vec4 object = objects[index];
    for (int i = 0; i < PLANES; i++)
      if (dot(planes[i], vec4(object.xyz, 1.0)) < -object.w) return;
    visible[draws[kind].first_instance + atomicAdd(draws[kind].instances, 1u)] = object;
  }
]]

local VERTEX = [[
  uniform vec3 eye;
  uniform mat3 axes; // right, up, ahead
  uniform vec2 tangents;
  in vec3 position, normal;
  in vec4 object;
  out vec3 lit;
  out float depth;

  void main() {
    const float near = 0.5, far = float(FAR);
    vec3 seen = (object.xyz + position * object.w - eye) * axes;
    float z = (seen.z * (far + near) - 2.0 * far * near) / (far - near);
    gl_Position = vec4(seen.xy / tangents, z, seen.z);
    vec3 paint = 0.6 + 0.35 * cos(object.w * 5.0 + vec3(0.0, 1.7, 3.6));
    float sun = max(dot(normal, vec3(0.48, 0.72, 0.5)), 0.0);
    lit = paint * (0.4 + 0.7 * sun) * (0.75 + 0.35 * position.y);
    depth = seen.z / far;
  }
]]

local FRAGMENT = [[
  uniform vec3 sky;
  in vec3 lit;
  in float depth;
  out vec4 color;

  void main() { color = vec4(mix(lit, sky, smoothstep(0.1, 1.0, depth)), 1.0); }
]]

---Adds a tower's walls and roof to the lists.
---@param kind { sides: integer, taper: number }
---@param mesh { position: number[], normal: number[], indices: integer[] }
local function add_tower(kind, mesh)
  local function corner(side, radius, y, normal)
    local angle = 2 * math.pi * side / kind.sides
    local position = { radius * math.cos(angle), y, -radius * math.sin(angle) }
    table.move(position, 1, 3, #mesh.position + 1, mesh.position)
    table.move(normal, 1, 3, #mesh.normal + 1, mesh.normal)
    return #mesh.position // 3 - 1
  end
  local function add(indices)
    table.move(indices, 1, #indices, #mesh.indices + 1, mesh.indices)
  end
  local top, up = BASE_RADIUS * kind.taper, { 0, 1, 0 }
  local slope = math.atan(BASE_RADIUS - top, 2 * HALF_HEIGHT)
  for side = 0, kind.sides - 1 do
    local facing, level = 2 * math.pi * (side + 0.5) / kind.sides, math.cos(slope)
    local out = { level * math.cos(facing), math.sin(slope), -level * math.sin(facing) }
    local a = corner(side, BASE_RADIUS, -HALF_HEIGHT, out)
    local b = corner(side + 1, BASE_RADIUS, -HALF_HEIGHT, out)
    local c = corner(side + 1, top, HALF_HEIGHT, out)
    add { a, b, c }
    if top > 0 then
      add { a, c, corner(side, top, HALF_HEIGHT, out) }
      add {
        corner(side, top, HALF_HEIGHT, up),
        corner(side + 1, top, HALF_HEIGHT, up),
        corner(0, 0, HALF_HEIGHT, up),
      }
    end
  end
end

---@param count integer
---@return string spheres as four f32 each, on a square grid around the camera
local function scatter(count)
  local side, spheres = math.ceil(math.sqrt(count)), {}
  for index = 0, count - 1 do
    local radius = 1.2 + 1.5 * (index * index * 0.618034 % 1)
    local x, z = index % side - (side - 1) / 2, index // side - (side - 1) / 2
    spheres[index + 1] = string.pack("ffff", x * SPACING, radius * HALF_HEIGHT, z * SPACING, radius)
  end
  return table.concat(spheres)
end

---Turns the camera, and finds the planes of its view: the four sides and the far one, facing in.
---@param state table
---@param time number
local function aim(state, time)
  local yaw = 0.3 + 0.2 * time
  local x, z, level, rise = math.sin(yaw), -math.cos(yaw), math.cos(PITCH), math.sin(PITCH)
  local right, up = { -z, 0, x }, { -rise * x, level, -rise * z }
  local ahead = { level * x, rise, level * z }
  local function side_plane(axis, sign, tangent)
    local plane, length = {}, math.sqrt(1 + tangent * tangent)
    for i = 1, 3 do
      plane[i] = (ahead[i] * tangent + sign * axis[i]) / length
    end
    plane[4] = -plane[2] * EYE_HEIGHT
    return plane
  end
  local across, upward = table.unpack(state.draw.uniforms.tangents)
  state.draw.uniforms.axes = { right, up, ahead }
  state.dispatch.uniforms.planes = {
    side_plane(right, 1, across),
    side_plane(right, -1, across),
    side_plane(up, 1, upward),
    side_plane(up, -1, upward),
    { -ahead[1], -ahead[2], -ahead[3], FAR + ahead[2] * EYE_HEIGHT },
  }
end

---@param state table
local function cull(state)
  state.draws:update(state.empty_draws)
  gfx.dispatch(state.dispatch)
end

---How far a sphere reaches into the view. Below 0, it is outside.
---@param planes number[][]
---@param sphere string
---@return number
local function reach(planes, sphere)
  local x, y, z, radius = string.unpack("ffff", sphere)
  local least = math.huge
  for _, plane in ipairs(planes) do
    least = math.min(least, plane[1] * x + plane[2] * y + plane[3] * z + plane[4] + radius)
  end
  return least
end

---Raises unless the GPU kept each object in sight once, and no other.
---@param state table
local function check_against_cpu(state)
  local ROUNDING = 1e-3 -- the GPU has 32-bit floats, so an object at the very edge may go either way
  local function sphere_at(bytes, index)
    return bytes:sub(index * OBJECT_BYTES + 1, (index + 1) * OBJECT_BYTES)
  end
  local words, visible = gfx.unpack("u32", state.draws:read()), state.visible:read()
  local planes = state.culls and state.dispatch.uniforms.planes or {}
  for kind = 0, #KINDS - 1 do
    local instances, first = words[kind * WORDS_PER_DRAW + 2], words[kind * WORDS_PER_DRAW + 5]
    local kept, found = {}, 0
    for at = first, first + instances - 1 do
      kept[sphere_at(visible, at)] = true
    end
    for index = kind, #state.objects // OBJECT_BYTES - 1, #KINDS do
      local sphere = sphere_at(state.objects, index)
      local inside, is_kept = reach(planes, sphere), kept[sphere] == true
      found = found + (is_kept and 1 or 0)
      if is_kept ~= (inside > 0) and math.abs(inside) > ROUNDING then
        local problem = "the GPU %s object %d, and the CPU does not"
        error(problem:format(is_kept and "keeps" or "culls", index), 0)
      end
    end
    if found ~= instances then
      error(("draw %d has %d instances for %d objects"):format(kind, instances, found), 0)
    end
  end
end

return fg.scene {
  name = "culling",
  description = "objects that a compute shader culls, drawn with one indirect multi-draw",
  params = { objects = 20000, cull = true },
  setup = function(params, view)
    local count = check.integer(params, "objects", 1, 1000000)
    local of_a_kind = (count + #KINDS - 1) // #KINDS
    local mesh, draws = { position = {}, normal = {}, indices = {} }, {}
    for at, kind in ipairs(KINDS) do
      local first = #mesh.indices
      add_tower(kind, mesh)
      draws[at] = gfx.pack("u32", { #mesh.indices - first, 0, first, 0, (at - 1) * of_a_kind })
    end
    local state = {
      culls = params.cull,
      objects = scatter(count),
      empty_draws = table.concat(draws),
      draws = gfx.buffer { data = table.concat(draws), label = "draw arguments" },
      visible = gfx.buffer { size = #KINDS * of_a_kind * OBJECT_BYTES, label = "visible objects" },
    }
    local planes = params.cull and 5 or 0
    state.dispatch = {
      shader = gfx.shader {
        compute = CULL,
        defines = { GROUP_SIZE = GROUP_SIZE, COUNT = count, KINDS = #KINDS, PLANES = planes },
        label = "cull",
      },
      groups = (count + GROUP_SIZE - 1) // GROUP_SIZE,
      uniforms = {
        Objects = gfx.buffer { data = state.objects, label = "objects" },
        Visible = state.visible,
        Draws = state.draws,
      },
    }
    state.draw = {
      shader = gfx.shader {
        vertex = VERTEX,
        fragment = FRAGMENT,
        defines = { FAR = FAR },
        label = "towers",
      },
      mesh = gfx.mesh {
        attributes = {
          position = { data = mesh.position, components = 3 },
          normal = { data = mesh.normal, components = 3 },
          object = { buffer = state.visible, components = 4, per_instance = true },
        },
        indices = mesh.indices,
      },
      indirect = { buffer = state.draws, count = #KINDS },
      depth = true,
      cull = "back",
      uniforms = {
        eye = { 0, EYE_HEIGHT, 0 },
        tangents = { TAN_HALF_VIEW * view.width / view.height, TAN_HALF_VIEW },
        sky = SKY,
      },
    }
    -- So that an experiment that skips the culling leaves something to draw.
    aim(state, 0)
    cull(state)
    return state
  end,
  frame = function(state, frame)
    aim(state, frame.time)
    fg.section("cull", function()
      cull(state)
    end)
    fg.section("draw", function()
      gfx.pass({ clear = SKY }, function()
        gfx.draw(state.draw)
      end)
    end)
  end,
  finish = check_against_cpu,
}
