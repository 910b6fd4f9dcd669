#include "tables/series_input.h"

#include "stats/series/decomposition.h"

DatasetRequest series_request(Task *task, const Arguments *arguments) {
  sqlite3_value *time = argument(arguments, "arg_time");
  if (!time) task_fail(task, "the time is missing; name its column after the source");
  Role columns = {"the columns", argument(arguments, "arg_columns"), .is_required = true};
  return (DatasetRequest){arguments, .roles = {columns}, .time = time, .time_title = "the time",
                          .keeps_codes = true};
}

double read_cycle(Task *task, const Dataset *data, const Arguments *arguments) {
  sqlite3_value *value = argument(arguments, "cycle");
  if (!value || !task_ok(task)) return FIND_CYCLES;
  const char *text = sqlite3_value_type(value) == SQLITE_TEXT ? read_text(task, value) : NULL;
  if (text && sqlite3_stricmp(text, "none") == 0) return NO_CYCLE;
  double period = dataset_time_span(task, data, arguments, "cycle");
  task_amend(task, "; ", "for no cycle, give 'none'");
  return period;
}

FoundCell judge_against_baseline(double x, SeriesFences fences, int64_t i, double k) {
  double expected = fences.expected[i];
  FoundCell cell = {.low = fences.low[i], .high = fences.high[i]};
  double margin = x < expected ? expected - cell.low : cell.high - expected;
  cell.score = k * ((x - expected) / margin);
  if (isnan(x)) {
    cell.finding = is_unreadable(x) ? FOUND_UNREADABLE : FOUND_MISSING;
  } else if (x < cell.low || x == -INFINITY) {
    cell.finding = FOUND_LOW;
  } else if (x > cell.high || x == INFINITY) {
    cell.finding = FOUND_HIGH;
  }
  return cell;
}
