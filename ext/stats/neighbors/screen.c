// The screen computes |x - y|^2 = |x|^2 + |y|^2 - 2 x.y in floats. The error of that is under
// (dimensions + 8) 2^-22 (|x|^2 + |y|^2). Overflow gives NaN or infinity, and a pair whose distance
// is NaN counts as near.
#include "stats/neighbors/screen.h"

#include "stats/scale.h"

// A bound is widened by these, to cover its own rounding and underflow as a float.
static const double BOUND_MARGIN = 1.00001, LEAST_BOUND = 1e-30;

void screen_begin(Screen *screen, const double *box, int dimensions) {
  double widest = 0;
  for (int d = 0; d < dimensions; d++) {
    screen->centre[d] = (box[d] + box[dimensions + d]) / 2;
    widest = max_real(widest, box[dimensions + d] - box[d]);
  }
  screen->dimensions = dimensions;
  screen->scale = scale_for(widest);
}

void tile_to_floats(const Screen *screen, const double *tile, FloatTile *out) {
  float norms[TILE] = {0};
  double scale = screen->scale;
  for (int d = 0; d < screen->dimensions; d++, tile += TILE) {
    double centre = screen->centre[d];
    for (int i = 0; i < TILE; i++) {
      float x = (float)((tile[i] - centre) * scale);
      out->coordinates[d][i] = x;
      norms[i] += x * x;
    }
  }
  float lowering = 1 - (float)(screen->dimensions + 8) * 0x1p-21F;
  for (int i = 0; i < TILE; i++) out->norms[i] = norms[i] * lowering;
}

VECTORIZED static uint32_t screen_with_vectors(const Screen *screen, const FloatTile *home,
                                               const double *bounds, const FloatTile *other) {
  enum { AT_ONCE = 4 }; // points of `other`, so that their sums run in parallel
  float limits[TILE];
  uint32_t near[TILE] = {0};
  for (int i = 0; i < TILE; i++) {
    double bound = bounds[i] * screen->scale * screen->scale;
    limits[i] = (float)(bound * BOUND_MARGIN + LEAST_BOUND) - home->norms[i];
  }
  for (int first = 0; first < TILE; first += AT_ONCE) {
    float dots[AT_ONCE][TILE];
    for (int j = 0; j < AT_ONCE; j++) {
      for (int i = 0; i < TILE; i++) {
        dots[j][i] = home->coordinates[0][i] * other->coordinates[0][first + j];
      }
    }
    for (int d = 1; d < screen->dimensions; d++) {
      for (int j = 0; j < AT_ONCE; j++) {
        float y = other->coordinates[d][first + j];
        for (int i = 0; i < TILE; i++) dots[j][i] += home->coordinates[d][i] * y;
      }
    }
    for (int j = 0; j < AT_ONCE; j++) {
      for (int i = 0; i < TILE; i++) {
        bool is_far = other->norms[first + j] - 2 * dots[j][i] > limits[i];
        near[i] |= !is_far;
      }
    }
  }
  uint32_t bits = 0;
  for (int i = 0; i < TILE; i++) bits |= near[i] << i;
  return bits;
}

// The clones of a VECTORIZED function must be static, or the library would export their resolver.
uint32_t screen_tiles(const Screen *screen, const FloatTile *home, const double *bounds,
                      const FloatTile *other) {
  return screen_with_vectors(screen, home, bounds, other);
}
