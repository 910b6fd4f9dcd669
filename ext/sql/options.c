#include "sql/options.h"

#include "sql/statement.h"

enum { NO_OPTION = -1 };

static int find_option(const Arguments *arguments, const char *name) {
  for (int i = 0; i < arguments->count; i++) {
    if (strcmp(arguments->options[i].name, name) == 0) return i;
  }
  return NO_OPTION;
}

static const char *option_title(const Option *option) {
  return option->title ? option->title : option->name;
}

static sqlite3_value *unless_null(sqlite3_value *value) {
  return value && sqlite3_value_type(value) != SQLITE_NULL ? value : NULL;
}

sqlite3_value *argument_given(const Arguments *arguments, const char *name) {
  int option = find_option(arguments, name);
  return option == NO_OPTION ? NULL : arguments->values[option];
}

sqlite3_value *argument(const Arguments *arguments, const char *name) {
  return unless_null(argument_given(arguments, name));
}

double argument_number(Task *task, const Arguments *arguments, const char *name) {
  int option = find_option(arguments, name);
  assert(option != NO_OPTION && arguments->options[option].number.range);
  Parameter parameter = arguments->options[option].number;
  parameter.name = option_title(&arguments->options[option]);
  return read_parameter(task, arguments->values[option], parameter);
}

int argument_choice(Task *task, const Arguments *arguments, const char *name) {
  sqlite3_value *value = argument(arguments, name);
  if (!value) return NO_CHOICE;
  const Option *option = &arguments->options[find_option(arguments, name)];
  Choices choices = {.name = option_title(option)};
  for (; option->choice(choices.count); choices.count++) {
    choices.words[choices.count] = option->choice(choices.count);
  }
  return read_choice(task, cell_of(task, value), &choices);
}

void require_argument(Task *task, const Arguments *arguments, const char *subject,
                      const char *needed) {
  if (argument(arguments, needed)) return;
  task_fail(task, "%s needs %s; add AND %s = '...'", subject, needed, needed);
}

static void refuse_list_of_bounds(Task *task, const Option *option, Cell bound) {
  if (bound.type != SQLITE_TEXT || !memchr(bound.bytes, ',', (size_t)bound.length)) return;
  task_fail(task,
            "%s must be one number with no comma, not %s; for columns with different bounds, make "
            "a call for each",
            option->name, cell_text(bound).text);
}

void check_arguments(Task *task, const Arguments *arguments) {
  for (int i = 0; i < arguments->count; i++) {
    const Option *option = &arguments->options[i];
    if (!unless_null(arguments->values[i])) continue;
    if (option->number.range) argument_number(task, arguments, option->name);
    if (option->choice) argument_choice(task, arguments, option->name);
    if (option->is_bound) refuse_list_of_bounds(task, option, cell_of(task, arguments->values[i]));
    if (option->needs) require_argument(task, arguments, option_title(option), option->needs);
    if (option->excludes && argument(arguments, option->excludes)) {
      const Option *other = &arguments->options[find_option(arguments, option->excludes)];
      task_fail(task, "%s and %s are both set; choose one", option_title(option),
                option_title(other));
    }
  }
}

void arguments_keep(Task *task, Arguments *arguments, int option, sqlite3_value *value) {
  sqlite3_value_free(arguments->values[option]);
  arguments->values[option] = task_require(task, sqlite3_value_dup(value));
}

void arguments_free(Arguments *arguments) {
  for (int i = 0; i < arguments->count; i++) sqlite3_value_free(arguments->values[i]);
}

static void read_json_members(Task *task, Arguments *arguments, sqlite3_value *json) {
  Choices names = {.name = "an option"};
  int options[COUNT_OF(names.words)] = {0};
  for (int i = 0; i < arguments->count; i++) {
    if (sqlite3_strglob("arg_*", arguments->options[i].name) == 0) continue;
    options[names.count] = i;
    names.words[names.count++] = arguments->options[i].name;
  }
  sqlite3_stmt *members = statement_prepare(task, "SELECT key, value FROM json_each(?1)");
  statement_bind(task, members, 1, cell_of(task, json));
  while (statement_step(task, members)) {
    int option = options[read_choice(task, statement_cell(task, members, 0), &names)];
    arguments_keep(task, arguments, option, sqlite3_column_value(members, 1));
  }
  sqlite3_finalize(members);
  task_amend(task, "; ", "the options are a JSON object, as json_object(name, value) makes one");
}

void arguments_from_json(Task *task, Arguments *arguments, sqlite3_value *json) {
  if (task_ok(task) && unless_null(json)) read_json_members(task, arguments, json);
  check_arguments(task, arguments);
}
