// Writing and reading stored bytes: little-endian integers and IEEE 754 doubles, which are the same
// on every platform. In both directions an error sticks, so a run of calls needs one check.
#ifndef OUTLIER_BASE_BYTE_STREAM_H
#define OUTLIER_BASE_BYTE_STREAM_H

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

// A varint holds seven bits in each byte, the lowest first. A byte's high bit is set if more
// follow.
enum { VARINT_BITS = 7, VARINT_MORE = 1 << VARINT_BITS };

static inline int varint_bytes(uint64_t value) {
  int bytes = 1;
  for (; value >= VARINT_MORE; value >>= VARINT_BITS) bytes++;
  return bytes;
}

// Returns the end of what it wrote.
static inline unsigned char *varint_to_bytes(unsigned char *out, uint64_t value) {
  for (; value >= VARINT_MORE; value >>= VARINT_BITS) {
    *out++ = (unsigned char)(VARINT_MORE + value % VARINT_MORE);
  }
  *out++ = (unsigned char)value;
  return out;
}

INTERNAL void put_varint(ByteWriter *writer, uint64_t value);

// Starts as (ByteReader){.next = bytes, .left = length}, and borrows the bytes.
typedef struct {
  const unsigned char *next;
  int64_t left;
  bool failed; // a read went past the end, or met a value that it must not
} ByteReader;

// True if every byte was read, and nothing failed.
static inline bool reader_is_at_end(const ByteReader *reader) {
  return reader->left == 0 && !reader->failed;
}

// The next `length` bytes, or NULL if there are fewer.
static inline const unsigned char *take_bytes(ByteReader *reader, int64_t length) {
  assert(length >= 0);
  if (length > reader->left) {
    reader->failed = true;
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

// Fails the reader unless the condition holds. Returns whether the reader is still sound.
static inline bool reader_require(ByteReader *reader, bool condition) {
  if (!condition) reader->failed = true;
  return !reader->failed;
}

// Fails the reader for a varint of more than 64 bits.
static inline uint64_t take_varint(ByteReader *reader) {
  uint64_t value = 0;
  for (int shift = 0; shift < 64; shift += VARINT_BITS) {
    uint64_t byte = take_unsigned(reader, 1);
    uint64_t bits = byte % VARINT_MORE;
    if (bits > UINT64_MAX >> shift) break;
    value |= bits << shift;
    if (byte < VARINT_MORE) return value;
  }
  reader->failed = true;
  return 0;
}

// These two fail the reader for a value out of bounds, and then give `least`.
static inline int64_t take_count(ByteReader *reader, int size, int64_t least, int64_t greatest) {
  assert(size < 8);
  int64_t count = (int64_t)take_unsigned(reader, size);
  return reader_require(reader, count >= least && count <= greatest) ? count : least;
}

static inline double take_bounded(ByteReader *reader, double least, double greatest) {
  double x = take_double(reader);
  return reader_require(reader, x >= least && x <= greatest) ? x : least;
}

#endif
