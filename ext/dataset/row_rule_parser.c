// Recursive descent, by the grammar in row_rule.h.
#include "dataset/column_lists.h"
#include "dataset/row_rule.h"
#include "text/characters.h"
#include "text/names.h"

typedef struct {
  Task *task;
  const Source *source;
  const char *next;
  RowRule *rule;
  int64_t capacity;
  int depth;
} RuleParser;

static void expect_in_rule(RuleParser *parser, const char *expected) {
  bool is_at_end = *parser->next == 0;
  task_fail(parser->task, "expected %s at %s", expected,
            is_at_end ? "the end" : cell_text(text_cell(parser->next)).text);
}

static char peek_in_rule(RuleParser *parser) {
  parser->next += strspn(parser->next, " \t\r\n");
  return *parser->next;
}

static void add_rule_step(RuleParser *parser, RuleStep step) {
  RowRule *rule = parser->rule;
  RuleStep *steps =
      task_reserve(parser->task, rule->steps, &parser->capacity, rule->step_count + 1, sizeof step);
  if (!steps) return;
  rule->steps = steps;
  steps[rule->step_count++] = step;
}

static void add_rule_number(RuleParser *parser, double number) {
  add_rule_step(parser, (RuleStep){.column = NO_COLUMN, .number = number});
}

static void parse_rule_number(RuleParser *parser) {
  const char *start = parser->next, *end = start + strspn(start, "0123456789.");
  if (*end == 'e' || *end == 'E') end += end[1] == '-' || end[1] == '+' ? 2 : 1;
  while (is_in_bare_name(*end)) end++;
  ParsedNumber parsed = parse_number(start, end - start, MARK_POINT);
  if (parsed.status != NUMBER_OK || parsed.unit.kind) {
    expect_in_rule(parser, "a number");
    return;
  }
  parser->next = end;
  add_rule_number(parser, parsed.number);
}

// In double quotes, two of them stand for one.
static void parse_rule_column(RuleParser *parser) {
  char name[LONGEST_RULE + 1];
  int length = 0;
  const char *next = parser->next;
  if (*next == '"') {
    for (next++; *next && (*next != '"' || next[1] == '"'); next += *next == '"' ? 2 : 1)
      name[length++] = *next;
    if (*next++ != '"') {
      expect_in_rule(parser, "a closing quote for the name");
      return;
    }
  } else {
    while (is_in_bare_name(*next)) name[length++] = *next++;
  }
  assert(length <= LONGEST_RULE);
  name[length] = 0;
  parser->next = next;
  int column = source_column(parser->task, parser->source, name);
  if (!column_list_has(parser->rule->columns, column))
    column_list_add(parser->task, &parser->rule->columns, column);
  add_rule_step(parser, (RuleStep){.column = column});
}

static void parse_rule_sum(RuleParser *parser);

static void parse_rule_brackets(RuleParser *parser) {
  if (++parser->depth > DEEPEST_RULE) {
    task_fail(parser->task, "brackets are nested more than the limit of %d deep", DEEPEST_RULE);
    return;
  }
  parser->next++;
  parse_rule_sum(parser);
  parser->depth--;
  if (peek_in_rule(parser) == ')') {
    parser->next++;
  } else {
    expect_in_rule(parser, "a closing bracket");
  }
}

static void parse_rule_factor(RuleParser *parser) {
  bool is_negated = false;
  char c = peek_in_rule(parser);
  for (; c == '-' || c == '+'; c = peek_in_rule(parser)) {
    is_negated ^= c == '-';
    parser->next++;
  }
  if (c == '(') {
    parse_rule_brackets(parser);
  } else if (is_digit(c) || (c == '.' && is_digit(parser->next[1]))) {
    parse_rule_number(parser);
  } else if (c == '"' || is_in_bare_name(c)) {
    parse_rule_column(parser);
  } else {
    expect_in_rule(parser, "a column, a number or a bracket");
  }
  if (!is_negated) return;
  add_rule_number(parser, -1);
  add_rule_step(parser, (RuleStep){.operation = '*'});
}

// Operands, joined from left to right by either of two operations.
static void parse_rule_chain(RuleParser *parser, void (*parse_operand)(RuleParser *),
                             const char operations[2]) {
  parse_operand(parser);
  while (task_ok(parser->task)) {
    char c = peek_in_rule(parser);
    if (c != operations[0] && c != operations[1]) return;
    parser->next++;
    parse_operand(parser);
    add_rule_step(parser, (RuleStep){.operation = c});
  }
}

static void parse_rule_product(RuleParser *parser) {
  parse_rule_chain(parser, parse_rule_factor, "*/");
}

static void parse_rule_sum(RuleParser *parser) {
  parse_rule_chain(parser, parse_rule_product, "+-");
}

static void parse_rule_side(RuleParser *parser) {
  int first = parser->rule->step_count;
  parse_rule_sum(parser);
  if (parser->rule->step_count == first + 1) parser->rule->steps[first].stands_alone = true;
}

static void parse_rule_comparison(RuleParser *parser) {
  static const struct {
    const char *text;
    int accepts;
  } comparisons[] = {{"<=", LEFT_IS_LESS | SIDES_ARE_EQUAL},
                     {">=", LEFT_IS_GREATER | SIDES_ARE_EQUAL},
                     {"<>", LEFT_IS_LESS | LEFT_IS_GREATER},
                     {"!=", LEFT_IS_LESS | LEFT_IS_GREATER},
                     {"==", SIDES_ARE_EQUAL},
                     {"=", SIDES_ARE_EQUAL},
                     {"<", LEFT_IS_LESS},
                     {">", LEFT_IS_GREATER}};
  peek_in_rule(parser);
  for (int i = 0; i < COUNT_OF(comparisons); i++) {
    size_t length = strlen(comparisons[i].text);
    if (strncmp(parser->next, comparisons[i].text, length) != 0) continue;
    parser->next += length;
    parser->rule->accepts = comparisons[i].accepts;
    return;
  }
  expect_in_rule(parser, "a comparison");
}

bool row_rule_parse(Task *task, const Source *source, const char *text, RowRule *rule) {
  if (strlen(text) > LONGEST_RULE) {
    task_fail(task, "a rule is longer than the limit of %d bytes", LONGEST_RULE);
    return false;
  }
  RuleParser parser = {task, source, text, .rule = rule};
  parse_rule_side(&parser);
  parse_rule_comparison(&parser);
  parse_rule_side(&parser);
  if (peek_in_rule(&parser)) expect_in_rule(&parser, "the end of the rule");
  if (rule->columns.count == 0) task_fail(task, "a rule must name a column");
  rule->text = task_require(task, sqlite3_mprintf("%s", text));
  return task_ok(task);
}

void row_rule_end(RowRule *rule) {
  sqlite3_free(rule->text);
  sqlite3_free(rule->steps);
  sqlite3_free(rule->columns.columns);
}
