// This parses GLSL's declarations, since SPIR-V and glslang's tree both forget where one without an
// initialiser stood. The place matters: a variable in a loop is zero again in each turn.
#include "shader/zeros.h"

#include <stdio.h>
#include <stdlib.h>

#include "shader/dialect.h"
#include "shader/tokens.h"

enum { MAX_STRUCTS = 1024, MAX_RANK = 8, MAX_PATH = 1024, MAX_DEPTH = 16, MAX_STEPS = 1 << 20 };
enum { MAX_NESTING = 64 }; // of statements

static const char PLAIN_QUALIFIERS[] = " highp mediump lowp precise ";
static const char OTHER_QUALIFIERS[] =
    " const uniform buffer shared attribute varying in out inout centroid flat smooth "
    "noperspective invariant coherent volatile restrict readonly writeonly ";
static const char VALUE_TYPES[] =
    " float int uint bool vec2 vec3 vec4 ivec2 ivec3 ivec4 uvec2 uvec3 uvec4 bvec2 bvec3 bvec4 "
    "mat2 mat3 mat4 mat2x2 mat2x3 mat2x4 mat3x2 mat3x3 mat3x4 mat4x2 mat4x3 mat4x4 ";

// One variable of a declaration.
typedef struct variable {
  bool is_qualified; // beyond its precision
  bool is_out;
  token type;
  token members; // the { of its struct; empty for other types
  token type_end;
  token name;
  token lengths[MAX_RANK]; // the [ of each; the type's come first
  int type_rank, rank;
  token end; // what follows the name and its lengths
} variable;

typedef struct parser {
  fg_stage stage;
  const char *text, *copied;
  FILE *out;
  FILE *globals; // the statements that run before main
  struct {
    token name, members;
    int depth;
  } structs[MAX_STRUCTS];       // those in scope
  token loop_ends[MAX_NESTING]; // of the loops whose added block is still open
  int struct_count, loop_count, depth, steps;
  bool is_too_large;
} parser;

static bool opens(token at) {
  return at.length && strchr("([{", *at.start);
}

static bool closes(token at) {
  return at.length && strchr(")]}", *at.start);
}

// The bracket that closes this one. Any other token is its own end.
static token end_of(token at) {
  for (int depth = 0; at.length; at = after(at)) {
    depth += opens(at) - closes(at);
    if (depth <= 0) break;
  }
  return at;
}

// The comma, semicolon or bracket that ends an initialiser or a parameter.
static token end_of_item(token at) {
  while (at.length && !closes(at) && !is_among(at, " , ; "))
    at = after(end_of(at));
  return at;
}

static token read_lengths(variable *read, token at) {
  for (; is(at, "[") && read->rank < MAX_RANK; at = after(end_of(at)))
    read->lengths[read->rank++] = at;
  return at;
}

static bool read_name(variable *read, token at) {
  read->name = at;
  read->rank = read->type_rank;
  read->end = read_lengths(read, after(at));
  return is_word_character(*at.start);
}

// Whether a declaration starts here, of a variable or a function whose type has a zero.
static bool read_first(const parser *self, variable *read, token at) {
  *read = (variable){0};
  for (;; at = after(at)) {
    if (is(at, "layout")) {
      at = end_of(after(at));
    } else if (is_among(at, OTHER_QUALIFIERS)) {
      read->is_qualified = true;
      read->is_out |= is(at, "out");
    } else if (!is_among(at, PLAIN_QUALIFIERS)) {
      break;
    }
  }
  read->type = at;
  if (is(at, "struct")) {
    read->type = after(at);
    read->members = is(read->type, "{") ? read->type : after(read->type);
    at = end_of(read->members);
  }
  for (int i = self->struct_count - 1; i >= 0 && !read->members.length; i--)
    if (is_same(self->structs[i].name, at)) read->members = self->structs[i].members;
  if (!read->members.length && !is_among(at, VALUE_TYPES)) return false;
  read->type_end = read_lengths(read, after(at));
  read->type_rank = read->rank;
  return read_name(read, read->type_end);
}

