#include "inject/draw_state.h"

static GLuint indices_of(const fg_gl *gl, GLenum capability) {
  GLint count = 0;
  if (!gl->context->has_indexed_state) return 0;
  if (capability == GL_BLEND && fg_gl_is_from(gl, 30, 32))
    count = fg_gl_integer(gl, GL_MAX_DRAW_BUFFERS);
  if (capability == GL_SCISSOR_TEST && fg_gl_is_from(gl, 41, FG_NEVER))
    count = fg_gl_integer(gl, GL_MAX_VIEWPORTS);
  return count < FG_MOST_INDICES ? (GLuint)count : FG_MOST_INDICES;
}

static void set_changed(const fg_gl *gl, const fg_saved_switch *saved, bool on) {
  if (!saved->indices && saved->changed) (on ? gl->Enable : gl->Disable)(saved->capability);
  for (GLuint i = 0; i < saved->indices; i++)
    if (saved->changed >> i & 1) (on ? gl->Enablei : gl->Disablei)(saved->capability, i);
}

fg_saved_switch fg_switch_set(const fg_gl *gl, GLenum capability, bool on) {
  fg_saved_switch saved = {capability, indices_of(gl, capability), 0, on};
  if (!saved.indices) saved.changed = gl->IsEnabled(capability) != on;
  for (GLuint i = 0; i < saved.indices; i++)
    if (gl->IsEnabledi(capability, i) != on) saved.changed |= 1U << i;
  set_changed(gl, &saved, on);
  return saved;
}

void fg_switch_restore(const fg_gl *gl, const fg_saved_switch *saved) {
  set_changed(gl, saved, !saved->is_on);
}

void fg_scissor_to_one_pixel(const fg_gl *gl, fg_saved_scissor *saved) {
  saved->test = fg_switch_set(gl, GL_SCISSOR_TEST, true);
  if (!saved->test.indices) gl->GetIntegerv(GL_SCISSOR_BOX, saved->boxes[0]);
  for (GLuint i = 0; i < saved->test.indices; i++)
    gl->GetIntegeri_v(GL_SCISSOR_BOX, i, saved->boxes[i]);
  gl->Scissor(0, 0, 1, 1);
}

void fg_scissor_restore(const fg_gl *gl, const fg_saved_scissor *saved) {
  const GLint *box = saved->boxes[0];
  gl->Scissor(box[0], box[1], box[2], box[3]);
  for (GLuint i = 1; i < saved->test.indices; i++) {
    box = saved->boxes[i];
    gl->ScissorIndexed(i, box[0], box[1], box[2], box[3]);
  }
  fg_switch_restore(gl, &saved->test);
}
