// Gaussian elimination with pivoting, a row at a time.
#include "stats/robust/elemental.h"

// A row depends on those taken if no free direction changes its fitted value by more than this.
static const double LEAST_ELEMENTAL_PIVOT = 1e-9;

static double *directions_at(const ElementalFit *fit, int place) {
  return fit->directions + (ptrdiff_t)place * fit->rows->design.width;
}

void elemental_begin(ElementalFit *fit, const RobustRows *rows, double *workspace) {
  int width = rows->design.width;
  fit->rows = rows;
  fit->directions = workspace;
  fit->free_count = 0;
  memset(workspace, 0, (size_t)width * width * sizeof(double));
  for (int place = 0; place < width; place++) {
    fit->coefficients[place] = 0;
    if (rows->kept.is_kept[place]) directions_at(fit, place)[fit->free_count++] = 1;
  }
}

// Returns a row's residual, and fills `effects` with how each direction changes its fitted value.
static double probe_row(const ElementalFit *fit, int32_t position, double *restrict effects) {
  const DesignMatrix *design = &fit->rows->design;
  double residual = fit->rows->response[position] - fit->coefficients[0];
  for (int k = 0; k < fit->free_count; k++) effects[k] = directions_at(fit, 0)[k];
  for (int j = 1; j < design->numeric_count; j++) {
    int place = design->numeric[j].place;
    double value = design->numeric[j].values[position];
    residual -= fit->coefficients[place] * value;
    for (int k = 0; k < fit->free_count; k++) effects[k] += directions_at(fit, place)[k] * value;
  }
  for (int j = 0; j < design->strata.category_count; j++) {
    int place = stratum_places(&design->strata, design->strata.stratum_of[position])[j];
    if (place == 0) continue;
    residual -= fit->coefficients[place];
    for (int k = 0; k < fit->free_count; k++) effects[k] += directions_at(fit, place)[k];
  }
  return residual;
}

bool elemental_offer(ElementalFit *fit, int32_t position) {
  assert(fit->free_count > 0);
  double effects[MAX_PLACES];
  double residual = probe_row(fit, position, effects);
  int pivot = -1;
  double largest = 0;
  for (int k = 0; k < fit->free_count; k++) {
    double size = fabs(effects[k]);
    pivot = size > largest ? k : pivot;
    largest = max_real(size, largest);
  }
  if (pivot < 0 || largest <= LEAST_ELEMENTAL_PIVOT) return false;

  // Move along the pivot's direction to fit the row, and take its effect out of the others.
  // The last direction then takes the pivot's slot.
  double inverse_pivot = 1 / effects[pivot];
  int last = --fit->free_count;
  effects[pivot] = effects[last];
  for (int place = 0; place < fit->rows->design.width; place++) {
    double *directions = directions_at(fit, place);
    double multiple = directions[pivot] * inverse_pivot;
    directions[pivot] = directions[last];
    if (multiple == 0) continue;
    fit->coefficients[place] += multiple * residual;
    for (int k = 0; k < last; k++) directions[k] -= multiple * effects[k];
  }
  return true;
}
