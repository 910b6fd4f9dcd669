// A task that runs on a connection, which interrupts it and whose errors become its own.
#ifndef OUTLIER_SQL_CONNECTION_H
#define OUTLIER_SQL_CONNECTION_H

#include "base/task.h"

INTERNAL int poll_connection(void *db);

static inline Task task_on(sqlite3 *db, const char *name) {
  return (Task){.name = name, .poll = poll_connection, .host = db};
}

// The task was started by task_on().
static inline sqlite3 *task_db(const Task *task) { return task->host; }

// Takes the result of an SQLite call: an error becomes the task's, with the connection's message.
// Returns task_ok().
INTERNAL bool task_check(Task *task, int rc);

#endif
