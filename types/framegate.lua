---@meta framegate
-- The public interface, for editors: add this folder to lua-language-server's `workspace.library`.

---@alias fg.Limit number|string|table

---@alias fg.Requirement "compute"|"gpu"|"vulkan"|"indirect"|"indirect_count"|"indirect_instance_id"|"geometry"|"tessellation"|"bc"|"pipeline_statistics"

---@class fg.TestOptions
---@field tags? string|string[]
---@field timeout? string a time with its unit, such as "30s"
---@field requires? fg.Requirement|fg.Requirement[]

---@alias fg.Api "gl"|"vulkan"

---@class fg.Device
---@field api fg.Api
---@field renderer string
---@field vendor string
---@field version string
---@field software boolean

---@class fg.File
---@field path string
---@field read fun(self: fg.File): string

---@class fg.View
---@field width integer
---@field height integer

---@class fg.Frame: fg.View
---@field index integer 1 at the first measured frame, and through the warm-up
---@field time number (index - 1) / 60
---@field params table<string, any>

---@class fg.SceneOptions
---@field name? string
---@field description? string
---@field params? table<string, any>
---@field setup? fun(params: table<string, any>, view: fg.View): any
---@field frame fun(state: any, frame: fg.Frame)
---@field finish? fun(state: any)

---Calling a scene gives a copy with other parameters.
---@class fg.Scene: fg.SceneOptions
---@field name string
---@field params table<string, any>
---@overload fun(params?: table<string, any>): fg.Scene

---A pass must meet all that is given.
---@class fg.PassRule
---@field label? string of its framebuffer, first attachment or shader, or a debug group's name. * matches any text
---@field size? integer[] { width, height }
---@field format? string such as "rgba16f" or "window"; "depth" for a pass with no colour
---@field uniform? string of one of its shaders

---The command and its arguments, which pass through no shell.
---@class fg.ProgramOptions
---@field [integer] string|number|fg.File
---@field name? string the command's file name
---@field env? table<string, string|number|fg.File> added to the runner's own
---@field cwd? string|fg.File relative to the script's folder, which is the default
---@field start? { section: string } the warm-up begins when this section first appears
---@field passes? table<string, fg.PassRule> all the passes that match are one section of that name
---@field delimiter? "swap"|"glFinish"|"glFlush"|"submit"|"wait" the call that ends a frame
---@field clock? string its clocks advance by exactly one such frame in each: "60fps"
---@field blank? boolean its window is meant to have one colour all over
---@field timeout? string the longest wait for a frame: "60s"
---@field params? table<string, any> each fills in its "{name}" in arguments and env

---@class fg.LoadOptions
---@field frames? integer|"all" "all"
---@field warmup? integer 0
---@field start? { section: string } the warm-up begins when this section first appears
---@field profiler? integer only the frames of this one, from 1 in the order made
---@field process? string|integer of a recording from Windows: a name or an id, needed if it has several
---@field swap_chain? string of a PresentMon file: an address; by default the one with the most frames
---@field name? string the file's, without its extension
---@field against? false|fg.AgainstLimits false for `test --against`, which cannot compare a recording; limits for `report --against`

---A limit on a change, such as "+10%", or false: shown, not judged. fg.per_device may stand for one.
---@alias fg.AgainstLimit string|false|table

---By a section's path or a pattern: the limit of its GPU time, or limits by metric.
---@alias fg.AgainstLimits table<string, fg.AgainstLimit|table<string, fg.AgainstLimit>>

---@class fg.RunOptions
---@field frames? integer|"all" 120; "all" measures a program until it exits
---@field warmup? integer 10, and at least 200 ms
---@field size? integer[] { 1280, 720 }
---@field timer? "auto"|"async"|"serial"
---@field api? fg.Api "gl"; for a scene
---@field against? false|fg.AgainstLimits its own limits for --against; false leaves the run out
---@field pipeline? boolean also count shader runs, in extra frames
---@field draws? boolean also time each draw and dispatch, in extra frames
---@field compile_for? string an AMD chip, such as "navi21" or "vangogh", for the `shader_` statistics
---@field name? string the scene's

---One entry into a section. Times are milliseconds since the frame began.
---@class fg.FrameNode
---@field name string
---@field path string
---@field gpu_start? number
---@field gpu_end? number
---@field cpu_start number
---@field cpu_end number
---@field children fg.FrameNode[]

---A draw or a dispatch, or a group of them. A figure that is unavailable is nil.
---@class fg.Draw
---@field section string the path of its innermost section
---@field kind "draw"|"dispatch"
---@field label? string
---@field shader string
---@field source? string "file:line", for a scene
---@field gpu? number milliseconds, alone on the GPU
---@field triangles? integer
---@field fragments? integer
---@field count integer calls in a frame; over 1 for a group
---@field position integer among its section's calls, from 1
---@field nth? integer among those of them with its label and shader; nil for a group
---@field samples number[] milliseconds in each extra frame that had it
---@field share? number of the extra frames that had it, if not all did

---@class fg.Run
---@field frames integer
---@field dropped integer
---@field timer string "async" or "serial"; "none" if no timestamps were taken
---@field api? string "gl" or "vulkan"; a program may also have "gles" or "d3d11", and a recording "presentmon" or "etl"
---@field params table<string, any>
---@field size integer[]
---@field problem? string why this point of a sweep was not measured
---@field setup_time? number milliseconds; of a scene alone
---@field first_frame_time? number milliseconds; of a scene with a warm-up
local Run = {}

