// The SQL tokenizer, against what SQLite itself reveals of how it cut the same text.
#include "text/sql_tokens.h"
#include "fuzz.h"

static void require(bool condition, const char *claim, const char *sql) {
  if (condition) return;
  (void)fprintf(stderr, "%s\n%s\n", claim, sql);
  abort();
}

// On any text, the tokens move forwards to its end, and each name matches its own copy.
static void check_any_text(const char *sql) {
  char *name = malloc(strlen(sql) + 1);
  const char *cursor = sql;
  for (SqlToken token; (token = sql_next_token(&cursor)).kind != TOKEN_END;) {
    require(token.length > 0 && token.text + token.length == cursor, "a token is misplaced", sql);
    if (!sql_token_can_be_name(token)) continue;
    sql_token_copy_name(token, name);
    require(sql_token_is_name(token, name), "a name differs from its copy", sql);
  }
  require(*cursor == 0, "the tokens end before the text", sql);
  free(name);
}

static bool is_known_parameter(sqlite3_stmt *statement, SqlToken token) {
  if (token.text[0] == '?') return sqlite3_bind_parameter_count(statement) > 0;
  char *name = sqlite3_mprintf("%.*s", token.length, token.text);
  int index = sqlite3_bind_parameter_index(statement, name);
  sqlite3_free(name);
  return index > 0;
}

// SQLite stops after the first semicolon, knows each parameter, and names a column by its alias.
static void check_statement(sqlite3_stmt *statement, const char *sql, const char *tail) {
  const char *cursor = sql;
  SqlToken before_last = {0}, last = {0};
  bool has_comma_or_clause = false;
  for (SqlToken token; (token = sql_next_token(&cursor)).kind != TOKEN_END;) {
    if (sql_token_is_mark(token, ';')) break;
    require(token.kind != TOKEN_UNCLOSED, "a quote seems unclosed", sql);
    if (token.kind == TOKEN_PARAMETER) {
      require(is_known_parameter(statement, token), "a parameter is unknown", sql);
    }
    has_comma_or_clause |= sql_token_is_mark(token, ',') || sql_token_is_keyword(token, "FROM");
    before_last = last;
    last = token;
  }
  require(cursor == tail, "the statement ends elsewhere", sql);
  if (sql_token_is_keyword(before_last, "AS") && !has_comma_or_clause) {
    require(sql_token_is_name(last, sqlite3_column_name(statement, 0)), "an alias differs", sql);
  }
}

static void check_query(const char *start, const uint8_t *data, size_t size) {
  static sqlite3 *db;
  if (!db && sqlite3_open(":memory:", &db)) abort();
  char *sql = sqlite3_mprintf("%s%.*s", start, (int)size, size ? (const char *)data : "");
  check_any_text(sql);
  sqlite3_stmt *statement;
  const char *tail;
  if (sqlite3_prepare_v2(db, sql, -1, &statement, &tail) == SQLITE_OK) {
    check_statement(statement, sql, tail);
  }
  sqlite3_finalize(statement);
  sqlite3_free(sql);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  check_query("SELECT ", data, size);
  check_query("SELECT 1 AS ", data, size);
  return 0;
}
