#include "text/sql_outline.h"

#define OUTERMOST_SCOPE ((SqlScope){.select = NO_TOKEN, .with = NO_TOKEN})

SqlToken outline_token(const SqlOutline *outline, int at) {
  if (at < 0 || at >= outline->count) return (SqlToken){.kind = TOKEN_END};
  return outline->tokens[at].token;
}

bool outline_is_keyword(const SqlOutline *outline, int at, const char *keyword) {
  return sql_token_is_keyword(outline_token(outline, at), keyword);
}

bool outline_is_mark(const SqlOutline *outline, int at, char mark) {
  return sql_token_is_mark(outline_token(outline, at), mark);
}

int outline_skip_parentheses(const SqlOutline *outline, int at) {
  if (!outline_is_mark(outline, at, '(')) return NO_TOKEN;
  int close = outline->tokens[at].partner;
  return close == NO_TOKEN ? NO_TOKEN : close + 1;
}

static bool outline_is_name(const SqlOutline *outline, int at) {
  return sql_token_can_be_name(outline_token(outline, at));
}

// `keywords` ends in NULL.
static bool outline_is_one_of(const SqlOutline *outline, int at, const char *const *keywords) {
  SqlToken token = outline_token(outline, at);
  if (token.kind != TOKEN_WORD) return false;
  for (; *keywords; keywords++) {
    if (sql_token_is_keyword(token, *keywords)) return true;
  }
  return false;
}

static void outline_read_tokens(Task *task, SqlOutline *outline, const char *sql) {
  int64_t capacity = 0;
  for (SqlToken token; (token = sql_next_token(&sql)).kind != TOKEN_END;) {
    OutlineToken *tokens =
        task_reserve(task, outline->tokens, &capacity, outline->count + 1, sizeof *tokens);
    if (!tokens) return;
    outline->tokens = tokens;
    tokens[outline->count++] = (OutlineToken){token, OUTERMOST_SCOPE, NO_TOKEN, NO_TOKEN};
    if (!task_tick(task, 32)) return;
  }
}

// While a parenthesis is open, its `partner` links to the open one before it, which makes a stack.
static void outline_pair_parentheses(SqlOutline *outline) {
  OutlineToken *tokens = outline->tokens;
  int open = NO_TOKEN;
  for (int i = 0; i < outline->count; i++) {
    if (sql_token_is_mark(tokens[i].token, '(')) {
      tokens[i].partner = open;
      open = i;
    } else if (sql_token_is_mark(tokens[i].token, ')') && open != NO_TOKEN) {
      int outer = tokens[open].partner;
      tokens[open].partner = i;
      tokens[i].partner = open;
      open = outer;
    }
  }
  while (open != NO_TOKEN) {
    int outer = tokens[open].partner;
    tokens[open].partner = NO_TOKEN;
    open = outer;
  }
}

// The index just past `name [(columns)] AS [[NOT] MATERIALIZED] (select)`, or NO_TOKEN.
static int outline_skip_common_table(const SqlOutline *outline, int at) {
  if (!outline_is_name(outline, at)) return NO_TOKEN;
  at++;
  if (outline_is_mark(outline, at, '(')) at = outline_skip_parentheses(outline, at);
  if (!outline_is_keyword(outline, at, "AS")) return NO_TOKEN;
  at++;
  if (outline_is_keyword(outline, at, "NOT")) at++;
  if (outline_is_keyword(outline, at, "MATERIALIZED")) at++;
  return outline_skip_parentheses(outline, at);
}

static int outline_first_common_table(const SqlOutline *outline, int with) {
  return outline_is_keyword(outline, with + 1, "RECURSIVE") ? with + 2 : with + 1;
}

// NO_TOKEN after the last one.
static int outline_next_common_table(const SqlOutline *outline, int at) {
  int end = outline_skip_common_table(outline, at);
  return outline_is_mark(outline, end, ',') ? end + 1 : NO_TOKEN;
}

// WITH and WINDOW may also be names, so each is known by what follows it.
static bool outline_starts_with_clause(const SqlOutline *outline, int at) {
  if (!outline_is_keyword(outline, at, "WITH")) return false;
  return outline_skip_common_table(outline, outline_first_common_table(outline, at)) != NO_TOKEN;
}

static bool outline_starts_window_clause(const SqlOutline *outline, int at) {
  return outline_is_keyword(outline, at, "WINDOW") && outline_is_name(outline, at + 1) &&
         outline_is_keyword(outline, at + 2, "AS") && outline_is_mark(outline, at + 3, '(');
}

// IS DISTINCT FROM starts no clause.
static bool outline_starts_from_clause(const SqlOutline *outline, int at) {
  return outline_is_keyword(outline, at, "FROM") &&
         !outline_is_keyword(outline, at - 1, "DISTINCT");
}

// True where a FROM clause expects a table, or a subquery or a join in parentheses.
static bool outline_expects_table(const SqlOutline *outline, int at) {
  if (!outline->tokens[at].scope.in_from) return false;
  return outline_starts_from_clause(outline, at - 1) ||
         outline_is_keyword(outline, at - 1, "JOIN") || outline_is_mark(outline, at - 1, ',') ||
         outline_is_mark(outline, at - 1, '(');
}

