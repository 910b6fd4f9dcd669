// Lists of columns, and names of tables.
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const char *const queries[] = {
      "SELECT n = 3 OR col <> 'a' FROM outlier_summary('t', ?2)",
      "SELECT 1, grp FROM outlier_cells('t', 'a') WHERE group_by = ?2",
      "SELECT count(*) = 3 FROM ols_influence(?2, 'a', 'a')", "SELECT count(*) = 3 FROM t", NULL};
  return fuzz_queries("CREATE TABLE t(a, b COLLATE NOCASE, \"c, \"\"d\", \" e\");"
                      "INSERT INTO t VALUES (1, 'x', 2, 3), (2, 'X', 5, NULL), (99, '', 4, '1,5')",
                      queries, data, size);
}
