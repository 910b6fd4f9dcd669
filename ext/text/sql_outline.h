// As much of a statement's structure as its tokens show without a full parse: which parentheses
// pair up, and which names may stand for tables. Any text is safe to read, but the answers are
// meant for text that SQLite accepts.
#ifndef OUTLIER_TEXT_SQL_OUTLINE_H
#define OUTLIER_TEXT_SQL_OUTLINE_H

#include "base/task.h"
#include "text/sql_tokens.h"

enum { NO_TOKEN = -1 };

typedef struct {
  SqlToken token;
  int partner;  // of a parenthesis, the other one; else NO_TOKEN
  bool in_from; // just before the token, a comma would be followed by a table
} OutlineToken;

typedef struct {
  OutlineToken *tokens;
  int count;
} SqlOutline;

// Borrows the text. The tokens are from the arena. On failure there are none.
INTERNAL SqlOutline outline_of(Task *task, const char *sql);

// These take any index: outside the text they find TOKEN_END.
INTERNAL SqlToken outline_token(const SqlOutline *outline, int at);
INTERNAL bool outline_is_keyword(const SqlOutline *outline, int at, const char *keyword);
INTERNAL bool outline_is_mark(const SqlOutline *outline, int at, char mark);
INTERNAL bool outline_starts_window_clause(const SqlOutline *outline, int at);

// The index just past the parentheses that open at `at`; NO_TOKEN if none do.
INTERNAL int outline_skip_parentheses(const SqlOutline *outline, int at);

// A table or a view that a statement names. The names are from the arena.
typedef struct {
  const char *schema; // NULL if none is given
  const char *name;
  bool is_written;
} TableReference;

// True if a reference starts at this token. None is missed, but a common table expression is taken
// for one too.
INTERNAL bool outline_table_at(Task *task, const SqlOutline *outline, int at,
                               TableReference *reference);

#endif
