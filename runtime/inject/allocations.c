#include "inject/allocations.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "profiler/memory_accounts.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static fg_memory_accounts memory;
static FG_ARRAY(fg_account) sent; // as the runner last heard of them
static bool has_changed;
static const char *spoiled_by;

static bool has_accounts(void) {
  if (!spoiled_by && !memory.accounts.count && !fg_memory_init(&memory))
    spoiled_by = "out of memory";
  return !spoiled_by;
}

void fg_allocation_set(fg_allocation *allocation, const char *kind, const char *label,
                       size_t bytes) {
  pthread_mutex_lock(&lock);
  if (has_accounts()) {
    if (allocation->bytes) fg_memory_refund(&memory, allocation->account, allocation->bytes);
    allocation->bytes = bytes;
    if (bytes && !fg_memory_charge(&memory, kind, label, bytes, &allocation->account))
      spoiled_by = "out of memory";
    has_changed = true;
  }
  pthread_mutex_unlock(&lock);
}

void fg_allocation_free(fg_allocation *allocation) {
  if (allocation->bytes) fg_allocation_set(allocation, NULL, NULL, 0);
}

struct fg_shared_allocation {
  fg_allocation allocation;
  atomic_uint references;
};

fg_shared_allocation *fg_allocation_share(fg_allocation *allocation) {
  fg_shared_allocation *shared = malloc(sizeof *shared);
  if (!shared) {
    fg_allocations_spoil("out of memory");
    return NULL;
  }
  *shared = (fg_shared_allocation){*allocation, 1};
  *allocation = (fg_allocation){0};
  return shared;
}

fg_shared_allocation *fg_shared_allocation_keep(fg_shared_allocation *shared) {
  if (shared) shared->references++;
  return shared;
}

void fg_shared_allocation_release(fg_shared_allocation *shared) {
  if (!shared || --shared->references > 0) return;
  fg_allocation_free(&shared->allocation);
  free(shared);
}

void fg_allocations_spoil(const char *reason) {
  pthread_mutex_lock(&lock);
  if (!spoiled_by) spoiled_by = reason;
  pthread_mutex_unlock(&lock);
}

static bool put_changes(fg_stream_writer *writer, uint32_t index) {
  if (!FG_RESERVE(sent, memory.accounts.count)) return false;
  for (uint32_t i = 0; i < memory.accounts.count; i++) {
    const fg_account *account = &memory.accounts.items[i];
    bool is_new = i >= writer->accounts_sent;
    if (!is_new && memcmp(account, &sent.items[i], sizeof *account) == 0) continue;
    const fg_path *node = &memory.names.nodes.items[i];
    fg_stream_account figures = {
        i, node->parent, node->name, account->bytes, account->peak, account->resources};
    if (!fg_stream_put_account(writer, index, &figures)) return false;
    sent.items[i] = *account;
    if (is_new) writer->accounts_sent++;
  }
  return true;
}

double fg_allocations_end_frame(fg_stream_writer *writer, uint32_t index) {
  double peak = NAN;
  pthread_mutex_lock(&lock);
  if (has_accounts()) {
    peak = (double)memory.recent_peak;
    memory.recent_peak = memory.accounts.items[FG_ROOT_PATH].bytes;
    if (writer && (has_changed || !writer->accounts_sent))
      has_changed = !put_changes(writer, index);
  } else if (writer) {
    fg_stream_put_unavailable(writer, "memory", spoiled_by);
  }
  pthread_mutex_unlock(&lock);
  return peak;
}
