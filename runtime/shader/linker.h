// What the steps of fg_program_link share. program.c gives their order.
#pragma once

#include "shader/program.h"
#include "shader/types.h"

// One stage, on its way from the author's code to the program's.
typedef struct fg_unit {
  fg_stage stage;
  fg_module module;
  char *text; // preprocessed GLSL, or NULL for SPIR-V
  // OpenGL's GLSL is compiled again by OpenGL's rules, for the bools and initialisers of uniforms.
  fg_module declared;
  bool opengl, hlsl;
  bool from_hlsl; // as in fg_spirv
} fg_unit;

typedef struct fg_linker {
  fg_unit units[FG_STAGE_COUNT]; // the stages that there are, in order
  int count;
  fg_link_target target;
  fg_program *program;
  fg_error *error;
} fg_linker;

#define FG_EACH_VARIABLE(at, module, storage) \
  FG_EACH_INSTRUCTION (at, module)            \
    if ((at)->op == SpvOpVariable && (at)->operands[0] == (storage))

// unit.c

bool fg_unit_from_glsl(fg_unit *unit, const char *source, fg_error *error);
bool fg_unit_from_spirv(fg_unit *unit, const fg_spirv *spirv, fg_error *error);
// Inlines all calls, and removes what has no effect, as an OpenGL driver does before it says which
// uniforms and inputs are active. Instructions move; ids stay.
bool fg_unit_optimize(fg_unit *unit, fg_error *error);
// Only removes what has no effect, after an edit.
bool fg_unit_tidy(fg_unit *unit, fg_error *error);
void fg_unit_free(fg_unit *unit);

// As the author spelled it.
const char *fg_unit_name(const fg_unit *unit, uint32_t id, uint32_t member);
// Fails as a compiler would, at the line where `name` first stands.
__attribute__((format(printf, 4, 5))) bool
fg_unit_refuse(const fg_unit *unit, fg_error *error, const char *name, const char *format, ...);
__attribute__((format(printf, 2, 3))) bool fg_fail_link(fg_error *error, const char *format, ...);

// builtins.c: gives built-in variables the meaning that they have on OpenGL.
void fg_adapt_builtins(fg_unit *unit, const fg_link_target *target, bool feeds_rasterizer);
// Whether it reads gl_InstanceID or SV_InstanceID, which leave out a draw's first instance.
bool fg_counts_instances_from_zero(const fg_unit *unit);

// varyings.c

// Gives each input the location of the output that feeds it.
bool fg_match_varyings(fg_unit *from, fg_unit *to, fg_error *error);
// Once `to` is optimized: fails if it reads what nothing feeds, and drops the outputs that it
// ignores.
bool fg_prune_varyings(fg_unit *from, const fg_unit *to, fg_error *error);
// Before the stage is optimized: numbers the vertex inputs or fragment outputs that have no
// location.
void fg_locate_variables(fg_unit *unit, SpvStorageClass storage);
bool fg_list_variables(const fg_unit *unit, SpvStorageClass storage, fg_program_variables *list,
                       fg_error *error);

// textures.c

// Makes each texture that is apart from its sampler a combined image sampler. Gives whether any
// was.
bool fg_combine_samplers(fg_unit *unit);
// HLSL leaves an image's format to the texture, but its compilers state one. This takes that back
// where the target allows.
void fg_unformat_images(fg_unit *unit, const fg_link_target *target);
// The variable that a pointer, or an image that was loaded through one, comes from.
fg_instruction *fg_root_variable(const fg_module *module, uint32_t id);

// bindings.c

bool fg_bind_resources(fg_linker *linker);
// The name by which scripts set a texture or a block.
void fg_resource_name(const fg_unit *unit, const fg_instruction *variable, char name[FG_LONG_NAME]);
bool fg_is_storage_block(const fg_module *module, const fg_instruction *variable);

// values.c

// What translate.c calls a member of a block, by the block and its offset, and a member of a
// struct.
#define FG_OPENGL_VALUE "fg_value%d_%u"
#define FG_OPENGL_MEMBER "m%u"

// The variable that holds a stage's loose uniforms or push constants, or NULL.
fg_instruction *fg_value_variable(const fg_module *module, fg_value_block block);
bool fg_gather_values(fg_linker *linker);

// direct3d.c

// Gives % and fmod the sign of the dividend, as HLSL defines them. glslc takes the divisor's.
void fg_use_direct3d_remainders(fg_unit *unit);
// Fails if Direct3D would put a part of some buffer elsewhere.
bool fg_check_direct3d_layouts(const fg_unit *unit, fg_error *error);
