// SQL text, cut into tokens where SQLite cuts it, and also within an operator or after the x of a
// BLOB. Any text is safe to read, but the tokens are meant for text that SQLite accepts.
#ifndef OUTLIER_TEXT_SQL_TOKENS_H
#define OUTLIER_TEXT_SQL_TOKENS_H

#include "base/host.h"

typedef enum {
  TOKEN_END,         // the end of the text
  TOKEN_WORD,        // a keyword or a bare name
  TOKEN_QUOTED_NAME, // "name", `name` or [name]
  TOKEN_STRING,      // 'text', which SQLite takes for a name wherever only a name may stand
  TOKEN_NUMBER,
  TOKEN_PARAMETER,   // ?, ?1, :name, @name or $name
  TOKEN_PUNCTUATION, // any other character
  TOKEN_UNCLOSED     // a quote that runs to the end of the text
} SqlTokenKind;

typedef struct {
  SqlTokenKind kind;
  int length;
  const char *text; // points into the SQL, quotes and all
} SqlToken;

// Skips white space and comments, reads one token, and moves *cursor past it. The text ends at its
// first NUL, where every further call gives TOKEN_END.
INTERNAL SqlToken sql_next_token(const char **cursor);

// True if the token is this word, in any letter case and not in quotes. Many of SQLite's keywords
// may also be bare names, which only their neighbours tell apart.
INTERNAL bool sql_token_is_keyword(SqlToken token, const char *keyword);

// True if the token is this single character of punctuation.
INTERNAL bool sql_token_is_mark(SqlToken token, char mark);

// True for a word, a quoted name and a string.
INTERNAL bool sql_token_can_be_name(SqlToken token);

// True if the token spells `name`, bare or in any of the four kinds of quote. As in SQLite, the
// case of ASCII letters does not matter.
INTERNAL bool sql_token_is_name(SqlToken token, const char *name);

// Writes the name that the token spells, without its quotes and with a final NUL, into `name`,
// which has room for token.length + 1 bytes. Returns the name's length.
INTERNAL int sql_token_copy_name(SqlToken token, char *name);

#endif
