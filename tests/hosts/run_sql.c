// Loads the library named as the argument, runs the SQL on standard input, and prints the rows as
// the sqlite3 shell does. It stands in for the shell on musl, for which Debian has none.
#include <stdio.h>

#include "sqlite3.h"

static int print_row(void *unused, int count, char **values, char **names) {
  (void)unused, (void)names;
  for (int i = 0; i < count; i++) {
    printf("%s%c", values[i] ? values[i] : "", i + 1 < count ? '|' : '\n');
  }
  return 0;
}

// The caller frees the text. It is NULL if the input is empty or memory runs out.
static char *read_input(void) {
  sqlite3_str *text = sqlite3_str_new(NULL);
  for (int c = getchar(); c != EOF; c = getchar()) sqlite3_str_appendchar(text, 1, (char)c);
  return sqlite3_str_finish(text);
}

int main(int argc, char **argv) {
  sqlite3 *db = NULL;
  char *error = NULL;
  char *sql = read_input();
  int failed = argc != 2 || !sql || sqlite3_open(":memory:", &db) ||
               sqlite3_enable_load_extension(db, 1) ||
               sqlite3_load_extension(db, argv[1], NULL, &error) ||
               sqlite3_exec(db, sql, print_row, NULL, &error);
  if (failed) (void)fprintf(stderr, "%s\n", error ? error : "usage: run_sql LIBRARY < SQL");
  sqlite3_free(error);
  sqlite3_free(sql);
  sqlite3_close(db);
  return failed;
}
