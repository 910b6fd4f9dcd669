#include "workload.h"

#include <stdio.h>
#include <stdlib.h>

#define RULE_CALLS(R, over)                                                                        \
#R "_low(x) " over ", " #R "_high(x) " over ", " #R "_outliers(x, '0.3') " over ", " #R          \
     "_outlier(x) " over ", fit_json(" #R "_fit(x) " over ")"
#define ALL_RULES(over)                                                                            \
  RULE_CALLS(iqr, over)                                                                            \
  ", " RULE_CALLS(sigma, over) ", " RULE_CALLS(mad, over) ", " RULE_CALLS(                         \
      quantile,                                                                                    \
      over) ", " RULE_CALLS(hinge, over) ", " RULE_CALLS(adjbox, over) ", " RULE_CALLS(gesd, over)
#define SCORES(method)                                                                             \
  "SELECT row_id, score, cluster FROM outlier_scores('t', 'x, a, b', '" method "')"
#define STORED(method)                                                                             \
  "SELECT fit_json(f), is_outlier(f, 1, 2), outlier_score(f, 1, 2) "                               \
  "FROM (SELECT " method "_fit(x, a) AS f FROM t WHERE i < 30)"
#define MANY "a, b, x, a, b, x, a, b, x, a, b, x, a, b"

