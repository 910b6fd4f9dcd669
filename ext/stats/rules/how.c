#include "stats/rules/how.h"

static double take_inlier_mean(const Fit *fit, Side side) {
  (void)side;
  return fit->inlier_mean;
}

static double take_mean(const Fit *fit, Side side) {
  (void)side;
  return fit->mean;
}

static double take_median(const Fit *fit, Side side) {
  (void)side;
  return fit->median;
}

static double take_fence(const Fit *fit, Side side) {
  return side == SIDE_LOW ? fit->fences.low : fit->fences.high;
}

static double take_percentile(const Fit *fit, Side side) {
  return side == SIDE_LOW ? fit->p05 : fit->p95;
}

static double take_previous(Surroundings around) {
  return isnan(around.before) ? around.after : around.before;
}

static double interpolate(Surroundings around) {
  if (isnan(around.before) || isnan(around.after)) return take_previous(around);
  double rise = around.after - around.before;
  if (isfinite(rise)) return around.before + rise * around.share;
  return around.before * (1 - around.share) + around.after * around.share;
}

static const HowKind HOW_KINDS[] = {
    {"inlier_mean", FROM_STATISTICS, .from_fit = take_inlier_mean},
    {"mean", FROM_STATISTICS, .from_fit = take_mean},
    {"median", FROM_STATISTICS, .from_fit = take_median},
    {"null", FROM_NOTHING, .suits_levels = true},
    {"clip", FROM_FENCES, .needs_side = true, .from_fit = take_fence},
    {"cap", FROM_STATISTICS, .needs_side = true, .from_fit = take_percentile},
    {"previous", FROM_NEIGHBORS, .suits_levels = true, .from_neighbors = take_previous},
    {"linear", FROM_NEIGHBORS, .from_neighbors = interpolate},
    {"mode", FROM_FREQUENCIES, .suits_levels = true},
    {"model", FROM_MODEL, .suits_levels = true},
};

const HowKind *how_kind_at(int index) {
  return index < COUNT_OF(HOW_KINDS) ? &HOW_KINDS[index] : NULL;
}

How how_named(const char *name) {
  const HowKind *kind = HOW_KINDS;
  while (strcmp(kind->name, name) != 0) kind++;
  return (How){.kind = kind};
}

How how_of_number(double number) {
  static const HowKind given = {.basis = FROM_USER};
  return (How){&given, number};
}

double fit_replacement(const Fit *fit, How how, Side side) {
  if (how.kind->basis == FROM_USER) return how.number;
  return how.kind->from_fit ? how.kind->from_fit(fit, side) : NAN;
}
