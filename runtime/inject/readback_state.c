#include "inject/readback_state.h"

typedef enum setter { STORE, TRANSFER, SWITCH } setter;

static const struct setting {
  GLenum name;
  setter setter;
  GLfloat initial;
  int since_gl, since_es; // the versions that have it
  const char *extension;  // that gives it to others
} SETTINGS[] = {
    {GL_PACK_ALIGNMENT, STORE, 4, 0, 0, NULL},
    {GL_PACK_ROW_LENGTH, STORE, 0, 0, 30, "GL_NV_pack_subimage"},
    {GL_PACK_SKIP_ROWS, STORE, 0, 0, 30, "GL_NV_pack_subimage"},
    {GL_PACK_SKIP_PIXELS, STORE, 0, 0, 30, "GL_NV_pack_subimage"},
    {GL_PACK_SWAP_BYTES, STORE, 0, 0, FG_NEVER, NULL},
    {GL_PACK_INVERT_MESA, STORE, 0, FG_NEVER, FG_NEVER, "GL_MESA_pack_invert"},
    {GL_PACK_REVERSE_ROW_ORDER_ANGLE, STORE, 0, FG_NEVER, FG_NEVER,
     "GL_ANGLE_pack_reverse_row_order"},
    {GL_RASTERIZER_DISCARD, SWITCH, 0, 30, 30, NULL},
    {GL_FRAMEBUFFER_SRGB, SWITCH, 0, 30, FG_NEVER, NULL},
    {GL_MAP_COLOR, TRANSFER, 0, 0, FG_NEVER, NULL},
    {GL_RED_SCALE, TRANSFER, 1, 0, FG_NEVER, NULL},
    {GL_GREEN_SCALE, TRANSFER, 1, 0, FG_NEVER, NULL},
    {GL_BLUE_SCALE, TRANSFER, 1, 0, FG_NEVER, NULL},
    {GL_DEPTH_SCALE, TRANSFER, 1, 0, FG_NEVER, NULL},
    {GL_RED_BIAS, TRANSFER, 0, 0, FG_NEVER, NULL},
    {GL_GREEN_BIAS, TRANSFER, 0, 0, FG_NEVER, NULL},
    {GL_BLUE_BIAS, TRANSFER, 0, 0, FG_NEVER, NULL},
    {GL_DEPTH_BIAS, TRANSFER, 0, 0, FG_NEVER, NULL},
};
_Static_assert(FG_COUNT(SETTINGS) <= FG_MOST_SAVED_SETTINGS, "the state has room for them all");

bool fg_readback_has_extension(const fg_readback_state *state, const char *name) {
  return fg_gl_has_extension(&state->context->version, name);
}

GLint fg_readback_integer(const fg_readback_state *state, GLenum name) {
  GLint value = 0;
  state->context->get_integers(name, &value);
  return value;
}

static bool has_setting(const fg_readback_state *state, const struct setting *setting) {
  if (setting->setter == TRANSFER) return state->is_compatibility;
  if (fg_context_is_from(state->context, setting->since_gl, setting->since_es)) return true;
  return setting->extension && fg_readback_has_extension(state, setting->extension);
}

static void set(const struct setting *setting, GLfloat value) {
  if (setting->setter == STORE)
    FG_GL(PIXELSTOREI, "glPixelStorei")(setting->name, (GLint)value);
  else if (setting->setter == TRANSFER)
    FG_GL(PIXELTRANSFERF, "glPixelTransferf")(setting->name, value);
  else
    FG_GL(ENABLE, value != 0 ? "glEnable" : "glDisable")(setting->name);
}

static bool is_compatibility(const fg_readback_state *state) {
  if (state->context->version.es) return false;
  if (state->context->version.number < 30) return true;
  if (fg_readback_integer(state, GL_CONTEXT_FLAGS) & GL_CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT)
    return false;
  return state->context->version.number == 30 ||
         fg_readback_has_extension(state, "GL_ARB_compatibility");
}

static void save_bindings(fg_readback_state *state) {
  if (state->has_framebuffers) {
    state->draw_framebuffer = fg_readback_integer(state, GL_DRAW_FRAMEBUFFER_BINDING);
    state->renderbuffer = fg_readback_integer(state, GL_RENDERBUFFER_BINDING);
  }
  if (state->has_blit)
    state->read_framebuffer = fg_readback_integer(state, GL_READ_FRAMEBUFFER_BINDING);
  if (state->has_pack_buffer)
    state->pack_buffer = fg_readback_integer(state, GL_PIXEL_PACK_BUFFER_BINDING);
  if (state->pack_buffer) FG_GL(BINDBUFFER, "glBindBuffer")(GL_PIXEL_PACK_BUFFER, 0);
}

void fg_readback_state_save(fg_readback_state *state, const fg_context *context) {
  *state = (fg_readback_state){.context = context};
  state->has_blit = fg_context_is_from(context, 30, 30) ||
                    fg_readback_has_extension(state, "GL_ARB_framebuffer_object");
  state->has_framebuffers = state->has_blit || fg_context_is_from(context, FG_NEVER, 20);
  state->has_pack_buffer = fg_context_is_from(context, 21, 30) ||
                           fg_readback_has_extension(state, "GL_NV_pixel_buffer_object");
  state->is_compatibility = is_compatibility(state);
  save_bindings(state);
  for (size_t i = 0; i < FG_COUNT(SETTINGS); i++) {
    state->settings[i] = SETTINGS[i].initial;
    if (has_setting(state, &SETTINGS[i]))
      FG_GL(GETFLOATV, "glGetFloatv")(SETTINGS[i].name, &state->settings[i]);
    if (state->settings[i] != SETTINGS[i].initial) set(&SETTINGS[i], SETTINGS[i].initial);
  }
}

void fg_readback_state_restore(const fg_readback_state *state) {
  for (size_t i = 0; i < FG_COUNT(SETTINGS); i++)
    if (state->settings[i] != SETTINGS[i].initial) set(&SETTINGS[i], state->settings[i]);
  if (state->pack_buffer)
    FG_GL(BINDBUFFER, "glBindBuffer")(GL_PIXEL_PACK_BUFFER, (GLuint)state->pack_buffer);
  if (!state->has_framebuffers) return;
  PFNGLBINDFRAMEBUFFERPROC bind = FG_GL(BINDFRAMEBUFFER, "glBindFramebuffer");
  bind(GL_FRAMEBUFFER, (GLuint)state->draw_framebuffer);
  if (state->has_blit) bind(GL_READ_FRAMEBUFFER, (GLuint)state->read_framebuffer);
  FG_GL(BINDRENDERBUFFER, "glBindRenderbuffer")(GL_RENDERBUFFER, (GLuint)state->renderbuffer);
}