static SqlScope outline_scope_after_word(SqlOutline *outline, int at) {
  static const char *const after_from[] = {"WHERE",  "GROUP",     "HAVING", "ORDER", "LIMIT",
                                           "VALUES", "RETURNING", "SET",    NULL};
  SqlScope scope = outline->tokens[at].scope;
  if (outline_starts_from_clause(outline, at)) {
    scope.in_from = true;
  } else if (outline_is_keyword(outline, at, "SELECT")) {
    scope.select = at;
    scope.in_from = false;
  } else if (outline_starts_with_clause(outline, at)) {
    scope.with = at;
    scope.in_from = false;
  } else if (outline_starts_window_clause(outline, at)) {
    if (scope.select != NO_TOKEN) outline->tokens[scope.select].window_clause = at;
    scope.in_from = false;
  } else if (scope.in_from && outline_is_one_of(outline, at, after_from)) {
    scope.in_from = false;
  }
  return scope;
}

static SqlScope outline_scope_after(SqlOutline *outline, int at) {
  const OutlineToken *here = &outline->tokens[at];
  SqlScope scope = here->scope;
  if (here->token.kind == TOKEN_WORD) return outline_scope_after_word(outline, at);
  if (sql_token_is_mark(here->token, ';')) return OUTERMOST_SCOPE;
  if (sql_token_is_mark(here->token, ')') && here->partner != NO_TOKEN) {
    return outline->tokens[here->partner].scope;
  }
  if (sql_token_is_mark(here->token, '(')) scope.in_from = outline_expects_table(outline, at);
  return scope;
}

SqlOutline outline_begin(Task *task, const char *sql) {
  SqlOutline outline = {0};
  outline_read_tokens(task, &outline, sql);
  if (!task_ok(task)) outline.count = 0;
  outline_pair_parentheses(&outline);
  SqlScope scope = OUTERMOST_SCOPE;
  for (int i = 0; i < outline.count; i++) {
    outline.tokens[i].scope = scope;
    scope = outline_scope_after(&outline, i);
  }
  return outline;
}

void outline_end(SqlOutline *outline) { sqlite3_free(outline->tokens); }

// True if a WITH clause in force at this name defines it.
static bool outline_names_common_table(Task *task, const SqlOutline *outline, int at) {
  const OutlineToken *tokens = outline->tokens;
  for (int with = tokens[at].scope.with; with != NO_TOKEN; with = tokens[with].scope.with) {
    int table = outline_first_common_table(outline, with);
    while (table != NO_TOKEN && task_tick(task, 16)) {
      if (sql_tokens_name_alike(outline_token(outline, table), tokens[at].token)) return true;
      table = outline_next_common_table(outline, table);
    }
  }
  return false;
}

// True after UPDATE and UPDATE OR REPLACE, but not for the keyword that follows UPDATE in a
// trigger's heading or an upsert.
static bool outline_is_updated_table(const SqlOutline *outline, int at) {
  static const char *const not_tables[] = {"OR", "OF", "ON", "SET", NULL};
  if (outline_is_keyword(outline, at - 1, "UPDATE")) {
    return !outline_is_one_of(outline, at, not_tables);
  }
  return outline_is_keyword(outline, at - 2, "OR") && outline_is_keyword(outline, at - 3, "UPDATE");
}

static bool outline_starts_subquery(const SqlOutline *outline, int at) {
  static const char *const starts[] = {"SELECT", "VALUES", NULL};
  return outline_is_one_of(outline, at, starts) || outline_starts_with_clause(outline, at);
}

bool outline_table_at(Task *task, const SqlOutline *outline, int at, TableReference *reference) {
  if (!outline_is_name(outline, at)) return false;
  bool is_inserted = outline_is_keyword(outline, at - 1, "INTO");
  bool is_updated = outline_is_updated_table(outline, at);
  bool is_in_from = outline_expects_table(outline, at) && !outline_starts_subquery(outline, at);
  bool is_deleted = is_in_from && outline_is_keyword(outline, at - 2, "DELETE");
  bool is_read = is_updated || is_in_from || outline_is_keyword(outline, at - 1, "IN");
  bool is_written = is_inserted || is_updated || is_deleted;
  if (!is_read && !is_written) return false;

  bool has_schema = outline_is_mark(outline, at + 1, '.') && outline_is_name(outline, at + 2);
  int name = has_schema ? at + 2 : at;
  *reference = (TableReference){.schema = outline_token(outline, has_schema ? at : NO_TOKEN),
                                .name = outline_token(outline, name),
                                .is_read = is_read,
                                .is_written = is_written};
  if (is_written) return true;
  // A name with arguments is a table function's. After IN, a view may take empty parentheses.
  if (outline_skip_parentheses(outline, name + 1) > name + 3) return false;
  return has_schema || !outline_names_common_table(task, outline, name);
}