// NOLINTBEGIN(bugprone-suspicious-missing-comma): long queries span lines
const char *const QUERIES[] = {
    "SELECT auto_fit(CASE WHEN rowid % 5 THEN x ELSE -999 END) OVER (ROWS 9 PRECEDING) FROM t",
    "SELECT sketch_fit(sketch_merge(s)) FROM (SELECT column_sketch(words) AS s FROM t GROUP BY g)",
    "SELECT sketch_fit(sketch_merge(s)) FROM (SELECT ols_sketch(x, a, b) AS s FROM t GROUP BY g)",
    "SELECT sketch_fit(column_sketch(x), 'tukey') FROM t",
    "SELECT sketch_merge(s) FROM (SELECT column_sketch(1) AS s UNION ALL SELECT ols_sketch(1, 2))",
    "SELECT column_sketch(t.i / 7.0 + 1.0 / u.i) FROM t, t AS u WHERE t.i < 70 AND u.i < 70",
    "SELECT to_number(words), try_number(name, ','), outlier_version() FROM t LIMIT 3",
    "SELECT to_number('5 kg')",
    "SELECT to_time('24/01/31 9:00 PM', 'ymd'), try_time(name) FROM t LIMIT 3",
    "SELECT to_time('02/01/2024')",
    "SELECT quantile(words, 0.3, 5), median(x), iqr(x), mad(x), sigma(x), " ALL_RULES("") " FROM t",
    "SELECT " ALL_RULES("OVER w") " FROM t WHERE i < 5 WINDOW w AS (ORDER BY i ROWS 2 PRECEDING)",
    "SELECT mad(a) OVER w, sigma(a) OVER w FROM t WINDOW w AS (ORDER BY i ROWS 135 PRECEDING)",
    "SELECT iqr_outlier(x) OVER () FROM t",
    "SELECT iqr_outlier(x) OVER (ROWS 2 PRECEDING EXCLUDE TIES) FROM t",
    "UPDATE t SET x = (SELECT iqr_outlier(x) FROM main.v WHERE i < 5) WHERE i = 1",
    "SELECT is_outlier(f, words), outlier_score(f, x), impute(f, x, 'cap'), "
    "impute_missing(f, x, 0) FROM (SELECT *, iqr_fit(x) OVER () AS f FROM t) LIMIT 3",
    "SELECT fit_json(f), ols_predict(f, " MANY "), ols_leverage(f, " MANY
    "), ols_residual(f, 1, " MANY "), "
    "ols_rstandard(f, 1, " MANY "), ols_rstudent(f, 1, " MANY "), ols_cooks_d(f, 1, " MANY
    "), ols_dffits(f, 1, " MANY ") "
    "FROM t, (SELECT ols_fit(i, " MANY ") AS f FROM t) LIMIT 1",
    "SELECT leverage(a) OVER w, cooks_d(x, a) OVER w, dffits(x, a, b) OVER w FROM t WHERE i < 30 "
    "WINDOW w AS (ORDER BY i ROWS 14 PRECEDING)",
    "SELECT * FROM outlier_summary('v') WHERE group_by = 'name, g'",
    "SELECT * FROM outlier_cells('main.t', '*', 'mad') WHERE group_by = 'g' AND how = "
    "'inlier_mean'",
    "SELECT * FROM outlier_cells('v', '\"words\"') WHERE key_column = 'day' AND order_by = 'day' "
    "AND window_radius = 9 AND how = 'median' AND how_missing = 'linear'",
    "SELECT (SELECT c.value FROM outlier_cells('t', 'x') AS c WHERE c.row_id = t.rowid) FROM t "
    "LIMIT 30",
    "SELECT * FROM outlier_gaps('t', 'x') WHERE predictors = 'a, name, i' AND categories = 'i'",
    "SELECT * FROM outlier_gaps('holes', 'x, level') WHERE group_by = 'g'",
    "SELECT * FROM outlier_gaps('holes', 'x, level', 'mode') WHERE order_by = 'i' AND max_gap = 9",
    "SELECT * FROM outlier_cells('holes', 'x', 'context') WHERE predictors = 'g' AND how_missing = "
    "'model'",
    "SELECT * FROM outlier_cells('t', 'x') WHERE order_by = 'day' AND window_lookback = '9 days'",
    "SELECT * FROM outlier_cells('t', 'nope')",
    "SELECT * FROM outlier_cells('t', 'name')",
    "SELECT * FROM ols_influence('t', 'x', 'a, b') WHERE group_by = 'name' LIMIT 3",
    "SELECT * FROM outlier_series('cycles', 'ts', 'x, bursts') WHERE max_gap = 9000 AND side > ''",
    "SELECT sum(low) FROM outlier_series('t', 'day', 'x') WHERE group_by = 'g' AND cycle = '9 "
    "days'",
    "SELECT * FROM outlier_events('cycles', 'ts', 'x, bursts')",
    "SELECT sum(low) FROM outlier_series('cycles', 'ts', 'x') WHERE predictors = 'bursts, total'",
    "SELECT sum(low) FROM outlier_series('cycles', 'ts', 'total')",
    "SELECT * FROM outlier_events('cycles', 'ts', 'total') WHERE predictors = 'x'",
    "SELECT * FROM outlier_check('visits')",
    "SELECT * FROM outlier_check('bills')",
    "SELECT * FROM outlier_cells('bills', '*')",
    "SELECT * FROM outlier_gaps('bills', 'net') WHERE order_by = 'rowid'",
    "SELECT * FROM outlier_profile('holes')",
    "SELECT * FROM outlier_profile('messy')",
    "SELECT * FROM outlier_check('few') WHERE using_profile = 'known' AND only_profile = 1",
    "SELECT * FROM outlier_summary('holes') WHERE using_profile = 'known'",
    "SELECT * FROM outlier_check('cycles') WHERE order_by = 'ts'",
    "SELECT * FROM outlier_events('messy', 'i', 'price') WHERE group_by = 'g' AND cycle = 'none'",
    "SELECT * FROM ols_influence('t', 'x', 'a, name') WHERE weights = 'g' LIMIT 3",
    "SELECT * FROM ols_coefficients('t', 'x', 'a, g') WHERE categories = 'g' AND weights = 'b' "
    "AND group_by = 'name'",
    "SELECT * FROM robust_coefficients('few', 'x', 'a, name') WHERE weights = 'i'",
    "SELECT * FROM robust_residuals('few', 'x', 'a') WHERE group_by = 'g' LIMIT 3",
    "SELECT * FROM robust_coefficients('tall', 'x', 'a')",
    SCORES("mahalanobis"),
    SCORES("trimmed"),
    SCORES("mcd") " WHERE row_id = 1",
    SCORES("iforest"),
    SCORES("lof"),
    SCORES("dbscan"),
    SCORES("kmeans"),
    SCORES("knn"),
    "SELECT * FROM outlier_scores('t', 'x, a') WHERE is_outlier",
    "SELECT top_column FROM outlier_scores('t', 'x, a') WHERE group_by = 'name'",
    STORED("mahalanobis"),
    STORED("mcd"),
    STORED("iforest"),
    STORED("kmeans"),
    STORED("knn"),
    "SELECT knn_fit(a, b) OVER (ORDER BY i ROWS 2 PRECEDING) FROM t WHERE i < 6",
    "SELECT * FROM outlier_scores('t', 'x, a') "
    "WHERE using_fit = (SELECT knn_fit(x, a) FROM t) AND is_outlier",
    "SELECT score FROM outlier_scores('t', '" MANY "', 'lof')",
    "SELECT plot_grid(svg) FROM (SELECT plot_box(x, name, 'title') AS svg FROM t UNION ALL "
    "SELECT plot_scatter(a, x, i = 20) FROM t UNION ALL SELECT plot_index(name, x, 50) FROM t "
    "WHERE i < 30)",
    "SELECT plot_box_text(x, g) FROM t",
    "SELECT row_check FROM outlier_cells('narrow', 'x')",
    "SELECT count(*) FROM outlier_cells('t', 'x') AS c WHERE key_column = 'words' AND (c.row_id, "
    "1) IN (SELECT 1, 1)",
    "SELECT plot_histogram(x, 'title', json_object('x_label', 'x', 'x_log', 1)) FROM t",
    "SELECT plot_series(day, x, 0, 150) FROM t WHERE i < 30",
    "SELECT outlier_report('few', 'x, a', '{\"order_by\": \"i\", \"rule\": \"iqr\"}')",
    "SELECT outlier_report('few', 'x, a', '{\"plan\": \"few_plan\", \"rare_rows\": 2}')",
    "SELECT * FROM outlier_columns('messy') WHERE missing_values = '-1, n.d.'",
    "SELECT * FROM outlier_summary('messy') WHERE group_by = 'g'",
    "SELECT * FROM outlier_cells('messy', 'grouped') WHERE order_by = 'day' AND arg_k IN (1, 2)",
    "SELECT count(*) FROM outlier_cells('t', 'a') WHERE using_fit = (SELECT auto_fit(x) FROM t)",
    "SELECT count(*) FROM t JOIN outlier_summary('t', 'x') ON grp = name WHERE group_by = 'name'",
    "SELECT plot_scatter(day, price) FROM messy",
    "SELECT outlier_copy('messy', 'odd', 'messy_plan', '{\"missing_values\": \"n.d.\"}')",
    "SELECT outlier_sql('messy', 'messy_plan')",
    "SELECT outlier_sql('t', 'keyed_plan')",
    "SELECT outlier_sql('t', 'applied_plan', 'undo')",
    "SELECT outlier_apply('messy', 'messy_plan')",
    "SELECT outlier_copy('narrow', 'odd') FROM (SELECT 1)",
    "SELECT outlier_apply('litres', 'litres_plan')",
    "SELECT outlier_restore('few', 'quarantined')",
    "SELECT outlier_restore('t', 'quarantined')",
    "SELECT outlier_apply('t', 'plan')",
    "SELECT outlier_apply('t', 'keyed_plan')",
    "SELECT outlier_undo('t', 'applied_plan')",
    "SELECT outlier_quarantine('t', 'keyed_plan', 'odd')",
    NULL};