---Records a check for each limit. The test fails at its end if any failed.
---A file holds limits for each device, and `framegate test --update-budgets` writes it.
---@param limits table limits by section, or an fg.file
function Run:budget(limits) end

---@param path string
---@param metric? string "gpu"
---@param statistic? string "median" for times, "max" for counts and bytes, "min" for shader_waves
---@return number
function Run:stat(path, metric, statistic) end

---@param path string
---@param metric? string
---@return boolean available
---@return string? reason
function Run:has(path, metric) end

---@param path string
---@param metric? string
---@return number[]
function Run:samples(path, metric) end

---@return string[] paths in tree order
function Run:sections() end

---@param number integer from 1
---@return fg.FrameNode
function Run:frame(number) end

---The draws and dispatches of a section and its children, costliest first. The run needs `draws = true`.
---@param path? string "frame"
---@return fg.Draw[]
function Run:draws(path) end

---The scene's resources after its last frame, and the most that it ever held.
---@return { bytes: integer, peak: integer, kinds: table<string, integer>, labels: table<string, integer> }
function Run:memory() end

---Checks the last frame against a PNG beside the script. `--update-images` writes it.
---@param reference string|fg.File
---@param options? { tolerance?: number, pixels?: string }
function Run:expect_image(reference, options) end

---Writes the last frame as a PNG.
---@param path string|fg.File
function Run:save_image(path) end

---@class fg.CompareOptions
---@field frames? integer|"all" 120, in each round; "all" plays two programs until they exit
---@field warmup? integer 10, and at least 200 ms, in each round
---@field size? integer[] { 1280, 720 }
---@field timer? "auto"|"async"|"serial"
---@field api? fg.Api|fg.Api[] "gl"; or one for each of the two scenes
---@field compile_for? string an AMD chip, for the `shader_` statistics
---@field name? string
---@field time? string "60s": how long rounds may go on while a verdict is open

---@class fg.SweepOptions: fg.RunOptions
---@field memory? number|string "1GiB": what the points that take turns may hold together

---@class fg.Comparison
local Comparison = {}

---@param path string
---@param metric? string "gpu"
---@return number ratio b over a
---@return number low
---@return number high
function Comparison:ratio(path, metric) end

---Records a check for each limit on a change, such as `{ shadows = "+3%" }`.
---@param limits table
function Comparison:budget(limits) end

---@class fg
---@field gfx fg.Gfx
---@field scenes table<string, fg.Scene>
---@field world fun(options?: fg.WorldOptions): fg.World
---@field canvas fun(options?: fg.CanvasOptions): fg.Canvas
local fg = {}

---@param name string
---@param options fg.TestOptions
---@param fn function
---@overload fun(name: string, fn: function)
function fg.test(name, options, fn) end

---@param reason string
function fg.skip(reason) end

---Puts a figure of the script's own into the results.
---@param name string
---@param value number
---@param options? { unit?: string, limit?: fg.Limit }
function fg.record(name, value, options) end

---@param api? fg.Api that of the running scene, or else of --api
---@return fg.Device
function fg.device(api) end

---@param options fg.SceneOptions
---@return fg.Scene
function fg.scene(options) end

---An unmodified OpenGL or Vulkan program, or one that links the C library. It stands wherever a scene can.
---@param options fg.ProgramOptions
---@return fg.Scene
function fg.program(options) end

---The same scene or program with some sections altered, children included. It stands wherever they can.
---@param scene fg.Scene
---@param changes table<string, "skip"|"one_pixel"|"flat_shader"|"tiny_textures"|"no_blend"> by path or pattern
---@return fg.Scene
function fg.experiment(scene, changes) end

---Names a file beside the calling script.
---@param path string
---@return fg.File
function fg.file(path) end

---Measures `fn`; or, without it, everything until the returned `<close>` value goes out of scope.
---@param name string
---@param fn? function
---@return any ...
function fg.section(name, fn) end

---@param scene fg.Scene
---@param options? fg.RunOptions
---@return fg.Run
function fg.run(scene, options) end

---Reads a capture that the C library wrote, a PresentMon CSV file or a Windows event trace (.etl).
---A relative path starts at the script's folder.
---@param file string|fg.File
---@param options? fg.LoadOptions
---@return fg.Run
function fg.load(file, options) end

---Measures two workloads in turns.
---@param a fg.Scene
---@param b fg.Scene
---@param options? fg.CompareOptions
---@return fg.Comparison
function fg.compare(a, b, options) end

---A run for every combination. Axes go by name, and the last changes fastest.
---@param scene fg.Scene
---@param values table<string, any[]>
---@param options? fg.SweepOptions
---@return fg.Run[]
function fg.sweep(scene, values, options) end

---The largest whole value of one parameter that meets the budget.
---@param scene fg.Scene
---@param range table<string, { min?: integer, max: integer }>
---@param budget table
---@param options? fg.RunOptions
---@return integer? value nil if none does
---@return fg.Run? run
---@return boolean? capped whether `max` itself fits
function fg.fit(scene, range, budget, options) end

---Adds a metric: the CPU time inside these driver calls, in every later run of this file.
---@param name string
---@param calls string[]
function fg.counter_group(name, calls) end

---@param low fg.Limit
---@param high fg.Limit
---@return fg.Limit
function fg.between(low, high) end

---@param low fg.Limit
---@return fg.Limit
function fg.at_least(low) end

---@param value fg.Limit
---@return fg.Limit
function fg.exactly(value) end

---Takes the entry whose key is found in the renderer's name, or else `default`.
---@param entries table<string, fg.Limit>
---@return fg.Limit
function fg.per_device(entries) end

return fg
