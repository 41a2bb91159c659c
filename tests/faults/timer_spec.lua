-- No timer fault ends in a false pass or a wrong figure. CTest sets FRAMEGATE and FAULTY_EGL_DIR.

local json = require "dkjson"

local FRAMES = 12 -- as in measured_scenes.lua

local function take_file(path)
  local file <close> = assert(io.open(path))
  os.remove(path)
  return file:read "a"
end

--- Runs measured_scenes.lua. `truth` holds the driver's own stamps for each frame of its first test.
local function run_with(fault, frames)
  local report, truth = os.tmpname(), os.tmpname()
  local command = table.concat({
    'LD_LIBRARY_PATH="$FAULTY_EGL_DIR${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"',
    "TIMER_FAULT=" .. fault,
    frames and "TIMER_FAULT_FRAMES=" .. frames or "",
    ("TIMER_TRUTH='%s'"):format(truth),
    ([["$FRAMEGATE" test measured_scenes.lua --json '%s' 2>&1]]):format(report),
  }, " ")
  local process = assert(io.popen(command))
  local result = { output = process:read "a", truth = {} }
  local _, _, exit = process:close()
  result.exit = exit
  for frame, elapsed in take_file(truth):gmatch "(%d+) (%d+)" do
    local index = tonumber(frame)
    result.truth[index] = result.truth[index] or {}
    table.insert(result.truth[index], tonumber(elapsed))
  end
  result.tests = assert(json.decode(take_file(report)), result.output).tests
  return result
end

local function expect_statuses(result, exit, ...)
  local statuses = {}
  for index, test in ipairs(result.tests) do
    statuses[index] = test.status
  end
  assert.same({ ... }, statuses, result.output)
  assert.equal(exit, result.exit, result.output)
end

local function expect_said(result, words)
  assert.truthy(result.output:gsub("%s+", " "):find(words, 1, true), result.output)
end

local function expect_no_gpu_time(test)
  local run = test.runs[1]
  assert.is_string(run.unavailable.gpu)
  for _, section in ipairs(run.sections) do
    assert.is_nil(section.metrics.gpu)
    assert.is_nil(section.metrics.gpu_self)
  end
  for _, timeline in ipairs(run.timelines) do
    assert.is_nil(timeline.spans[1].gpu_end)
  end
end

--- Every sample is the driver's own figure, to the nanosecond. Returns the dropped frames.
local function expect_true_figures(result)
  local run = result.tests[1].runs[1]
  -- Replacements come after the planned frames, and no test here spoils one.
  local kept, dropped = {}, {}
  for _, frame in ipairs(run.dropped) do
    dropped[frame.index] = frame.reason
  end
  for frame = 1, FRAMES + #run.dropped do
    if not dropped[frame] then
      kept[#kept + 1] = assert(result.truth[frame])
    end
  end
  assert.equal(FRAMES, run.frames)
  for index, ends in ipairs { { 1, 3 }, { 1, 2 }, { 2, 3 } } do -- frame, first, second
    local gpu = run.sections[index].metrics.gpu
    for position = 1, FRAMES do
      local stamps = kept[position]
      local reported = gpu.samples and gpu.samples[position] or gpu.median
      assert.near(stamps[ends[2]] - stamps[ends[1]], reported * 1e6, 0.5)
    end
  end
  return dropped
end

describe("a timer that is sound", function()
  for _, case in ipairs {
    { "as the driver has it", "none" },
    { "though its 30 bits wrap in every frame", "wrap" },
    { "though its results are late", "late", "3-12" },
  } do
    it("is measured exactly " .. case[1], function()
      local result = run_with(case[2], case[3])
      expect_statuses(result, 0, "passed", "passed", "passed")
      assert.same({}, expect_true_figures(result))
    end)
  end
end)

describe("a timer that is always wrong", function()
  for _, case in ipairs {
    { "zero_bits", "this device has no timestamps" },
    { "constant", "agree with known draw work" },
    { "too_slow", "agree with known draw work" },
    { "too_fast", "agree with known draw work" },
    { "backwards", "agree with known draw work" },
    { "disjoint", "agree with known draw work" },
  } do
    it("gives CPU time alone: " .. case[1], function()
      local result = run_with(case[1])
      expect_statuses(result, 3, "unmeasured", "unmeasured", "passed")
      expect_said(result, case[2])
      for _, test in ipairs(result.tests) do
        expect_no_gpu_time(test)
      end
    end)
  end

  for _, case in ipairs {
    { "never", "never delivered its timestamps" },
    { "silent_loss", "the device was lost" },
  } do
    it("ends the timer check with the reason: " .. case[1], function()
      local result = run_with(case[1])
      expect_statuses(result, 3, "unmeasured", "unmeasured", "unmeasured")
      expect_said(result, case[2])
    end)
  end

  it("about compute alone still measures draws", function()
    local result = run_with "misses_compute"
    expect_statuses(result, 3, "passed", "unmeasured", "passed")
    expect_said(result, "agree with known compute work")
    expect_true_figures(result)
    expect_no_gpu_time(result.tests[2])
  end)
end)

describe("a fault in mid-run", function()
  for _, case in ipairs {
    { "backwards", "backwards" },
    { "jump", "too_long" },
    { "disjoint", "disjoint" },
  } do
    local fault, reason = case[1], case[2]

    it("has its frames replaced and reported: " .. fault, function()
      local result = run_with(fault, "5-6")
      expect_statuses(result, 0, "passed", "passed", "passed")
      expect_said(result, "dropped and measured again")
      local dropped = expect_true_figures(result)
      if fault == "disjoint" then -- which also voids whatever else was in flight
        dropped = { [5] = dropped[5], [6] = dropped[6] }
      end
      assert.same({ [5] = reason, [6] = reason }, dropped)
    end)

    it("ends the test if it lasts: " .. fault, function()
      local result = run_with(fault, "5-1000")
      expect_statuses(result, 3, "unmeasured", "passed", "passed")
      expect_said(result, "voided too many frames")
      assert.same({}, result.tests[1].runs)
    end)
  end

  for _, case in ipairs {
    { "never", "5-5", "never delivered its timestamps" },
    { "constant", "3-1000", "voided too many frames" },
    { "reset", "5-5", "the device was lost" },
    { "silent_loss", "5-5", "the device was lost" },
    { "silent_loss", "12-12", "the device was lost" },
  } do
    it(("ends that test alone: %s in frames %s"):format(case[1], case[2]), function()
      local result = run_with(case[1], case[2])
      expect_statuses(result, 3, "unmeasured", "passed", "passed")
      expect_said(result, case[3])
      assert.same({}, result.tests[1].runs)
    end)
  end
end)
