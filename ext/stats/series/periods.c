// The candidates are the calendar's periods and the peaks of the autocorrelation. They are tried
// from the shortest up, each on what the cycles before it leave.
#include "stats/series/periods.h"

#include "stats/series/autocorrelation.h"
#include "stats/series/cycle.h"

enum { MAX_CANDIDATES = 24 };

enum { FEWEST_PART_READINGS = 8192, FEWEST_PART_TURNS = 12, TRIAL_READINGS = 65536 };

// Two cycles, give or take a leap day.
#define FEWEST_CYCLES 1.95

// Periods within this share of each other are taken to be the same.
#define SAME_PERIOD 0.02

// The evidence that a cycle needs. A peak needs more, as it was picked for fitting well.
#define CALENDAR_EVIDENCE 4
#define PEAK_EVIDENCE 25

// A faint cycle helps to predict, but may be chance. One is named only with this much evidence.
#define NAMING_EVIDENCE 12

typedef struct {
  double period, least_evidence;
  bool is_tried;
} Candidate;

typedef struct {
  Series rest; // the series less the cycles so far
  double *values, *seasonal;
  bool are_cleaned;
  Cycles cycles;
  double widest_swing;
  Candidate candidates[MAX_CANDIDATES];
  int candidate_count;
} CycleSearch;

static CycleSearch begin_cycle_search(Series series, bool are_cleaned, double *values,
                                      double *seasonal) {
  memset(seasonal, 0, (size_t)series.count * sizeof *seasonal);
  return (CycleSearch){.rest = series_with_values(series, values),
                       .values = values,
                       .seasonal = seasonal,
                       .are_cleaned = are_cleaned,
                       .cycles.strongest = NAN};
}

static void add_candidate(CycleSearch *search, double period, double least_evidence) {
  Series series = search->rest;
  bool is_resolved = round(period / series.step) >= 2;
  if (!is_resolved || FEWEST_CYCLES * period > series_span(series) + series.step) return;
  for (int i = 0; i < search->candidate_count; i++) {
    if (fabs(period / search->candidates[i].period - 1) < SAME_PERIOD) return;
  }
  if (search->candidate_count == MAX_CANDIDATES) return;
  search->candidates[search->candidate_count++] = (Candidate){period, least_evidence, false};
}

static void add_peaks(Task *task, CycleSearch *search) {
  double peaks[MAX_CANDIDATES];
  int count = autocorrelation_peaks(task, search->rest, peaks, MAX_CANDIDATES);
  for (int i = 0; i < count; i++) add_candidate(search, peaks[i], PEAK_EVIDENCE);
}

static Candidate *shortest_untried(CycleSearch *search) {
  Candidate *shortest = NULL;
  for (int i = 0; i < search->candidate_count; i++) {
    Candidate *candidate = &search->candidates[i];
    if (!candidate->is_tried && (!shortest || candidate->period < shortest->period))
      shortest = candidate;
  }
  return shortest;
}

// Takes a cycle off some rows, if it has the evidence.
static CycleFit take_cycle_off(Task *task, CycleSearch *search, Candidate candidate, int64_t begin,
                               int64_t end) {
  ArenaMark mark = arena_mark(task);
  double *cycle = arena_alloc(task, end - begin, sizeof *cycle);
  if (!cycle) return (CycleFit){.evidence = -INFINITY};
  Series part = series_slice(search->rest, begin, end);
  CycleFit fit = fit_cycle(task, part, candidate.period, search->are_cleaned, cycle);
  bool is_cycle = task_ok(task) && fit.evidence > candidate.least_evidence;
  for (int64_t i = begin; is_cycle && i < end; i++) {
    search->values[i] -= cycle[i - begin];
    search->seasonal[i] += cycle[i - begin];
  }
  arena_release(task, mark);
  return fit;
}

// A long series is fitted in parts. A candidate is given up if the first few do not show it.
static bool try_cycle(Task *task, CycleSearch *search, Candidate candidate) {
  Series series = search->rest;
  double turn = min_real(candidate.period / series.step, (double)series.count);
  int64_t readings = max_int(FEWEST_PART_READINGS, (int64_t)(FEWEST_PART_TURNS * turn));
  double swing = 0, evidence = -INFINITY;
  for (int64_t begin = 0, end = 0; begin < series.count && task_ok(task); begin = end) {
    end = series_end_of_part(series, begin, readings);
    CycleFit fit = take_cycle_off(task, search, candidate, begin, end);
    swing += fit.swing;
    evidence = max_real(fit.evidence, evidence);
    if (evidence <= candidate.least_evidence && end >= TRIAL_READINGS) break;
  }
  if (evidence <= candidate.least_evidence) return false;
  search->cycles.periods[search->cycles.count++] = candidate.period;
  if (evidence >= NAMING_EVIDENCE && swing > search->widest_swing) {
    search->cycles.strongest = candidate.period;
    search->widest_swing = swing;
  }
  return true;
}

Cycles find_cycles(Task *task, Series series, double period, bool are_cleaned, double *values,
                   double *seasonal) {
  static const double calendar_seconds[] = {HOUR, DAY, WEEK, MEAN_YEAR};
  CycleSearch search = begin_cycle_search(series, are_cleaned, values, seasonal);
  if (period == FIND_CYCLES) {
    for (int i = 0; i < COUNT_OF(calendar_seconds); i++) {
      add_candidate(&search, calendar_seconds[i] * series.second, CALENDAR_EVIDENCE);
    }
    add_peaks(task, &search);
  } else {
    add_candidate(&search, period, -1);
  }
  Candidate *next = NULL;
  while (search.cycles.count < MAX_CYCLES && (next = shortest_untried(&search))) {
    next->is_tried = true;
    bool is_trusted =
        are_cleaned || period != FIND_CYCLES || next->period == MEAN_YEAR * series.second;
    if (!is_trusted && (FEWEST_CYCLES + 1) * next->period > series_span(series) + series.step) {
      search.cycles.are_partial = true;
      break;
    }
    bool is_cycle = try_cycle(task, &search, *next);
    if (is_cycle && period == FIND_CYCLES && search.cycles.count == 1) add_peaks(task, &search);
  }
  return search.cycles;
}

void refit_cycles(Task *task, Series series, Cycles *cycles, double *values, double *seasonal) {
  CycleSearch search = begin_cycle_search(series, true, values, seasonal);
  for (int c = 0; c < cycles->count; c++)
    try_cycle(task, &search, (Candidate){cycles->periods[c], -1, true});
  *cycles = search.cycles;
}
