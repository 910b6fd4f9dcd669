// As much of a statement's structure as its tokens show without a full parse: which parentheses
// pair up, which SELECT a token belongs to, and which names stand for tables. Any text is safe to
// read, but the answers are meant for text that SQLite accepts.
#ifndef OUTLIER_TEXT_SQL_OUTLINE_H
#define OUTLIER_TEXT_SQL_OUTLINE_H

#include "base/task.h"
#include "text/sql_tokens.h"

enum { NO_TOKEN = -1 };

// The clauses in force at a token, each by the index of its keyword, or NO_TOKEN.
typedef struct {
  int select;
  int with;
  bool in_from; // a comma here is followed by a table
} SqlScope;

typedef struct {
  SqlToken token;
  SqlScope scope;    // just before the token
  int partner;       // of a parenthesis, the other one; else NO_TOKEN
  int window_clause; // of the keyword SELECT, its keyword WINDOW; else NO_TOKEN
} OutlineToken;

typedef struct {
  OutlineToken *tokens;
  int count;
} SqlOutline;

// Borrows the text. On failure the outline is empty. It is ended either way.
INTERNAL SqlOutline outline_begin(Task *task, const char *sql);
INTERNAL void outline_end(SqlOutline *outline);

// These take any index: outside the text they find TOKEN_END.
INTERNAL SqlToken outline_token(const SqlOutline *outline, int at);
INTERNAL bool outline_is_keyword(const SqlOutline *outline, int at, const char *keyword);
INTERNAL bool outline_is_mark(const SqlOutline *outline, int at, char mark);

// The index just past the parentheses that open at `at`; NO_TOKEN if none do.
INTERNAL int outline_skip_parentheses(const SqlOutline *outline, int at);

// A table or a view that a statement names.
typedef struct {
  SqlToken schema; // TOKEN_END if none is given
  SqlToken name;
  bool is_read, is_written;
} TableReference;

// True if a reference starts at this token. Common table expressions and table functions are not
// references, and nor are columns or aliases that share a table's name.
INTERNAL bool outline_table_at(Task *task, const SqlOutline *outline, int at,
                               TableReference *reference);

#endif
