// A small game with known counts, which knows nothing of framegate. Arguments are NAME=NUMBER:
//
//   frames=N    swaps before it exits; without end by default
//   es, old     an OpenGL ES 2 context, or a compatibility one; core by default
//   groups=0    no debug groups
//   loading=N   frames of a loading screen
//   load=N      heavy draws in "world", which also has (frame % 3) light ones
//   think=US    sleep in "world";  pace=HZ  a frame limiter
//   check       prints a checksum of its pictures, its state, its errors and its own queries
//   disjoint    reads the disjoint flag in every other frame, and prints how often it was set
//   finish, flush   ends its frames so, and never swaps
//   crash=N, hang=N, quit=N   at that frame; quit is _exit(0)
//   extra=N     one of the odd frames in extras.c
#pragma once

#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <stdbool.h>

typedef void (*game_proc)(void);
// From the shell.
game_proc game_get_proc(const char *name);

#ifdef LINKS_GL
#define GL(name) name
#else
#define GL(name) ((__typeof__(name) *)game_get_proc(#name))
#endif

extern char **game_arguments;
// 1 for a bare name, and `fallback` if it is absent.
int option(const char *name, int fallback);

typedef struct game {
  GLuint program, buffer, texture, framebuffer, results;
  int frame;
  unsigned checksum, disjoint_events;
} game;

enum { GAME_SIZE = 64 };

void push_group(const char *name);
void pop_group(void);
void draw_extra(game *self, int which);

// Plays on the current context until the frames are over.
void game_play(void (*swap)(void *window), void *window);
