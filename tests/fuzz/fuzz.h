// What the libFuzzer targets share: SQL run with the input bound as ?1.
#ifndef OUTLIER_TESTS_FUZZ_H
#define OUTLIER_TESTS_FUZZ_H

#include "outlier.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// Each query must fail with one of our messages, or give no row whose first column is 0.
// ?1 is the input as a BLOB and ?2 the same as text. `setup` runs before the first input.
static inline int fuzz_queries(const char *setup, const char *const *queries, const uint8_t *data,
                               size_t size) {
  static sqlite3 *db;
  static sqlite3_stmt *statements[16];
  if (!db && (sqlite3_open(":memory:", &db) || sqlite3_outlier_init(db, NULL, NULL) ||
              sqlite3_exec(db, setup, NULL, NULL, NULL))) {
    abort();
  }
  for (int i = 0; queries[i]; i++) {
    if (!statements[i] && sqlite3_prepare_v2(db, queries[i], -1, &statements[i], NULL)) abort();
    sqlite3_bind_blob(statements[i], 1, size ? (const void *)data : "", (int)size, SQLITE_STATIC);
    sqlite3_bind_text(statements[i], 2, size ? (const char *)data : "", (int)size, SQLITE_STATIC);
    int rc;
    while ((rc = sqlite3_step(statements[i])) == SQLITE_ROW) {
      if (sqlite3_column_type(statements[i], 0) == SQLITE_INTEGER &&
          !sqlite3_column_int(statements[i], 0))
        break;
    }
    if (rc != SQLITE_DONE &&
        (rc != SQLITE_ERROR || sqlite3_strglob("[a-z]*: *", sqlite3_errmsg(db)))) {
      (void)fprintf(stderr, "%s\n%s\n", queries[i], sqlite3_errmsg(db));
      abort();
    }
    sqlite3_reset(statements[i]);
  }
  return 0;
}

#endif
