// The bytes of a sketch. Each input is tried as it is. It is also laid over part of a sound sketch,
// whose checksum is then put right, so that the readers are reached.
#include "fuzz.h"

#include "base/hash.h"

enum { SOUND_SKETCHES = 3, LONGEST_SKETCH = 32000, CHECKSUM_BYTES = 4, PLACE_BYTES = 3 };

static const char *const QUERIES[] = {
    "SELECT json_valid(coalesce(fit_json(sketch_fit(?1)), 0))",
    "SELECT 1, sketch_fit(?1, 'mad'), sketch_fit(?1, 'sigma'), sketch_fit(?1, 'hinge')",
    "SELECT 1, sketch_fit(sketch_merge(column1)) FROM (VALUES (?1), (?1))",
    "SELECT 1, sketch_fit(sketch_merge(s)) FROM (SELECT ?1 AS s UNION ALL SELECT column_sketch(5))",
    "SELECT 1, sketch_fit(sketch_merge(s)) FROM (SELECT ols_sketch(1, 2) AS s UNION ALL SELECT ?1)",
    NULL};

typedef struct {
  size_t size;
  uint8_t bytes[LONGEST_SKETCH];
} SketchBytes;

static void make_sound_sketches(SketchBytes *sketches) {
  static const char sql[] =
      "WITH RECURSIVE s(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM s WHERE i < 520) "
      "SELECT column_sketch(i % 9), column_sketch(i), ols_sketch(i % 9, i) FROM s";
  sqlite3 *db;
  sqlite3_stmt *statement;
  if (sqlite3_open(":memory:", &db) || sqlite3_outlier_init(db, NULL, NULL)) abort();
  if (sqlite3_prepare_v2(db, sql, -1, &statement, NULL)) abort();
  if (sqlite3_step(statement) != SQLITE_ROW) abort();
  for (int i = 0; i < SOUND_SKETCHES; i++) {
    sketches[i].size = (size_t)sqlite3_column_bytes(statement, i);
    memcpy(sketches[i].bytes, sqlite3_column_blob(statement, i), sketches[i].size);
  }
  sqlite3_finalize(statement);
  sqlite3_close(db);
}

static void put_checksum_right(SketchBytes *sketch) {
  size_t covered = sketch->size - CHECKSUM_BYTES;
  uint64_t hash = UINT64_C(0xCBF29CE484222325);
  for (size_t i = 0; i < covered; i++) hash = hash_add_byte(hash, sketch->bytes[i]);
  for (int i = 0; i < CHECKSUM_BYTES; i++) sketch->bytes[covered + i] = (uint8_t)(hash >> (8 * i));
}

// The input's first byte chooses the sketch, and the next two how far from its end to write.
static void fuzz_sound_sketch(const uint8_t *data, size_t size) {
  static SketchBytes sound[SOUND_SKETCHES];
  if (sound[0].size == 0) make_sound_sketches(sound);
  SketchBytes sketch = sound[data[0] % SOUND_SKETCHES];
  size_t from_end = (data[1] + (size_t)256 * data[2]) % sketch.size + 1;
  size_t length = size - PLACE_BYTES < from_end ? size - PLACE_BYTES : from_end;
  memcpy(sketch.bytes + sketch.size - from_end, data + PLACE_BYTES, length);
  put_checksum_right(&sketch);
  fuzz_queries("", QUERIES, sketch.bytes, sketch.size);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size > PLACE_BYTES) fuzz_sound_sketch(data, size);
  return fuzz_queries("", QUERIES, data, size);
}
