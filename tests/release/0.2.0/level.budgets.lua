return {
  ["llvmpipe"] = {
    ["a budget file is read: scene"] = {
      ["frame"] = { median = "1min", p95 = "1min", draw_calls = 1, dispatches = 0 },
      ["draws"] = false, -- by hand
      ["gone"] = { median = "1ms", optional = true },
    },
  },
}
