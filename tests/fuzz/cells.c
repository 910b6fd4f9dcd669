// Cells, as numbers, as dates and as labels.
#include "fuzz.h"

#include "text/decimal.h"
#include "text/number.h"

// We read a decimal as strtod() does, and it reads back what we write.
static void compare_with_strtod(const uint8_t *data, size_t size) {
  char text[1024] = "", *end;
  if (size == 0 || size >= sizeof text) return;
  memcpy(text, data, size);
  double x = strtod(text, &end);
  if (end != text + size || strspn(text, "0123456789+-.eE") != size) return;
  if (parse_number(text, (int64_t)size, MARK_ANY).number != x) abort();
  if (strtod(decimal_text(x).text, NULL) != x) abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const char *const queries[] = {
      "SELECT try_number(?2) IN (try_number(?2, '.'), try_number(?2, ','))",
      "SELECT to_number(?2) IS try_number(?2)",
      "SELECT plot_grid(svg) NOTNULL FROM (SELECT plot_series(?2, 1, 0, 2) AS svg)",
      "SELECT plot_grid(svg) NOTNULL FROM (SELECT plot_box(try_number(?2), ?2, ?2) AS svg)", NULL};
  compare_with_strtod(data, size);
  return fuzz_queries("", queries, data, size);
}
