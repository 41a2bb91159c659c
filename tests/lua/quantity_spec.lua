local quantity = require "framegate.util.quantity"

describe("a limit's text", function()
  local readings = {
    { "4ms", 4, "ms" },
    { " 4 MS ", 4, "ms" },
    { "250us", 0.25, "ms" },
    { "250µs", 0.25, "ms" },
    { "250 μs", 0.25, "ms" },
    { "1.5e3us", 1.5, "ms" },
    { "2E-3 s", 2, "ms" },
    { "1,5ms", 1.5, "ms" },
    { "0,125ms", 0.125, "ms" },
    { ".5ms", 0.5, "ms" },
    { "4\u{A0}ms", 4, "ms" },
    { "1.000ms", 1, "ms" },
    { "1,000.5ms", 1000.5, "ms" },
    { "1.000,5ms", 1000.5, "ms" },
    { "1 000 ms", 1000, "ms" },
    { "50fps", 20, "ms" },
    { "64MiB", 64 << 20, "bytes" },
    { "64 mb", 64e6, "bytes" },
    { "1GiB", 1 << 30, "bytes" },
    { "25 %", 25, "%" },
    { "1,000,000", 1e6 },
    { "200", 200 },
    { 0, 0 },
  }
  for _, reading in ipairs(readings) do
    it("reads " .. reading[1], function()
      local parsed = assert(quantity.parse(reading[1]))
      assert.same({ reading[2], reading[3] }, { parsed.value, parsed.unit })
    end)
  end

  local refusals = {
    { "1,000ms", "two readings: write 1000 or 1.000" },
    { "-1ms", "negative" },
    { -1, "negative" },
    { "fast", "not a number" },
    { "", "not a number" },
    { 0 / 0, "not a number" },
    { true, "not a number" },
    { "1.2.3ms", "not a number" },
    { "1 2ms", "not a number" },
    { "0x10", "unknown unit" },
    { "4mz", 'did you mean "' },
    { math.huge, "infinite" },
    { "0fps", "infinite" },
    { "1e999ms", "infinite" },
  }
  for _, refusal in ipairs(refusals) do
    it("refuses " .. tostring(refusal[1]), function()
      local parsed, problem = quantity.parse(refusal[1])
      assert.is_nil(parsed)
      assert.matches(refusal[2], problem, 1, true)
    end)
  end
end)
