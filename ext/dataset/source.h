// A table or view that the user named, and what its schema says of its columns.
#ifndef OUTLIER_DATASET_SOURCE_H
#define OUTLIER_DATASET_SOURCE_H

#include "sql/cell.h"

typedef enum { AFFINITY_NONE, AFFINITY_TEXT, AFFINITY_NUMBER, AFFINITY_REAL } Affinity;

typedef struct {
  char *name;
  Affinity affinity;
  int key_position;    // in the primary key, from 1; 0 if it is not part of it
  char *key_collation; // of the primary key's index, which may differ from the column's; or NULL
  bool is_foreign, is_not_null;
  bool is_generated; // or a virtual table's hidden column
  bool is_rowid;     // the rowid itself, or the INTEGER PRIMARY KEY that stands for it
} SourceColumn;

enum { NO_COLUMN = -1, MAX_KEY_COLUMNS = 16 };

typedef struct {
  int count;
  int *columns; // for sqlite3_free()
} ColumnList;

typedef struct {
  char *schema, *name; // the name as the user gave it
  char *sql;           // both, quoted
  bool is_view;
  bool is_stored;           // an ordinary table, not a view or a virtual one
  bool has_conflict_clause; // some constraint says ON CONFLICT
  int count;                // of the declared columns
  int rowid;                // `count`, as the rowid is listed after them; or NO_COLUMN
  SourceColumn *columns;
  ColumnList primary_key;
} Source;

// Splits `t` or `schema.t`. *schema is NULL if none is given. Both are for sqlite3_free().
INTERNAL void read_table_name(Task *task, sqlite3_value *value, const char *role, char **schema,
                              char **name);

// `role` is the argument's name, for messages. A source is closed whether or not it opened.
INTERNAL bool source_open(Task *task, Source *source, sqlite3_value *value, const char *role);
// With no `schema`, the name is looked for as SQL would.
INTERNAL bool source_open_named(Task *task, Source *source, const char *schema, const char *name);
INTERNAL void source_close(Source *source);

// A statement that reads a user's view starts so, and is checked for first: the view may call us.
#define NESTED_SELECT "SELECT /* outlier */ "
INTERNAL void check_nesting(Task *task);

// rowid and its synonyms, ending in NULL.
INTERNAL const char *const *rowid_names(void);

// The declared column of exactly this name, in any letter case; or NO_COLUMN.
INTERNAL int source_declared_column(const Source *source, const char *name);

// Whether it has a rowid that no INTEGER PRIMARY KEY stands for. VACUUM may renumber such rows.
static inline bool has_bare_rowid(const Source *source) {
  bool has_alias =
      source->primary_key.count == 1 && source->columns[source->primary_key.columns[0]].is_rowid;
  return source->rowid != NO_COLUMN && !has_alias;
}

// What SQLite finds a row by: the rowid, or else the primary key. The list is the source's own, and
// is empty if there is neither.
INTERNAL ColumnList source_address(Source *source);

#endif
