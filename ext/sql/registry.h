// Adding SQL functions to a connection, and starting a call of one.
#ifndef OUTLIER_SQL_REGISTRY_H
#define OUTLIER_SQL_REGISTRY_H

#include "sql/connection.h"

typedef void RowCallback(sqlite3_context *context, int count, sqlite3_value **arguments);
typedef void ResultCallback(sqlite3_context *context);

enum { ANY_ARGUMENTS = -1 };

// A scalar has `scalar`; an aggregate `step` and `final`; a window function also the last two.
typedef struct {
  RowCallback *scalar, *step;
  ResultCallback *final, *value;
  RowCallback *inverse;
  bool direct_only; // otherwise deterministic and innocuous
  bool gives_json;
  size_t state_size; // of zeroed memory that the function keeps from call to call on a connection
  void (*end_state)(void *state);
} Callbacks;

typedef struct {
  const char *name;
  int least_arguments, most_arguments; // both ANY_ARGUMENTS to check them in the call
  Callbacks callbacks;
  int variant;      // tells apart the functions that share callbacks
  const void *data; // likewise
} Definition;

// What a running function knows of itself.
typedef struct {
  sqlite3 *db;
  int variant;
  const void *data;
  char name[32];
  RowCallback *scalar;
  void *state; // NULL unless its callbacks ask for one
  void (*end_state)(void *state);
} Function;

typedef struct {
  Task task;
  char *taken; // " name/arguments " for each function that the connection had; or empty
} Registry;

INTERNAL Registry registry_begin(sqlite3 *db);
INTERNAL void registry_end(Registry *registry);

// Leaves alone any function that the connection already has, be it the host's or our own.
INTERNAL void define_function(Registry *registry, Definition definition);
INTERNAL void define_functions(Registry *registry, const Definition *definitions, int count);

static inline const Function *function_of(sqlite3_context *context) {
  return sqlite3_user_data(context);
}
static inline Task function_task(const Function *function) {
  return task_on(function->db, function->name);
}

// What SQLite calls for a scalar that is `direct_only`. See direct_calls.c.
INTERNAL RowCallback call_if_direct;

// For a function that only our own SQL calls: its first argument, a pointer bound under `type`.
// Called from anywhere else, it gets NULL and its result is an error.
INTERNAL void *internal_argument(sqlite3_context *context, int count, sqlite3_value **arguments,
                                 const char *type);

#endif
