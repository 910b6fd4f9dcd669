#include "text/sql_outline.h"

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

// WINDOW may also be a name, so it is known by what follows it.
bool outline_starts_window_clause(const SqlOutline *outline, int at) {
  return outline_is_keyword(outline, at, "WINDOW") && outline_is_name(outline, at + 1) &&
         outline_is_keyword(outline, at + 2, "AS") && outline_is_mark(outline, at + 3, '(');
}

// IS DISTINCT FROM starts no clause.
static bool outline_starts_from_clause(const SqlOutline *outline, int at) {
  return outline_is_keyword(outline, at, "FROM") &&
         !outline_is_keyword(outline, at - 1, "DISTINCT");
}

static bool outline_starts_other_clause(const SqlOutline *outline, int at) {
  static const char *const keywords[] = {"SELECT", "WHERE",  "GROUP",     "HAVING", "ORDER",
                                         "LIMIT",  "VALUES", "RETURNING", "SET",    NULL};
  return outline_is_one_of(outline, at, keywords) || outline_starts_window_clause(outline, at);
}

// True where a FROM clause expects a table, or a subquery or a join in parentheses.
static bool outline_expects_table(const SqlOutline *outline, int at) {
  if (!outline->tokens[at].in_from) return false;
  return outline_starts_from_clause(outline, at - 1) ||
         outline_is_keyword(outline, at - 1, "JOIN") || outline_is_mark(outline, at - 1, ',') ||
         outline_is_mark(outline, at - 1, '(');
}

static bool outline_is_in_from_after(const SqlOutline *outline, int at) {
  const OutlineToken *here = &outline->tokens[at];
  if (outline_starts_from_clause(outline, at)) return true;
  if (sql_token_is_mark(here->token, '(')) return outline_expects_table(outline, at);
  if (here->partner != NO_TOKEN) return outline->tokens[here->partner].in_from;
  return here->in_from && !sql_token_is_mark(here->token, ';') &&
         !outline_starts_other_clause(outline, at);
}

SqlOutline outline_of(Task *task, const char *sql) {
  int count = 0;
  for (const char *rest = sql; sql_next_token(&rest).kind != TOKEN_END && task_tick(task, 64);)
    count++;
  SqlOutline outline = {arena_alloc(task, count, sizeof(OutlineToken)), count};
  if (!outline.tokens) return (SqlOutline){0};
  for (int i = 0; i < count; i++)
    outline.tokens[i] = (OutlineToken){sql_next_token(&sql), .partner = NO_TOKEN};
  outline_pair_parentheses(&outline);
  for (int i = 1; i < count; i++)
    outline.tokens[i].in_from = outline_is_in_from_after(&outline, i - 1);
  return outline;
}

// The keyword that follows UPDATE in a trigger's heading or an upsert is no table.
static bool outline_is_written_table(const SqlOutline *outline, int at) {
  static const char *const not_tables[] = {"OR", "OF", "ON", "SET", NULL};
  if (outline_is_keyword(outline, at - 1, "UPDATE"))
    return !outline_is_one_of(outline, at, not_tables);
  return outline_is_keyword(outline, at - 1, "INTO") ||
         (outline_is_keyword(outline, at - 2, "DELETE") &&
          outline_is_keyword(outline, at - 1, "FROM")) ||
         (outline_is_keyword(outline, at - 3, "UPDATE") &&
          outline_is_keyword(outline, at - 2, "OR"));
}

static const char *outline_name(Task *task, const SqlOutline *outline, int at) {
  char *name = arena_alloc(task, outline->tokens[at].token.length + 1, 1);
  if (name) sql_token_copy_name(outline->tokens[at].token, name);
  return name;
}

bool outline_table_at(Task *task, const SqlOutline *outline, int at, TableReference *reference) {
  if (!outline_is_name(outline, at)) return false;
  bool is_written = outline_is_written_table(outline, at);
  bool is_in_from = outline_expects_table(outline, at) && !outline_starts_other_clause(outline, at);
  if (!is_written && !is_in_from && !outline_is_keyword(outline, at - 1, "IN")) return false;
  bool has_schema = outline_is_mark(outline, at + 1, '.') && outline_is_name(outline, at + 2);
  int name = has_schema ? at + 2 : at;
  // A name with arguments is a table function's. After IN, a view may take empty parentheses.
  if (!is_written && outline_skip_parentheses(outline, name + 1) > name + 3) return false;
  reference->schema = has_schema ? outline_name(task, outline, at) : NULL;
  reference->name = outline_name(task, outline, name);
  reference->is_written = is_written;
  return task_ok(task);
}
