// The rules of a profile, and its other values.
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const char *const queries[] = {
      "UPDATE given SET value = ?2",
      "SELECT confidence > 0 AND confidence <= 1, reason, replacement FROM outlier_check('t') "
      "WHERE using_profile = 'as_rule'",
      "SELECT confidence > 0 AND confidence <= 1, reason, replacement FROM outlier_check('t') "
      "WHERE using_profile = 'as_property'",
      "SELECT count(*) = 3 FROM t", NULL};
  return fuzz_queries(
      "CREATE TABLE t(a, b, \"c, \"\"d\", e, x);"
      "INSERT INTO t VALUES (1, 2.5, '2024-01-31', 'york', '$5'), (0, 250, NULL, 'York', '$6'),"
      "  (-3, 1e308, '2024-02-31', 'leeds', '1,5');"
      "CREATE TABLE given(value); INSERT INTO given VALUES ('');"
      "CREATE VIEW as_rule AS SELECT NULL AS col, 'rule' AS property, value FROM given;"
      // The input's first byte picks the column and the property.
      "CREATE VIEW as_property AS SELECT CASE unicode(value) % 3 WHEN 0 THEN 'b' WHEN 1 THEN 'e' "
      "  ELSE 'x' END AS col, trim(substr('kind     unit     missing  low      high     allow    "
      "alias    decimals unique   required ', 1 + unicode(value) / 3 % 10 * 9, 9)) AS property,"
      "  substr(value, 2) AS value, value AS becomes FROM given",
      queries, data, size);
}
