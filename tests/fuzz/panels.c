// The SVG that plot_grid() is given. Each input is also tried as the inside of a sound picture.
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const char *const queries[] = {
      "SELECT plot_grid(?2) NOT LIKE '%<script%'",
      "SELECT plot_grid('<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"1\" height=\"1\">' || "
      "?2 || '</svg>') NOT LIKE '%<script%'",
      NULL};
  return fuzz_queries("", queries, data, size);
}
