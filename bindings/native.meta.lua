---@meta framegate.native
-- What the C files in this folder give the embedded scripts. It is not public.

---@class native.Device
---@field renderer string
---@field vendor string
---@field version string
---@field compute boolean
---@field pipeline_statistics boolean
---@field features table<string, boolean> by their names in `requires`
---@field timer_bits integer

---@class native.Span
---@field path integer?
---@field parent integer?
---@field section integer?
---@field gpu_start number?
---@field gpu_end number?
---@field cpu_start number
---@field cpu_end number

---@class native.Samples
---@field add fun(self, index: integer, began: number, gpu: number?, cpu: number?, frame_time: number?, wait_api: number?)
---@field count fun(self): integer
---@field frames fun(self, path: integer): integer[]
---@field indices fun(self): integer[]
---@field column fun(self, path: integer, metric: string, divisor: number?): number[]?
---@field timeline fun(self, position: integer): native.Span[], integer, number
---@field dropped fun(self): { index: integer, reason: string }[]

---@class native.ShaderSources
---@field handle integer
---@field number integer from 1, in the order made
---@field label string
---@field vertex string?
---@field tess_control string?
---@field tess_evaluation string?
---@field geometry string?
---@field fragment string?
---@field compute string?

---@class native.LoggedCall
---@field kind "draw"|"dispatch"|"nothing" the last is an empty section
---@field path integer
---@field shader integer its number
---@field target integer the handle of the one that was bound
---@field label string?
---@field source string?
---@field gpu number? ms
---@field triangles integer? nil where the GPU decides
---@field fragments integer? 0 unless the frame counted them

---@class native.Source
---@field call fun(self, fn: function, ...): any
---@field step fun(self, mode: string, index: integer, samples: native.Samples?, fn: function, ...): integer
---@field fenced fun(self, fn: function, ...): number
---@field drain fun(self)
---@field paths fun(self): { name: string, parent: integer? }[]
---@field accounts fun(self): { name: string, parent: integer?, bytes: integer, peak: integer, resources: integer }[]
---@field memory fun(self): integer
---@field isolate fun(self, depth: integer) sections of that depth wait for earlier work; 0 for none
---@field call_totals fun(self): { name: string, ms: number, count: integer }[]
---@field compute_use fun(self): "compiled"|"frames"|nil
---@field picture fun(self): string
---@field path_count fun(self): integer
---@field log_calls fun(self) from now on, each draw and dispatch has boundaries of its own
---@field logged_calls fun(self): native.LoggedCall[] of the last frame, once it is drained
---@field shaders fun(self): native.ShaderSources[]
---@field add_variant fun(self, handle: integer, kind: "flat"|"counting", fragment: string, decides_depth: boolean): boolean?, string?
---@field alter fun(self, path: integer, ...: string) gives one section, without its children, those experiments
---@field altered fun(self, path: integer): table<string, integer>, integer? commands by experiment, and a shader that had no variant
---@field overdraw fun(self): Overdraw? nil until a frame has had draws to count
---@field log_pipelines fun(self) before its setup
---@field pipelines fun(self, with_unused: boolean?): { number: integer, label: string, paths: integer[], description: string?, problem: string? }[]
---@field close fun(self)

---@class native.StreamEvent Memory figures and calls are its array part.
---@field kind "source"|"frame"|"memory"|"warning"|"unavailable"|"calls"|"hint"|"lost"|"finish"|"device"|"question"|"stopped"|"picture"|"description"|"account"|"draw"|"shader"|"experiment"|"pipeline"|"api_error"
---@field uuid string? 16 bytes, of a device
---@field number integer of an account
---@field source integer
---@field index integer
---@field time number
---@field dropped boolean
---@field text string
---@field metric string
---@field [integer] any

---@class native.TimerCheck
---@field run fun(api: Api): TimerCheck
---@field vulkan fun(renderer: string?): VulkanDevice[]?, string?

---@class native.StreamReader
---@field feed fun(self, bytes: string)
---@field next fun(self): native.StreamEvent?, string?
---@field store fun(self, samples: native.Samples, index: integer)
---@field shape fun(self): string
---@field rename fun(self, paths: integer[])
---@field unread fun(self): integer

---@class native.StreamTree
---@field paths fun(self, first: integer?): { name: string, parent: integer? }[]
---@field reader fun(self): native.StreamReader

---@class native.Child
---@field wait fun(self: native.Child, seconds: number): boolean whether it has exited
---@field pid fun(self: native.Child): integer
---@field ask_to_stop fun(self: native.Child)
---@field terminate fun(self: native.Child)
---@field finish fun(self: native.Child): string, integer?

