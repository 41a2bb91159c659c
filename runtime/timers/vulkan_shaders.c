// The same shaders as in gl_loads.c, assembled here because the C library must build with nothing
// but a C compiler. An instruction's operands come in the order of the SPIR-V specification: mostly
// the result's type, the result, and the arguments.
#include "timers/vulkan_shaders.h"

#include "profiler/timer_check_loads.h"

// clang-format off
enum opcode {
  MemoryModel = 14, EntryPoint = 15, ExecutionMode = 16, Capability = 17, TypeVoid = 19,
  TypeBool = 20, TypeInt = 21, TypeFloat = 22, TypeVector = 23, TypeRuntimeArray = 29,
  TypeStruct = 30, TypePointer = 32, TypeFunction = 33, Constant = 43, Function = 54,
  FunctionParameter = 55, FunctionEnd = 56, FunctionCall = 57, Variable = 59, Load = 61, Store = 62,
  AccessChain = 65, Decorate = 71, MemberDecorate = 72, CompositeConstruct = 80,
  CompositeExtract = 81, ConvertSToF = 111, IAdd = 128, FAdd = 129, FSub = 131, FMul = 133,
  FMod = 141, SLessThan = 177, ShiftRightArithmetic = 195, BitwiseAnd = 199, Phi = 245,
  LoopMerge = 246, Label = 248, Branch = 249, BranchConditional = 250, Return = 253,
  ReturnValue = 254,
};
enum { Magic = 0x07230203, Version = 0x00010000, None = 0, Shader = 1, Logical = 0, GLSL450 = 1 };
enum execution { Vertex = 0, Fragment = 4, GLCompute = 5, OriginUpperLeft = 7, LocalSize = 17 };
enum storage { Input = 1, Uniform = 2, Output = 3, PushConstant = 9 };
enum decoration {
  Block = 2, BufferBlock = 3, ArrayStride = 6, BuiltIn = 11, Location = 30, Binding = 33,
  DescriptorSet = 34, Offset = 35,
};
enum built_in { Position = 0, FragCoord = 15, GlobalInvocationId = 28, VertexIndex = 42 };

enum id {
  t_void = 1, t_bool, t_int, t_float, t_vec4, t_ivec3, t_floats, t_push, t_results, t_main, t_work,
  in_int, in_vec4, in_ivec3, out_vec4, push_block, push_int, results_block, results_float,
  int_0, int_1, float_0, float_1, float_4, float_3_7, float_0_13, float_0_001,
  vertex_index, position, frag_coord, color, invocation, push, results,
  work, w_start, w_seed, w_where, w_loops, w_test, w_i, w_x, w_more, w_body, w_square, w_scaled,
  w_sum, w_next_x, w_next_i, w_done,
  vs, v_start, v_index, v_column, v_row, v_u, v_v, v_u4, v_v4, v_x, v_y, v_corner,
  fs, f_start, f_coord, f_x, f_seed, f_value, f_color,
  cs, c_start, c_id, c_index, c_x, c_seed, c_value, c_where,
  id_count,
};

#define WORDS(...) (uint32_t)(sizeof((uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t))
#define OP(opcode, ...) (WORDS(__VA_ARGS__) + 1) << 16 | (opcode), __VA_ARGS__
#define BARE_OP(opcode) (1 << 16 | (opcode))
#define NAME(first, second) ((first) | (second) << 8)

