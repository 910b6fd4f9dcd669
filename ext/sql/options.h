// The arguments and options of a function, declared as a table, and the values that a call gave
// them. The table supplies the hidden columns, the checks and the wording of the messages.
#ifndef OUTLIER_SQL_OPTIONS_H
#define OUTLIER_SQL_OPTIONS_H

#include "sql/parameters.h"

enum { MAX_OPTIONS = 40 };

typedef struct {
  const char *name;
  const char *title; // what messages call it, if not by its name: "the rule"

  Parameter number;                 // for a number, what it may be; this one needs no name
  const char *(*choice)(int index); // for a word, the choices; NULL past the last
  bool is_bound; // for all the columns; '60,30' could be 60.3, or meant for two of them

  const char *needs;    // an option that must be set with this one
  const char *excludes; // and one that must not
} Option;

// clang-format off
#define RANDOM_STATE_OPTION \
  {"random_state", \
   .number = {NULL, -0x1p63, 0x1p63 - 1024, "a whole number within 64 bits", .whole = true}}
// clang-format on

typedef struct {
  const Option *options;
  int count;
  sqlite3_value *values[MAX_OPTIONS]; // a null pointer for each that was not given
} Arguments;

// Fails if an option is out of its range or choices, lacks what it needs, or meets what it
// excludes.
INTERNAL void check_arguments(Task *task, const Arguments *arguments);

// An option's value: a null pointer if it was not given, or the function has no such option.
INTERNAL sqlite3_value *argument_given(const Arguments *arguments, const char *name);

// The same, but a null pointer for SQL's NULL too, which asks for the default.
INTERNAL sqlite3_value *argument(const Arguments *arguments, const char *name);

// For an option that the table declares as a number, and as a word. The first gives its fallback if
// it is not set, and the second NO_CHOICE.
enum { NO_CHOICE = -1 };
INTERNAL double argument_number(Task *task, const Arguments *arguments, const char *name);
INTERNAL int argument_choice(Task *task, const Arguments *arguments, const char *name);

// Fails with the advice to set `needed`, unless it is set. `subject` is what needs it.
INTERNAL void require_argument(Task *task, const Arguments *arguments, const char *subject,
                               const char *needed);

// Sets options from the members of a JSON object, for a scalar function; NULL sets none. The
// positional arguments cannot be named. It also checks the arguments.
INTERNAL void arguments_from_json(Task *task, Arguments *arguments, sqlite3_value *json);

// Makes an option a copy of a value, and frees such copies.
INTERNAL void arguments_keep(Task *task, Arguments *arguments, int option, sqlite3_value *value);
INTERNAL void arguments_free(Arguments *arguments);

#endif
