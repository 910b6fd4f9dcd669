#include "sql/connection.h"

// sqlite3_is_interrupted() is newer than the oldest host, but any statement reports an interrupt.
// This one takes over a thousand steps, so that a progress handler, and a time limit built on one,
// gets its turn too. Other failures, such as an authorizer's refusal, say nothing about our work.
int poll_connection(void *db) {
  static const char idle[] = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE "
                             "i < 80) SELECT max(i) FROM n";
  int rc = sqlite3_exec(db, idle, NULL, NULL, NULL);
  return rc == SQLITE_INTERRUPT || rc == SQLITE_NOMEM ? rc : SQLITE_OK;
}

bool task_check(Task *task, int rc) {
  if (rc == SQLITE_OK || rc == SQLITE_ROW || rc == SQLITE_DONE || !task_ok(task)) {
    return task_ok(task);
  }
  if (rc != SQLITE_NOMEM && rc != SQLITE_INTERRUPT) {
    const char *cause = sqlite3_errmsg(task_db(task));
    size_t named = strlen(task->name); // a call nested in itself has said the name already
    bool repeats = strncmp(cause, task->name, named) == 0 && strncmp(cause + named, ": ", 2) == 0;
    task_fail(task, "%s", repeats ? cause + named + 2 : cause);
  }
  if (task->rc != SQLITE_NOMEM) task->rc = rc;
  return false;
}
