---@meta
-- fg.gfx: resources and commands.

---@alias fg.Scalar "f32"|"f16"|"u32"|"i32"|"u16"|"u8"
---@alias fg.Primitive "triangles"|"triangle_strip"|"lines"|"line_strip"|"points"|"patches"
---@alias fg.Face "+x"|"-x"|"+y"|"-y"|"+z"|"-z"
---@alias fg.DepthTest "none"|"less"|"less_equal"|"equal"|"greater"|"greater_equal"|"always"
---@alias fg.Format "rgba8"|"srgba8"|"r8"|"rg8"|"rgba16"|"r16f"|"rg16f"|"rgba16f"|"r32f"|"rg32f"|"rgba32f"|"rgb10a2"|"r11g11b10f"|"r32ui"|"rg32ui"|"rgba32ui"|"r32i"|"depth16"|"depth24"|"depth32f"|"depth24_stencil8"|fg.CompressedFormat
---@alias fg.CompressedFormat "bc1"|"bc1_srgb"|"bc2"|"bc2_srgb"|"bc3"|"bc3_srgb"|"bc4"|"bc4_signed"|"bc5"|"bc5_signed"|"bc6"|"bc6h"|"bc6h_signed"|"bc7"|"bc7_srgb"
---@alias fg.StencilTest "never"|"less"|"less_equal"|"equal"|"not_equal"|"greater"|"greater_equal"|"always"
---@alias fg.StencilOperation "keep"|"zero"|"replace"|"increment"|"decrement"|"invert"|"increment_wrap"|"decrement_wrap"

---@class fg.Resource
---@field release fun(self: fg.Resource)

---@class fg.Shader: fg.Resource
---@class fg.Mesh: fg.Resource
---@class fg.Target: fg.Resource

---@class fg.Buffer: fg.Resource
---@field update fun(self: fg.Buffer, data: string, options?: { offset?: integer })
---@field read fun(self: fg.Buffer): string

---@class fg.Texture: fg.Resource
---@field update fun(self: fg.Texture, data: string, options?: { region?: integer[], level?: integer, layer?: integer, face?: fg.Face })
---@field read fun(self: fg.Texture, options?: { level?: integer }): string
---@field generate_mipmaps fun(self: fg.Texture)
---@field size fun(self: fg.Texture): integer, integer width and height

---GLSL or HLSL, a file of it, or several that are joined in order; or one .spv file.
---@alias fg.ShaderSource string|fg.File|(string|fg.File)[]

---@class fg.ShaderOptions
---@field vertex? fg.ShaderSource
---@field tess_control? fg.ShaderSource
---@field tess_evaluation? fg.ShaderSource
---@field geometry? fg.ShaderSource
---@field fragment? fg.ShaderSource
---@field compute? fg.ShaderSource
---@field entry? string|table<string, string> of HLSL or SPIR-V, for all stages or by stage; it makes text HLSL
---@field include_dirs? (string|fg.File)[] where #include looks, besides the including file's folder
---@field defines? table<string, number|string|boolean>
---@field label? string

---@class fg.TextureOptions
---@field image? string|fg.File a PNG, JPEG, WebP, TGA, HDR, BMP, DDS or KTX2 file, instead of `size` and `data`
---@field size? integer[] { width, height }, or with a depth for a 3D texture
---@field layers? integer
---@field cube? boolean
---@field format? fg.Format
---@field data? string
---@field mipmaps? boolean|integer
---@field filter? "linear"|"nearest"
---@field wrap? "clamp"|"repeat"|"mirror"
---@field label? string

---@class fg.Attribute
---@field data? string|number[]
---@field buffer? fg.Buffer
---@field components integer
---@field type? fg.Scalar
---@field offset? integer
---@field stride? integer
---@field normalized? boolean
---@field per_instance? boolean

---@class fg.MeshOptions
---@field attributes? table<string, fg.Attribute>
---@field indices? string|integer[] from 0
---@field primitive? fg.Primitive
---@field shape? "cube"|"sphere"|"plane"
---@field segments? integer
---@field label? string

---@alias fg.Attachment fg.Texture|{ texture: fg.Texture, level?: integer, layer?: integer, face?: fg.Face }

---@class fg.TargetOptions
---@field color? fg.Attachment|fg.Attachment[]
---@field depth? fg.Attachment
---@field samples? integer
---@field label? string

---@class fg.PassOptions
---@field target? fg.Target
---@field clear? boolean|number[]|{ color?: number[], depth?: number, stencil?: integer }
---@field viewport? integer[] { x, y, width, height }

---@class fg.StencilFace
---@field test? fg.StencilTest
---@field fail? fg.StencilOperation
---@field depth_fail? fg.StencilOperation
---@field pass? fg.StencilOperation

---@class fg.Stencil: fg.StencilFace
---@field reference? integer
---@field read_mask? integer
---@field write_mask? integer
---@field back? fg.StencilFace what differs for back faces

---@class fg.IndirectDraws
---@field buffer fg.Buffer
---@field offset? integer in bytes
---@field count? integer
---@field stride? integer in bytes
---@field count_buffer? fg.Buffer holds how many of the `count` draws are made
---@field count_offset? integer in bytes

---@class fg.DrawOptions
---@field label? string its name in run:draws
---@field shader fg.Shader
---@field uniforms? table<string, any>
---@field mesh? fg.Mesh
---@field instances? integer
---@field first? integer
---@field vertices? integer
---@field indirect? fg.Buffer|fg.IndirectDraws instead of the three above
---@field patch_size? integer
---@field primitive? fg.Primitive
---@field blend? "none"|"alpha"|"premultiplied"|"add"|"multiply"|"min"|"max"
---@field color_mask? boolean|string the channels that are written, such as "rgb"
---@field stencil? fg.Stencil|false
---@field depth? boolean|fg.DepthTest|{ test?: fg.DepthTest, write?: boolean }
---@field cull? "none"|"back"|"front"
---@field scissor? integer[] { x, y, width, height }

---@class fg.DispatchOptions
---@field label? string its name in run:draws
---@field shader fg.Shader
---@field groups? integer|integer[]
---@field indirect? fg.Buffer|{ buffer: fg.Buffer, offset?: integer } instead of `groups`
---@field uniforms? table<string, any>

---@class fg.Gfx
---@field shader fun(options: fg.ShaderOptions): fg.Shader
---@field buffer fun(options: { size?: integer, data?: string, label?: string }): fg.Buffer
---@field texture fun(options: fg.TextureOptions): fg.Texture
---@field mesh fun(options: fg.MeshOptions): fg.Mesh
---@field target fun(options: fg.TargetOptions): fg.Target
---@field pass fun(options: fg.PassOptions, fn?: function): any
---@field draw fun(options: fg.DrawOptions)
---@field dispatch fun(options: fg.DispatchOptions)
---@field wait fun()
---@field readback fun(resource: fg.Buffer|fg.Texture)
---@field pack fun(type: fg.Scalar, values: number[]): string
---@field unpack fun(type: fg.Scalar, data: string): number[]
