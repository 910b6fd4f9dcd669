// Names as users write them in arguments: bare, or in SQL's double quotes.
#ifndef OUTLIER_TEXT_NAMES_H
#define OUTLIER_TEXT_NAMES_H

#include "base/task.h"

// Reads one name, up to `separator` or the end, and leaves *cursor there. Blanks around it are
// dropped. The result is for sqlite3_free(); NULL, with a failure, if a quote is out of place.
INTERNAL char *read_name(Task *task, const char **cursor, char separator);

// Where the next name starts, given where read_name() stopped; NULL after the last.
static inline const char *after_separator(const char *cursor) {
  return *cursor ? cursor + 1 : NULL;
}

// Appends a name so that read_name() gives it back: in quotes only if it needs them.
INTERNAL void append_name(sqlite3_str *out, const char *name);

// In a rule, a name needs no quotes if it has only these, and starts with no digit or point.
INTERNAL bool is_in_bare_name(char c);
INTERNAL void append_rule_name(sqlite3_str *out, const char *name);

// Equal but for letter case and the blanks around them, such as a CSV header leaves.
INTERNAL bool names_nearly_equal(const char *a, const char *b);

// A word of a name. Words end at anything but a letter, and where the case changes, as in
// CustomerId or customerID.
typedef struct {
  const char *start, *end;
} NameWord;

// The last one before `end`; empty if there is none.
INTERNAL NameWord last_name_word(const char *name, const char *end);

// `words` ends in NULL.
INTERNAL bool name_has_word(const char *name, const char *const *words);

#endif
