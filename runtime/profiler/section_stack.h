// The sections that a source has open, innermost on top.
//
// A source cannot always take a timestamp at the moment when its stack changes: a program's debug
// group may stay open across a swap, or begin inside a display list. So the stack also counts how
// far the frame that is being recorded lags behind it. fg_session_follow_stack closes that gap.
#pragma once

#include "profiler/paths.h"

// With only `paths` set, it is the empty stack.
typedef struct fg_section_stack {
  fg_paths *paths;
  uint32_t top;      // its ancestors in `paths` are the rest of the stack
  unsigned to_leave; // popped, but still open in the frame
  unsigned to_enter; // the innermost sections of the stack that the frame has not entered
} fg_section_stack;

static inline const fg_path *fg_stack_top(const fg_section_stack *stack) {
  return &stack->paths->nodes.items[stack->top];
}

static inline bool fg_stack_is_empty(const fg_section_stack *stack) {
  return stack->top == FG_ROOT_PATH;
}

static inline bool fg_stack_is_ahead(const fg_section_stack *stack) {
  return stack->to_leave > 0 || stack->to_enter > 0;
}

// Fails as fg_paths_child does, and then changes nothing.
static inline bool fg_stack_push(fg_section_stack *stack, const char *name, size_t length,
                                 fg_error *error) {
  uint32_t path;
  if (!fg_paths_child(stack->paths, stack->top, name, length, &path, error)) return false;
  stack->top = path;
  stack->to_enter++;
  return true;
}

// The stack must not be empty.
static inline void fg_stack_pop(fg_section_stack *stack) {
  stack->top = fg_stack_top(stack)->parent;
  if (stack->to_enter > 0)
    stack->to_enter--;
  else
    stack->to_leave++;
}

static inline void fg_stack_clear(fg_section_stack *stack) {
  while (!fg_stack_is_empty(stack))
    fg_stack_pop(stack);
}
