#include "shader/dialect.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "shader/tokens.h"

#define RENAMED "fg_word_"

// Lists of words, each of which has a space on both sides.
static const char VULKAN_NAMES[] = " gl_VertexIndex gl_InstanceIndex ";
static const char VULKAN_LAYOUTS[] =
    " set push_constant constant_id input_attachment_index local_size_x_id local_size_y_id "
    "local_size_z_id ";
static const char VULKAN_TYPES[] = " sampler samplerShadow subpassInput subpassInputMS ";
static const char VULKAN_TEXTURES[] = // also after an i or a u
    " texture1D texture1DArray texture2D texture2DArray texture2DMS texture2DMSArray texture2DRect "
    "texture3D textureBuffer textureCube textureCubeArray ";
// Free for authors' use in the versions that are raised.
static const char LATER_KEYWORDS[] = " buffer shared sample patch coherent readonly writeonly ";
// Of WebGL 1. Later versions have all that they bring, and do not know their names.
static const char OLD_EXTENSIONS[] =
    " GL_OES_standard_derivatives GL_EXT_shader_texture_lod GL_EXT_frag_depth GL_EXT_draw_buffers ";

static const struct {
  const char *old_names, *name;
} OLD_FUNCTIONS[] = {
    {" texture1D texture2D texture2DRect texture2DArray texture3D textureCube ", "texture"},
    {" texture2DLod texture3DLod textureCubeLod texture2DLodEXT textureCubeLodEXT ", "textureLod"},
    {" texture2DProj texture3DProj ", "textureProj"},
    {" texture2DProjLod texture3DProjLod texture2DProjLodEXT ", "textureProjLod"},
    {" texture2DGradEXT textureCubeGradEXT ", "textureGrad"},
    {" texture2DProjGradEXT ", "textureProjGrad"},
};

static bool is_vulkan_type(token word) {
  if (is_among(word, VULKAN_TYPES)) return true;
  if (*word.start == 'i' || *word.start == 'u') word = (token){word.start + 1, word.length - 1};
  return is_among(word, VULKAN_TEXTURES);
}

const char *fg_glsl_find_word(const char *text, const char *word) {
  for (token at = token_at(text); at.length; at = after(at))
    if (is(at, word)) return at.start;
  return NULL;
}

bool fg_glsl_is_for_vulkan(const char *text) {
  bool in_layout = false;
  for (token at = token_at(text); at.length; at = after(at)) {
    if (!is_word_character(*at.start)) {
      if (is(at, ")")) in_layout = false;
      continue;
    }
    if (is(at, "layout")) in_layout = true;
    if (is_among(at, VULKAN_NAMES) || (in_layout && is_among(at, VULKAN_LAYOUTS))) return true;
    if (is_vulkan_type(at) && is_word_character(*after(at).start)) return true;
  }
  return false;
}

bool fg_glsl_initialises_uniform(const char *text) {
  bool in_uniform = false;
  int depth = 0; // of parentheses, as after `layout`
  for (token at = token_at(text); at.length; at = after(at)) {
    depth += is(at, "(") - is(at, ")");
    if (is(at, "uniform")) in_uniform = true;
    if (is(at, ";")) in_uniform = false;
    if (in_uniform && depth == 0 && is(at, "=")) return true;
  }
  return false;
}

const char *fg_glsl_original_name(const char *name) {
  return strncmp(name, RENAMED, strlen(RENAMED)) == 0 ? name + strlen(RENAMED) : name;
}

void fg_glsl_restore_names(char *path) {
  for (char *at; (at = strstr(path, RENAMED));)
    memmove(at, at + strlen(RENAMED), strlen(at) - strlen(RENAMED) + 1);
}

typedef struct rewriter {
  FILE *out;
  fg_stage stage;
  const char *text;
  bool raised; // whether its version was
} rewriter;

// SPIR-V starts at 330 and 310 es, and has no compatibility profile.
static void write_version(rewriter *self, token directive) {
  token number = after(token_at(directive.start + 1));
  long version = strtol(number.start, NULL, 10);
  bool es = version == 100 || is(after(number), "es");
  long least = es ? 310 : 330;
  self->raised = version < least;
  fprintf(self->out, "#version %ld %s", self->raised ? least : version, es ? "es" : "core");
}

