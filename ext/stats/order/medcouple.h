// The medcouple of Brys, Hubert and Struyf (2004), a robust skewness, as robustbase's mc().
#ifndef OUTLIER_STATS_ORDER_MEDCOUPLE_H
#define OUTLIER_STATS_ORDER_MEDCOUPLE_H

#include "stats/order/sample.h"

INTERNAL double sample_medcouple(Sample *sample);

#endif
