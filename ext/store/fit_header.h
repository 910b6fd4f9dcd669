// The eight bytes that start every stored fit or sketch, and say what kind of body follows.
// docs/fit-format.md is the specification. Users keep these bytes, so a kind's layout never
// changes: a new layout is a new kind, with a file of its own here.
#ifndef OUTLIER_STORE_FIT_HEADER_H
#define OUTLIER_STORE_FIT_HEADER_H

#include "base/byte_stream.h"

#define FIT_MAGIC "OFIT"
enum { FIT_MAGIC_BYTES = 4, FIT_HEADER_BYTES = 8, FIT_VERSION = 1 };

// These numbers are stored.
typedef enum {
  FIT_NONE = 0,
  FIT_OF_RULE = 1,
  FIT_OF_OLS = 2,
  FIT_OF_METHOD = 3,
  FIT_COLUMN_SKETCH = 4,
  FIT_OLS_SKETCH = 5
} FitKind;

static inline bool kind_is_sketch(int kind) {
  return kind == FIT_COLUMN_SKETCH || kind == FIT_OLS_SKETCH;
}

// A value whose header was read. The body is borrowed from the value, and is not yet checked.
typedef struct {
  int kind;   // FIT_NONE if the value has no header of this format version
  int detail; // 16 bits whose meaning is the kind's
  ByteReader body;
} StoredFit;

static inline StoredFit open_fit(sqlite3_value *value) {
  StoredFit none = {.kind = FIT_NONE};
  if (sqlite3_value_type(value) != SQLITE_BLOB) return none;
  int length = sqlite3_value_bytes(value);
  if (length < FIT_HEADER_BYTES) return none;
  ByteReader reader = {.next = sqlite3_value_blob(value), .left = length};
  if (!reader.next) return none;
  if (memcmp(take_bytes(&reader, FIT_MAGIC_BYTES), FIT_MAGIC, FIT_MAGIC_BYTES) != 0) return none;
  if (take_unsigned(&reader, 1) != FIT_VERSION) return none;
  int kind = (int)take_unsigned(&reader, 1);
  int detail = (int)take_unsigned(&reader, 2);
  return (StoredFit){kind, detail, reader};
}

// A writer that holds the header, with room for a body of the length expected.
INTERNAL ByteWriter begin_fit(Task *task, FitKind kind, int detail, int64_t body_bytes);

// Fails, and returns true, if `value` has the header of a later format. `noun` is what to call it.
INTERNAL bool refuse_later_format(Task *task, sqlite3_value *value, const char *noun);

// Fails because `value` is not a whole fit from `makers`, unless it is NULL. `place` is where the
// user gave it, such as FIRST_ARGUMENT or the name of an option.
INTERNAL void refuse_fit(Task *task, sqlite3_value *value, const char *place, const char *makers);

#define FIRST_ARGUMENT "the first argument"

// Ends the writer. Its bytes become the result, as a BLOB, unless the task has failed.
static inline void result_written_bytes(sqlite3_context *context, ByteWriter *writer) {
  if (task_ok(writer->task)) {
    sqlite3_result_blob64(context, writer->bytes, (uint64_t)writer->length, sqlite3_free);
  } else {
    sqlite3_free(writer->bytes);
  }
  *writer = (ByteWriter){.task = writer->task};
}

#endif
