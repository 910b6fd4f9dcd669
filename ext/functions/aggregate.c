#include "functions/aggregate.h"

void result_hidden_row(sqlite3_context *context, const char *form, const char *name) {
  char call[96];
  Task task = function_task(function_of(context));
  task_fail(&task,
            "the frame must end at the current row, as ROWS 100 PRECEDING does; under any other "
            "frame, write %s",
            sqlite3_snprintf(sizeof call, call, form, name));
  result_end_task(context, &task);
}
