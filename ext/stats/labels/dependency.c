#include "stats/labels/dependency.h"

enum { CONCENTRATIONS = 3, DEPENDENCY_ROUNDS = 12, MOST_GROUPS_FITTED = 2000 };

static const double CONCENTRATION[CONCENTRATIONS] = {0.5, 3, 30};

// Of a group's labels, in nats.
typedef struct {
  double mixed[CONCENTRATIONS]; // log likelihood, by concentration
  double odd_labels;            // sum of log P(label) over the odd rows
} GroupLikelihood;

typedef struct {
  int concentration;
  double groups, pure_groups;
  double rows, slips; // in pure groups: the rows at which a slip would show, and those that do
  double likelihood;
} DependencyFit;

typedef struct {
  const Categorical *subject;
  int32_t count;
  LabelGroup *groups;
  GroupLikelihood *likelihoods;
} LabelGroups;

// log(a (a + 1) ... (a + n - 1)), by Stirling's series past the first few. lgamma() sets a global.
static double log_rising(double a, int32_t n) {
  double product = 1;
  int32_t done = 0;
  for (; done < n && done < 6; done++) product *= a + done;
  if (done == n) return log(product);
  double low = a + done, high = a + n;
  return log(product) + (high - 0.5) * log(high) - (low - 0.5) * log(low) - (high - low) +
         (1 / high - 1 / low) / 12;
}

static void tally_groups(Task *task, const Witness *witness, LabelGroups *all) {
  const LabelPair *end = witness->pairs + witness->index.count;
  for (const LabelPair *pair = witness->pairs; pair < end; pair++) {
    LabelGroup *group = &all->groups[pair->own];
    group->rows += pair->rows;
    if (pair->rows <= group->usual_rows) continue;
    group->usual = pair->subject;
    group->usual_rows = pair->rows;
  }
  for (const LabelPair *pair = witness->pairs; pair < end && task_tick(task, 64); pair++) {
    const LabelGroup *group = &all->groups[pair->own];
    GroupLikelihood *likelihood = &all->likelihoods[pair->own];
    double share = label_share(all->subject, pair->subject);
    bool is_usual = pair->subject == group->usual;
    if (!is_usual) likelihood->odd_labels += pair->rows * log(share);
    for (int k = 0; k < CONCENTRATIONS; k++) {
      likelihood->mixed[k] += log_rising(CONCENTRATION[k] * share, pair->rows);
      if (is_usual) likelihood->mixed[k] -= log_rising(CONCENTRATION[k], group->rows);
    }
  }
}

static double rows_that_could_slip(const LabelGroups *all, const LabelGroup *group) {
  return group->rows * (1 - label_share(all->subject, group->usual));
}

static double pure_share_of(const DependencyFit *fit) {
  return (fit->pure_groups + 0.5) / (fit->groups + 1);
}

// A slip gives a row the label of any other row.
static double log_odds_of_pure(const LabelGroups *all, int32_t number, const DependencyFit *fit) {
  const double prior_slips = 1, prior_rows = 250, most_slips = 0.3;
  const LabelGroup *group = &all->groups[number];
  const GroupLikelihood *likelihood = &all->likelihoods[number];
  double rate = min_real(most_slips, (fit->slips + prior_slips) / (fit->rows + prior_rows));
  double share = label_share(all->subject, group->usual), pure_share = pure_share_of(fit);
  double pure = log(share) + group->usual_rows * log1p(-rate * (1 - share)) +
                (group->rows - group->usual_rows) * log(rate) + likelihood->odd_labels;
  return pure - likelihood->mixed[fit->concentration] + log(pure_share / (1 - pure_share));
}

// Adds a group to a fit, or with a weight of -1 takes it out.
static void weigh_group(const LabelGroups *all, int32_t number, double log_odds, double weight,
                        DependencyFit *fit) {
  const LabelGroup *group = &all->groups[number];
  double pure = weight / (1 + exp(-log_odds));
  fit->groups += weight;
  fit->pure_groups = max_real(0, fit->pure_groups + pure);
  fit->rows = max_real(0, fit->rows + pure * rows_that_could_slip(all, group));
  fit->slips = max_real(0, fit->slips + pure * (group->rows - group->usual_rows));
}

static DependencyFit improve_fit(const LabelGroups *all, int32_t step, const DependencyFit *fit) {
  DependencyFit next = {.concentration = fit->concentration};
  for (int32_t number = 1; number < all->count; number += step) {
    if (all->groups[number].rows < 2) continue;
    double log_odds = log_odds_of_pure(all, number, fit);
    weigh_group(all, number, log_odds, 1, &next);
    next.likelihood += all->likelihoods[number].mixed[fit->concentration] +
                       log1p(-pure_share_of(fit)) + max_real(log_odds, 0) +
                       log1p(exp(-fabs(log_odds)));
  }
  return next;
}

static DependencyFit best_fit(Task *task, const LabelGroups *all, int32_t step) {
  DependencyFit best = {.likelihood = -INFINITY};
  for (int k = 0; k < CONCENTRATIONS; k++) {
    DependencyFit fit = {.concentration = k, .rows = 1000, .slips = 20};
    for (int round = 0; round < DEPENDENCY_ROUNDS && task_tick(task, 64 * all->count / step);
         round++) {
      fit = improve_fit(all, step, &fit);
    }
    if (fit.likelihood > best.likelihood) best = fit;
  }
  return best;
}

// How many times over the rate of slips is credible: at up to about one row in a hundred, or at the
// rate of the table's other damage.
static double room_for_slips(const DependencyFit *fit, double damaged_share) {
  return (0.01 + damaged_share) * (fit->rows + 1) / (fit->slips + 0.5);
}

// A mere tendency can be right 97 times in 100 between yes and no, but hardly among fifty states.
static double bits_for_law(const Categorical *subject, double room) {
  double sameness = 0;
  for (int32_t label = 1; label < subject->labels; label++) {
    sameness += pow(label_share(subject, label), 2);
  }
  return 2.5 * log2(1 / sameness - 1) + 1.5 * log2(room);
}

Dependency fit_dependency(Task *task, const Witness *witness, double damaged_share) {
  LabelGroups all = {.subject = witness->subject, .count = witness->column->labels};
  all.groups = arena_alloc_zeroed(task, all.count, sizeof *all.groups);
  ArenaMark mark = arena_mark(task);
  all.likelihoods = arena_alloc_zeroed(task, all.count, sizeof *all.likelihoods);
  if (!all.likelihoods) return (Dependency){0};
  tally_groups(task, witness, &all);
  int32_t repeated = 0;
  for (int32_t number = 1; number < all.count; number++) repeated += all.groups[number].rows > 1;
  int32_t step = 1 + repeated / MOST_GROUPS_FITTED;
  DependencyFit fit = best_fit(task, &all, step);
  for (int32_t number = 1; number < all.count && task_tick(task, 64); number++) {
    LabelGroup *group = &all.groups[number];
    if (group->rows == 0) continue;
    DependencyFit others = fit; // a group is no evidence for itself
    if (group->rows > 1 && (number - 1) % step == 0)
      weigh_group(&all, number, log_odds_of_pure(&all, number, &fit), -1, &others);
    group->pure_bits = log_odds_of_pure(&all, number, &others) / log(2);
  }
  arena_release(task, mark);
  double room = room_for_slips(&fit, damaged_share);
  return (Dependency){task_ok(task) ? all.groups : NULL, bits_for_law(all.subject, room),
                      pure_share_of(&fit), room >= 0.5};
}
