// Writing and reading stored bytes: little-endian integers and IEEE 754 doubles, which are the same
// on every platform. In both directions an error sticks, so a run of calls needs one check.
#ifndef OUTLIER_STORE_BYTES_H
#define OUTLIER_STORE_BYTES_H

#include "base/task.h"

enum { DOUBLE_BYTES = 8 };

// Starts as (ByteWriter){.task = task}. A failure is left in the task.
typedef struct {
  Task *task;
  unsigned char *bytes;
  int64_t length, capacity;
} ByteWriter;

INTERNAL void put_bytes(ByteWriter *writer, const void *bytes, int64_t length);
INTERNAL void put_unsigned(ByteWriter *writer, uint64_t value, int size); // `size` bytes, up to 8
INTERNAL void put_double(ByteWriter *writer, double x);
INTERNAL void put_doubles(ByteWriter *writer, const double *values, int64_t count);

// Ends the writer. Its bytes become the result, as a BLOB, unless the task has failed.
INTERNAL void result_written_bytes(sqlite3_context *context, ByteWriter *writer);

// Starts as (ByteReader){.next = bytes, .left = length}, and borrows the bytes.
typedef struct {
  const unsigned char *next;
  int64_t left;
  bool overrun; // a read went past the end
} ByteReader;

// True if every byte was read, and no more.
static inline bool reader_is_at_end(const ByteReader *reader) {
  return reader->left == 0 && !reader->overrun;
}

// The next `length` bytes, or NULL if there are fewer.
static inline const unsigned char *take_bytes(ByteReader *reader, int64_t length) {
  assert(length >= 0);
  if (length > reader->left) {
    reader->overrun = true;
    return NULL;
  }
  const unsigned char *bytes = reader->next;
  reader->next += length;
  reader->left -= length;
  return bytes;
}

// An integer of `size` bytes, up to 8. Past the end it is 0.
static inline uint64_t take_unsigned(ByteReader *reader, int size) {
  const unsigned char *bytes = take_bytes(reader, size);
  uint64_t value = 0;
  for (int i = 0; bytes && i < size; i++) value |= (uint64_t)bytes[i] << (8 * i);
  return value;
}

static inline double double_from_bytes(const unsigned char *bytes) {
  // Compilers make one load of this on a little-endian machine.
  uint64_t bits = (uint64_t)bytes[0] | (uint64_t)bytes[1] << 8 | (uint64_t)bytes[2] << 16 |
                  (uint64_t)bytes[3] << 24 | (uint64_t)bytes[4] << 32 | (uint64_t)bytes[5] << 40 |
                  (uint64_t)bytes[6] << 48 | (uint64_t)bytes[7] << 56;
  double x;
  memcpy(&x, &bits, sizeof x);
  return x;
}

// Past the end a double is NaN.
static inline double take_double(ByteReader *reader) {
  const unsigned char *bytes = take_bytes(reader, DOUBLE_BYTES);
  return bytes ? double_from_bytes(bytes) : NAN;
}

static inline void take_doubles(ByteReader *reader, double *out, int64_t count) {
  const unsigned char *bytes = take_bytes(reader, count * DOUBLE_BYTES);
  for (int64_t i = 0; i < count; i++) {
    out[i] = bytes ? double_from_bytes(bytes + i * DOUBLE_BYTES) : NAN;
  }
}

#endif