---@class native.DeviceListing
---@field software boolean
---@field drm_file string?

---@class native.VulkanListing
---@field renderer string
---@field software boolean
---@field uuid string?

---@class native.Devices
---@field list fun(platform: string): native.DeviceListing[]?, string?
---@field list_vulkan fun(): native.VulkanListing[]?, string?
---@field open fun(api: Api, platform: string?, index: integer): native.Device?, string?
---@field close fun(api: Api)
---@field FEATURES table<string, string> what some devices lack: a phrase for each name in `requires`
---@field running_api fun(): Api?
---@field lost fun(): boolean

---@class native.Counters
---@field MAX_OWN_GROUPS integer
---@field calls fun(api: Api): { name: string, groups: table<string, boolean> }[]
---@field define fun(number: integer, calls: string[], api: Api): string
---@field totals fun(api: Api): table<string, integer>

---@class native.Image
---@field encode_png fun(rgb: string, width: integer, height: integer): string
---@field encode_jpeg fun(rgb: string, width: integer, height: integer): string
---@field resize fun(rgb: string, width: integer, height: integer, new_width: integer, new_height: integer): string
---@field decode fun(bytes: string): string?, any, integer
---@field compare fun(actual: string, expected: string, tolerance: integer): integer, integer, string

---@class native.ModelMap
---@field name string
---@field wrap string
---@field embedded string?
---@field size integer[]? if `embedded` is texels, and not a file

---@class native.ModelMesh
---@field primitive fg.Primitive
---@field material integer
---@field position string
---@field normal string?
---@field uv string?
---@field color string?
---@field indices string?

---@class native.Model
---@field materials table[] options of world:material, with a native.ModelMap for each texture
---@field meshes native.ModelMesh[]
---@field parts { mesh: integer, matrix: number[] }[]
---@field low number[]
---@field high number[]

---@class native.Uniform
---@field name string
---@field kind "value"|"sampler"|"image"|"block"|"storage"
---@field type string as in GLSL
---@field components integer
---@field block_size integer

---@class native.Vertices
---@field read fun(bytes: string, offset: integer, stride: integer, count: integer, components: integer, type: integer, form: string): string?
---@field list fun(mode: integer, indices: string?, vertex_count: integer): string?
---@field transform_uvs fun(uvs: string, rows: number[]): string
---@field widen fun(low: number[], high: number[], positions: string, matrix: number[]): boolean
---@field meshopt fun(bytes: string, count: integer, stride: integer, mode: string, filter: string): string?, string?
---@field draco fun(bytes: string): any, string?

---@class native.Assets
---@field image fun(bytes: string, format: string?): table?, string?
---@field compressed fun(bytes: string, levels: integer?): table?, string? neither, for another kind of file
---@field model fun(path: string, read: fun(path: string): string|false): native.Model?, string?

---@alias native.Spirv { code: string, entry: string?, from_hlsl: boolean? }

---@class native.Glsl
---@field outline fun(stage: string, spirv: native.Spirv): string?, string?
---@field preprocess fun(stage: string, text: string): string, boolean
---@field compile fun(stage: string, text: string): SpirvInstruction[]?, string?
---@field zero_variables fun(stage: string, preprocessed: string): string
---@field modernize fun(stage: string, preprocessed: string): string
---@field dialect fun(stage: string, preprocessed: string): "vulkan"|"old"|"modern"

---@class native.Json
---@field encode fun(value: table): string
---@field decode fun(text: string): any, string?
---@field object fun(value: table): table

---@alias native.AdapterMemory { extension: string, total: integer?, free: integer }

---@class native.Adapter
---@field uuid fun(api: Api): string?
---@field memory fun(api: Api): native.AdapterMemory?
---@field heaps fun(api: Api): { usage: integer, budget: integer, is_local: boolean }[]?

---@class native.Nvml
---@field adapters fun(): string[]?, string?
---@field processes fun(uuid: string): table<integer, integer|false>?, string?
---@field clocks fun(uuid: string): { graphics_mhz: integer, memory_mhz: integer, reasons: integer? }?, string?

---@class native.ProcessDescription
---@field executable string
---@field arguments string[]
---@field descriptors native.Descriptor[]
---@field folder string?
---@field variables string[]?
---@field share_group boolean?

