#include "store/fit_bytes.h"

void fail_not_a_fit(Task *task, sqlite3_value *value, FitKind wanted) {
  Cell cell = cell_of(task, value);
  bool ours = cell.type == SQLITE_BLOB && cell.length > 4 && memcmp(cell.bytes, FIT_MAGIC, 4) == 0;
  if (ours && (unsigned char)cell.bytes[4] > FIT_VERSION) {
    task_fail(task, "the fit has format version %d, and this release reads up to %d; upgrade it",
              (unsigned char)cell.bytes[4], FIT_VERSION);
  }
  const char *makers = wanted == FIT_OF_RULE    ? "a rule, such as iqr_fit(x)"
                       : wanted == FIT_OF_MODEL ? "ols_fit(y, x1, ...)"
                                                : "ols_fit() or a rule, such as iqr_fit(x)";
  task_fail(task, "the first argument must be a whole fit from %s, not %s", makers,
            cell_text(cell).text);
}

bool decode_model(Task *task, FitBytes bytes, DecodedModel *out) {
  int64_t count = ols_doubles(bytes.detail);
  double *memory = out->small;
  out->large = NULL;
  if (count > COUNT_OF(out->small)) memory = out->large = task_alloc(task, count, sizeof(double));
  if (!memory) return false;
  decode_doubles(memory, bytes.numbers, count);
  out->model = ols_view(memory, bytes.detail);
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
  unsigned char header[FIT_HEADER] = FIT_MAGIC;
  memcpy(header + 4, (unsigned char[]){FIT_VERSION, kind, detail, detail >> 8}, 4);
  memcpy(bytes, header, FIT_HEADER);
  for (int64_t i = 0; i < count; i++) encode_double(bytes + FIT_HEADER + 8 * i, numbers[i]);
  sqlite3_result_blob(context, bytes, (int)length, sqlite3_free);
}

void result_fit(sqlite3_context *context, Task *task, const Rule *rule, const Fit *fit) {
  result_fit_bytes(context, task, FIT_OF_RULE, rule_number(rule), (FitNumbers){*fit}.numbers);
}

void result_model(sqlite3_context *context, Task *task, const OlsModel *model) {
  result_fit_bytes(context, task, FIT_OF_MODEL, model->width, model->totals);
}
