// Questions about the types of a SPIR-V module.
#pragma once

#include "shader/module.h"

enum { FG_TYPE_NAME = 32, FG_LONG_NAME = 1024 };

// What a variable or another pointer points to.
const fg_instruction *fg_type_pointee(const fg_module *module, const fg_instruction *pointer);
// Of an array, a matrix or a vector.
const fg_instruction *fg_type_element(const fg_module *module, const fg_instruction *type);
bool fg_type_is_array(const fg_instruction *type);
// 1 for an array of no stated length.
uint32_t fg_type_length(const fg_module *module, const fg_instruction *array);
// What is left without any arrays.
const fg_instruction *fg_type_innermost(const fg_module *module, const fg_instruction *type);

// As in GLSL, for a scalar, a vector, a matrix, an image or a sampled image.
void fg_type_name(const fg_module *module, const fg_instruction *type, char name[FG_TYPE_NAME]);
// As in GLSL's layout, such as "rgba8"; NULL if the image states none.
const char *fg_type_image_format(const fg_instruction *image);
// Of any type, such as "{vec3, float[2]}". Two types with one description hold the same numbers,
// and `with_layout` also in the same places.
void fg_type_describe(const fg_module *module, const fg_instruction *type, bool with_layout,
                      char text[FG_LONG_NAME]);

// How many locations it takes as an input or an output.
uint32_t fg_type_locations(const fg_module *module, const fg_instruction *type);
// Its bytes with no padding.
size_t fg_type_packed_size(const fg_module *module, const fg_instruction *type);
// By their decorations: the bytes of a struct's member, and the end of its last member.
size_t fg_type_member_size(const fg_module *module, const fg_instruction *structure,
                           uint32_t member);
size_t fg_type_struct_size(const fg_module *module, const fg_instruction *structure);
