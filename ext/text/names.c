#include "text/names.h"

#include "text/characters.h"

static const char *end_of_name(const char *text, char separator) {
  const char *end = strchr(text, separator);
  return end ? end : strchr(text, 0);
}

char *read_name(Task *task, const char **cursor, char separator) {
  const char *whole = *cursor, *text = whole, *end = *cursor = end_of_name(whole, separator);
  trim_blanks(&text, &end);
  if (text == end || *text != '"') {
    return task_require(task, sqlite3_mprintf("%.*s", (int)(end - text), text));
  }
  sqlite3_str *name = sqlite3_str_new(NULL);
  for (text++; *text && (*text != '"' || text[1] == '"'); text += 1 + (*text == '"')) {
    sqlite3_str_appendchar(name, 1, *text);
  }
  bool closed = *text == '"';
  text += closed;
  end = *cursor = end_of_name(text, separator);
  trim_blanks(&text, &end);
  if (!closed || text != end) {
    task_fail(task,
              "a quote is out of place in %s; put a whole name in double quotes, and double "
              "any quote inside it",
              whole);
  }
  return task_finish_text(task, name);
}

void append_name(sqlite3_str *out, const char *name) {
  bool plain = *name != 0;
  for (const char *c = name; *c; c++) {
    plain &= *c == '_' || is_digit(*c) || is_letter(*c);
  }
  sqlite3_str_appendf(out, plain ? "%s" : "\"%w\"", name);
}

bool names_nearly_equal(const char *a, const char *b) {
  const char *a_end = strchr(a, 0), *b_end = strchr(b, 0);
  trim_blanks(&a, &a_end);
  trim_blanks(&b, &b_end);
  return a_end - a == b_end - b && sqlite3_strnicmp(a, b, (int)(a_end - a)) == 0;
}

NameWord last_name_word(const char *name, const char *end) {
  while (end > name && !is_letter(end[-1])) end--;
  const char *start = end;
  while (start > name && is_letter(start[-1]) && !is_capital(start[-1])) start--;
  if (start < end) {
    start -= start > name && is_capital(start[-1]);
  } else {
    while (start > name && is_capital(start[-1])) start--;
  }
  return (NameWord){start, end};
}

bool name_has_word(const char *name, const char *const *words) {
  NameWord word = last_name_word(name, strchr(name, 0));
  while (word.start < word.end && !is_among_words(word.start, word.end, words))
    word = last_name_word(name, word.start);
  return word.start < word.end;
}

bool is_in_bare_name(char c) {
  return is_letter(c) || is_digit(c) || c == '_' || c == '.' || (signed char)c < 0;
}

void append_rule_name(sqlite3_str *out, const char *name) {
  const char *end = name;
  while (is_in_bare_name(*end)) end++;
  bool is_bare = !*end && end > name && !is_digit(*name) && *name != '.';
  sqlite3_str_appendf(out, is_bare ? "%s" : "\"%w\"", name);
}
