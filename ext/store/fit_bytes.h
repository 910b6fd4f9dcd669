// A fit as a BLOB: an 8-byte header, then little-endian doubles. docs/fit-format.md is the
// specification; users store these bytes, so a change needs a new version, and a reader for each.
#ifndef OUTLIER_STORE_FIT_BYTES_H
#define OUTLIER_STORE_FIT_BYTES_H

#include "sql/cell.h"
#include "stats/regression/ols.h"
#include "stats/rules/fit.h"

typedef enum { FIT_NONE, FIT_OF_RULE, FIT_OF_MODEL, FIT_OF_ANY } FitKind;

// A BLOB that was checked to be a whole fit.
typedef struct {
  FitKind kind;
  int detail; // the rule's number, or the model's width
  const unsigned char *numbers;
} FitBytes;

enum { FIT_VERSION = 1, FIT_HEADER = 8 };
enum {
  FIT_DOUBLES = sizeof(Fit) / sizeof(double),
  FENCE_DOUBLES = sizeof(Fences) / sizeof(double)
};
#define FIT_MAGIC "OFIT"

// 0 if there is no such fit.
static inline int64_t doubles_in_fit(int kind, int detail) {
  if (kind == FIT_OF_RULE && rule_by_number(detail)) return FIT_DOUBLES;
  bool model = kind == FIT_OF_MODEL && detail >= 1 && detail <= MAX_MODEL_COLUMNS + 1;
  return model ? ols_doubles(detail) : 0;
}

INTERNAL void fail_not_a_fit(Task *task, sqlite3_value *value, FitKind wanted);

// FIT_NONE for NULL, and with a failure for anything but a fit of the wanted kind.
static inline FitBytes read_fit_bytes(Task *task, sqlite3_value *value, FitKind wanted) {
  int type = sqlite3_value_type(value),
      length = type == SQLITE_BLOB ? sqlite3_value_bytes(value) : 0;
  const unsigned char *bytes = length >= FIT_HEADER ? sqlite3_value_blob(value) : NULL;
  if (bytes && memcmp(bytes, FIT_MAGIC, 4) == 0 && bytes[4] == FIT_VERSION) {
    int kind = bytes[5] & wanted, detail = bytes[6] | bytes[7] << 8;
    int64_t doubles = kind == bytes[5] ? doubles_in_fit(kind, detail) : 0;
    if (doubles && length == FIT_HEADER + 8 * doubles) {
      return (FitBytes){(FitKind)kind, detail, bytes + FIT_HEADER};
    }
  }
  if (type != SQLITE_NULL) fail_not_a_fit(task, value, wanted);
  return (FitBytes){0};
}

static inline void decode_doubles(double *out, const unsigned char *bytes, int64_t count) {
  for (int64_t i = 0; i < count; i++, bytes += 8) {
    // Compilers make one load of this on a little-endian machine.
    uint64_t bits = (uint64_t)bytes[0] | (uint64_t)bytes[1] << 8 | (uint64_t)bytes[2] << 16 |
                    (uint64_t)bytes[3] << 24 | (uint64_t)bytes[4] << 32 | (uint64_t)bytes[5] << 40 |
                    (uint64_t)bytes[6] << 48 | (uint64_t)bytes[7] << 56;
    memcpy(&out[i], &bits, sizeof bits);
  }
}

typedef union {
  Fit fit;
  double numbers[FIT_DOUBLES];
} FitNumbers;

static inline Fences decode_fences(FitBytes bytes) {
  FitNumbers decoded;
  decode_doubles(decoded.numbers, bytes.numbers, FENCE_DOUBLES);
  return decoded.fit.fences;
}

static inline Fit decode_fit(FitBytes bytes) {
  FitNumbers decoded;
  decode_doubles(decoded.numbers, bytes.numbers, FIT_DOUBLES);
  return decoded.fit;
}

// A model decoded into `small` if it fits there. It must not be moved.
typedef struct {
  OlsModel model;
  double *large; // for sqlite3_free()
  double small[128];
} DecodedModel;

INTERNAL bool decode_model(Task *task, FitBytes bytes, DecodedModel *out);

INTERNAL void result_fit(sqlite3_context *context, Task *task, const Rule *rule, const Fit *fit);
INTERNAL void result_model(sqlite3_context *context, Task *task, const OlsModel *model);

#endif
