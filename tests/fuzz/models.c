// The bytes of a model of rows. Few random inputs would pass its checks, so an input is a list of
// changes to a sound one: a byte that picks the method, and then an offset and a new byte at a
// time.
#include "fuzz.h"

#include <string.h>

enum { METHODS = 5, LONGEST_MODEL = 1 << 14, CHANGE_BYTES = 3 };

// The last query is hundreds of times slower than the others, so few inputs get it.
enum { SLOW_QUERY = 3, INPUTS_PER_SLOW_QUERY = 251 };

typedef struct {
  size_t length;
  uint8_t bytes[LONGEST_MODEL];
} SoundModel;

static void fit_sound_models(SoundModel *models) {
  static const char sql[] = "SELECT mahalanobis_fit(column1, column2), mcd_fit(column1, column2), "
                            "iforest_fit(column1, column2), kmeans_fit(column1, column2), "
                            "knn_fit(column1, column2) "
                            "FROM (VALUES (1, 2), (2, 5), (3, 6), (4, 9), (90, 1))";
  sqlite3 *db;
  sqlite3_stmt *statement;
  if (sqlite3_open(":memory:", &db) || sqlite3_outlier_init(db, NULL, NULL) ||
      sqlite3_prepare_v2(db, sql, -1, &statement, NULL) || sqlite3_step(statement) != SQLITE_ROW) {
    abort();
  }
  for (int i = 0; i < METHODS; i++) {
    models[i].length = (size_t)sqlite3_column_bytes(statement, i);
    if (models[i].length == 0 || models[i].length > LONGEST_MODEL) abort();
    memcpy(models[i].bytes, sqlite3_column_blob(statement, i), models[i].length);
  }
  sqlite3_finalize(statement);
  sqlite3_close(db);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const char setup[] = "CREATE TABLE t(a, b); INSERT INTO t VALUES (2, 4), (3, -1e300)";
  static const char table_agrees[] =
      "SELECT score IS outlier_score(?1, a, b), top_column "
      "FROM outlier_scores('t', 'a, b') JOIN t ON t.rowid = row_id WHERE using_fit = ?1";
  const char *queries[] = {
      "SELECT json_valid(fit_json(?1))",
      "SELECT is_outlier(?1, 2, 4) IN (0, 1) AND outlier_score(?1, 1e300, 0) >= 0", table_agrees,
      "SELECT 1, top_expected FROM outlier_scores('t', 'a, b') WHERE using_fit = ?1", NULL};
  static SoundModel sound[METHODS];
  if (sound[0].length == 0) fit_sound_models(sound);
  if (size == 0) return 0;

  SoundModel model = sound[data[0] % METHODS];
  for (size_t i = 1; i + CHANGE_BYTES <= size; i += CHANGE_BYTES) {
    size_t offset = data[i] | (size_t)data[i + 1] << 8;
    model.bytes[offset % model.length] = data[i + 2];
  }
  size_t sum = 0;
  for (size_t i = 0; i < size; i++) sum += data[i];
  if (sum % INPUTS_PER_SLOW_QUERY != 0) queries[SLOW_QUERY] = NULL;
  return fuzz_queries(setup, queries, model.bytes, model.length);
}
