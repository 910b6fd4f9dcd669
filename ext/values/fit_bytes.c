#include "values/fit_bytes.h"

enum { FIT_VERSION = 1, FIT_HEADER = 8 };
static const unsigned char FIT_MAGIC[4] = {'O', 'F', 'I', 'T'};

// 0 if there is no such fit.
static int64_t doubles_in_fit(int kind, int detail) {
  if (kind == FIT_OF_RULE && rule_by_number(detail)) return FIT_DOUBLES;
  bool model = kind == FIT_OF_MODEL && detail >= 1 && detail <= MAX_MODEL_COLUMNS + 1;
  return model ? model_doubles(detail) : 0;
}

static void fail_not_a_fit(Task *task, Cell cell, FitKind wanted) {
  const char *makers = wanted == FIT_OF_RULE    ? "a rule, such as iqr_fit(x)"
                       : wanted == FIT_OF_MODEL ? "ols_fit(y, x1, ...)"
                                                : "ols_fit() or a rule, such as iqr_fit(x)";
  task_fail(task, "the first argument must be a whole fit from %s, not %s", makers,
            cell_text(cell).text);
}

FitBytes read_fit_bytes(Task *task, sqlite3_value *value, FitKind wanted) {
  Cell cell = cell_of(task, value);
  if (cell.type == SQLITE_BLOB && cell.length >= FIT_HEADER &&
      memcmp(cell.bytes, FIT_MAGIC, sizeof FIT_MAGIC) == 0) {
    const unsigned char *bytes = (const unsigned char *)cell.bytes;
    int version = bytes[4], kind = bytes[5], detail = bytes[6] | bytes[7] << 8;
    int64_t doubles = doubles_in_fit(kind, detail);
    if (version == FIT_VERSION && doubles && cell.length == FIT_HEADER + 8 * doubles &&
        kind & wanted) {
      return (FitBytes){(FitKind)kind, detail, bytes + FIT_HEADER};
    }
    if (version > FIT_VERSION) {
      task_fail(task, "the fit has format version %d, and this release reads up to %d; upgrade it",
                version, FIT_VERSION);
    }
  }
  if (cell.type != SQLITE_NULL) fail_not_a_fit(task, cell, wanted);
  return (FitBytes){0};
}

bool decode_model(Task *task, FitBytes bytes, DecodedModel *out) {
  int64_t count = model_doubles(bytes.detail);
  double *memory = out->small;
  out->large = NULL;
  if (count > COUNT_OF(out->small)) memory = out->large = task_alloc(task, count, sizeof(double));
  if (!memory) return false;
  decode_doubles(memory, bytes.numbers, count);
  out->model = model_view(memory, bytes.detail);
  return true;
}

// Every NaN is written alike, since processors differ in the ones that they make.
static void encode_double(unsigned char *bytes, double x) {
  uint64_t bits = UINT64_C(0x7FF8000000000000);
  if (!isnan(x)) memcpy(&bits, &x, sizeof bits);
  unsigned char encoded[] = {bits,       bits >> 8,  bits >> 16, bits >> 24,
                             bits >> 32, bits >> 40, bits >> 48, bits >> 56};
  memcpy(bytes, encoded, sizeof encoded);
}

static void result_fit_bytes(sqlite3_context *context, Task *task, FitKind kind, int detail,
                             const double *numbers) {
  int64_t count = doubles_in_fit(kind, detail), length = FIT_HEADER + 8 * count;
  unsigned char *bytes = task_alloc(task, length, 1);
  if (!bytes) return;
  memcpy(bytes, FIT_MAGIC, sizeof FIT_MAGIC);
  memcpy(bytes + 4, (unsigned char[]){FIT_VERSION, kind, detail, detail >> 8}, 4);
  for (int64_t i = 0; i < count; i++) encode_double(bytes + FIT_HEADER + 8 * i, numbers[i]);
  sqlite3_result_blob(context, bytes, (int)length, sqlite3_free);
}

void result_fit(sqlite3_context *context, Task *task, const Rule *rule, const Fit *fit) {
  result_fit_bytes(context, task, FIT_OF_RULE, rule_number(rule), (FitNumbers){*fit}.numbers);
}

void result_model(sqlite3_context *context, Task *task, const Model *model) {
  result_fit_bytes(context, task, FIT_OF_MODEL, model->width, model->totals);
}
