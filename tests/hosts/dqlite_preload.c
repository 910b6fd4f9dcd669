// Under LD_PRELOAD, adds the extension to every connection that the process opens.
#include "outlier.h"

#include <sqlite3.h>

__attribute__((constructor)) static void add_outlier(void) {
  sqlite3_auto_extension((void (*)(void))sqlite3_outlier_init);
}
