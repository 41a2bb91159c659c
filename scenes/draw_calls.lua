-- A grid of small cubes, one draw each: the driver's cost per call and per change of state.

local check = require "framegate.scenes.support.check"
local fg = require "framegate"
local gfx = fg.gfx

local VERTEX = [[
  #version 330
  uniform int first_cube;
  uniform vec2 grid, cube_size;
  uniform float time;
  in vec3 position, normal;
  in vec2 uv;
  out vec2 face_uv;
  flat out vec3 shade;

  mat2 rotation(float angle) { return mat2(cos(angle), sin(angle), -sin(angle), cos(angle)); }

  vec3 spin(vec3 v, float angle) {
    v.xz = rotation(angle) * v.xz;
    v.yz = rotation(0.55) * v.yz;
    return v;
  }

  void main() {
    int cube = first_cube + gl_InstanceID, columns = int(grid.x);
    vec2 place = (vec2(cube % columns, cube / columns) + 0.5) / grid;
    float angle = time + 0.6 + 5.0 * place.x + 3.0 * place.y;
    vec2 center = (place * 2.0 - 1.0) * vec2(1.0, -1.0);
    gl_Position = vec4(center + spin(position, angle).xy * cube_size, 0.0, 1.0);

    float hue = 0.45 * place.x + 0.25 * place.y + 0.618 * float(VARIANT);
    float light = max(dot(spin(normal, angle), vec3(-0.4, 0.75, 0.53)), 0.0);
    shade = (0.58 + 0.42 * cos(6.2832 * (hue + vec3(0.0, 0.33, 0.67)))) * (0.3 + 0.75 * light);
    face_uv = uv;
  }
]]

local FRAGMENT = [[
  #version 330
  uniform sampler2D pattern;
  in vec2 face_uv;
  flat in vec3 shade;
  out vec4 color;

  void main() { color = vec4(shade * texture(pattern, face_uv).r, 1.0); }
]]

---A chequer, whose contrast tells it from the others.
---@param index integer
---@return fg.Texture
local function make_pattern(index)
  local dark = 225 - (index - 1) * 67 % 160
  local data = string.char(255, dark, dark, 255)
  return gfx.texture { size = { 2, 2 }, format = "r8", filter = "nearest", data = data }
end

return fg.scene {
  name = "draw_calls",
  description = "many small draws, each with a new uniform",
  params = { draws = 1000, shaders = 1, textures = 1, instanced = false },
  setup = function(params, view)
    local draws = check.integer(params, "draws", 1, 1000000)
    local columns = math.min(math.ceil(math.sqrt(draws * view.width / view.height)), draws)
    local rows = math.ceil(draws / columns)
    local side = 1.1 * math.min(view.width / columns, view.height / rows)
    local state = {
      draws = draws,
      instanced = params.instanced,
      mesh = gfx.mesh { shape = "cube" },
      grid = { columns, rows },
      cube_size = { side / view.width, side / view.height },
      shaders = {},
      patterns = {},
    }
    for index = 1, check.integer(params, "shaders", 1, 256) do
      local defines = { VARIANT = index - 1 }
      state.shaders[index] = gfx.shader { vertex = VERTEX, fragment = FRAGMENT, defines = defines }
    end
    for index = 1, check.integer(params, "textures", 1, 4096) do
      state.patterns[index] = make_pattern(index)
    end
    return state
  end,
  frame = function(state, frame)
    local _ <close> = fg.section "draws"
    local shaders, patterns = state.shaders, state.patterns
    local shared = { time = frame.time, grid = state.grid, cube_size = state.cube_size }
    local own = {}
    local calls, instances = state.draws, 1
    if state.instanced then
      calls, instances = 1, state.draws
    end
    local draw = { mesh = state.mesh, cull = "back", instances = instances }
    for cube = 0, calls - 1 do
      -- A shader keeps its uniforms, so only its first draw needs those that all cubes share.
      local uniforms = cube < #shaders and shared or own
      uniforms.first_cube, uniforms.pattern = cube, patterns[cube % #patterns + 1]
      draw.shader, draw.uniforms = shaders[cube % #shaders + 1], uniforms
      gfx.draw(draw)
    end
  end,
}
