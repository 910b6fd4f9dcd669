#include "sql/registry.h"

#include "sql/result.h"

// SQLITE_RESULT_SUBTYPE, which SQLite asks for from 3.45 on. Older hosts ignore it.
enum { RESULT_SUBTYPE_FLAG = 0x1000000 };

static int note_function(void *taken, int count, char **row, char **names) {
  (void)names;
  if (count > 4) sqlite3_str_appendf(taken, " %s/%s ", row[0], row[4]);
  return SQLITE_OK;
}

Registry registry_begin(sqlite3 *db) {
  Registry registry = {task_on(db, "outlier"), NULL};
  sqlite3_str *taken = sqlite3_str_new(NULL);
  int rc = sqlite3_exec(db, "PRAGMA function_list", note_function, taken, NULL);
  if (rc != SQLITE_AUTH) task_check(&registry.task, rc);
  registry.taken = task_finish_text(&registry.task, taken);
  // Older hosts list a name in the case that it was given.
  for (char *c = registry.taken; c && *c; c++) *c = (char)(*c >= 'A' && *c <= 'Z' ? *c + 32 : *c);
  return registry;
}

void registry_end(Registry *registry) {
  sqlite3_free(registry->taken);
  task_end(&registry->task);
}

static bool is_listed_function(const Registry *registry, const char *name, int arguments) {
  char entry[48];
  return strstr(registry->taken, sqlite3_snprintf(sizeof entry, entry, " %s/%d ", name, arguments));
}

static bool call_compiles(Task *task, const char *name, int arguments) {
  sqlite3_str *sql = sqlite3_str_new(NULL);
  sqlite3_str_appendf(sql, "SELECT %s(%s", name, arguments == 0 ? "" : "NULL");
  for (int i = 1; i < arguments; i++) sqlite3_str_appendall(sql, ", NULL");
  sqlite3_str_appendall(sql, ")");
  char *text = task_finish_text(task, sql);
  if (!text) return false;
  sqlite3_stmt *call = NULL;
  int rc = sqlite3_prepare_v2(task_db(task), text, -1, &call, NULL);
  if (rc == SQLITE_NOMEM) task_check(task, rc);
  sqlite3_finalize(call);
  sqlite3_free(text);
  return rc == SQLITE_OK;
}

// The list is empty if an authorizer forbids pragmas. Trying each call is slower, and fills
// SQLite's error log.
static bool is_taken(Registry *registry, const char *name, int arguments) {
  if (!registry->taken[0]) return call_compiles(&registry->task, name, arguments);
  return is_listed_function(registry, name, arguments) ||
         is_listed_function(registry, name, ANY_ARGUMENTS);
}

static void free_function(void *pointer) {
  Function *function = pointer;
  if (function->state) function->end_state(function->state);
  sqlite3_free(function->state);
  sqlite3_free(function);
}

static void define_arity(Registry *registry, const Definition *definition, int arguments) {
  Task *task = &registry->task;
  if (!task_ok(task) || is_taken(registry, definition->name, arguments)) return;
  Function *function = task_alloc(task, 1, sizeof *function);
  if (!function) return;
  *function = (Function){task_db(task), definition->variant, definition->data,
                         .scalar = definition->callbacks.scalar,
                         .end_state = definition->callbacks.end_state};
  if (definition->callbacks.state_size > 0) {
    function->state = task_alloc_zeroed(task, 1, definition->callbacks.state_size);
    if (!function->state) {
      free_function(function);
      return;
    }
  }
  sqlite3_snprintf(sizeof function->name, function->name, "%s", definition->name);
  Callbacks calls = definition->callbacks;
  int flags = SQLITE_UTF8 |
              (calls.direct_only ? SQLITE_DIRECTONLY : SQLITE_DETERMINISTIC | SQLITE_INNOCUOUS);
  if (calls.gives_json) flags |= RESULT_SUBTYPE_FLAG;
  // An internal function runs only with a pointer that our own statement has bound.
  bool is_internal = sqlite3_strglob("outlier_internal_*", function->name) == 0;
  if (calls.scalar && calls.direct_only && !is_internal) calls.scalar = call_if_direct;
  // Both calls free `function` if they fail.
  task_check(task,
             calls.scalar
                 ? sqlite3_create_function_v2(task_db(task), function->name, arguments, flags,
                                              function, calls.scalar, NULL, NULL, free_function)
                 : sqlite3_create_window_function(task_db(task), function->name, arguments, flags,
                                                  function, calls.step, calls.final, calls.value,
                                                  calls.inverse, free_function));
}

void define_function(Registry *registry, Definition definition) {
  for (int count = definition.least_arguments; count <= definition.most_arguments; count++) {
    define_arity(registry, &definition, count);
  }
}

void define_functions(Registry *registry, const Definition *definitions, int count) {
  for (int i = 0; i < count; i++) define_function(registry, definitions[i]);
}

void *internal_argument(sqlite3_context *context, int count, sqlite3_value **arguments,
                        const char *type) {
  void *pointer = count > 0 ? sqlite3_value_pointer(arguments[0], type) : NULL;
  if (pointer) return pointer;
  Task task = function_task(function_of(context));
  task_fail(&task, "this is part of the table functions; call one of those instead");
  result_end_task(context, &task);
  return NULL;
}
