// SQLite's API and the standard headers that every file uses.
#ifndef OUTLIER_BASE_HOST_H
#define OUTLIER_BASE_HOST_H

// The wide sums, and NaN for a missing value, depend on IEEE arithmetic.
#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__) ||           \
    defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__)
#error "outlier gives wrong results under -ffast-math, and its parts such as -ffinite-math-only"
#endif

// As in SQLite, assertions are for test builds: we never abort someone's process.
#if !defined(OUTLIER_DEBUG) && !defined(NDEBUG)
#define NDEBUG 1
#endif

// SQLITE_CORE links to SQLite directly; without it, calls go through the host's table.
#ifdef SQLITE_CORE
#include "sqlite3.h"
#else
// SQLITE_OMIT_LOAD_EXTENSION describes the SQLite that the headers came with, which is not the one
// that will load us. Under it sqlite3ext.h would bypass the host's table.
#include "sqlite3.h"
#undef SQLITE_OMIT_LOAD_EXTENSION
#include "sqlite3ext.h"
#ifdef SQLITE_OMIT_LOAD_EXTENSION
#error "this sqlite3ext.h cannot build a loadable extension; use make, or SQLite's own headers"
#endif
SQLITE_EXTENSION_INIT3
#endif

#include <assert.h>
#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

// Marks a function shared between files. The amalgamation defines it as `static`, so that an app
// sees one symbol; for the same reason, file-level names are unique across ext/.
#ifndef INTERNAL
#define INTERNAL
#endif

// Keeps a rare or bulky path from slowing the hot function that calls it.
#ifdef __GNUC__
#define OUT_OF_LINE __attribute__((noinline))
#else
#define OUT_OF_LINE
#endif

// Compiles a function for wider vectors too, and picks one when the library loads. Its sums keep
// their order and no multiply-add is fused, so every version gives the same bits.
// The choice needs libgcc's __cpu_model: with clang, OUTLIER_HAS_CPU_MODEL says that it is linked.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__SANITIZE_THREAD__) &&                  \
    !defined(OUTLIER_BASELINE_CPU) && (!defined(__clang__) || defined(OUTLIER_HAS_CPU_MODEL))
#define VECTORIZED __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define VECTORIZED
#endif

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

static inline int64_t min_int(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t max_int(int64_t a, int64_t b) { return a > b ? a : b; }

// One instruction each, where fmin() and fmax() are calls. With a NaN they return b.
static inline double min_real(double a, double b) { return a < b ? a : b; }
static inline double max_real(double a, double b) { return a > b ? a : b; }

#endif
