// Text as a time and as a duration, alone and as a table's order_by.
#include "fuzz.h"

#include "text/date_style.h"

// What SQLite reads as a real date and time in ISO 8601, we read as the same second.
#define ISO "strftime('%Y-%m-%d %H:%M:%S', ?1, 'unixepoch')"

static void compare_with_sqlite(double seconds) {
  static sqlite3 *db;
  static sqlite3_stmt *writer;
  if (!db &&
      (sqlite3_open(":memory:", &db) || sqlite3_prepare_v2(db, "SELECT " ISO, -1, &writer, NULL))) {
    abort();
  }
  sqlite3_bind_double(writer, 1, seconds);
  if (sqlite3_step(writer) != SQLITE_ROW) abort();
  const char *iso = (const char *)sqlite3_column_text(writer, 0);
  if (!iso || parse_time(iso, (int64_t)strlen(iso)).day_first != seconds) abort();
  sqlite3_reset(writer);
}

// ISO text reads back as the time that it was written from.
static void read_back_iso(ParsedTime time) {
  DateTally tally = {0};
  tally_date(&tally, time);
  DateStyle style = settle_date_style(&tally, DATE_ORDER_UNKNOWN);
  IsoTime iso = iso_time(time, style);
  if (!*iso.text) return;
  ParsedTime again = parse_time(iso.text, (int64_t)strlen(iso.text));
  if (again.day_first != time_in_style(time, style) || again.fraction != time.fraction) abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  // NOLINTBEGIN(bugprone-suspicious-missing-comma): long queries span lines
  static const char *const queries[] = {
      "DELETE FROM t",
      "INSERT INTO t VALUES (?2, 1), ('2024-01-01', 2), (substr(?2, 2), 3), ('13/02/2024', 90)",
      "SELECT count(*) <= 4 FROM outlier_cells('t', 'x', 'mad') "
      "WHERE order_by = 'at' AND window_radius = 2",
      "SELECT count(*) = 2 FROM outlier_columns('t')", NULL};
  // NOLINTEND(bugprone-suspicious-missing-comma)
  const double first_of_year_1000 = -30610224000;
  ParsedTime time = parse_time((const char *)data, (int64_t)size);
  if (time.day_first >= first_of_year_1000 && time.day_first < 253402300800) {
    compare_with_sqlite(time.day_first);
  }
  read_back_iso(time);
  if (is_a_time(time) && !(time.fraction >= 0 && time.fraction <= 1)) abort();
  if (is_a_time(time) && !isnan(parse_duration((const char *)data, (int64_t)size))) abort();
  return fuzz_queries("CREATE TABLE t(at, x)", queries, data, size);
}