const uint32_t fg_vulkan_shaders[] = {
  Magic, Version, None, id_count, None,
  OP(Capability, Shader),
  OP(MemoryModel, Logical, GLSL450),
  OP(EntryPoint, Vertex, vs, NAME('v', 's'), vertex_index, position),
  OP(EntryPoint, Fragment, fs, NAME('f', 's'), frag_coord, color),
  OP(EntryPoint, GLCompute, cs, NAME('c', 's'), invocation),
  OP(ExecutionMode, fs, OriginUpperLeft),
  OP(ExecutionMode, cs, LocalSize, FG_LOAD_GROUP_SIZE, 1, 1),

  OP(Decorate, vertex_index, BuiltIn, VertexIndex),
  OP(Decorate, position, BuiltIn, Position),
  OP(Decorate, frag_coord, BuiltIn, FragCoord),
  OP(Decorate, invocation, BuiltIn, GlobalInvocationId),
  OP(Decorate, color, Location, 0),
  OP(Decorate, t_push, Block),
  OP(MemberDecorate, t_push, 0, Offset, 0),
  OP(Decorate, t_floats, ArrayStride, 4),
  OP(Decorate, t_results, BufferBlock),
  OP(MemberDecorate, t_results, 0, Offset, 0),
  OP(Decorate, results, DescriptorSet, 0),
  OP(Decorate, results, Binding, 0),

  OP(TypeVoid, t_void),
  OP(TypeBool, t_bool),
  OP(TypeInt, t_int, 32, 1),
  OP(TypeFloat, t_float, 32),
  OP(TypeVector, t_vec4, t_float, 4),
  OP(TypeVector, t_ivec3, t_int, 3),
  OP(TypeRuntimeArray, t_floats, t_float),
  OP(TypeStruct, t_push, t_int),
  OP(TypeStruct, t_results, t_floats),
  OP(TypeFunction, t_main, t_void),
  OP(TypeFunction, t_work, t_float, t_float),
  OP(TypePointer, in_int, Input, t_int),
  OP(TypePointer, in_vec4, Input, t_vec4),
  OP(TypePointer, in_ivec3, Input, t_ivec3),
  OP(TypePointer, out_vec4, Output, t_vec4),
  OP(TypePointer, push_block, PushConstant, t_push),
  OP(TypePointer, push_int, PushConstant, t_int),
  OP(TypePointer, results_block, Uniform, t_results),
  OP(TypePointer, results_float, Uniform, t_float),

  OP(Constant, t_int, int_0, 0),
  OP(Constant, t_int, int_1, 1),
  OP(Constant, t_float, float_0, 0),
  OP(Constant, t_float, float_1, 0x3F800000),
  OP(Constant, t_float, float_4, 0x40800000),
  OP(Constant, t_float, float_3_7, 0x406CCCCD),
  OP(Constant, t_float, float_0_13, 0x3E051EB8),
  OP(Constant, t_float, float_0_001, 0x3A83126F),

  OP(Variable, in_int, vertex_index, Input),
  OP(Variable, out_vec4, position, Output),
  OP(Variable, in_vec4, frag_coord, Input),
  OP(Variable, out_vec4, color, Output),
  OP(Variable, in_ivec3, invocation, Input),
  OP(Variable, push_block, push, PushConstant),
  OP(Variable, results_block, results, Uniform),

  // float work(float x) { for (int i = 0; i < loops; i++) x = mod(x * x * 3.7 + 0.13, 1); return x; }
  OP(Function, t_float, work, None, t_work),
  OP(FunctionParameter, t_float, w_seed),
  OP(Label, w_start),
  OP(AccessChain, push_int, w_where, push, int_0),
  OP(Load, t_int, w_loops, w_where),
  OP(Branch, w_test),
  OP(Label, w_test),
  OP(Phi, t_int, w_i, int_0, w_start, w_next_i, w_body),
  OP(Phi, t_float, w_x, w_seed, w_start, w_next_x, w_body),
  OP(SLessThan, t_bool, w_more, w_i, w_loops),
  OP(LoopMerge, w_done, w_body, None),
  OP(BranchConditional, w_more, w_body, w_done),
  OP(Label, w_body),
  OP(FMul, t_float, w_square, w_x, w_x),
  OP(FMul, t_float, w_scaled, w_square, float_3_7),
  OP(FAdd, t_float, w_sum, w_scaled, float_0_13),
  OP(FMod, t_float, w_next_x, w_sum, float_1),
  OP(IAdd, t_int, w_next_i, w_i, int_1),
  OP(Branch, w_test),
  OP(Label, w_done),
  OP(ReturnValue, w_x),
  BARE_OP(FunctionEnd),

  // gl_Position = vec4(vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4 - 1, 0, 1);
  OP(Function, t_void, vs, None, t_main),
  OP(Label, v_start),
  OP(Load, t_int, v_index, vertex_index),
  OP(BitwiseAnd, t_int, v_column, v_index, int_1),
  OP(ShiftRightArithmetic, t_int, v_row, v_index, int_1),
  OP(ConvertSToF, t_float, v_u, v_column),
  OP(ConvertSToF, t_float, v_v, v_row),
  OP(FMul, t_float, v_u4, v_u, float_4),
  OP(FMul, t_float, v_v4, v_v, float_4),
  OP(FSub, t_float, v_x, v_u4, float_1),
  OP(FSub, t_float, v_y, v_v4, float_1),
  OP(CompositeConstruct, t_vec4, v_corner, v_x, v_y, float_0, float_1),
  OP(Store, position, v_corner),
  BARE_OP(Return),
  BARE_OP(FunctionEnd),

  // color = vec4(work(gl_FragCoord.x * 0.001));
  OP(Function, t_void, fs, None, t_main),
  OP(Label, f_start),
  OP(Load, t_vec4, f_coord, frag_coord),
  OP(CompositeExtract, t_float, f_x, f_coord, 0),
  OP(FMul, t_float, f_seed, f_x, float_0_001),
  OP(FunctionCall, t_float, f_value, work, f_seed),
  OP(CompositeConstruct, t_vec4, f_color, f_value, f_value, f_value, f_value),
  OP(Store, color, f_color),
  BARE_OP(Return),
  BARE_OP(FunctionEnd),

  // results[gl_GlobalInvocationID.x] = work(gl_GlobalInvocationID.x * 0.001);
  OP(Function, t_void, cs, None, t_main),
  OP(Label, c_start),
  OP(Load, t_ivec3, c_id, invocation),
  OP(CompositeExtract, t_int, c_index, c_id, 0),
  OP(ConvertSToF, t_float, c_x, c_index),
  OP(FMul, t_float, c_seed, c_x, float_0_001),
  OP(FunctionCall, t_float, c_value, work, c_seed),
  OP(AccessChain, results_float, c_where, results, int_0, c_index),
  OP(Store, c_where, c_value),
  BARE_OP(Return),
  BARE_OP(FunctionEnd),
};
// clang-format on

const size_t fg_vulkan_shaders_size = sizeof fg_vulkan_shaders;
