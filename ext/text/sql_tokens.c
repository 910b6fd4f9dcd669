#include "text/sql_tokens.h"

#define SQL_DIGITS "0123456789"
#define SQL_SPACES " \t\n\v\f\r"
#define SQL_BYTE_ORDER_MARK "\xEF\xBB\xBF"

static bool sql_is_digit(char c) { return c >= '0' && c <= '9'; }

static char sql_lower_case(char c) { return c >= 'A' && c <= 'Z' ? (char)(c - 'A' + 'a') : c; }

static bool sql_starts_word(char c) {
  char lower = sql_lower_case(c);
  bool is_ascii = (unsigned char)c < 0x80;
  return (lower >= 'a' && lower <= 'z') || c == '_' || !is_ascii;
}

static bool sql_continues_word(char c) { return sql_starts_word(c) || sql_is_digit(c) || c == '$'; }

static bool sql_starts_with(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

// Each sql_skip_ function takes the start of something, and returns the place just after it.

static const char *sql_skip_block_comment(const char *text) {
  const char *close = strstr(text + 2, "*/");
  return close ? close + 2 : strchr(text, 0);
}

static const char *sql_skip_space_and_comments(const char *text) {
  for (;;) {
    text += strspn(text, SQL_SPACES);
    if (sql_starts_with(text, "--")) {
      text += strcspn(text, "\n");
    } else if (sql_starts_with(text, "/*")) {
      text = sql_skip_block_comment(text);
    } else if (sql_starts_with(text, SQL_BYTE_ORDER_MARK)) {
      text += strlen(SQL_BYTE_ORDER_MARK);
    } else {
      return text;
    }
  }
}

static const char *sql_skip_word(const char *text) {
  while (sql_continues_word(*text)) text++;
  return text;
}

// NULL if the quote is never closed. A doubled quote stands for itself, except inside [ ].
static const char *sql_skip_quoted(const char *text) {
  bool in_brackets = *text == '[';
  char quote = in_brackets ? ']' : *text;
  const char *close = strchr(text + 1, quote);
  while (close && !in_brackets && close[1] == quote) close = strchr(close + 2, quote);
  return close ? close + 1 : NULL;
}

// Since SQLite 3.46 an underscore may stand between digits.
static const char *sql_skip_digits(const char *text) { return text + strspn(text, SQL_DIGITS "_"); }

static const char *sql_skip_number(const char *text) {
  if (text[0] == '0' && sql_lower_case(text[1]) == 'x') {
    return text + 2 + strspn(text + 2, SQL_DIGITS "abcdefABCDEF_");
  }
  text = sql_skip_digits(text);
  if (*text == '.') text = sql_skip_digits(text + 1);
  if (sql_lower_case(*text) != 'e') return text;
  const char *exponent = text + 1;
  if (*exponent == '+' || *exponent == '-') exponent++;
  return sql_is_digit(*exponent) ? sql_skip_digits(exponent) : text;
}

// A parameter's name may be a Tcl variable, such as $space::array(index).
static const char *sql_skip_named_parameter(const char *text) {
  text = sql_skip_word(text + 1);
  while (sql_starts_with(text, "::")) text = sql_skip_word(text + 2);
  if (*text != '(') return text;
  text += strcspn(text, ")" SQL_SPACES);
  return *text == ')' ? text + 1 : text;
}

static SqlTokenKind sql_kind_at(const char *text) {
  char first = text[0];
  if (first == 0) return TOKEN_END;
  if (sql_starts_word(first)) return TOKEN_WORD;
  if (sql_is_digit(first) || (first == '.' && sql_is_digit(text[1]))) return TOKEN_NUMBER;
  if (first == '\'') return TOKEN_STRING;
  if (strchr("\"`[", first)) return TOKEN_QUOTED_NAME;
  if (strchr("?:@$#", first)) return TOKEN_PARAMETER;
  return TOKEN_PUNCTUATION;
}

// NULL if a quote is never closed.
static const char *sql_skip_token(const char *text, SqlTokenKind kind) {
  switch (kind) {
  case TOKEN_WORD:
    return sql_skip_word(text);
  case TOKEN_QUOTED_NAME:
  case TOKEN_STRING:
    return sql_skip_quoted(text);
  case TOKEN_NUMBER:
    return sql_skip_number(text);
  case TOKEN_PARAMETER:
    if (*text == '?') return text + 1 + strspn(text + 1, SQL_DIGITS);
    return sql_skip_named_parameter(text);
  default:
    return text + 1;
  }
}

SqlToken sql_next_token(const char **cursor) {
  const char *start = sql_skip_space_and_comments(*cursor);
  SqlTokenKind kind = sql_kind_at(start);
  const char *end = kind == TOKEN_END ? start : sql_skip_token(start, kind);
  if (!end) {
    kind = TOKEN_UNCLOSED;
    end = strchr(*cursor, 0);
  }
  *cursor = end;
  return (SqlToken){.kind = kind, .length = (int)(end - start), .text = start};
}

bool sql_token_is_keyword(SqlToken token, const char *keyword) {
  return token.kind == TOKEN_WORD && sql_token_is_name(token, keyword);
}

bool sql_token_is_mark(SqlToken token, char mark) {
  return token.kind == TOKEN_PUNCTUATION && token.length == 1 && token.text[0] == mark;
}

bool sql_token_can_be_name(SqlToken token) {
  return token.kind == TOKEN_WORD || token.kind == TOKEN_QUOTED_NAME || token.kind == TOKEN_STRING;
}

// Gives the characters of a name one by one, without its quotes.
typedef struct {
  const char *next, *end;
  char doubled_quote; // 0 if no character is doubled
} SqlNameReader;

static SqlNameReader sql_name_begin(SqlToken token) {
  assert(sql_token_can_be_name(token));
  const char *end = token.text + token.length;
  if (token.kind == TOKEN_WORD) return (SqlNameReader){token.text, end, 0};
  char quote = token.text[0];
  return (SqlNameReader){token.text + 1, end - 1, quote == '[' ? 0 : quote};
}

// 0 at the end of the name.
static char sql_name_next(SqlNameReader *reader) {
  if (reader->next == reader->end) return 0;
  char c = *reader->next;
  reader->next += c == reader->doubled_quote ? 2 : 1;
  return c;
}

bool sql_token_is_name(SqlToken token, const char *name) {
  if (!sql_token_can_be_name(token)) return false;
  SqlNameReader reader = sql_name_begin(token);
  for (; *name; name++) {
    if (sql_lower_case(sql_name_next(&reader)) != sql_lower_case(*name)) return false;
  }
  return sql_name_next(&reader) == 0;
}

int sql_token_copy_name(SqlToken token, char *name) {
  SqlNameReader reader = sql_name_begin(token);
  int length = 0;
  for (char c = sql_name_next(&reader); c; c = sql_name_next(&reader)) name[length++] = c;
  name[length] = 0;
  return length;
}
