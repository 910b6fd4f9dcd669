// Users' text, which may hold any bytes, read as UTF-8.
#ifndef OUTLIER_BASE_UTF8_H
#define OUTLIER_BASE_UTF8_H

#include "base/host.h"

enum { UTF8_INVALID = -1 };

// Reads the character at *cursor, which is before `end`, and moves past it. A byte that starts no
// well-formed character gives UTF8_INVALID.
INTERNAL int32_t utf8_next(const char **cursor, const char *end);

// Writes a character below U+10000, and returns where it ends.
INTERNAL char *utf8_write(char *out, int32_t character);

// False for UTF8_INVALID and for characters that steer a terminal or are banned from XML.
INTERNAL bool utf8_is_printable(int32_t character);

typedef struct {
  char text[16];
} Printable;

// As utf8_next(), giving the character itself or, if it is unprintable, its bytes spelled \xNN.
INTERNAL Printable utf8_next_printable(const char **cursor, const char *end);
INTERNAL void utf8_append_printable(sqlite3_str *out, const char *text, int64_t length);

#endif
