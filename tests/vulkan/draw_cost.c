// Prints the nanoseconds that recording a draw takes with the layer and without, in turns. Start it
// under framegate: its first instance gets the layer, and its second does not.
#include <time.h>

#include "draws.h"

enum { ROUNDS = 101, DRAWS = 2000 };

static double time_draws(const engine *vk, const draws *target) {
  PFN_vkCmdDraw draw = (PFN_vkCmdDraw)vkGetDeviceProcAddr(vk->device, "vkCmdDraw");
  VkCommandBuffer commands = begin_commands(vk);
  begin_pass(target, commands);
  struct timespec began, ended;
  clock_gettime(CLOCK_MONOTONIC, &began);
  for (int i = 0; i < DRAWS; i++)
    draw(commands, 3, 1, 0, 0);
  clock_gettime(CLOCK_MONOTONIC, &ended);
  vkFreeCommandBuffers(vk->device, vk->pool, 1, &commands);
  return ((double)(ended.tv_sec - began.tv_sec) * 1e9 + (double)(ended.tv_nsec - began.tv_nsec)) /
         DRAWS;
}

int main(void) {
  engine engines[2] = {0};
  draws targets[2];
  for (int i = 0; i < 2; i++) {
    engines[i] = open_engine();
    targets[i] = open_draws(&engines[i]);
    unsetenv("FRAMEGATE_LAYER");
  }
  if (!vkGetDeviceProcAddr(engines[0].device, "vkGetFramegateHandover") ||
      vkGetDeviceProcAddr(engines[1].device, "vkGetFramegateHandover"))
    quit("the first device alone must have the layer");
  for (int round = 0; round < ROUNDS; round++) {
    double ns[2];
    for (int turn = 0; turn < 2; turn++) {
      int which = (round + turn) % 2;
      ns[which] = time_draws(&engines[which], &targets[which]);
    }
    printf("%f %f\n", ns[0], ns[1]);
    submit(&engines[0], begin_commands(&engines[0])); // the runner wants frames
    finish(&engines[0]);
  }
  return 0;
}
