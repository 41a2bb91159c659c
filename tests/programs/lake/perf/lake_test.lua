local fg = require "framegate"

local game = fg.program { "build/engine", cwd = ".." }

fg.test("the lake fits a 60 fps frame", function()
  fg.run(game, { frames = 20 }):budget { frame = "16ms" }
end)
