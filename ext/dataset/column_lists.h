// Columns of a source as users name them in arguments, and as our own SQL names them.
#ifndef OUTLIER_DATASET_COLUMN_LISTS_H
#define OUTLIER_DATASET_COLUMN_LISTS_H

#include "dataset/source.h"

// NO_COLUMN if there is none; source_column() then fails too.
INTERNAL int source_find_column(const Source *source, const char *name);
INTERNAL int source_column(Task *task, const Source *source, const char *name);

// A comma-separated list of names. NULL gives none.
INTERNAL ColumnList source_columns(Task *task, const Source *source, const char *list);

// The columns that an argument names; a null pointer, like SQL's NULL, gives none.
INTERNAL ColumnList argument_columns(Task *task, const Source *source, sqlite3_value *list);

INTERNAL void column_list_add(Task *task, ColumnList *list, int column);
INTERNAL void column_list_add_all(Task *task, ColumnList *list, ColumnList more);
INTERNAL bool column_list_has(ColumnList list, int column);

// Whether the columns are the rowid, or those of the primary key in any order.
INTERNAL bool is_unique_key(const Source *source, ColumnList key);

// Fails with "SOURCE PROBLEM NAME; its columns are: ...". `name` may be NULL.
INTERNAL void fail_listing_columns(Task *task, const Source *source, const char *problem,
                                   const char *name);

// Appends `s."a", s."b"`, after a comma unless the SQL ends in a space or a parenthesis. With the
// table's alias, a name that is gone is an error; alone in double quotes, it would be a string.
INTERNAL void append_columns(sqlite3_str *sql, const Source *source, ColumnList list);

// Appends `s."a" = ?1 AND s."b" = ?2` for the rowid or the primary key, as their index compares.
INTERNAL void append_key_match(sqlite3_str *sql, const Source *source, ColumnList key);
INTERNAL void append_key_term(sqlite3_str *sql, const Source *source, ColumnList key, int position,
                              const char *comparison);

// A SELECT of some columns: from the row whose `key` is bound from ?1 on, or from ALL_ROWS.
#define ALL_ROWS ((ColumnList){0})
INTERNAL sqlite3_stmt *prepare_row_reader(Task *task, const Source *source, ColumnList columns,
                                          ColumnList key);

#endif
