// Handing written bytes to SQLite.
#ifndef OUTLIER_STORE_BYTES_H
#define OUTLIER_STORE_BYTES_H

#include "base/byte_stream.h"

// Ends the writer. Its bytes become the result, as a BLOB, unless the task has failed.
static inline void result_written_bytes(sqlite3_context *context, ByteWriter *writer) {
  if (task_ok(writer->task)) {
    sqlite3_result_blob64(context, writer->bytes, (uint64_t)writer->length, sqlite3_free);
  } else {
    sqlite3_free(writer->bytes);
  }
  *writer = (ByteWriter){.task = writer->task};
}

#endif
