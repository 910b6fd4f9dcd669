#include "stats/relations/search.h"

#include "text/decimal.h"

// A relation holds in at least this share of the rows. With one member taken from another row, it
// must hold in at most the second.
#define LEAST_HOLDING_SHARE 0.88
#define MOST_CHANCE_SHARE 0.25

// Between two columns the coefficient is free, and any close correlation would pass for a relation.
#define MOST_CHANCE_OF_PAIR 0.1

// Two columns may be usually the same, as a list price and a sale price are, with no rule to it.
#define MOST_UNEQUAL_SHARE 0.02

// Shares that differ by less than this are alike.
#define SHARE_NOISE 0.005

// How many times less a relation must leave open, for rows that it then breaks to be errors.
#define FAR_TIGHTER 4.0

// The rows that a relation's constants, and its chance, are judged by.
enum { TRIAL_ROWS = 256 };

// Columns with fewer values are flags or codes, which agree for other reasons than arithmetic.
enum { FEWEST_QUANTITY_VALUES = 5 };

static void add_member(const RelationSearch *search, Relation *relation, int column) {
  if (member_of(relation, column) >= 0) return;
  relation->members[relation->count++] =
      (struct Member){column, true, &search->rows->roundness[column]};
}

void list_members(const RelationSearch *search, Relation *relation, int left) {
  relation->count = 0;
  add_member(search, relation, left);
  const ColumnSum *first = &relation->first, *second = &relation->second;
  for (int i = 0; i < first->count; i++) add_member(search, relation, first->terms[i].column);
  for (int i = 0; i < second->count; i++) add_member(search, relation, second->terms[i].column);
}

// With a `shuffled` column, each row takes its value there from the last row that has another.
static double holding_share(RelationSearch *search, const Relation *relation, int32_t count,
                            int shuffled) {
  int32_t tested = 0, held = 0;
  double previous = NAN;
  for (int32_t i = 0; i < search->rows->count && tested < count && task_tick(search->task, 64);
       i++) {
    double *row = sample_row(search->rows, i);
    double own = shuffled < 0 ? NAN : row[shuffled];
    if (shuffled >= 0 && (isnan(own) || own == previous)) continue;
    if (shuffled >= 0) row[shuffled] = previous;
    RelationState state = test_relation(relation, row);
    if (shuffled >= 0) row[shuffled] = previous = own;
    tested += state != RELATION_UNTESTED;
    held += state == RELATION_HOLDS;
  }
  return tested < FEWEST_RELATION_ROWS - (shuffled >= 0) ? 0 : (double)held / tested;
}

double share_that_holds(RelationSearch *search, const Relation *relation, int32_t count) {
  return holding_share(search, relation, count, -1);
}

double round_constant(RelationSearch *search, Relation *relation, double *constant, double estimate,
                      int most_digits) {
  double best = *constant, best_share = share_that_holds(search, relation, TRIAL_ROWS);
  if (estimate == 0 || !isfinite(estimate)) return best_share;
  int first = decimal_of(estimate, 1).first;
  for (int digits = 1; digits <= most_digits && best_share < 1; digits++) {
    double rounded = decimal_round(estimate, first + 1 - digits);
    if (rounded == *constant) continue;
    *constant = rounded;
    double share = share_that_holds(search, relation, TRIAL_ROWS);
    if (share <= best_share + SHARE_NOISE) continue;
    best = rounded;
    best_share = share;
  }
  *constant = best;
  return best_share;
}

static bool is_among(const Relation *part, const Relation *whole) {
  for (int i = 0; i < part->count; i++) {
    if (member_of(whole, part->members[i].column) < 0) return false;
  }
  return true;
}

bool is_implied(const RelationSearch *search, const Relation *relation) {
  for (int i = 0; i < search->found.count; i++) {
    if (is_among(&search->found.items[i], relation)) return true;
  }
  return false;
}

// How much it leaves open of its left side, in all the rows of a trial.
static double total_slack(const RelationSearch *search, const Relation *relation) {
  double total = 0;
  for (int32_t i = 0; i < min_int(search->rows->count, TRIAL_ROWS); i++) {
    Interval left =
        solve_relation(relation, sample_row(search->rows, i), relation->members[0].column);
    if (!isnan(left.low)) total += left.high - left.low;
  }
  return total;
}

// The inputs are all exact if the relation is far tighter so, and few more rows break it: their
// rounding had only hidden those errors. Otherwise each member is exact if the relation then holds
// as often. Returns how often it holds in the end.
static double find_exact_members(RelationSearch *search, Relation *relation, double share) {
  Relation tight = *relation;
  for (int i = 1; i < tight.count; i++) tight.members[i].is_rounded = false;
  double tight_share = share_that_holds(search, &tight, search->rows->count);
  bool is_far_tighter = FAR_TIGHTER * total_slack(search, &tight) < total_slack(search, relation);
  if (is_far_tighter && tight_share >= LEAST_HOLDING_SHARE) {
    *relation = tight;
    share = tight_share;
  }
  double final_share = share;
  for (int i = relation->count - 1; i >= 0; i--) {
    if (!relation->members[i].is_rounded) continue;
    relation->members[i].is_rounded = false;
    double exact_share = share_that_holds(search, relation, search->rows->count);
    relation->members[i].is_rounded = exact_share < share - 2 * SHARE_NOISE;
    if (!relation->members[i].is_rounded) final_share = exact_share;
  }
  return final_share;
}

// A relation says nothing unless two members, at least, break it when they come from another row.
// A product needs every one of its members.
static bool holds_by_chance(RelationSearch *search, const Relation *relation) {
  int telling = 0;
  for (int i = 0; i < relation->count; i++) {
    double chance = holding_share(search, relation, TRIAL_ROWS, relation->members[i].column);
    if (relation->power != 0 && chance > LEAST_HOLDING_SHARE * (1 - relation->broken_share))
      return true;
    telling += chance <= (relation->count > 2 ? MOST_CHANCE_SHARE : MOST_CHANCE_OF_PAIR);
  }
  return telling < 2;
}

static bool has_a_quantity(const RelationSearch *search, const Relation *relation) {
  for (int i = 0; i < relation->count; i++) {
    if (search->rows->values[relation->members[i].column].count >= FEWEST_QUANTITY_VALUES)
      return true;
  }
  return false;
}

void consider_relation(RelationSearch *search, Relation *relation) {
  if (!search_goes_on(search, 1) || is_implied(search, relation) ||
      !has_a_quantity(search, relation))
    return;
  double share = share_that_holds(search, relation, search->rows->count);
  if (share < LEAST_HOLDING_SHARE) return;
  relation->broken_share = 1 - find_exact_members(search, relation, share);
  bool is_equality = relation->count == 2 && relation->first.terms[0].coefficient == 1;
  if (is_equality && relation->broken_share > MOST_UNEQUAL_SHARE) return;
  if (holds_by_chance(search, relation)) return;
  search->found.items[search->found.count++] = *relation;
}

Relations find_relations(Task *task, const RowSample *sample) {
  RelationSearch search = {task, sample, (int)min_int(sample->width, MAX_MODEL_COLUMNS), {0}};
  if (sample->count < FEWEST_RELATION_ROWS || search.width < 2) return search.found;
  search.found.items = task_alloc(task, search.width, sizeof(Relation));
  search_sums(&search);
  search_products(&search);
  return search.found;
}