const char *const LONG_QUERIES[] = {
    "SELECT iqr_outliers(x), mad_outliers(x), gesd_low(x), adjbox_low(x), auto_fit(x) FROM t",
    "SELECT count(*) FROM outlier_cells('t', 'x, a') WHERE how = 'cap' AND fence_high = 99",
    "SELECT count(*) FROM outlier_gaps('t', 'x') WHERE predictors = 'a, name'",
    "SELECT length(plot_scatter(a, b, x > 50)), length(plot_box(x, g)) FROM t", NULL};
// NOLINTEND(bugprone-suspicious-missing-comma)

static const char TABLES[] =
    "PRAGMA foreign_keys = ON;"
    "CREATE TABLE t(i UNIQUE, g, name COLLATE NOCASE, day, x, words TEXT, a, b);"
    "CREATE TABLE child(i REFERENCES t(i) ON DELETE CASCADE);"
    "WITH RECURSIVE s(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM s WHERE i < %d) INSERT INTO t "
    "SELECT i, i %% 3, char(97 + i %% 2 - 32 * (i %% 3 = 0)), "
    "date('2024-01-01', (i * 37 %% 151) || ' days'), "
    "nullif(i * 7919 %% 101 + (i %% 50 = 20) * 900, 7), NULL, "
    "i * i %% 1009, i * i * i %% 10007 FROM s;"
    "UPDATE t SET words = x || ',5';"
    "CREATE TABLE few AS SELECT * FROM t WHERE i <= 14;"
    "CREATE VIEW tall AS SELECT t.x + few.i AS x, t.a FROM t, few;"
    "CREATE TABLE known(col, property, value, becomes);"
    "INSERT INTO known VALUES ('x', 'high', 40, NULL), ('x', 'alias', 3, 4), ('a', 'missing', 2, "
    "NULL),"
    " ('name', 'allow', 'NAME', NULL), (NULL, 'unique', 'g', NULL), (NULL, 'rule', 'b = -(a + 1)', "
    "NULL);"
    "CREATE VIEW v AS SELECT * FROM t;"
    "CREATE VIEW narrow AS SELECT rowid, x FROM main.t;"
    "CREATE TABLE visits AS SELECT 'P' || (10 + i %% 10) AS post, CASE i WHEN 5 THEN 'Yrok' "
    "WHEN 10 THEN 'YORK' WHEN 15 THEN 'TBD' WHEN 20 THEN 'B town' "
    "ELSE replace(char(65 + i %% 5) || ' town', 'A town', 'York') END AS town, "
    "CASE i WHEN 1 THEN '1900-01-01' WHEN 2 THEN '03/25/2024' WHEN 3 THEN '2024-02-31' "
    "ELSE date(2460311 + i) END AS day, CASE i WHEN 4 THEN 'n204' ELSE 'N' || (200 + i) END AS "
    "code "
    "FROM (SELECT i FROM t WHERE i < 100 UNION ALL SELECT 50);"
    "CREATE TABLE bills AS SELECT 1 + i * 7 %% 23 AS qty, 20.5 + i * 11 %% 17 AS price, "
    "NULL AS net, NULL AS due, i > 21 AS is_late FROM t WHERE i <= 25;"
    "UPDATE bills SET net = qty * price, due = qty * price + price, is_late = 'k' || is_late;"
    "UPDATE bills SET net = CASE rowid WHEN 3 THEN 1000 * net WHEN 5 THEN -999 END "
    "WHERE rowid IN (3, 5, 7);"
    "CREATE TABLE cycles AS SELECT 3600 * (i + 24 * (i > 90)) AS ts, "
    "i %% 4 * 90 + i %% 7 * 40 + x %% 9 + (i = 50) * 900 + (i > 110) * 200 AS x, "
    "(i %% 11 = 0) * (100 + b %% 50) AS bursts, i * 7 %% 700 AS total FROM t;"
    "CREATE TABLE plan AS SELECT * FROM outlier_cells('t', 'x, words');"
    "CREATE TABLE keyed_plan AS SELECT * FROM outlier_cells('t', 'x') WHERE key_column = 'i';"
    "CREATE TABLE applied_plan AS SELECT row_id, key_name, col, 0 AS value, value AS replacement "
    "FROM plan;"
    "UPDATE t SET b = b + 1 WHERE i = 20;"
    "CREATE TABLE quarantined AS SELECT -i AS i, 1000 AS x FROM t LIMIT 2;"
    "CREATE TRIGGER stamp AFTER INSERT ON few BEGIN UPDATE few SET x = 0 WHERE i < 0; END;"
    "CREATE TABLE litres AS SELECT CASE i WHEN 5 THEN '178,9' ELSE '1,' || (780 + i) END AS x FROM "
    "few;"
    "CREATE TABLE litres_plan AS SELECT * FROM outlier_cells('litres', 'x', 'iqr') WHERE how = "
    "'null';"
    "CREATE TRIGGER audit AFTER UPDATE ON t BEGIN INSERT INTO child VALUES (NULL); END;"
    "CREATE TABLE holes AS SELECT i, i %% 2 AS g, nullif(i %% 11 * 3 + i %% 4, 4) AS x, "
    "nullif('k' || (i %% 11), 'k2') AS level FROM t WHERE i <= 50;"
    "CREATE TABLE messy(g, i, day, price, grouped, weight, PRIMARY KEY (g, i)) WITHOUT ROWID;"
    "INSERT INTO messy SELECT g, i, '1/' || i || '/24', '$' || a || '.50', x || ',100', "
    "CASE i WHEN 3 THEN 'n.d.' ELSE x || ' kg' END FROM t WHERE i <= 20;"
    "CREATE TABLE few_plan AS SELECT row_id, key_name, col, 0 AS value, value AS replacement "
    "FROM outlier_cells('few', 'x', 'sigma', 1);"
    "CREATE TABLE messy_plan AS SELECT * FROM outlier_cells('messy', '*');";

