-- Work of any length on any device: rows of a looping shader, in as many layers as they need.

local fg = require "framegate"
local gfx = fg.gfx

local layers = { SIZE = 512 }

function layers.setup()
  return gfx.shader {
    fragment = [[
      in vec2 uv; out vec4 color;
      void main() {
        float x = uv.x;
        for (int i = 0; i < 32; i++) x = fract(x * x * 3.7 + uv.y);
        color = vec4(x * 0.01);
      }]],
  }
end

--- One draw of about that many rows. It blends, or a tile-based GPU would shade only the top layer.
function layers.draw(shader, rows)
  local instances = math.ceil(rows / layers.SIZE)
  local scissor = { 0, 0, layers.SIZE, rows // instances }
  gfx.draw { shader = shader, blend = "add", instances = instances, scissor = scissor }
end

--- A scene with a section for each number of rows, named "1", "2" and so on.
function layers.scene(rows_of_sections)
  return fg.scene {
    name = "layers",
    setup = layers.setup,
    frame = function(shader)
      for index, rows in ipairs(rows_of_sections) do
        local _ <close> = fg.section(tostring(index))
        layers.draw(shader, rows)
      end
    end,
  }
end

return layers