---@class native.Process
---@field start fun(description: native.ProcessDescription): native.Child?, string?
---@field inherited fun(): native.Descriptor?, native.Descriptor
---@field catch_interruptions fun()
---@field interrupted fun(): string?
---@field pid fun(): integer

---@class native.Descriptor
---@field read fun(self: native.Descriptor): string?
---@field send fun(self: native.Descriptor, bytes: string): boolean?
---@field accept fun(self: native.Descriptor): native.Descriptor?, integer
---@field try_lock fun(self: native.Descriptor, kind: "shared"|"exclusive"): boolean?, string?
---@field number fun(self: native.Descriptor): integer
---@field close fun(self: native.Descriptor)

---@class native.Descriptors
---@field pipe fun(): native.Descriptor?, any the writing end, or the problem
---@field socket_pair fun(): native.Descriptor?, any the other end, or the problem
---@field listen fun(): native.Descriptor?, string
---@field memory_file fun(name: string, content: string?): native.Descriptor?, string?
---@field open fun(path: string): native.Descriptor?, string?
---@field wait fun(descriptors: native.Descriptor[], seconds: number): integer[]

---@class native.Preload
---@field NAME string
---@field CLOCK_NAME string
---@field SANITIZER_RUNTIME string? the library's path, in a build under the sanitizers
---@field FOLDER string where it is installed, from the executable's folder
---@field content fun(name: string): string

---@class native.System
---@field now fun(): number
---@field sleep fun(seconds: number)
---@field kind fun(path: string): ("file"|"folder"|"other")?, string?
---@field modified fun(path: string): integer? seconds since 1970
---@field stamp fun(path: string): string?, string?
---@field list fun(path: string): string[]?, string?
---@field make_folder fun(path: string): boolean?, string?
---@field exchange fun(first: string, second: string): boolean?, string? swaps two files in one step
---@field make_temporary_folder fun(prefix: string): string?, string?
---@field remove_folder fun(path: string): boolean?, string?
---@field change_folder fun(path: string): boolean?, string?
---@field limit_memory fun(bytes: integer) of Lua
---@field set_variable fun(name: string, value: string): boolean?
---@field keep_x_server_from_resetting fun()
---@field real_path fun(path: string): string?, string?
---@field sync fun(file: file*): boolean?, string?
---@field write fun(descriptor: integer, bytes: string, seconds: number): integer?, string?
---@field terminal_width fun(descriptor: integer): integer?

---@class native.Database
---@field query fun(self: native.Database, sql: string, ...: any): table[]?, string?, integer?
---@field execute fun(self: native.Database, sql: string): boolean?, string?, integer?
---@field last_id fun(self: native.Database): integer
---@field file_size fun(self: native.Database): integer?

---@class native.Breadcrumbs
---@field place fun(): string?
---@field share fun(file: native.Descriptor): boolean?
---@field mark fun(activity: string?): string
---@field read fun(file: native.Descriptor): string?, string?, string[]

---@class native.InputEvent
---@field kind "key"|"character"|"move"|"press"|"release"|"wheel"
---@field key string a key's name, or the character
---@field shift boolean?
---@field x number as a share of the window
---@field y number
---@field turns number

---@class native.Window
---@field show fun(width: integer, height: integer)
---@field set_title fun(title: string)
---@field set_vsync fun(on: boolean)
---@field size fun(): integer, integer
---@field poll fun(): native.InputEvent[], boolean
---@field paste fun(source: native.Source, x: integer, y: integer, width: integer, height: integer)
---@field present fun(source: native.Source)

---@class native
---@field version string
---@field adapter native.Adapter
---@field assets native.Assets
---@field vertices native.Vertices
---@field canvas { new: function }
---@field counters native.Counters
---@field csv { each_row: fun(text: string, delimiter: string, on_row: fun(cells: string[], number: integer, has_newline: boolean)): integer? }
---@field descriptor native.Descriptors
---@field device native.Devices
---@field gfx table<string, function>
---@field glsl native.Glsl
---@field image native.Image
---@field json native.Json
---@field nvml native.Nvml
---@field preload native.Preload
---@field process native.Process
---@field results_schema string
---@field samples { new: fun(): native.Samples }
---@field source { open: fun(width: integer, height: integer, api: Api?): native.Source }
---@field sqlite { open: fun(path: string, create: boolean, seconds: integer): native.Database?, string?, integer? }
---@field stream { MAGIC: string, tree: fun(): native.StreamTree }
---@field system native.System
---@field timer_check native.TimerCheck
---@field breadcrumbs native.Breadcrumbs
---@field window native.Window
---@field world { new: function }
local native = {}

return native
