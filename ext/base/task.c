#include "base/task.h"

#include "base/utf8.h"

#include <stdarg.h>

static const int64_t LARGEST_ALLOCATION = 2147483391;

struct ArenaBlock {
  ArenaBlock *older;
  double items[]; // as aligned as anything that SQLite allocates
};

void task_end(Task *task) {
  arena_release(task, NULL);
  sqlite3_free(task->message);
  task->message = NULL;
}

void task_fail(Task *task, const char *format, ...) {
  if (!task_ok(task)) return;
  va_list arguments;
  va_start(arguments, format);
  char *detail = task_require(task, sqlite3_vmprintf(format, arguments));
  va_end(arguments);
  if (!detail) return;
  sqlite3_str *message = sqlite3_str_new(NULL);
  sqlite3_str_appendf(message, "%s: ", task->name);
  utf8_append_printable(message, detail, (int64_t)strlen(detail));
  sqlite3_free(detail);
  task->message = task_finish_text(task, message);
  if (task->message) task->rc = SQLITE_ERROR;
}

void task_amend(Task *task, const char *joint, const char *text) {
  if (!task->message) return;
  char *longer = sqlite3_mprintf("%s%s%s", task->message, joint, text);
  sqlite3_free(task->message);
  task->message = longer;
  if (!longer) task->rc = SQLITE_NOMEM;
}

void *task_require(Task *task, void *pointer) {
  if (!pointer && task_ok(task)) task->rc = SQLITE_NOMEM;
  return pointer;
}

char *task_finish_text(Task *task, sqlite3_str *text) {
  int rc = sqlite3_str_errcode(text);
  char *finished = sqlite3_str_finish(text);
  if (task_ok(task)) task->rc = rc;
  if (task_ok(task)) return finished ? finished : task_alloc_zeroed(task, 1, 1);
  sqlite3_free(finished);
  return NULL;
}

void *task_resize(Task *task, void *items, int64_t count, size_t size) {
  if (!task_ok(task)) return NULL;
  if (count > LARGEST_ALLOCATION / (int64_t)size) {
    task_fail(task, "the input needs more than SQLite's limit of 2 GB in one block of memory; "
                    "work on fewer rows or columns at a time");
    return NULL;
  }
  return task_require(task, sqlite3_realloc64(items, (uint64_t)max_int(count, 1) * size));
}

void *task_alloc(Task *task, int64_t count, size_t size) {
  return task_resize(task, NULL, count, size);
}

void *task_alloc_zeroed(Task *task, int64_t count, size_t size) {
  void *items = task_alloc(task, count, size);
  return items ? memset(items, 0, (size_t)count * size) : NULL;
}

void *task_reserve(Task *task, void *items, int64_t *capacity, int64_t needed, size_t size) {
  if (items && needed <= *capacity) return items;
  // Small arrays double; large ones grow by a quarter, so that little is held unused.
  int64_t grown = needed + (needed * (int64_t)size < 65536 ? needed + 8 : needed / 4);
  grown = max_int(needed, min_int(grown, LARGEST_ALLOCATION / (int64_t)size));
  void *resized = task_resize(task, items, grown, size);
  if (resized) *capacity = grown;
  return resized;
}

void *arena_alloc(Task *task, int64_t count, size_t size) {
  int64_t items_of_header = (int64_t)((sizeof(ArenaBlock) + size - 1) / size);
  ArenaBlock *block = task_alloc(task, count + items_of_header, size);
  if (!block) return NULL;
  block->older = task->arena;
  task->arena = block;
  return block->items;
}

void *arena_alloc_zeroed(Task *task, int64_t count, size_t size) {
  void *items = arena_alloc(task, count, size);
  return items ? memset(items, 0, (size_t)count * size) : NULL;
}

void arena_release(Task *task, ArenaMark mark) {
  while (task->arena != mark) {
    ArenaBlock *older = task->arena->older;
    sqlite3_free(task->arena);
    task->arena = older;
  }
}

void arena_keep(Task *task, ArenaMark mark, KeptMemory *kept) {
  while (task->arena != mark) {
    ArenaBlock *block = task->arena;
    task->arena = block->older;
    block->older = kept->newest;
    kept->newest = block;
  }
}

void kept_memory_end(KeptMemory *kept) {
  Task owner = {.arena = kept->newest};
  arena_release(&owner, NULL);
  kept->newest = NULL;
}

bool check_value_count(Task *task, int64_t count) {
  if (count > MAX_VALUES) {
    task_fail(task, "more than the limit of 250 million values for one column; work on fewer rows "
                    "at a time");
  }
  return task_ok(task);
}

void task_poll(Task *task) {
  task->work = 0;
  if (task_ok(task) && task->poll) task->rc = task->poll(task->host);
}
