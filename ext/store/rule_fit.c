// The stored form of a rule's fit. The header's detail is the rule's number.
#include "store/fit_bytes.h"
#include "store/rule_fences.h"
#include "text/json_members.h"

void result_fit(sqlite3_context *context, Task *task, const Rule *rule, const Fit *fit) {
  const Fences *fences = &fit->fences;
  const double numbers[] = {fences->low,
                            fences->high,
                            fences->anchor_low,
                            fences->anchor_high,
                            fences->spread,
                            fit->k,
                            fit->n,
                            fit->missing,
                            fit->outliers,
                            fit->mean,
                            fit->sd,
                            fit->median,
                            fit->q1,
                            fit->q3,
                            fit->p05,
                            fit->p95,
                            fit->inlier_mean};
  ByteWriter writer = begin_fit(task, FIT_OF_RULE, rule_number(rule), RULE_FIT_BYTES);
  put_doubles(&writer, numbers, COUNT_OF(numbers));
  result_written_bytes(context, &writer);
}

static inline const Rule *decode_rule_fit(StoredFit stored, Fit *fit) {
  const Rule *rule = stored_rule(stored);
  if (!rule) return NULL;
  ByteReader *body = &stored.body;
  *fit = (Fit){0};
  take_fences(body, &fit->fences);
  fit->k = take_double(body);
  fit->n = take_double(body);
  fit->missing = take_double(body);
  fit->outliers = take_double(body);
  fit->mean = take_double(body);
  fit->sd = take_double(body);
  fit->median = take_double(body);
  fit->q1 = take_double(body);
  fit->q3 = take_double(body);
  fit->p05 = take_double(body);
  fit->p95 = take_double(body);
  fit->inlier_mean = take_double(body);
  assert(reader_is_at_end(body));
  return rule;
}

const Rule *read_rule_fit(Task *task, sqlite3_value *value, const char *place, Fit *fit) {
  const Rule *rule = decode_rule_fit(open_fit(value), fit);
  if (!rule) refuse_fit(task, value, place, RULE_FIT_MAKERS);
  return rule;
}

bool describe_rule_fit(Task *task, StoredFit stored, sqlite3_str *json) {
  (void)task;
  Fit fit;
  const Rule *rule = decode_rule_fit(stored, &fit);
  if (!rule) return false;
  describe_word(json, "rule", rule->name);
  describe_number(json, "k", fit.k);
  describe_number(json, "n", fit.n);
  describe_number(json, "missing", fit.missing);
  describe_number(json, "outliers", fit.outliers);
  describe_number(json, "low", fit.fences.low);
  describe_number(json, "high", fit.fences.high);
  describe_number(json, "mean", fit.mean);
  describe_number(json, "sd", fit.sd);
  describe_number(json, "median", fit.median);
  describe_number(json, "q1", fit.q1);
  describe_number(json, "q3", fit.q3);
  describe_number(json, "p05", fit.p05);
  describe_number(json, "p95", fit.p95);
  describe_number(json, "inlier_mean", fit.inlier_mean);
  return true;
}
