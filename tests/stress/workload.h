// A small database, and queries that between them call every function.
#ifndef OUTLIER_TESTS_WORKLOAD_H
#define OUTLIER_TESTS_WORKLOAD_H

#include "sqlite3.h"

#include <stdint.h>

// Each list ends in NULL. The long queries need a table made with LONG_ROWS.
extern const char *const QUERIES[], *const LONG_QUERIES[];
enum { SHORT_ROWS = 150, LONG_ROWS = 70000 };

// A connection with the library named by OUTLIER_LIBRARY loaded, and the tables filled.
sqlite3 *open_workload(int rows);
int load_library(sqlite3 *db);

// Returns SQLite's result code, and sets a hash of all that the query gave.
int run_query(sqlite3 *db, const char *sql, uint64_t *answer);

// Ends the process with a message, unless `holds`.
void expect(int holds, const char *what, const char *sql);

#endif
