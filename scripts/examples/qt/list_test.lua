-- An unmodified Qt Quick program: a scrolling list of 1,000 items.
-- On Debian it needs qml-qt6, qml6-module-qtquick-window, qml6-module-qtqml-workerscript and
-- qt6-qpa-plugins, and with no display also xvfb.

local fg = require "framegate"

local QML = os.getenv "QML" or "/usr/lib/qt6/bin/qml"

local function need(command)
  if not os.execute("command -v " .. command .. " >/dev/null") then
    fg.skip(command .. " is not installed")
  end
end

fg.test("a Qt Quick list of 1,000 items stays in a few batches", function()
  need(QML)
  local list = {
    QML,
    fg.file "list.qml",
    name = "qt list",
    clock = "60fps", -- every run scrolls through the same frames
    env = { QT_QPA_UPDATE_IDLE_TIME = 0 }, -- or Qt rests for 5 ms before each frame
  }
  if not (os.getenv "DISPLAY" or os.getenv "WAYLAND_DISPLAY") then
    need "xvfb-run"
    table.insert(list, 1, "xvfb-run")
    table.insert(list, 2, "-a")
  end
  fg.run(fg.program(list), { frames = 60 }):budget {
    frame = {
      p95 = fg.per_device { llvmpipe = "100ms", default = "4ms" },
      -- `clip: true` or a layer in the delegate gives each row draws of its own.
      draw_calls = fg.between(2, 8),
      upload_bytes = "200KiB",
    },
  }
end)
