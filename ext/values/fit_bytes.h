// A fit as a BLOB: an 8-byte header, then little-endian doubles. docs/fit-format.md is the
// specification; users store these bytes, so a change needs a new version and a way to read the old.
#ifndef OUTLIER_VALUES_FIT_BYTES_H
#define OUTLIER_VALUES_FIT_BYTES_H

#include "stats/fit.h"
#include "stats/model.h"
#include "values/cell.h"

typedef enum { FIT_NONE, FIT_OF_RULE, FIT_OF_MODEL, FIT_OF_ANY } FitKind;

// A BLOB that was checked to be a whole fit.
typedef struct {
  FitKind kind;
  int detail; // the rule's number, or the model's width
  const unsigned char *numbers;
} FitBytes;

// FIT_NONE for NULL, and with a failure for anything but a fit of the wanted kind.
INTERNAL FitBytes read_fit_bytes(Task *task, sqlite3_value *value, FitKind wanted);

static inline void decode_doubles(double *out, const unsigned char *bytes, int64_t count) {
  for (int64_t i = 0; i < count; i++, bytes += 8) {
    // Compilers make one load of this on a little-endian machine.
    uint64_t bits = (uint64_t)bytes[0] | (uint64_t)bytes[1] << 8 | (uint64_t)bytes[2] << 16 |
                    (uint64_t)bytes[3] << 24 | (uint64_t)bytes[4] << 32 | (uint64_t)bytes[5] << 40 |
                    (uint64_t)bytes[6] << 48 | (uint64_t)bytes[7] << 56;
    memcpy(&out[i], &bits, sizeof bits);
  }
}

enum { FIT_DOUBLES = sizeof(Fit) / sizeof(double), FENCE_DOUBLES = sizeof(Fences) / sizeof(double) };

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
  Model model;
  double *large; // for sqlite3_free()
  double small[128];
} DecodedModel;

INTERNAL bool decode_model(Task *task, FitBytes bytes, DecodedModel *out);

INTERNAL void result_fit(sqlite3_context *context, Task *task, const Rule *rule, const Fit *fit);
INTERNAL void result_model(sqlite3_context *context, Task *task, const Model *model);

#endif
