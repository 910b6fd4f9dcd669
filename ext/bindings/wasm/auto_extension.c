// SQLite's WASM build calls this once as it starts, and every connection then has the functions.
#include "outlier.h"

int sqlite3_wasm_extra_init(const char *unused) {
  (void)unused;
  return sqlite3_auto_extension((void (*)(void))sqlite3_outlier_init);
}
