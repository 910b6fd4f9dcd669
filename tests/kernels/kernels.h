// Tests of the mathematics that SQL cannot reach alone. Each file has one test_...() function,
// which main.c calls.
#ifndef OUTLIER_TESTS_KERNELS_H
#define OUTLIER_TESTS_KERNELS_H

#include "base/random.h"

// The tolerance is relative to the expected value, or to 1 if that is smaller.
void expect_near(const char *name, double found, double expected, double tolerance);
void expect_true(const char *name, bool holds);

// Uniform from -1 to 1, in the arena.
double *random_values(Task *task, Random *random, int64_t count);

typedef void KernelTest(Task *task, Random *random);
KernelTest test_linear, test_order, test_distributions, test_ellipsoid, test_gaussian, test_series,
    test_features, test_relations;

#endif
