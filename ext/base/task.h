// One piece of work, such as a call of an SQL function: its memory, interrupts and first error.
// The error sticks, so a run of calls needs one check; after it, allocations return NULL.
#ifndef OUTLIER_BASE_TASK_H
#define OUTLIER_BASE_TASK_H

#include "base/host.h"

// The most values held for one column: as doubles they fill SQLite's largest allocation.
enum { MAX_VALUES = 250000000 };

// The most predictors of a regression, and columns of a model of rows.
enum { MAX_MODEL_COLUMNS = 100 };

// Units of work, each a few nanoseconds, between two looks for an interrupt.
enum { WORK_PER_POLL = 1 << 22 };

// Asks whoever started a task whether it may go on: SQLITE_OK, or the reason to stop.
typedef int PollHost(void *host);

typedef struct ArenaBlock ArenaBlock;

// Work that has no connection starts one as (Task){.name = "..."}; otherwise see task_on().
typedef struct {
  const char *name; // the SQL function, which starts every message
  int rc;
  char *message;  // owned; NULL for errors that the code alone describes
  int64_t work;   // since the last poll
  PollHost *poll; // may be NULL
  void *host;
  ArenaBlock *arena; // the newest block
} Task;

static inline bool task_ok(const Task *task) { return task->rc == SQLITE_OK; }
INTERNAL void task_end(Task *task);

// Fails with "name: " and a message in the format of sqlite3_mprintf().
INTERNAL void task_fail(Task *task, const char *format, ...);

// Adds printable text to the end of the message, if there is one.
INTERNAL void task_amend(Task *task, const char *joint, const char *text);

// Returns `pointer`, and takes NULL to mean that SQLite ran out of memory.
INTERNAL void *task_require(Task *task, void *pointer);

// Ends a string and returns its text, never NULL on success, for sqlite3_free().
INTERNAL char *task_finish_text(Task *task, sqlite3_str *text);

// Arrays of `count` items, for sqlite3_free(). A failed task_resize() leaves `items` as it was.
INTERNAL void *task_alloc(Task *task, int64_t count, size_t size);
INTERNAL void *task_alloc_zeroed(Task *task, int64_t count, size_t size);
INTERNAL void *task_resize(Task *task, void *items, int64_t count, size_t size);

// Returns `items` with room for `needed` of them, or NULL with `items` left as it was.
INTERNAL void *task_reserve(Task *task, void *items, int64_t *capacity, int64_t needed,
                            size_t size);

// Working arrays that need no freeing one by one: releasing a mark frees all that came after it.
// Whoever takes a mark releases it, so a function may return arena memory only if it takes none.
typedef const ArenaBlock *ArenaMark;
INTERNAL void *arena_alloc(Task *task, int64_t count, size_t size);
INTERNAL void *arena_alloc_zeroed(Task *task, int64_t count, size_t size);
static inline ArenaMark arena_mark(const Task *task) { return task->arena; }
INTERNAL void arena_release(Task *task, ArenaMark mark);

// For what must outlive a mark or the task: arena_keep() releases a mark by handing all that came
// after it to an owner. Starts zeroed.
typedef struct {
  ArenaBlock *newest;
} KeptMemory;
INTERNAL void arena_keep(Task *task, ArenaMark mark, KeptMemory *kept);
INTERNAL void kept_memory_end(KeptMemory *kept);

// Fails past MAX_VALUES. Returns task_ok().
INTERNAL bool check_value_count(Task *task, int64_t count);

INTERNAL void task_poll(Task *task);

// Counts work done, and says whether to go on. Every long loop calls it.
static inline bool task_tick(Task *task, int64_t work) {
  task->work += work;
  if (task->work >= WORK_PER_POLL) task_poll(task);
  return task_ok(task);
}

#endif
