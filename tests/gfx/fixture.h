// A scene on the null backend, with a spy in front of it that notes what the backend is asked to
// do.
#pragma once

#include <string.h>

#include "gfx/device.h"
#include "gfx/loop.h"
#include "unit.h"

enum { SIDE = 8, OWN_TARGET_BYTES = 2 * SIDE * SIDE * 4 }; // colour and depth

extern fg_device *device;
extern fg_gfx *gfx;
extern fg_loop *loop;
extern fg_samples samples;

typedef struct spy_notes {
  char commands[4096]; // replayed since the last assert_replayed, a word each
  char uploaded[16];   // the first bytes of the last update
  int destroyed;       // resources that were left when the scene ended
  int unwaited_fences, most_unwaited_fences;
  // For a test to set.
  bool fail_creates, report_reset;
} spy_notes;
extern spy_notes spy;

int open_scene(void **state);
int close_scene(void **state);
#define SCENE_TEST(name) cmocka_unit_test_setup_teardown(name, open_scene, close_scene)

// Submits the frame that fg_loop_record began, and collects it into `samples`.
bool submit_frame(void);

// Each fails the test if it cannot be made.
fg_handle make_buffer(const char *label, size_t size);
fg_handle make_texture(fg_format format);
fg_handle make_target(fg_handle color, int samples_per_pixel);
fg_handle make_shader(const char *vertex, const char *fragment);
// Three vertices with `position`.
fg_handle make_triangle(void);

// The commands since the last call, such as "target clear draw".
#define assert_replayed(expected)                \
  do {                                           \
    assert_string_equal(spy.commands, expected); \
    forget_replayed();                           \
  } while (0)
void forget_replayed(void);

// The call fails with that status, and a message that contains `words`.
#define assert_fails(call, expected_status, words)                        \
  do {                                                                    \
    *fg_gfx_error(gfx) = (fg_error){0};                                   \
    assert_false(call);                                                   \
    if (!strstr(fg_gfx_error(gfx)->message, words))                       \
      fail_msg("\"%s\" lacks \"%s\"", fg_gfx_error(gfx)->message, words); \
    assert_int_equal(fg_gfx_error(gfx)->status, expected_status);         \
  } while (0)
#define assert_refused(call, words) assert_fails(call, FG_INVALID, words)
