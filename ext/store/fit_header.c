#include "store/fit_header.h"

#include "sql/cell.h"

ByteWriter begin_fit(Task *task, FitKind kind, int detail, int64_t body_bytes) {
  ByteWriter writer = {.task = task};
  writer.bytes = task_alloc(task, FIT_HEADER_BYTES + body_bytes, 1);
  if (writer.bytes) writer.capacity = FIT_HEADER_BYTES + body_bytes;
  put_bytes(&writer, FIT_MAGIC, FIT_MAGIC_BYTES);
  put_unsigned(&writer, FIT_VERSION, 1);
  put_unsigned(&writer, kind, 1);
  put_unsigned(&writer, (uint64_t)detail, 2);
  return writer;
}

// 0 if the cell does not start as a fit does.
static int fit_format_version(Cell cell) {
  if (cell.type != SQLITE_BLOB || cell.length <= FIT_MAGIC_BYTES) return 0;
  if (memcmp(cell.bytes, FIT_MAGIC, FIT_MAGIC_BYTES) != 0) return 0;
  return (unsigned char)cell.bytes[FIT_MAGIC_BYTES];
}

bool refuse_later_format(Task *task, sqlite3_value *value, const char *noun) {
  int version = fit_format_version(cell_of(task, value));
  if (version <= FIT_VERSION) return false;
  task_fail(task, "the %s has format version %d, and this release reads up to %d; upgrade it", noun,
            version, FIT_VERSION);
  return true;
}

void refuse_fit(Task *task, sqlite3_value *value, const char *place, const char *makers) {
  Cell cell = cell_of(task, value);
  if (cell.type == SQLITE_NULL || refuse_later_format(task, value, "fit")) return;
  if (kind_is_sketch(open_fit(value).kind)) {
    task_fail(task, "%s must be a fit, not a sketch; make one with sketch_fit(sketch)", place);
  } else {
    task_fail(task, "%s must be a whole fit from %s, not %s", place, makers, cell_text(cell).text);
  }
}
