// The readers of windows and table names, against what SQLite does with the same statement.
// Each byte of the input picks a word, so that many inputs are valid SQL.
#include "fuzz.h"
#include "text/sql_windows.h"

// The table has columns named after keywords, and its rows are all tied.
static const char SCHEMA[] =
    "CREATE TABLE t(x, rows, range, groups, exclude, ties, preceding, following, window, with);"
    "INSERT INTO t(x) VALUES (1), (1), (1);"
    "CREATE VIEW v AS SELECT x FROM t";

// clang-format off
static const char *const WINDOW_WORDS[] = {
    "ORDER BY", "PARTITION BY", "x", "rows", "range", "groups", "BETWEEN", "AND", "1", "unbounded",
    "preceding", "following", "1 PRECEDING", "CURRENT ROW", "exclude", "ties", "GROUP", "NO OTHERS",
    ",", "(", ")", "+", "w", "), w AS (", "), \"w\" AS (", "/* exclude ties */", "'exclude'",
    "window", "t.", "(SELECT 1 WINDOW w AS (ROWS 1 PRECEDING EXCLUDE TIES))"};
static const char *const QUERY_WORDS[] = {
    "SELECT 1", "SELECT x", "FROM", "v", "[V]", "'v'", "main.", "t", ",", "(", ")", "JOIN", "ON", "1",
    "IN", "AS", "WITH", "with", "v AS (SELECT 1 AS x)", "c AS (", "WHERE", "ORDER BY", "UNION",
    "IS DISTINCT FROM", "window", "WINDOW w AS ()", "json_each(", "VALUES (1)", "USING (x)"};
// clang-format on

static int probe_values;
static bool view_was_read;

static void probe_step(sqlite3_context *context, int count, sqlite3_value **arguments) {
  (void)context, (void)count, (void)arguments;
}

static void probe_value(sqlite3_context *context) {
  (void)context;
  probe_values++;
}

static void probe_final(sqlite3_context *context) { (void)context; }

// SQLite names the view on whose behalf it reads the table.
static int note_view(void *unused, int action, const char *table, const char *column,
                     const char *schema, const char *view) {
  (void)unused, (void)column, (void)schema;
  if (action == SQLITE_READ && view && !strcmp(table, "t") && !sqlite3_stricmp(view, "v")) {
    view_was_read = true;
  }
  return SQLITE_OK;
}

static sqlite3 *connection(void) {
  static sqlite3 *db;
  if (db) return db;
  if (sqlite3_open(":memory:", &db) || sqlite3_exec(db, SCHEMA, NULL, NULL, NULL) ||
      sqlite3_set_authorizer(db, note_view, NULL) ||
      sqlite3_create_window_function(db, "probe", 1, SQLITE_UTF8, NULL, probe_step, probe_final,
                                     probe_value, probe_step, NULL)) {
    abort();
  }
  return db;
}

static void require(bool condition, const char *claim, const char *sql) {
  if (condition) return;
  (void)fprintf(stderr, "%s\n%s\n", claim, sql);
  abort();
}

typedef struct {
  FunctionCall call; // the last call of probe()
  bool names_view;
} Findings;

static Findings read_sql(const char *sql) {
  Task task = {.name = "fuzz"};
  Findings findings = {0};
  SqlOutline outline = outline_of(&task, sql);
  for (int at = 0; at < outline.count; at++) {
    TableReference reference;
    outline_call_at(&task, &outline, at, "probe", &findings.call);
    if (!outline_table_at(&task, &outline, at, &reference)) continue;
    findings.names_view |= sqlite3_stricmp(reference.name, "v") == 0;
  }
  require(task_ok(&task), "reading failed", sql);
  task_end(&task);
  return findings;
}

static char *join_words(const char *const *words, int count, const uint8_t *data, size_t size) {
  sqlite3_str *text = sqlite3_str_new(NULL);
  for (size_t i = 0; i < size; i++) sqlite3_str_appendf(text, "%s ", words[data[i] % count]);
  return sqlite3_str_finish(text);
}

// SQLite calls xValue never under EXCLUDE, for each row under ROWS, and else once for tied rows.
static void check_window(const char *format, const char *definition) {
  char *sql = sqlite3_mprintf(format, definition);
  FunctionCall call = read_sql(sql).call;
  probe_values = 0;
  if (sqlite3_exec(connection(), sql, NULL, NULL, NULL) == SQLITE_OK) {
    require(call.has_window, "the window was missed", sql);
    require((call.exclusion != EXCLUDES_NOTHING) == (probe_values == 0), "EXCLUDE is misread", sql);
    if (probe_values > 0) require(call.counts_rows == (probe_values == 3), "ROWS is misread", sql);
  }
  sqlite3_free(sql);
}

// SQLite skips a common table expression that is never used, so only a miss is an error.
static void check_query(const char *words) {
  char *sql = sqlite3_mprintf("SELECT 1 FROM (%s)", words);
  bool names_view = read_sql(sql).names_view;
  view_was_read = false;
  sqlite3_stmt *statement;
  if (sqlite3_prepare_v2(connection(), sql, -1, &statement, NULL) == SQLITE_OK) {
    require(names_view || !view_was_read, "the view was missed", sql);
  }
  sqlite3_finalize(statement);
  sqlite3_free(sql);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  enum { MOST_WORDS = 12 };
  char *raw = sqlite3_mprintf("%.*s", (int)size, size ? (const char *)data : "");
  read_sql(raw);
  sqlite3_free(raw);

  if (size > MOST_WORDS) size = MOST_WORDS;
  char *definition = join_words(WINDOW_WORDS, COUNT_OF(WINDOW_WORDS), data, size);
  check_window("SELECT probe(x) OVER (%s) FROM t WINDOW w AS ()", definition);
  check_window("SELECT probe(x) FILTER (WHERE 1) OVER w FROM t WINDOW w AS (%s)", definition);
  sqlite3_free(definition);

  char *query = join_words(QUERY_WORDS, COUNT_OF(QUERY_WORDS), data, size);
  check_query(query);
  sqlite3_free(query);
  return 0;
}
