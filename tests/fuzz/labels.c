// Text as a label: folded, as a slip for another, and among the labels and dates of a table.
#include "fuzz.h"

#include "text/slips.h"

static void compare_halves(const char *text, size_t size) {
  TextSpan a = {text, text + size / 2}, b = {a.end, text + size};
  if (!same_when_folded(a, a)) abort();
  if (same_when_folded(a, b) && folded_hash(a) != folded_hash(b)) abort();
  Folded meant, typed;
  fold_text(a, &meant);
  fold_text(b, &typed);
  if (meant.length == 0 || typed.length == 0) return;
  Slip slip = slip_between(&meant, &typed);
  if (!(slip.bits > 0) || slip.start < 0 || slip.start > slip.end || slip.end > typed.length)
    abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  // NOLINTBEGIN(bugprone-suspicious-missing-comma): long queries span lines
  static const char *const queries[] = {
      "DELETE FROM t",
      "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 40) INSERT INTO t "
      "SELECT i % 4, CASE WHEN i % 9 THEN substr(?2, 1 + i % 4) ELSE substr(?2, i % 5, i) END, "
      "CASE WHEN i % 7 THEN date(2460000 + i % 4) ELSE substr(?2, i / 7, 12) END, "
      "CASE WHEN i % 20 THEN 'N' || (100 + i) ELSE substr(?2, i / 20) END FROM n",
      "SELECT confidence BETWEEN 0 AND 1 AND reason <> '' FROM outlier_check('t')", NULL};
  // NOLINTEND(bugprone-suspicious-missing-comma)
  if (size > 0) compare_halves((const char *)data, size);
  return fuzz_queries("CREATE TABLE t(id, label, day, code)", queries, data, size);
}
