// A column of any spellings, one to a line: its repair must be undone to the byte.
#include "fuzz.h"

static const char SETUP[] = "CREATE TABLE t(x); CREATE TABLE original(x); "
                            "CREATE TABLE plan AS SELECT * FROM outlier_cells('t', 'x', 'iqr')";

// The lines of ?2.
#define LINES                                                                                      \
  "WITH RECURSIVE lines(line, rest) AS (SELECT NULL, ?2 || char(10) UNION ALL "                    \
  "SELECT substr(rest, 1, instr(rest, char(10)) - 1), substr(rest, instr(rest, char(10)) + 1) "    \
  "FROM lines WHERE instr(rest, char(10)) > 0 LIMIT 30) SELECT line FROM lines"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  // NOLINTBEGIN(bugprone-suspicious-missing-comma): long queries span lines
  static const char *const queries[] = {
      "DELETE FROM t", "DELETE FROM original", "DELETE FROM plan", "INSERT INTO t " LINES,
      "INSERT INTO original SELECT x FROM t", "SELECT count(*) = 1 FROM outlier_columns('t')",
      "SELECT n + missing <= 30 FROM outlier_summary('t', 'x')",
      "INSERT INTO plan SELECT * FROM outlier_cells('t', 'x', 'iqr', 0.5)",
      "SELECT outlier_apply('t', 'plan') <= 30", "SELECT outlier_undo('t', 'plan') <= 30",
      "SELECT t.x IS original.x FROM t JOIN original ON t.rowid = original.rowid",
      // A damaged check of a row must do no harm.
      "UPDATE plan SET row_check = 't' || ?2", "SELECT outlier_apply('t', 'plan') <= 30", NULL};
  // NOLINTEND(bugprone-suspicious-missing-comma)
  return fuzz_queries(SETUP, queries, data, size);
}