// Steps through a struct's members, from one that is all zeros.
static bool read_member(parser *self, const variable *whole, variable *member) {
  self->is_too_large |= ++self->steps > MAX_STEPS;
  if (self->is_too_large) return false;
  if (is(member->end, ",")) return read_name(member, after(member->end));
  return read_first(self, member, after(member->end.length ? member->end : whole->members));
}

// Whether a constructor can make its zero. That of an array would list each element.
// NOLINTNEXTLINE(misc-no-recursion): up to MAX_DEPTH
static bool has_constructor(parser *self, const variable *of, int depth) {
  if (of->rank || is(of->type, "{") || depth > MAX_DEPTH) return false;
  for (variable member = {0}; of->members.length && read_member(self, of, &member);)
    if (!has_constructor(self, &member, depth + 1)) return false;
  return true;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as has_constructor allowed
static void write_constructor(parser *self, FILE *out, const variable *of) {
  fprintf(out, "%.*s(%s", (int)of->type.length, of->type.start, of->members.length ? "" : "0");
  const char *separator = "";
  for (variable member = {0}; of->members.length && read_member(self, of, &member);) {
    fputs(separator, out);
    write_constructor(self, out, &member);
    separator = ", ";
  }
  fputc(')', out);
}

static void write_on_one_line(FILE *out, const char *from, const char *to) {
  for (; from < to; from++)
    fputc(*from == '\n' ? ' ' : *from, out);
}

// Statements that zero a variable, or a member of `owner`.
// NOLINTNEXTLINE(misc-no-recursion): up to MAX_DEPTH
static void write_statements(parser *self, FILE *out, const variable *of, const char *owner,
                             int depth) {
  char path[MAX_PATH];
  int length = snprintf(path, sizeof path, "%s%s%.*s", owner, *owner ? "." : "",
                        (int)of->name.length, of->name.start);
  for (int i = 0; i < of->rank && length < MAX_PATH; i++) {
    int counter = depth * MAX_RANK + i;
    // The name's lengths are the outer ones.
    token bracket = of->lengths[(i + of->type_rank) % of->rank];
    fprintf(out, " for (int fg_i%d = 0; fg_i%d < int(", counter, counter);
    write_on_one_line(out, bracket.start + 1, end_of(bracket).start);
    fprintf(out, "); fg_i%d++)", counter);
    length += snprintf(path + length, sizeof path - (size_t)length, "[fg_i%d]", counter);
  }
  self->is_too_large |= length >= MAX_PATH || depth > MAX_DEPTH;
  if (!of->members.length) {
    fprintf(out, " %s = %.*s(0);", path, (int)of->type.length, of->type.start);
    return;
  }
  fputs(" {", out);
  for (variable member = {0}; read_member(self, of, &member);)
    write_statements(self, out, &member, path, depth + 1);
  fputs(" }", out);
}

static void copy_up_to(parser *self, const char *place) {
  if (place <= self->copied) return;
  fwrite(self->copied, 1, (size_t)(place - self->copied), self->out);
  self->copied = place;
}

// An output that is only ever assigned as a whole is left alone, as most are.
static bool may_be_read(const parser *self, token name) {
  for (token at = after(name); at.length; at = after(at))
    if (is_same(at, name) && !is(after(at), "=")) return self->stage == FG_STAGE_FRAGMENT;
  return false;
}

// A struct that has no name gets one from its place.
static void write_type(parser *self, token type) {
  if (is(type, "{"))
    fprintf(self->out, " fg_struct%td ", type.start - self->text);
  else
    fprintf(self->out, " %.*s", (int)type.length, type.start);
}

// Ends the declaration after this variable, since the next one's initialiser may read it.
static void zero_by_statements(parser *self, const variable *local) {
  if (is(local->type, "{") && self->copied <= local->type.start) {
    copy_up_to(self, local->type.start);
    write_type(self, local->type);
  }
  copy_up_to(self, local->end.start);
  self->copied = local->end.start + 1;
  fputc(';', self->out);
  write_statements(self, self->out, local, "", 0);
  if (!is(local->end, ",")) return;
  write_type(self, local->type);
  if (local->type_rank)
    write_on_one_line(self->out, local->lengths[0].start, local->type_end.start);
  fputc(' ', self->out);
}

static void zero_declaration(parser *self, variable *each, bool heads_loop) {
  // In a function, a variable may hide the name of a member's type, which a constructor needs.
  bool prefers_statements = each->members.length && self->depth > 0 && !heads_loop;
  for (;;) {
    if (is_among(each->end, " , ; ")) {
      if (each->is_qualified) {
        if (each->is_out && may_be_read(self, each->name))
          write_statements(self, self->globals, each, "", 0);
      } else if (!prefers_statements && has_constructor(self, each, 0)) {
        copy_up_to(self, each->end.start);
        fputs(" = ", self->out);
        write_constructor(self, self->out, each);
      } else if (self->depth == 0) {
        write_statements(self, self->globals, each, "", 0);
      } else {
        zero_by_statements(self, each);
      }
    }
    token end = end_of_item(each->end);
    if (!is(end, ",") || !read_name(each, after(end))) return;
  }
}

static token skip_directives(token at) {
  while (*at.start == '#')
    at = after(at);
  return at;
}

// The last token of the statement that starts here.
// NOLINTNEXTLINE(misc-no-recursion): up to MAX_NESTING
static token end_of_statement(parser *self, token at, int depth) {
  self->is_too_large |= depth > MAX_NESTING;
  for (at = skip_directives(at); !self->is_too_large; at = skip_directives(after(at))) {
    if (is_among(at, " for while switch ")) {
      at = end_of(after(at));
    } else if (is(at, "if")) {
      token end = end_of_statement(self, after(end_of(after(at))), depth + 1);
      at = skip_directives(after(end));
      if (!is(at, "else")) return end;
    } else {
      break;
    }
  }
  if (self->is_too_large || is(at, "{")) return end_of(at);
  if (is(at, "do")) at = after(end_of_statement(self, after(at), depth + 1));
  while (at.length && !is(at, ";"))
    at = after(end_of(at));
  return at;
}

static bool needs_statements(parser *self, variable each) {
  for (;;) {
    if (is_among(each.end, " , ; ") && !has_constructor(self, &each, 0)) return true;
    token end = end_of_item(each.end);
    if (!is(end, ",") || !read_name(&each, after(end))) return false;
  }
}

// A loop's head has no room for statements, so `for (A; B; C) D` becomes `{ A; for (; B; C) D }`.
static void zero_before_loop(parser *self, token loop, variable *first) {
  token bracket = after(loop), end = end_of_statement(self, loop, 0);
  token semicolon = end_of_statement(self, after(bracket), 0);
  self->is_too_large |= self->loop_count == MAX_NESTING;
  if (self->is_too_large || !end.length || !semicolon.length) return;
  self->loop_ends[self->loop_count++] = end;
  copy_up_to(self, loop.start);
  fputc('{', self->out);
  self->copied = loop.start + loop.length;
  copy_up_to(self, bracket.start);
  self->copied = bracket.start + 1;
  zero_declaration(self, first, false);
  copy_up_to(self, semicolon.start + 1);
  fputs(" for (;", self->out);
}

static void close_loops(parser *self, token at) {
  while (self->loop_count && self->loop_ends[self->loop_count - 1].start <= at.start) {
    copy_up_to(self, self->loop_ends[--self->loop_count].start + 1);
    fputs(" }", self->out);
  }
}

static void zero_parameters(parser *self, token bracket) {
  token body = after(end_of(bracket));
  if (!is(body, "{")) return;
  copy_up_to(self, body.start + 1);
  for (token at = bracket; is_among(at, " ( , "); at = end_of_item(after(at))) {
    variable parameter;
    if (read_first(self, &parameter, after(at)) && parameter.is_out)
      write_statements(self, self->out, &parameter, "", 0);
  }
}

static void note_struct(parser *self, token name) {
  self->is_too_large |= self->struct_count == MAX_STRUCTS;
  if (self->is_too_large || !is(after(name), "{")) return;
  self->structs[self->struct_count].name = name;
  self->structs[self->struct_count].members = after(name);
  self->structs[self->struct_count++].depth = self->depth;
}

static void leave_scope(parser *self) {
  self->depth--;
  while (self->struct_count && self->structs[self->struct_count - 1].depth > self->depth)
    self->struct_count--;
}

static void walk(parser *self) {
  token previous = {"", 0}, loop = previous;
  bool starts_statement = true, heads_loop = false;
  for (token at = token_at(self->text); at.length; previous = at, at = after(at)) {
    if (*at.start == '#') continue;
    variable first;
    if (starts_statement && read_first(self, &first, at) && !is(first.end, "(")) {
      if (heads_loop && needs_statements(self, first))
        zero_before_loop(self, loop, &first);
      else
        zero_declaration(self, &first, heads_loop);
    }
    close_loops(self, at);
    if (is(at, "for")) loop = at;
    if (is(at, "struct")) note_struct(self, after(at));
    if (self->depth == 0 && is(at, "(")) zero_parameters(self, at);
    // Only these start a scope. Other braces hold members, or the values of an initialiser.
    if (is(at, "{") && !starts_statement && !is_among(previous, " ) else do ")) {
      at = end_of(at);
      continue;
    }
    if (is(at, "{")) self->depth++;
    if (is(at, "}")) leave_scope(self);
    heads_loop = is(at, "(") && is(previous, "for");
    starts_statement = heads_loop || is_among(at, " { } ; : ");
  }
  copy_up_to(self, self->text + strlen(self->text));
}

static void zero_frag_color(parser *self) {
  const char *first = fg_glsl_find_word(self->text, "gl_FragColor");
  if (first && (!is(after(token_at(first)), "=") || may_be_read(self, token_at(first))))
    fputs(" gl_FragColor = vec4(0);", self->globals);
}

// Globals may be declared after main, so their zeros are in a function at the end.
static char *call_from_main(const char *text, const char *statements) {
  for (token at = token_at(text); *statements && at.length; at = after(at)) {
    if (!is(at, "void") || !is(after(at), "main")) continue;
    token body = after(end_of(after(after(at))));
    if (!is(body, "{")) continue;
    char *result;
    int length = asprintf(&result, "%.*svoid fg_zero(); %.*s fg_zero();%s\nvoid fg_zero() {%s }\n",
                          (int)(at.start - text), text, (int)(body.start + 1 - at.start), at.start,
                          body.start + 1, statements);
    return length < 0 ? NULL : result;
  }
  return strdup(text);
}

static bool close_stream(FILE *stream) {
  if (!stream) return false;
  bool failed = ferror(stream);
  return fclose(stream) == 0 && !failed;
}

char *fg_glsl_zero_variables(fg_stage stage, const char *text, fg_error *error) {
  char *code = NULL, *statements = NULL, *result = NULL;
  size_t code_size, statements_size;
  parser self = {.stage = stage, .text = text, .copied = text};
  self.out = open_memstream(&code, &code_size);
  self.globals = open_memstream(&statements, &statements_size);
  if (self.out && self.globals) {
    walk(&self);
    zero_frag_color(&self);
  }
  bool ok = close_stream(self.out);
  ok = close_stream(self.globals) && ok && code && statements;
  if (self.is_too_large)
    fg_fail(error, FG_INVALID,
            "the %s shader's structs or loops are too many or too deep to start at zero",
            fg_stage_names[stage]);
  else if (!ok || !(result = call_from_main(code, statements)))
    fg_fail_memory(error);
  free(code);
  free(statements);
  return result;
}
