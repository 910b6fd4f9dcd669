// A frame is the last thing in a window's definition, so it is read backwards from the closing
// parenthesis. A window that is based on another needs no more: SQLite refuses a base with a frame.
#include "text/sql_windows.h"

// Reads the EXCLUDE clause, if one ends just before *end, and moves *end back to its start.
static FrameExclusion window_take_exclusion(const SqlOutline *outline, int *end) {
  static const struct {
    const char *last_word;
    int length; // in words, with EXCLUDE itself
    FrameExclusion exclusion;
  } clauses[] = {{"ROW", 3, EXCLUDES_ROWS},
                 {"GROUP", 2, EXCLUDES_ROWS},
                 {"TIES", 2, EXCLUDES_ROWS},
                 {"OTHERS", 3, EXCLUDES_NO_OTHERS}};
  for (int i = 0; i < COUNT_OF(clauses); i++) {
    int start = *end - clauses[i].length;
    if (outline_is_keyword(outline, start, "EXCLUDE") &&
        outline_is_keyword(outline, *end - 1, clauses[i].last_word)) {
      *end = start;
      return clauses[i].exclusion;
    }
  }
  return EXCLUDES_NOTHING;
}

// True if a frame's bound ends just before `end`. PRECEDING and FOLLOWING may also name columns of
// the ORDER BY, but then they do not come straight after a constant.
static bool window_has_bound(const SqlOutline *outline, int end) {
  int last = end - 1;
  if (outline_is_keyword(outline, last, "ROW")) {
    return outline_is_keyword(outline, last - 1, "CURRENT");
  }
  bool has_direction = outline_is_keyword(outline, last, "PRECEDING") ||
                       outline_is_keyword(outline, last, "FOLLOWING");
  SqlToken offset = outline_token(outline, last - 1);
  bool has_offset = offset.kind == TOKEN_NUMBER || offset.kind == TOKEN_PARAMETER ||
                    offset.kind == TOKEN_STRING || sql_token_is_mark(offset, ')') ||
                    sql_token_is_keyword(offset, "UNBOUNDED");
  return has_direction && has_offset;
}

// A frame's bounds name no columns, so the last of ROWS, RANGE and GROUPS is the frame's keyword.
static bool window_counts_rows(Task *task, const SqlOutline *outline, int open, int end) {
  for (int at = end - 1; at > open && task_tick(task, 8); at--) {
    if (outline_is_keyword(outline, at, "ROWS")) return true;
    if (outline_is_keyword(outline, at, "RANGE")) return false;
    if (outline_is_keyword(outline, at, "GROUPS")) return false;
  }
  return false;
}

// `open` is where the definition's parentheses should open.
static void window_read_frame(Task *task, const SqlOutline *outline, int open, FunctionCall *call) {
  int after = outline_skip_parentheses(outline, open);
  if (after == NO_TOKEN) return;
  int end = after - 1;
  call->has_window = true;
  call->exclusion = window_take_exclusion(outline, &end);
  if (!window_has_bound(outline, end)) return; // the default frame, which is RANGE
  call->counts_rows = window_counts_rows(task, outline, open, end);
  call->ends_following = outline_is_keyword(outline, end - 1, "FOLLOWING");
}

// SQLite compares the names of windows with their quotes on, so that w and "w" differ.
static bool window_names_match(SqlToken a, SqlToken b) {
  return a.length == b.length && sqlite3_strnicmp(a.text, b.text, a.length) == 0;
}

// The WINDOW clause of the SELECT that a token is in, or NO_TOKEN. Subqueries are passed over.
static int window_find_clause(Task *task, const SqlOutline *outline, int at) {
  for (; at > 0 && !outline_is_keyword(outline, at, "SELECT") && task_tick(task, 8); at--) {
    int open = outline->tokens[at].partner;
    if (open != NO_TOKEN && open < at) at = open;
  }
  for (; at < outline->count && task_tick(task, 8); at++) {
    if (outline_starts_window_clause(outline, at)) return at;
    if (at >= 0) at = (int)max_int(at, outline->tokens[at].partner);
  }
  return NO_TOKEN;
}

// Where the definition of the window named at `name` opens, or NO_TOKEN. As in SQLite, only the
// name's own SELECT is searched, and of two windows with one name the later counts.
static int window_find_definition(Task *task, const SqlOutline *outline, int name) {
  int clause = window_find_clause(task, outline, name);
  if (clause == NO_TOKEN) return NO_TOKEN;
  int found = NO_TOKEN;
  int entry = clause + 1; // the start of `name AS (definition)`
  while (task_tick(task, 8)) {
    int open = entry + 2;
    if (window_names_match(outline->tokens[name].token, outline_token(outline, entry)))
      found = open;
    int end = outline_skip_parentheses(outline, open);
    if (!outline_is_mark(outline, end, ',')) break;
    entry = end + 1;
  }
  return found;
}

bool outline_call_at(Task *task, const SqlOutline *outline, int at, const char *function,
                     FunctionCall *call) {
  if (!sql_token_is_name(outline_token(outline, at), function)) return false;
  int next = outline_skip_parentheses(outline, at + 1);
  if (next == NO_TOKEN) return false;

  // FILTER and OVER may also be aliases, but then no parenthesis or window's name follows.
  *call = (FunctionCall){0};
  if (outline_is_keyword(outline, next, "FILTER")) {
    next = outline_skip_parentheses(outline, next + 1);
    call->has_filter = next != NO_TOKEN;
  }
  if (!outline_is_keyword(outline, next, "OVER")) return true;
  int window = next + 1;
  if (sql_token_can_be_name(outline_token(outline, window))) {
    window = window_find_definition(task, outline, window);
  }
  window_read_frame(task, outline, window, call);
  return true;
}
