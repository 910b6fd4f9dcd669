// to_time() and try_time().
#include "functions/functions.h"
#include "sql/result.h"
#include "sql/time_reader.h"
#include "text/characters.h"

enum { UNREADABLE_TIME_FAILS, UNREADABLE_TIME_IS_NULL };

static DateOrder read_date_order(Task *task, sqlite3_value *value) {
  Cell cell = cell_of(task, value);
  for (int i = 0; cell.type == SQLITE_TEXT && date_order_name(i); i++) {
    if (is_word(cell.bytes, cell.bytes + cell.length, date_order_name(i))) return DAY_FIRST + i;
  }
  if (cell.type != SQLITE_NULL)
    task_fail(task, "the order must be 'dmy', 'mdy' or 'ymd', not %s", cell_text(cell).text);
  return DATE_ORDER_UNKNOWN;
}

static void fail_unreadable_time(Task *task, Cell cell, DateOrder order) {
  ParsedTime time = cell_time(cell);
  if (isnan(time_in_style(time, (DateStyle){.order = order})) && is_a_time(time)) {
    task_fail(task,
              order ? "%s is no date in the order '%s'"
                    : "%s could be more than one date; pass its order, 'dmy', 'mdy' or 'ymd'",
              cell_text(cell).text, order ? date_order_name((int)order - DAY_FIRST) : "");
  } else {
    task_fail(task, "%s is no real date like 2024-01-31, 31 Jan 2024 or 1/31/2024 9:00 PM",
              cell_text(cell).text);
  }
}

static void to_time(sqlite3_context *context, int count, sqlite3_value **arguments) {
  const Function *function = function_of(context);
  Task task = function_task(function);
  DateStyle style = {.order =
                         count > 1 ? read_date_order(&task, arguments[1]) : DATE_ORDER_UNKNOWN};
  Cell cell = cell_of(&task, arguments[0]);
  IsoTime iso = iso_time(cell_time(cell), style);
  if (*iso.text) {
    sqlite3_result_text(context, iso.text, -1, SQLITE_TRANSIENT);
  } else if (function->variant == UNREADABLE_TIME_FAILS && !cell_is_missing(cell)) {
    fail_unreadable_time(&task, cell, style.order);
  }
  result_end_task(context, &task);
}

void define_time_functions(Registry *registry) {
  static const Definition definitions[] = {
      {"to_time", 1, 2, {.scalar = to_time}, .variant = UNREADABLE_TIME_FAILS},
      {"try_time", 1, 2, {.scalar = to_time}, .variant = UNREADABLE_TIME_IS_NULL},
  };
  define_functions(registry, definitions, COUNT_OF(definitions));
}
