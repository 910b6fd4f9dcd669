// Fails the Nth allocation, or interrupts at the Nth step, for each N in turn. Each time
// the query must give that error or its right answer, change all or nothing, and leak nothing.
#include "workload.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

typedef enum { ONE_ALLOCATION, ALL_ALLOCATIONS, INTERRUPT } Fault;

// A long query takes most of its memory as the short ones do, and each run of it is slow.
enum { LONG_STRIDE = 7 };

static sqlite3_mem_methods real_allocator;
static Fault fault;
static long countdown; // to the fault; 0 when none is armed
static bool struck;

static bool strikes(void) {
  if (countdown == 0 || (countdown > 1 && countdown--)) return false;
  if (fault != ALL_ALLOCATIONS) countdown = 0;
  return struck = true;
}

static void *failing_malloc(int size) {
  return fault != INTERRUPT && strikes() ? NULL : real_allocator.xMalloc(size);
}

static void *failing_realloc(void *old, int size) {
  return fault != INTERRUPT && strikes() ? NULL : real_allocator.xRealloc(old, size);
}

// Runs as each statement starts and ends, ours included.
static int interrupting_trace(unsigned event, void *db, void *statement, void *detail) {
  (void)event, (void)statement, (void)detail;
  if (fault == INTERRUPT && strikes()) sqlite3_interrupt(db);
  return 0;
}

static uint64_t contents(sqlite3 *db) {
  uint64_t hash;
  static const char sql[] =
      "SELECT count(*), sum(x), group_concat(words), (SELECT count(*) FROM "
      "sqlite_master), (SELECT group_concat(grouped) || group_concat(weight) FROM messy) FROM t";
  expect(run_query(db, sql, &hash) == SQLITE_OK, sqlite3_errmsg(db), sql);
  return hash;
}

// Strikes at every `stride`-th place until the query runs without a fault, and counts the faults.
static long sweep(const char *sql, int rows, int stride) {
  sqlite3 *db = open_workload(rows);
  uint64_t right, answer, before = contents(db);
  int right_rc = run_query(db, sql, &right);
  uint64_t after = contents(db);
  uint64_t now = after;
  for (long n = 1;; n += stride) {
    if (now != before) {
      sqlite3_close(db);
      db = open_workload(rows);
    }
    sqlite3_trace_v2(db, SQLITE_TRACE_STMT | SQLITE_TRACE_PROFILE, interrupting_trace, db);
    struck = false;
    countdown = n;
    int rc = run_query(db, sql, &answer);
    countdown = 0;
    bool stopped = struck && rc == (fault == INTERRUPT ? SQLITE_INTERRUPT : SQLITE_NOMEM);
    expect(stopped || (rc == right_rc && answer == right),
           rc ? sqlite3_errmsg(db) : "a wrong answer", sql);
    expect(sqlite3_get_autocommit(db) && !sqlite3_next_stmt(db, NULL), "something was left open",
           sql);
    if (before != after) {
      now = contents(db);
      expect(now == after || (stopped && now == before), "half of the writes were kept", sql);
    }
    if (struck) continue;
    expect(sqlite3_close(db) == SQLITE_OK && sqlite3_memory_used() == 0, "memory leaked", sql);
    return (n - 1) / stride;
  }
}

static long sweep_loading(void) {
  for (long n = 1;; n++) {
    sqlite3 *db;
    uint64_t answer;
    sqlite3_open(":memory:", &db);
    struck = false;
    countdown = n;
    int rc = load_library(db);
    countdown = 0;
    expect(rc == SQLITE_OK || load_library(db) == SQLITE_OK, "a second load failed", "");
    expect(run_query(db, "SELECT iqr(1), count(*) FROM outlier_summary('sqlite_master')",
                     &answer) == SQLITE_OK,
           sqlite3_errmsg(db), "");
    expect(sqlite3_close(db) == SQLITE_OK && sqlite3_memory_used() == 0, "loading leaked", "");
    if (!struck) return n - 1;
  }
}

int main(void) {
  sqlite3_config(SQLITE_CONFIG_GETMALLOC, &real_allocator);
  sqlite3_mem_methods failing = real_allocator;
  failing.xMalloc = failing_malloc;
  failing.xRealloc = failing_realloc;
  sqlite3_config(SQLITE_CONFIG_MALLOC, &failing);
  sqlite3_config(SQLITE_CONFIG_LOOKASIDE, 0, 0);
  sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 1);
  static const char *const names[] = {"single allocation failures", "lasting allocation failures",
                                      "interrupts"};
  for (fault = ONE_ALLOCATION; fault <= INTERRUPT; fault++) {
    long count = fault == INTERRUPT ? 0 : sweep_loading();
    for (int i = 0; QUERIES[i]; i++) count += sweep(QUERIES[i], SHORT_ROWS, 1);
    for (int i = 0; fault != ALL_ALLOCATIONS && LONG_QUERIES[i]; i++) {
      count += sweep(LONG_QUERIES[i], LONG_ROWS, LONG_STRIDE);
    }
    expect(count > 0, "no fault struck", names[fault]);
    printf("SQLite %s: %ld %s survived\n", sqlite3_libversion(), count, names[fault]);
  }
  return 0;
}
