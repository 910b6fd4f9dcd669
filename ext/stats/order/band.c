#include "stats/order/band.h"

#include "base/hash.h"

enum { BAND_PROBES = 4096, BAND_STRETCH = 1024 };

// Four standard errors either side of the share, in a sample spread over the array.
static Band guess_band(Task *task, const double *values, int64_t rows, double share,
                       double *probes) {
  int64_t stride = rows / BAND_PROBES, count = 0;
  for (int64_t i = 0; i < BAND_PROBES; i++) {
    probes[count] = values[i * stride + (int64_t)(hash_mix((uint64_t)i) % (uint64_t)stride)];
    count += isfinite(probes[count]) != 0;
  }
  double middle = share * (double)count, margin = 2 + 4 * sqrt(middle * (1 - share));
  int64_t low = (int64_t)floor(middle - margin), high = (int64_t)(middle + margin);
  Selection selection;
  selection_begin(&selection, task, probes, count);
  return (Band){.low = low >= 0 ? selection_at(&selection, low) : -DBL_MAX,
                .high = high < count ? selection_at(&selection, high) : DBL_MAX};
}

Band band_gather(Task *task, const double *values, int64_t rows, double share, double *inner) {
  Band band = guess_band(task, values, rows, share, inner);
  double low = band.low, high = band.high;
  int64_t kept = 0;
  for (int64_t begin = 0; begin < rows; begin += BAND_STRETCH) {
    if (kept + BAND_STRETCH > band_room(rows) || !task_tick(task, BAND_STRETCH)) return (Band){0};
    int64_t end = min_int(rows, begin + BAND_STRETCH), first_kept = kept;
    for (int64_t i = begin; i < end; i++) {
      double x = values[i];
      band.first += (x < low) & (x >= -DBL_MAX);
      inner[kept] = x;
      kept += (x >= low) & (x <= high);
    }
    int64_t end_kept = kept;
    kept = first_kept;
    for (int64_t i = first_kept; i < end_kept; i++) {
      double x = inner[i];
      band.inner_first += x <= low;
      inner[kept] = x;
      kept += (x > low) & (x < high);
    }
    band.end += end_kept - first_kept;
  }
  band.inner_first += band.first;
  band.inner_end = band.inner_first + kept;
  band.end += band.first;
  return band;
}
