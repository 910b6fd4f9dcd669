// The bytes of a fit. Each input is tried as it is, and also under a sound header and length.
#include "fuzz.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const char *const queries[] = {
      "SELECT json_valid(fit_json(?1))",
      "SELECT is_outlier(?1, 1) IN (0, 1), outlier_score(?1, -1e300), impute(?1, 5, 'cap', 'clip')",
      "SELECT 1, impute_missing(?1, NULL, 'inlier_mean')",
      "SELECT 1, ols_predict(?1, 1, 2), ols_leverage(?1, 0, 1e300)",
      "SELECT 1, ols_cooks_d(?1, 1, 2, 3), ols_dffits(?1, 1, 2, 3)",
      NULL};
  uint8_t rule[8 + 17 * 8] = "OFIT\1\1\3", model[8 + 20 * 8] = "OFIT\1\2\3";
  memcpy(rule + 8, data, size < sizeof rule - 8 ? size : sizeof rule - 8);
  memcpy(model + 8, data, size < sizeof model - 8 ? size : sizeof model - 8);
  fuzz_queries("", queries, rule, sizeof rule);
  fuzz_queries("", queries, model, sizeof model);
  return fuzz_queries("", queries, data, size);
}
