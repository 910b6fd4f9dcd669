#include "text/json.h"

#include "base/utf8.h"
#include "text/decimal.h"

static void begin_json_value(sqlite3_str *json) {
  const char *text = sqlite3_str_value(json);
  if (!text) return;
  char last = text[sqlite3_str_length(json) - 1];
  if (last != '[' && last != '{' && last != ':') sqlite3_str_appendchar(json, 1, ',');
}

void json_open(sqlite3_str *json, char bracket) {
  begin_json_value(json);
  sqlite3_str_appendchar(json, 1, bracket);
}

void json_close(sqlite3_str *json, char bracket) { sqlite3_str_appendchar(json, 1, bracket); }

void json_key(sqlite3_str *json, const char *name) {
  json_string(json, name, (int64_t)strlen(name));
  sqlite3_str_appendchar(json, 1, ':');
}

void json_number(sqlite3_str *json, double x) {
  begin_json_value(json);
  sqlite3_str_appendall(json, decimal_text(x).text);
}

void json_numbers(sqlite3_str *json, const double *values, int64_t count) {
  json_open(json, '[');
  for (int64_t i = 0; i < count; i++) json_number(json, values[i]);
  json_close(json, ']');
}

void json_integer(sqlite3_str *json, int64_t x) {
  begin_json_value(json);
  sqlite3_str_appendf(json, "%lld", (long long)x);
}

void json_real(sqlite3_str *json, double x) {
  begin_json_value(json);
  DecimalText number = decimal_text(x);
  bool looks_whole = !strpbrk(number.text, ".en");
  sqlite3_str_appendf(json, looks_whole ? "%s.0" : "%s", number.text);
}

// Each character and its letter. SQLite writes these too, so that our arrays equal json_array()'s.
static const char SHORT_ESCAPES[] = "\bb\ff\nn\rr\tt";

void json_string(sqlite3_str *json, const char *text, int64_t length) {
  begin_json_value(json);
  sqlite3_str_appendchar(json, 1, '"');
  for (const char *end = text + length; text < end;) {
    const char *start = text;
    int32_t character = utf8_next(&text, end);
    const char *short_escape =
        character > 0 && character < 0x20 ? strchr(SHORT_ESCAPES, character) : NULL;
    if (short_escape) {
      sqlite3_str_appendf(json, "\\%c", short_escape[1]);
      continue;
    }
    if (character < 0x20) {
      sqlite3_str_appendf(json, "\\u%04x", character == UTF8_INVALID ? 0xFFFD : character);
      continue;
    }
    if (character == '"' || character == '\\') sqlite3_str_appendchar(json, 1, '\\');
    sqlite3_str_append(json, start, (int)(text - start));
  }
  sqlite3_str_appendchar(json, 1, '"');
}

void json_hex(sqlite3_str *json, const char *bytes, int64_t length) {
  begin_json_value(json);
  sqlite3_str_appendchar(json, 1, '"');
  for (int64_t i = 0; i < length; i++) sqlite3_str_appendf(json, "%02X", (unsigned char)bytes[i]);
  sqlite3_str_appendchar(json, 1, '"');
}
