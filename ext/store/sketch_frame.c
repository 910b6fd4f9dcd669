// The counts and the checksum around every sketch.
#include "base/hash.h"
#include "sql/cell.h"
#include "store/sketch_bytes.h"

static uint64_t sketch_checksum(const unsigned char *bytes, int64_t length) {
  uint64_t hash = UINT64_C(0xCBF29CE484222325); // where FNV-1a starts
  for (int64_t i = 0; i < length; i++) hash = hash_add_byte(hash, bytes[i]);
  return hash & UINT32_MAX;
}

ByteWriter begin_sketch(Task *task, SketchHeader header, int64_t body_bytes) {
  int64_t after_header = SKETCH_FRAME_BYTES - FIT_HEADER_BYTES + body_bytes;
  ByteWriter writer = begin_fit(task, header.kind, header.width, after_header);
  put_unsigned(&writer, (uint64_t)header.n, SKETCH_COUNT_BYTES);
  put_unsigned(&writer, (uint64_t)header.missing, SKETCH_COUNT_BYTES);
  return writer;
}

void result_written_sketch(sqlite3_context *context, ByteWriter *writer) {
  put_unsigned(writer, sketch_checksum(writer->bytes, writer->length), SKETCH_CHECKSUM_BYTES);
  result_written_bytes(context, writer);
}

static void fail_damaged_sketch(Task *task) {
  task_fail(task, "the sketch is damaged or cut short; make it again from its rows");
}

static void refuse_sketch(Task *task, sqlite3_value *value, StoredFit stored) {
  if (sqlite3_value_type(value) == SQLITE_NULL || refuse_later_format(task, value, "sketch"))
    return;
  bool is_fit = stored.kind != FIT_NONE && stored.kind < FIT_COLUMN_SKETCH;
  CellText shown = cell_text(cell_of(task, value));
  task_fail(task,
            "the first argument must be a sketch from column_sketch(x) or ols_sketch(y, x1, "
            "...), not %s",
            is_fit ? "a fit" : shown.text);
}

static bool checksum_is_right(sqlite3_value *value) {
  int64_t length = sqlite3_value_bytes(value);
  if (length < SKETCH_FRAME_BYTES) return false;
  const unsigned char *bytes = sqlite3_value_blob(value);
  int64_t covered = length - SKETCH_CHECKSUM_BYTES;
  ByteReader end = {.next = bytes + covered, .left = SKETCH_CHECKSUM_BYTES};
  return take_unsigned(&end, SKETCH_CHECKSUM_BYTES) == sketch_checksum(bytes, covered);
}

bool open_sketch(Task *task, sqlite3_value *value, StoredSketch *out) {
  StoredFit stored = open_fit(value);
  if (!kind_is_sketch(stored.kind)) {
    refuse_sketch(task, value, stored);
    return false;
  }
  ByteReader *body = &stored.body;
  int greatest_width = stored.kind == FIT_OLS_SKETCH ? MAX_MODEL_COLUMNS + 1 : 1;
  reader_require(body, checksum_is_right(value));
  reader_require(body, stored.detail >= 1 && stored.detail <= greatest_width);
  int64_t n = take_count(body, SKETCH_COUNT_BYTES, 0, MAX_SKETCH_ROWS);
  int64_t missing = take_count(body, SKETCH_COUNT_BYTES, 0, MAX_SKETCH_ROWS - n);
  if (body->failed) {
    fail_damaged_sketch(task);
    return false;
  }
  body->left -= SKETCH_CHECKSUM_BYTES;
  *out = (StoredSketch){{stored.kind, stored.detail, n, missing}, *body};
  return true;
}

bool close_sketch(Task *task, const StoredSketch *stored) {
  if (!reader_is_at_end(&stored->body)) fail_damaged_sketch(task);
  return task_ok(task);
}