static void declare_outputs(const rewriter *self) {
  if (fg_glsl_find_word(self->text, "gl_FragColor"))
    fputs("layout(location = 0) out highp vec4 " RENAMED "gl_FragColor; ", self->out);
  long last = -1;
  for (const char *at = self->text; (at = fg_glsl_find_word(at, "gl_FragData")); at++) {
    long index = strtol(after(after(token_at(at))).start, NULL, 10);
    if (index > last) last = index;
  }
  if (last >= 0)
    fprintf(self->out, "layout(location = 0) out highp vec4 " RENAMED "gl_FragData[%ld + 1]; ",
            last);
}

static bool defines_function(const char *text, token name) {
  for (token type = token_at(text), at; (at = after(type)).length; type = at)
    if (is_same(at, name)) return is_word_character(*type.start) && !is(type, "return");
  return false;
}

static const char *replacement_for(const rewriter *self, token word) {
  if (is(word, "attribute")) return "in";
  if (is(word, "gl_FragDepthEXT")) return "gl_FragDepth";
  if (is(word, "varying")) return self->stage == FG_STAGE_VERTEX ? "out" : "in";
  for (size_t i = 0; i < FG_COUNT(OLD_FUNCTIONS); i++)
    if (is_among(word, OLD_FUNCTIONS[i].old_names) && is(after(word), "(") &&
        !defines_function(self->text, word))
      return OLD_FUNCTIONS[i].name;
  return NULL;
}

static bool needs_renaming(const rewriter *self, token word) {
  if (is_vulkan_type(word) || is_among(word, " gl_FragColor gl_FragData ")) return true;
  token next = after(word);
  // A variable of this name would hide the function that old ones become.
  if (is(word, "texture")) return !is(next, "(");
  // As keywords, which an extension may have brought, these come before another word.
  return self->raised && is_among(word, LATER_KEYWORDS) && !is_word_character(*next.start);
}

static bool asks_for_old_extension(token at) {
  if (*at.start != '#') return false;
  token name = token_at(at.start + 1);
  return is(name, "extension") && is_among(after(name), OLD_EXTENSIONS);
}

static void write_token(rewriter *self, token at) {
  bool is_word = is_word_character(*at.start);
  const char *replacement = is_word ? replacement_for(self, at) : NULL;
  if (replacement) {
    fputs(replacement, self->out);
  } else if (*at.start == '#' && is(token_at(at.start + 1), "version")) {
    write_version(self, at);
  } else if (!asks_for_old_extension(at)) {
    if (is_word && needs_renaming(self, at)) fputs(RENAMED, self->out);
    fwrite(at.start, 1, at.length, self->out);
  }
}

bool fg_glsl_is_old(fg_stage stage, const char *text) {
  const rewriter self = {.stage = stage, .text = text};
  for (token at = token_at(text); at.length; at = after(at))
    if (is_word_character(*at.start) ? replacement_for(&self, at) != NULL
                                     : asks_for_old_extension(at))
      return true;
  return false;
}

char *fg_glsl_modernize(fg_stage stage, const char *text, fg_error *error) {
  char *result = NULL;
  size_t size;
  rewriter self = {open_memstream(&result, &size), stage, text, false};
  if (!self.out) {
    fg_fail_memory(error);
    return NULL;
  }
  bool in_code = false;
  const char *copied = text;
  for (token at = token_at(text); at.length; at = after(at)) {
    fwrite(copied, 1, (size_t)(at.start - copied), self.out);
    copied = at.start + at.length;
    if (!in_code && *at.start != '#') {
      in_code = true;
      if (stage == FG_STAGE_FRAGMENT) declare_outputs(&self);
    }
    write_token(&self, at);
  }
  fputc('\n', self.out);
  bool failed = ferror(self.out);
  if (fclose(self.out) == 0 && !failed && result) return result;
  free(result);
  fg_fail_memory(error);
  return NULL;
}
