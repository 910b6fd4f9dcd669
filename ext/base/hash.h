// Mixing bits, for hash tables and for random numbers.
#ifndef OUTLIER_BASE_HASH_H
#define OUTLIER_BASE_HASH_H

#include "base/host.h"

// SplitMix64's step (Steele, Lea and Flood, 2014): a bijection that stirs every bit.
static inline uint64_t hash_mix(uint64_t bits) {
  bits += UINT64_C(0x9E3779B97F4A7C15);
  bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
  bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
  return bits ^ bits >> 31;
}

// A step of FNV-1a, for text that is hashed a byte at a time. hash_mix() should end it.
static inline uint64_t hash_add_byte(uint64_t hash, int byte) {
  return (hash ^ (unsigned char)byte) * UINT64_C(0x100000001B3);
}

// Faster, but it differs between byte orders, so it is never stored.
static inline uint64_t hash_bytes(uint64_t hash, const void *memory, size_t length) {
  const unsigned char *bytes = memory;
  uint64_t word;
  for (; length >= sizeof word; length -= sizeof word, bytes += sizeof word) {
    memcpy(&word, bytes, sizeof word);
    hash = hash_mix(hash ^ word);
  }
  for (word = length; length > 0; length--) word = word << 8 | bytes[length - 1];
  return hash_mix(hash ^ word);
}

#endif
