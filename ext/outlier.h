// outlier: find, repair and plot outliers from SQL.
#ifndef OUTLIER_H
#define OUTLIER_H

#include "sqlite3.h"

#define OUTLIER_VERSION "0.3.0"

#ifndef OUTLIER_API
#define OUTLIER_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

// Adds the functions to a connection and returns an SQLite result code. Call it as
// sqlite3_outlier_init(db, 0, 0), or hand it to sqlite3_auto_extension(). On failure a non-null
// `error` may receive a message, to be released with sqlite3_free().
OUTLIER_API int sqlite3_outlier_init(sqlite3 *db, char **error, const sqlite3_api_routines *api);

#ifdef __cplusplus
}
#endif

#endif
