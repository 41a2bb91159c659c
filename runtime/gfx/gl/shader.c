// Compiling and linking GLSL.
#include "gfx/gl/reflect.h"
#include "gfx/gl/translated.h"
#include "shader/translate.h"

enum { MAX_LOG = 3800 };

static bool attach_stage(const GladGLContext *gl, GLuint program, GLenum stage,
                         const char *stage_name, const char *source, fg_error *error) {
  GLuint object = gl->CreateShader(stage);
  GLint compiled = 0;
  gl->ShaderSource(object, 1, &source, NULL);
  gl->CompileShader(object);
  gl->GetShaderiv(object, GL_COMPILE_STATUS, &compiled);
  char log[MAX_LOG] = "";
  if (compiled)
    gl->AttachShader(program, object);
  else
    gl->GetShaderInfoLog(object, sizeof log, NULL, log);
  gl->DeleteShader(object);
  if (compiled) return true;
  return fg_fail(error, FG_INVALID, "%s shader does not compile:\n%s", stage_name, log);
}

static bool attach_stages(const GladGLContext *gl, GLuint program, const fg_shader_desc *desc,
                          fg_error *error) {
  static const GLenum kinds[FG_STAGE_COUNT] = {
      [FG_STAGE_VERTEX] = GL_VERTEX_SHADER,
      [FG_STAGE_TESS_CONTROL] = GL_TESS_CONTROL_SHADER,
      [FG_STAGE_TESS_EVALUATION] = GL_TESS_EVALUATION_SHADER,
      [FG_STAGE_GEOMETRY] = GL_GEOMETRY_SHADER,
      [FG_STAGE_FRAGMENT] = GL_FRAGMENT_SHADER,
      [FG_STAGE_COMPUTE] = GL_COMPUTE_SHADER,
  };
  // From the last, since the vertex stage may be one that was written to suit the fragment stage.
  for (int stage = FG_STAGE_COUNT - 1; stage >= 0; stage--) {
    const char *source = desc->glsl[stage];
    if (source && !attach_stage(gl, program, kinds[stage], fg_stage_names[stage], source, error))
      return false;
  }
  return true;
}

static bool link_program(const GladGLContext *gl, GLuint program, fg_error *error) {
  GLint linked = 0;
  gl->LinkProgram(program);
  gl->GetProgramiv(program, GL_LINK_STATUS, &linked);
  if (linked) return true;
  char log[MAX_LOG] = "";
  gl->GetProgramInfoLog(program, sizeof log, NULL, log);
  return fg_fail(error, FG_INVALID, "shader does not link:\n%s", log);
}

bool fg_gl_build_program(const GladGLContext *gl, GLuint program, const fg_shader_desc *desc,
                         fg_error *error) {
  return attach_stages(gl, program, desc, error) && link_program(gl, program, error);
}

bool fg_gl_compile_shader(fg_device *base, const fg_shader_desc *desc, fg_reflection *reflection) {
  fg_gl_device *device = (fg_gl_device *)base;
  fg_error *error = reflection->error;
  if (desc->compute && !base->compute)
    return fg_fail(
        error, FG_UNAVAILABLE,
        "compute shaders need OpenGL 4.3, and this device has %s; requires = \"compute\" "
        "skips a test here",
        base->version);
  GLuint program = device->gl.CreateProgram();
  fg_gl_object_of(&reflection->shader->base)->name = program;
  if (fg_needs_translation(desc->glsl, desc->spirv))
    return fg_gl_build_translated(device, program, desc, reflection);
  return fg_gl_build_program(&device->gl, program, desc, error) &&
         fg_gl_reflect(&device->raw, program, reflection);
}