void expect(int holds, const char *what, const char *sql) {
  if (holds) return;
  (void)fprintf(stderr, "FAILED: %s\n%s\n", what, sql);
  _Exit(EXIT_FAILURE);
}

int load_library(sqlite3 *db) {
  sqlite3_enable_load_extension(db, 1);
  return sqlite3_load_extension(db, getenv("OUTLIER_LIBRARY"), NULL, NULL);
}

sqlite3 *open_workload(int rows) {
  sqlite3 *db;
  char *sql = sqlite3_mprintf(TABLES, rows);
  int failed =
      sqlite3_open(":memory:", &db) || load_library(db) || sqlite3_exec(db, sql, NULL, NULL, NULL);
  expect(!failed, sqlite3_errmsg(db), sql);
  sqlite3_free(sql);
  return db;
}

static void hash_text(uint64_t *hash, const char *text) {
  for (; text && *text; text++) *hash = *hash * 1099511628211U + (unsigned char)*text;
  *hash = *hash * 1099511628211U + 1;
}

static int hash_row(void *hash, int count, char **values, char **names) {
  (void)names;
  for (int i = 0; i < count; i++) hash_text(hash, values[i]);
  return SQLITE_OK;
}

int run_query(sqlite3 *db, const char *sql, uint64_t *answer) {
  *answer = 0;
  int rc = sqlite3_exec(db, sql, hash_row, answer, NULL);
  // If sqlite3_exec() itself runs out of memory between rows, and a virtual table then finalizes a
  // statement as its cursor closes, only the connection has the error.
  if (rc == SQLITE_ROW) rc = sqlite3_errcode(db);
  if (rc != SQLITE_OK) hash_text(answer, sqlite3_errmsg(db));
  return rc;
}
