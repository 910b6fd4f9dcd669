// The C host of interfaces.py, linked to the static library: times each line of its input as SQL.
#include "outlier.h"

#include <stdio.h>
#include <time.h>

static double seconds_now(void) {
  struct timespec now = {0};
  (void)timespec_get(&now, TIME_UTC);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

int main(int count, char **arguments) {
  static char line[1 << 20];
  sqlite3 *db = NULL;
  int failed = count != 2 || sqlite3_open(arguments[1], &db) || sqlite3_outlier_init(db, 0, 0);
  while (!failed && fgets(line, sizeof line, stdin)) {
    double start = seconds_now();
    failed = sqlite3_exec(db, line, NULL, NULL, NULL);
    printf("%.6f\n", seconds_now() - start);
  }
  if (failed) (void)fprintf(stderr, "%s\n", sqlite3_errmsg(db));
  sqlite3_close(db);
  return failed;
}
