// A table or view that the user named, and its columns.
#ifndef OUTLIER_DATASET_SOURCE_H
#define OUTLIER_DATASET_SOURCE_H

#include "sql/cell.h"

typedef enum { AFFINITY_NONE, AFFINITY_TEXT, AFFINITY_NUMBER } Affinity;

typedef struct {
  char *name;
  Affinity affinity;
  bool is_primary, is_foreign;
  bool is_generated; // or a virtual table's hidden column
  bool is_rowid;     // the rowid itself, or its INTEGER PRIMARY KEY
} SourceColumn;

enum { NO_COLUMN = -1 };

typedef struct {
  char *schema, *name; // the name as the user gave it
  char *sql;           // both, quoted
  bool is_view;
  bool is_stored;             // an ordinary table, not a view or a virtual one
  bool may_resolve_conflicts; // its definition has the word CONFLICT
  int count;                  // of the declared columns
  int rowid;                  // `count`, as the rowid is listed after them; or NO_COLUMN
  SourceColumn *columns;
} Source;

typedef struct {
  int count;
  int *columns; // for sqlite3_free()
} ColumnList;

// Splits `t` or `schema.t`. *schema is NULL if none is given. Both are for sqlite3_free().
INTERNAL void read_table_name(Task *task, sqlite3_value *value, const char *role, char **schema,
                              char **name);

// `role` is the argument's name, for messages. A source is closed whether or not it opened.
INTERNAL bool source_open(Task *task, Source *source, sqlite3_value *value, const char *role);
INTERNAL void source_close(Source *source);

// NO_COLUMN if there is none; source_column() then fails too.
INTERNAL int source_find_column(const Source *source, const char *name);
INTERNAL int source_column(Task *task, const Source *source, const char *name);

// A comma-separated list, or a single name. SQL's NULL, like a null pointer, gives none.
INTERNAL ColumnList source_columns(Task *task, const Source *source, sqlite3_value *list);
INTERNAL int source_one_column(Task *task, const Source *source, sqlite3_value *name,
                               const char *role);

// The rowid, else a primary key of one column, else NO_COLUMN.
INTERNAL int source_default_key(const Source *source);

// Fails with a message that ends in the list of columns.
INTERNAL void fail_listing_columns(Task *task, const Source *source, const char *problem,
                                   const char *name);

#endif
