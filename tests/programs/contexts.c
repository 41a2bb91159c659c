// Programs whose work is not all in the context that swaps. Usage: contexts HABIT [FRAMES]
// In each frame the main window gets a light draw, and HEAVY more are made in the way that HABIT
// names. Each of those covers its window COVERS times, so that they outlast a wait for the CPU.
#define GL_GLEXT_PROTOTYPES
#include <GLFW/glfw3.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { HEAVY = 40, COVERS = 6, SIZE = 128 };

static GLFWwindow *main_window, *other;
static sem_t start, done;

static GLFWwindow *open_window(int size, bool visible) {
  glfwWindowHint(GLFW_VISIBLE, visible);
  GLFWwindow *window = glfwCreateWindow(size, size, "contexts", NULL, main_window);
  if (!window) exit(9);
  return window;
}

static const float CORNERS[3][2] = {{-1, -1}, {3, -1}, {-1, 3}};

static void paint(int draws, int covers) {
  glEnable(GL_BLEND);
  glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
  glColor4f(0.2F, 0.6F, 0.9F, 0.1F);
  glEnableClientState(GL_VERTEX_ARRAY);
  glVertexPointer(2, GL_FLOAT, 0, CORNERS);
  for (int i = 0; i < draws; i++)
    glDrawArraysInstanced(GL_TRIANGLES, 0, 3, covers);
}

static void paint_immediately(void) {
  for (int i = 0; i < HEAVY; i++) {
    glBegin(GL_TRIANGLES);
    for (int vertex = 0; vertex < 3 * COVERS; vertex++)
      glVertex2fv(CORNERS[vertex % 3]);
    glEnd();
  }
}

static void *paint_when_asked(void *unused) {
  glfwMakeContextCurrent(other);
  for (;;) {
    sem_wait(&start);
    paint(HEAVY, COVERS);
    glDeleteSync(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0));
    glFlush();
    sem_post(&done);
  }
  return unused;
}

static const char *habit;

static bool is(const char *name) {
  return strcmp(habit, name) == 0;
}

static void paint_elsewhere(long frame) {
  if (is("thread") || (is("thread-once") && frame == 5)) {
    sem_post(&start);
    sem_wait(&done);
  } else if (is("hidden") || is("windows") || is("small-first") || is("hidden-first")) {
    glfwMakeContextCurrent(other);
    paint(HEAVY, COVERS);
    if (is("windows") || is("small-first")) glfwSwapBuffers(other);
  } else if (is("idle")) {
    usleep(25000);
  }
}

int main(int argc, char **argv) {
  if (argc < 2 || !glfwInit()) return 9;
  habit = argv[1];
  if (is("small-first") || is("hidden-first")) {
    other = open_window(is("small-first") ? SIZE / 2 : SIZE, is("small-first"));
    main_window = open_window(SIZE, true);
  } else {
    main_window = open_window(SIZE, true);
    other = open_window(SIZE, is("windows"));
  }
  sem_init(&start, 0, 0);
  sem_init(&done, 0, 0);
  pthread_t thread;
  if (is("thread") || is("thread-once")) pthread_create(&thread, NULL, paint_when_asked, NULL);

  for (long frame = 1; argc < 3 || frame <= strtol(argv[2], NULL, 10); frame++) {
    paint_elsewhere(frame);
    glfwMakeContextCurrent(main_window);
    paint(1, 1);
    if (is("released")) paint(HEAVY, COVERS);
    if (is("immediate")) paint_immediately();
    if (is("released")) glfwMakeContextCurrent(NULL);
    glfwSwapBuffers(main_window);
  }
  return 0;
}
