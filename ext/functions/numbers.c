// to_number(), try_number() and outlier_version().
#include "functions/functions.h"
#include "outlier.h"
#include "sql/result.h"

enum { ON_FAILURE_ERROR, ON_FAILURE_NULL };

static int read_mark(Task *task, sqlite3_value *value) {
  Cell cell = cell_of(task, value);
  bool one_character = cell.type == SQLITE_TEXT && cell.length == 1;
  if (one_character && cell.bytes[0] == '.') return MARK_POINT;
  if (one_character && cell.bytes[0] == ',') return MARK_COMMA;
  if (cell.type != SQLITE_NULL) {
    task_fail(task, "the decimal mark must be '.' or ',', not %s", cell_text(cell).text);
  }
  return MARK_ANY;
}

static void to_number(sqlite3_context *context, int count, sqlite3_value **arguments) {
  const Function *function = function_of(context);
  Task task = function_task(function);
  int mark = count > 1 ? read_mark(&task, arguments[1]) : MARK_ANY;
  Cell cell = cell_of(&task, arguments[0]);
  ParsedNumber parsed = cell_number(cell, mark);
  if (parsed.status > NUMBER_MISSING && function->variant == ON_FAILURE_ERROR) {
    const char *place = mark == MARK_POINT   ? " with a decimal point"
                        : mark == MARK_COMMA ? " with a decimal comma"
                                             : "";
    fail_unreadable(&task, cell, parsed.status, place);
  }
  result_parsed_number(context, parsed);
  result_end_task(context, &task);
}

static void version(sqlite3_context *context, int count, sqlite3_value **arguments) {
  (void)count, (void)arguments;
  sqlite3_result_text(context, OUTLIER_VERSION, -1, SQLITE_STATIC);
}

void define_number_functions(Registry *registry) {
  static const Definition definitions[] = {
      {"to_number", 1, 2, {.scalar = to_number}, .variant = ON_FAILURE_ERROR},
      {"try_number", 1, 2, {.scalar = to_number}, .variant = ON_FAILURE_NULL},
      {"outlier_version", 0, 0, .callbacks = {.scalar = version}},
  };
  define_functions(registry, definitions, COUNT_OF(definitions));
}
