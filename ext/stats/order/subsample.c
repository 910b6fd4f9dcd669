#include "stats/order/subsample.h"

void subsample_omit(Subsample *subsample, Span ranks) {
  if (span_size(ranks) <= 0) return;
  assert(subsample->omission_count < MAX_OMISSIONS);
  Span *omissions = subsample->omissions;

  // The omissions from `first` up to `last` overlap the new one, and are merged with it.
  int first = 0;
  while (first < subsample->omission_count && omissions[first].end <= ranks.begin) first++;
  int last = first;
  for (; last < subsample->omission_count && omissions[last].begin < ranks.end; last++) {
    ranks.begin = min_int(ranks.begin, omissions[last].begin);
    ranks.end = max_int(ranks.end, omissions[last].end);
    subsample->count += span_size(omissions[last]);
  }

  int later = subsample->omission_count - last;
  memmove(omissions + first + 1, omissions + last, (size_t)later * sizeof(Span));
  omissions[first] = ranks;
  subsample->omission_count = first + 1 + later;
  subsample->count -= span_size(ranks);
}

static int64_t subsample_count_below(const Subsample *subsample, double x) {
  int64_t rank = sample_count_below(subsample->sample, x);
  int64_t omitted = 0;
  for (int i = 0; i < subsample->omission_count; i++) {
    Span omission = subsample->omissions[i];
    omitted += max_int(0, min_int(rank, omission.end) - omission.begin);
  }
  return rank - omitted;
}

int64_t tail_count_beyond(Tail tail, double x) {
  if (tail.sign < 0) return subsample_count_below(tail.values, -x);
  return tail.values->count - subsample_count_below(tail.values, next_above(x));
}

double tail_next_beyond(Tail tail, double x) {
  int64_t beyond = tail_count_beyond(tail, x);
  return beyond > 0 ? tail_at(tail, beyond - 1) : NAN;
}

double tail_last_within(Tail tail, double x) {
  int64_t beyond = tail_count_beyond(tail, x);
  return beyond < tail.values->count ? tail_at(tail, beyond) : NAN;
}

Span tail_ranks_beyond(Tail tail, double x) {
  Sample *sample = tail.values->sample;
  if (tail.sign < 0) return (Span){0, sample_count_below(sample, -x)};
  return (Span){sample_count_below(sample, next_above(x)), sample->count};
}
