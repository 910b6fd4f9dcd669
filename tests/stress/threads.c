// Eight threads, each on its own connection, load the library and run every query at once.
#include "workload.h"

#include <pthread.h>
#include <stdio.h>

enum { THREADS = 8 };

static void *run_all(void *out) {
  uint64_t *total = out, answer;
  for (int i = 0; QUERIES[i]; i++) {
    sqlite3 *db = open_workload(SHORT_ROWS);
    run_query(db, QUERIES[i], &answer);
    *total = *total * 31 + answer;
    sqlite3_close(db);
  }
  return NULL;
}

int main(void) {
  // SQLite's memory statistics take a lock, which would order the threads and hide our races.
  sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
  uint64_t alone = 0, totals[THREADS] = {0};
  run_all(&alone);
  pthread_t threads[THREADS];
  for (int i = 0; i < THREADS; i++) {
    expect(!pthread_create(&threads[i], NULL, run_all, &totals[i]), "no thread", "");
  }
  for (int i = 0; i < THREADS; i++) {
    pthread_join(threads[i], NULL);
    expect(totals[i] == alone, "a thread got other answers", "");
  }
  printf("%d threads agree\n", THREADS);
  return 0;
}
