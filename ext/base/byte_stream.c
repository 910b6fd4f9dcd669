#include "base/byte_stream.h"

// Every NaN is written as this one, since processors differ in the ones that they make.
static const uint64_t STORED_NAN = UINT64_C(0x7FF8000000000000);

// Adds `length` bytes for the caller to fill. NULL on failure.
static unsigned char *extend_bytes(ByteWriter *writer, int64_t length) {
  int64_t needed = writer->length + length;
  unsigned char *bytes = task_reserve(writer->task, writer->bytes, &writer->capacity, needed, 1);
  if (!bytes) return NULL;
  unsigned char *added = bytes + writer->length;
  writer->bytes = bytes;
  writer->length = needed;
  return added;
}

void put_bytes(ByteWriter *writer, const void *bytes, int64_t length) {
  unsigned char *added = extend_bytes(writer, length);
  if (added) memcpy(added, bytes, (size_t)length);
}

static inline void unsigned_to_bytes(uint64_t value, unsigned char *bytes, int size) {
  for (int i = 0; i < size; i++) bytes[i] = (unsigned char)(value >> (8 * i));
}

void put_unsigned(ByteWriter *writer, uint64_t value, int size) {
  assert(size == 8 || value >> (8 * size) == 0);
  unsigned char *added = extend_bytes(writer, size);
  if (added) unsigned_to_bytes(value, added, size);
}

void put_varint(ByteWriter *writer, uint64_t value) {
  unsigned char *added = extend_bytes(writer, varint_bytes(value));
  if (added) varint_to_bytes(added, value);
}

void put_doubles(ByteWriter *writer, const double *values, int64_t count) {
  unsigned char *added = extend_bytes(writer, count * DOUBLE_BYTES);
  for (int64_t i = 0; added && i < count; i++) {
    uint64_t bits = STORED_NAN;
    if (!isnan(values[i])) memcpy(&bits, &values[i], sizeof bits);
    unsigned_to_bytes(bits, added + i * DOUBLE_BYTES, DOUBLE_BYTES);
  }
}

void put_double(ByteWriter *writer, double x) { put_doubles(writer, &x, 1); }
