// Two clauses can be told only from the text of the SQL.
//
// Under any EXCLUDE, even EXCLUDE NO OTHERS, SQLite aggregates each frame afresh and never calls
// xValue, just as for GROUP BY.
//
// FILTER skips xStep for the rows it drops. Under RANGE or GROUPS, tied rows of which one passes
// then look like one row. In a frame that ends after the current row, a later row can stand in for
// a dropped one. In any other frame, the first dropped row shows as a missing step.
#include "functions/short_form.h"

#include "base/hash.h"
#include "sql/reachable_sql.h"
#include "text/sql_windows.h"

// How some SQL uses a short form, from the best to the worst.
typedef enum {
  USE_NONE,
  USE_SOUND,
  USE_FILTER_SEEN_IN_STEPS,
  USE_FILTER_UNSEEN,
  USE_EXCLUDE_NO_OTHERS,
  USE_EXCLUDE
} ShortFormUse;

typedef struct {
  Task *task;
  const char *function;
  ShortFormUse worst;
  char place[128]; // of the worst use, such as "in view v, "; empty in the statement itself
} UseSearch;

static bool use_is_refused(ShortFormUse use) { return use >= USE_FILTER_UNSEEN; }

static ShortFormUse use_of_call(FunctionCall call) {
  if (!call.has_window) return USE_SOUND;
  if (call.exclusion == EXCLUDES_ROWS) return USE_EXCLUDE;
  if (call.exclusion == EXCLUDES_NO_OTHERS) return USE_EXCLUDE_NO_OTHERS;
  if (!call.has_filter) return USE_SOUND;
  return call.counts_rows && !call.ends_following ? USE_FILTER_SEEN_IN_STEPS : USE_FILTER_UNSEEN;
}

static void search_text_for_uses(void *context, const SqlOutline *outline, SqlOrigin origin) {
  UseSearch *search = context;
  for (int at = 0; at < outline->count; at++) {
    FunctionCall call;
    if (!outline_call_at(search->task, outline, at, search->function, &call)) continue;
    ShortFormUse use = use_of_call(call);
    if (use <= search->worst) continue;
    search->worst = use;
    search->place[0] = 0;
    if (!origin.type) continue;
    sqlite3_snprintf(sizeof search->place, search->place, "in %s %.100s, ", origin.type,
                     origin.name);
  }
}

// A trigger searches again each time that it fires, which may be once for each row of a long list
// of VALUES. Such a statement is cleared, if it can be, without cutting it into tokens.
static bool is_long_and_harmless_write(const UseSearch *search, sqlite3_stmt *statement) {
  enum { LONG_STATEMENT_BYTES = 2048 };
  const char *sql = sqlite3_sql(statement);
  if (sqlite3_stmt_readonly(statement) || memchr(sql, 0, LONG_STATEMENT_BYTES)) return false;
  char pattern[48];
  sqlite3_snprintf(sizeof pattern, pattern, "%%%s%%", search->function);
  if (sqlite3_strlike(pattern, sql, 0) == 0) return false;
  UseSearch stored = {.task = search->task, .function = search->function};
  visit_stored_sql(search->task, search->function, search_text_for_uses, &stored);
  return !use_is_refused(stored.worst);
}

// A statement that has begun and holds no row is executing. Before SQLite 3.41, one that holds a
// row is paused. From then on a statement keeps its row while it works on the next, so it may be
// either. It is then taken to be paused if one that was prepared later is executing and calls the
// function, as happens when a program runs a query inside a loop over another.
static UseSearch search_running_sql(Task *task, const Function *function) {
  enum { FIRST_TO_KEEP_ITS_ROW = 3041000 };
  UseSearch search = {.task = task, .function = function->name};
  bool row_means_paused = sqlite3_libversion_number() < FIRST_TO_KEEP_ITS_ROW;
  sqlite3_stmt *statement = NULL;
  while (task_ok(task) &&
         (statement = sqlite3_next_stmt(function->db, statement))) { // newest first
    if (!sqlite3_stmt_busy(statement) || !sqlite3_sql(statement)) continue;
    bool holds_row = sqlite3_data_count(statement) > 0;
    if (holds_row && row_means_paused) continue;
    if (is_long_and_harmless_write(&search, statement)) continue;
    UseSearch own = {.task = task, .function = function->name};
    visit_reachable_sql(task, sqlite3_sql(statement), search_text_for_uses, &own);
    if (!holds_row && own.worst != USE_NONE) row_means_paused = true;
    if (own.worst > search.worst) search = own;
  }
  return search;
}

static void fail_short_form(Task *task, const UseSearch *search, LongForm form) {
  switch (search->worst) {
  case USE_EXCLUDE:
    task_fail(task, "%sEXCLUDE hides which row is current; write %s(%s OVER (... EXCLUDE ...), %s)",
              search->place, form.judge, form.fit, form.row);
    break;
  case USE_EXCLUDE_NO_OTHERS:
    task_fail(task,
              "%seven EXCLUDE NO OTHERS hides which row is current; leave it out, or write "
              "%s(%s OVER (...), %s)",
              search->place, form.judge, form.fit, form.row);
    break;
  case USE_FILTER_UNSEEN:
  case USE_FILTER_SEEN_IN_STEPS:
    task_fail(task, "%sFILTER can hide the current row; write %s(%s FILTER (...) OVER (...), %s)",
              search->place, form.judge, form.fit, form.row);
    break;
  default:
    task_fail(task,
              "the frame must end at the current row, as ROWS 100 PRECEDING does; under any other "
              "frame, write %s(%s OVER (...), %s)",
              form.judge, form.fit, form.row);
  }
}

// Auxiliary data under a negative number is shared by a whole statement, until it is reset; SQLite
// keeps its own JSON cache so. Each function takes a number far below those that SQLite uses. If
// the data is dropped, or two functions draw one number, the SQL is only searched again.
static int checked_mark_number(const Function *function) {
  uint64_t bits = hash_mix((uintptr_t)function);
  return -(1 << 30) - (int)(bits >> 36);
}

void check_short_form_sql(sqlite3_context *context, Aggregate *state, LongFormOf *long_form_of) {
  const Function *function = state->function;
  int mark = checked_mark_number(function);
  if (sqlite3_get_auxdata(context, mark) == function) return;
  UseSearch search = search_running_sql(&state->task, function);
  if (use_is_refused(search.worst)) fail_short_form(&state->task, &search, long_form_of(function));
  if (task_ok(&state->task)) sqlite3_set_auxdata(context, mark, (void *)function, NULL);
}

void result_current_row_unknown(sqlite3_context *context, LongFormOf *long_form_of) {
  const Function *function = function_of(context);
  Task task = function_task(function);
  UseSearch search = search_running_sql(&task, function);
  fail_short_form(&task, &search, long_form_of(function));
  result_end_task(context, &task);
}
