// The members that fit_json() is made of.
#ifndef OUTLIER_TEXT_JSON_MEMBERS_H
#define OUTLIER_TEXT_JSON_MEMBERS_H

#include "text/json.h"

static inline void describe_number(sqlite3_str *json, const char *name, double x) {
  json_key(json, name);
  json_number(json, x);
}

static inline void describe_numbers(sqlite3_str *json, const char *name, const double *values,
                                    int64_t count) {
  json_key(json, name);
  json_numbers(json, values, count);
}

static inline void describe_word(sqlite3_str *json, const char *name, const char *word) {
  json_key(json, name);
  json_string(json, word, (int64_t)strlen(word));
}

#endif
