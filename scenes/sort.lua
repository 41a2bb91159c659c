-- A bitonic sort in HLSL, in the style of DirectCompute's samples: structured buffers, a constant
-- buffer and group shared memory. The last frame's result is checked.

local check = require "framegate.scenes.support.check"
local fg = require "framegate"
local gfx = fg.gfx

local GROUP_SIZE = 256
local BLOCK_SIZE = 2 * GROUP_SIZE -- a thread orders one pair

local CONSTANTS = [[
  cbuffer Constants : register(b0) { uint count; uint bits; };
]]

local KERNELS = [[
  RWStructuredBuffer<uint> Keys : register(u0);
  uint first_key, run_length, stride;

  groupshared uint block[2 * GROUP_SIZE];

  // Each step is one to one, so the keys are first_key and those after it, in no order.
  [numthreads(GROUP_SIZE, 1, 1)]
  void Shuffle(uint3 thread : SV_DispatchThreadID) {
    for (uint i = 2 * thread.x; i < 2 * thread.x + 2; i++) {
      uint key = i;
      for (uint turn = 0; turn < 3; turn++) {
        key = (key * 2654435761u + first_key + turn) & (count - 1);
        key ^= key >> (bits / 2);
      }
      Keys[i] = first_key + key;
    }
  }

  uint lower_of_pair(uint pair, uint apart) { return 2 * pair - (pair & (apart - 1)); }

  // Runs rise and fall in turn, so that two of them make one bitonic sequence.
  bool is_misordered(uint low, uint high, uint index, uint run) {
    return (low > high) == ((index & run) == 0);
  }

  [numthreads(GROUP_SIZE, 1, 1)]
  void OrderPairs(uint3 thread : SV_DispatchThreadID) {
    uint i = lower_of_pair(thread.x, stride);
    uint low = Keys[i], high = Keys[i + stride];
    if (is_misordered(low, high, i, run_length)) {
      Keys[i] = high;
      Keys[i + stride] = low;
    }
  }

  // All the steps whose pairs lie within one block, for each length of run from `shortest`.
  void order_block(uint start, uint thread, uint shortest) {
    block[thread] = Keys[start + thread];
    block[thread + GROUP_SIZE] = Keys[start + thread + GROUP_SIZE];
    for (uint run = shortest; run <= run_length; run *= 2) {
      for (uint apart = min(run / 2, (uint)GROUP_SIZE); apart > 0; apart /= 2) {
        GroupMemoryBarrierWithGroupSync();
        uint i = lower_of_pair(thread, apart);
        uint low = block[i], high = block[i + apart];
        if (is_misordered(low, high, start + i, run)) {
          block[i] = high;
          block[i + apart] = low;
        }
      }
    }
    GroupMemoryBarrierWithGroupSync();
    Keys[start + thread] = block[thread];
    Keys[start + thread + GROUP_SIZE] = block[thread + GROUP_SIZE];
  }

  [numthreads(GROUP_SIZE, 1, 1)]
  void SortBlocks(uint3 group : SV_GroupID, uint thread : SV_GroupIndex) {
    order_block(group.x * 2 * GROUP_SIZE, thread, 2);
  }

  [numthreads(GROUP_SIZE, 1, 1)]
  void MergeBlocks(uint3 group : SV_GroupID, uint thread : SV_GroupIndex) {
    order_block(group.x * 2 * GROUP_SIZE, thread, run_length);
  }
]]

-- The keys in rows, each as a hue. Sorted, they are one smooth rainbow.
local SHOW = [[
  StructuredBuffer<uint> Keys : register(t0);

  float4 Show(float2 uv : TEXCOORD) : SV_Target {
    uint columns = 1u << (bits / 2), rows = count / columns;
    uint2 cell = min(uint2(uv * float2(columns, rows)), uint2(columns, rows) - 1);
    float turn = float(Keys[cell.y * columns + cell.x] & (count - 1)) / count;
    return float4(0.55 + 0.4 * cos(6.2832 * (turn + float3(0.0, 0.33, 0.67))), 1.0);
  }
]]

---@param state table
---@param kernel string
---@param uniforms table<string, any>
local function dispatch(state, kernel, uniforms)
  uniforms.Keys, uniforms.Constants = state.keys, state.constants
  local groups = { state.count // BLOCK_SIZE, 1, 1 }
  gfx.dispatch { shader = state.kernels[kernel], groups = groups, uniforms = uniforms }
end

---Merges runs two by two, until they are `longest` keys long.
---@param state table
---@param run_length integer of the first merge's result
---@param longest integer
local function merge(state, run_length, longest)
  while run_length <= longest do
    local stride = run_length // 2
    while stride >= (state.shared and BLOCK_SIZE or 1) do
      dispatch(state, "OrderPairs", { run_length = run_length, stride = stride })
      stride = stride // 2
    end
    if state.shared then
      dispatch(state, "MergeBlocks", { run_length = run_length })
    end
    run_length = run_length * 2
  end
end

return fg.scene {
  name = "sort",
  description = "a bitonic sort in HLSL compute shaders, whose result is checked",
  params = { count = 16384, shared = true },
  setup = function(params)
    local count = check.integer(params, "count", BLOCK_SIZE, 1 << 24)
    if count & (count - 1) ~= 0 then
      error(("parameter count must be a power of two, not %d"):format(count), 0)
    end
    local kernels = {}
    for _, entry in ipairs { "Shuffle", "SortBlocks", "OrderPairs", "MergeBlocks" } do
      kernels[entry] = gfx.shader {
        compute = { CONSTANTS, KERNELS },
        entry = entry,
        defines = { GROUP_SIZE = GROUP_SIZE },
        label = entry,
      }
    end
    local bits = math.floor(math.log(count, 2) + 0.5)
    return {
      count = count,
      shared = params.shared,
      kernels = kernels,
      keys = gfx.buffer { size = 4 * count, label = "keys" },
      constants = gfx.buffer { data = gfx.pack("u32", { count, bits, 0, 0 }), label = "constants" },
      show = gfx.shader { fragment = { CONSTANTS, SHOW }, entry = "Show", label = "Show" },
    }
  end,
  frame = function(state, frame)
    state.first_key = math.floor(frame.time * state.count / 4) % (1 << 30)
    fg.section("shuffle", function()
      dispatch(state, "Shuffle", { first_key = state.first_key })
    end)
    fg.section("blocks", function()
      if state.shared then
        dispatch(state, "SortBlocks", { run_length = BLOCK_SIZE })
      else
        merge(state, 2, BLOCK_SIZE)
      end
    end)
    fg.section("merge", function()
      merge(state, 2 * BLOCK_SIZE, state.count)
    end)
    fg.section("show", function()
      gfx.draw { shader = state.show, uniforms = { Keys = state.keys, Constants = state.constants } }
    end)
  end,
  finish = function(state)
    local keys = state.keys:read()
    for index = 0, state.count - 1 do
      local key = string.unpack("I4", keys, 4 * index + 1)
      if key ~= state.first_key + index then
        local problem = "the sort is wrong: key %d is %d, and should be %d"
        error(problem:format(index, key, state.first_key + index), 0)
      end
    end
  end,
}
