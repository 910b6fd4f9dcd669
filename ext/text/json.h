// The one writer of JSON. Each call appends to a string that holds nothing else, and first adds the
// comma if one is due.
#ifndef OUTLIER_TEXT_JSON_H
#define OUTLIER_TEXT_JSON_H

#include "base/host.h"

// `bracket` is '[' or '{', and then its closing one.
INTERNAL void json_open(sqlite3_str *json, char bracket);
INTERNAL void json_close(sqlite3_str *json, char bracket);

// Starts an object's member, whose value comes next.
INTERNAL void json_key(sqlite3_str *json, const char *name);

// With the digits to read back exactly. NaN is null, and infinity 9e999.
INTERNAL void json_number(sqlite3_str *json, double x);
INTERNAL void json_numbers(sqlite3_str *json, const double *values, int64_t count); // an array

// These two keep SQL's types apart: a whole REAL ends in ".0".
INTERNAL void json_integer(sqlite3_str *json, int64_t x);
INTERNAL void json_real(sqlite3_str *json, double x);

// The text may hold any bytes; those that are not UTF-8 become U+FFFD.
INTERNAL void json_string(sqlite3_str *json, const char *text, int64_t length);

// JSON has no BLOB, so one becomes a string of hexadecimal digits.
INTERNAL void json_hex(sqlite3_str *json, const char *bytes, int64_t length);

#endif
