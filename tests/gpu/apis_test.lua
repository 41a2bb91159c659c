local agreement = require "agreement"

local WAVES = [[void mainImage(out vec4 color, vec2 at) {
  vec2 uv = at / iResolution.xy;
  color = vec4(uv, texture(iChannel0, uv / 8.0).r * cos(iTime), 1.0);
}]]

for _, name in ipairs(require("framegate.scene").built_in_names()) do
  if name == "shadertoy" then
    agreement.test(name, "waves.frag", WAVES)
  elseif name ~= "model" then -- it needs Assimp, and so is in tests/files
    agreement.test(name)
  end
end
