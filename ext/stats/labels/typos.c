#include "stats/labels/typos.h"

#include "stats/labels/look_alikes.h"

enum {
  MOST_SOURCES = 3,
  MOST_SLIP_BITS = 200, // so that no chance underflows
  MOST_ROWS_HEARD = 8,
  LETTERS_TO_LEARN = 100000,
  OCTAVES = 32,
  RATE_ROUNDS = 8
};

// A label that another may have been meant as.
typedef struct {
  int32_t label;
  Slip slip;
  double afresh, as_sibling;   // P(v | true label) in each way
  double odds;                 // but for the rate of slips, v's rows, and the number of true labels
  float heard[MOST_WITNESSES]; // bits, summed over rows
  int witness;
} SlipSource;

typedef struct {
  int32_t label;
  int source_count, rows_heard;
  SlipSource sources[MOST_SOURCES]; // the likeliest first
  double chance, chance_of_first;
} SuspectLabel;

typedef struct {
  Task *task;
  const Categorical *column;
  const TextSpan *texts;
  SuspectLabel *suspects;
  int64_t count, capacity;
  int32_t *suspect_of; // by label; NO_ENTRY for none
  int32_t used_labels;
  double sibling_rate;
} TypoSearch;

// The slips like this one that the source's rows would have, if each row had one.
static double expected_slips(const Categorical *column, const SlipSource *source) {
  return column->counts[source->label] * exp2(-source->slip.bits);
}

static void keep_likeliest_source(const Categorical *column, SuspectLabel *suspect,
                                  SlipSource source) {
  int place = suspect->source_count;
  if (place < MOST_SOURCES) suspect->source_count++;
  for (; place > 0; place--) {
    const SlipSource *before = &suspect->sources[place - 1];
    if (expected_slips(column, before) >= expected_slips(column, &source)) break;
    if (place < MOST_SOURCES) suspect->sources[place] = *before;
  }
  if (place < MOST_SOURCES) suspect->sources[place] = source;
}

// Sets `has_sibling` if a label about as common is one slip away.
static SuspectLabel suspect_label(const LookAlikes *index, int32_t label, bool *has_sibling) {
  const int32_t *counts = index->column->counts;
  SuspectLabel suspect = {.label = label};
  Folded typed, meant;
  fold_text(index->texts[label], &typed);
  int32_t found[MOST_LOOK_ALIKES];
  int count = typed.length > 0 ? find_look_alikes(index, label, &typed, found) : 0;
  for (int i = 0; i < count; i++) {
    fold_text(index->texts[found[i]], &meant);
    if (meant.length == 0) continue;
    Slip slip = slip_between(&meant, &typed);
    if (counts[found[i]] / 2 < counts[label]) {
      *has_sibling |= slip.is_single && !slip.is_numbering && counts[label] / 2 < counts[found[i]];
    } else if (slip.bits < MOST_SLIP_BITS) {
      keep_likeliest_source(index->column, &suspect, (SlipSource){found[i], slip, .witness = -1});
    }
  }
  return suspect;
}

static void keep_suspect(TypoSearch *search, const SuspectLabel *suspect) {
  SuspectLabel *suspects = task_reserve(search->task, search->suspects, &search->capacity,
                                        search->count + 1, sizeof *suspects);
  if (!suspects) return;
  search->suspects = suspects;
  search->suspect_of[suspect->label] = (int32_t)search->count;
  suspects[search->count++] = *suspect;
}

static void find_suspects(TypoSearch *search, const bool *is_sound) {
  const double prior_siblings = 0.1, prior_labels = 10;
  Task *task = search->task;
  ArenaMark mark = arena_mark(task);
  LookAlikes index = index_look_alikes(task, search->column, search->texts);
  double siblings = prior_siblings, repeated = prior_labels;
  for (int32_t label = 1; label < search->column->labels && task_tick(task, 1000); label++) {
    search->suspect_of[label] = NO_ENTRY;
    if (search->column->counts[label] == 0) continue;
    search->used_labels++;
    if (is_sound[label]) continue;
    bool has_sibling = false;
    SuspectLabel suspect = suspect_label(&index, label, &has_sibling);
    if (suspect.source_count > 0) keep_suspect(search, &suspect);
    bool is_near_source = suspect.source_count > 0 && suspect.sources[0].slip.is_single;
    if (search->column->counts[label] < 2 || is_near_source) continue;
    siblings += has_sibling;
    repeated++;
  }
  search->sibling_rate = siblings / repeated;
  look_alikes_end(&index);
  arena_release(task, mark);
}

// Words that the two share cancel, once w is chosen.
static void weigh_as_true_label(const TypoSearch *search, const LetterModel *letters,
                                const Folded *typed, SlipSource *source) {
  Slip slip = source->slip;
  bool shares_words = slip.start > 0 || slip.end < typed->length;
  source->afresh = exp2(-letter_model_bits(letters, typed, slip.start, slip.end));
  if (shares_words) source->afresh /= search->used_labels;
  // Siblings differ in one place. They do so by an exchange far less often than slips do, and by
  // several characters or a far key far more often; and numbers are all siblings.
  double rate = slip.is_numbering ? 1 : slip.is_local ? search->sibling_rate : 0;
  if (slip.is_exchange) rate /= 8;
  if (!slip.is_single || (slip.is_far_key && !slip.is_numbering)) rate *= 8;
  source->as_sibling = rate * exp2(-slip.bits) / search->used_labels;
}

// The suspects that are near a source are what the letters are to judge, so they are not learnt.
static void weigh_letters(TypoSearch *search) {
  Task *task = search->task;
  LetterModel letters = {0};
  Folded text;
  int learnt = 0;
  for (int32_t label = 1; label < search->column->labels && learnt < LETTERS_TO_LEARN; label++) {
    int32_t suspect = search->suspect_of[label];
    if (search->column->counts[label] == 0) continue;
    fold_text(search->texts[label], &text);
    letter_model_count_words(task, &letters, &text);
    if (suspect == NO_ENTRY ||
        (search->column->counts[label] > 4 && label_share(search->column, label) > 0.02))
      letter_model_learn(task, &letters, &text);
    learnt += text.length + 1;
  }
  for (int64_t i = 0; i < search->count && task_tick(task, 500); i++) {
    SuspectLabel *suspect = &search->suspects[i];
    fold_text(search->texts[suspect->label], &text);
    for (SlipSource *source = suspect->sources; source < suspect->sources + suspect->source_count;
         source++) {
      weigh_as_true_label(search, &letters, &text, source);
    }
  }
  letter_model_end(&letters);
}

// Whether most of the other rows with this row's label in the witness have `label`, as they
// would not by chance.
static bool points_to(const Witness *witness, int32_t row, int32_t label, int32_t left_out) {
  int32_t own = witness->column->of_row[row];
  int32_t both = rows_with_both(witness, own, label), others = witness->own_rows[own] - left_out;
  return both >= 2 && both >= 0.7 * others &&
         label_share(witness->subject, label) <= 0.6 * both / others;
}

static void hear_row(const Witnesses *witnesses, SuspectLabel *suspect, int32_t row) {
  for (int k = 0; k < witnesses->count; k++) {
    const Witness *witness = &witnesses->items[k];
    int32_t alike = rows_with_both(witness, witness->column->of_row[row], suspect->label);
    for (int i = 0; i < suspect->source_count; i++) {
      SlipSource *source = &suspect->sources[i];
      source->heard[k] += (float)witness_bits(witness, row, source->label, alike);
      if (source->witness < 0 && points_to(witness, row, source->label, alike))
        source->witness = witness->number;
    }
  }
  suspect->rows_heard++;
}

// Rows of one label are much alike, so more of them add only a little weight. A sibling's rows are
// like w's too, so against that account the witnesses for w count for little.
static void sum_up(const Categorical *column, int witness_count, SuspectLabel *suspect) {

  double weight = (1 + log2(suspect->rows_heard) / 2) / suspect->rows_heard, as_true = 1e-200;
  for (int i = 0; i < suspect->source_count; i++) {
    SlipSource *source = &suspect->sources[i];
    Testimony testimony = {0};
    for (int k = 0; k < witness_count; k++) hear_witness(&testimony, weight * source->heard[k]);
    double like_source = exp2(max_real(0, testimony.bits_for - 2) / 2);
    as_true = max_real(as_true, source->afresh + source->as_sibling * like_source);
    source->odds =
        expected_slips(column, source) * exp2(testimony.bits_for + testimony.bits_against);
    if (testimony.bits_against < -2) source->witness = -1;
  }
  for (int i = 0; i < suspect->source_count; i++) suspect->sources[i].odds /= as_true;
}

static void weigh_witnesses(TypoSearch *search, const Witnesses *witnesses) {
  for (int32_t row = 0; row < search->column->rows && task_tick(search->task, 2); row++) {
    int32_t number = search->suspect_of[search->column->of_row[row]];
    if (number != NO_ENTRY && search->suspects[number].rows_heard < MOST_ROWS_HEARD)
      hear_row(witnesses, &search->suspects[number], row);
  }
  for (int64_t i = 0; i < search->count && task_tick(search->task, 64); i++) {
    sum_up(search->column, witnesses->count, &search->suspects[i]);
  }
}

// P(rows | at least one), for a slip that chance alone would repeat: Poisson's, with some room.
static double chance_of_repeats(int32_t rows, double expected) {
  double mean = 4 * expected;
  double stirling = rows * log(rows) - rows + 1;
  return exp(min_real(0, (rows - 1) * log(mean) - stirling));
}

// Against a true label's. A slip may also be a habit, though seldom one that rivals its source.
static double odds_of_rows(const Categorical *column, const SuspectLabel *suspect,
                           const SlipSource *source, double rate) {
  int32_t rows = column->counts[suspect->label];
  double as_habit = pow(1 - (rows - 1.0) / column->counts[source->label], 10) / (2.0 * rows);
  return max_real(as_habit, chance_of_repeats(rows, rate * expected_slips(column, source)));
}

static int octave_of(int32_t rows) { return ilogb(rows); }

// What the column shows, as the chances stand.
typedef struct {
  double slips;
  double true_labels[OCTAVES];
} SlipTally;

// One number for another shows nothing of the rate, since true labels look the same.
static double plain_slips(const SuspectLabel *suspect) {
  return suspect->sources[0].slip.is_numbering ? 0 : suspect->chance;
}

static SlipTally tally_slips(const TypoSearch *search) {
  SlipTally tally = {0};
  for (int32_t label = 1; label < search->column->labels; label++) {
    int32_t rows = search->column->counts[label], suspect = search->suspect_of[label];
    if (rows == 0) continue;
    double chance = suspect == NO_ENTRY ? 0 : search->suspects[suspect].chance;
    if (chance > 0) tally.slips += plain_slips(&search->suspects[suspect]);
    tally.true_labels[octave_of(rows)] += 1 - chance;
  }
  return tally;
}

// Of the labels that come once. Among names it is small, and look-alikes are mostly other names.
static double share_of_slips(const SlipTally *tally) {
  return (tally->slips + 1) / (tally->slips + 1 + tally->true_labels[0]);
}

// A suspect is judged by the others alone, as far as they stand out from true labels.
static double rate_of_slips(const Categorical *column, const SlipTally *tally,
                            const SuspectLabel *suspect) {
  const double prior_slips = 0.5, prior_rows = 250;
  double others = max_real(0, tally->slips - plain_slips(suspect)) * sqrt(share_of_slips(tally));
  return (prior_slips + others) / (prior_rows + labelled_rows(column));
}

static double chance_of_slip(const TypoSearch *search, int32_t label) {
  int32_t suspect = search->suspect_of[label];
  return suspect == NO_ENTRY ? 0 : search->suspects[suspect].chance;
}

static void judge_suspect(const TypoSearch *search, const SlipTally *tally, SuspectLabel *suspect) {
  const Categorical *column = search->column;
  double rate = rate_of_slips(column, tally, suspect);
  double as_rare = tally->true_labels[octave_of(column->counts[suspect->label])];
  double true_labels = 1 + max_real(0, as_rare - (1 - suspect->chance));
  double total = 0, greatest = 0;
  for (int i = 0; i < suspect->source_count; i++) {
    SlipSource source = suspect->sources[i];
    double odds = rate * source.odds * (1 - chance_of_slip(search, source.label)) *
                  odds_of_rows(column, suspect, &source, rate) / true_labels;
    total += odds;
    if (odds <= greatest) continue;
    greatest = odds;
    suspect->sources[i] = suspect->sources[0];
    suspect->sources[0] = source;
  }
  suspect->chance = total / (1 + total);
  suspect->chance_of_first = greatest / (1 + total);
}

static Typo typo_of(const TypoSearch *search, const SlipTally *tally, const SuspectLabel *suspect) {
  const Categorical *column = search->column;
  const SlipSource *source = &suspect->sources[0];
  double expected = rate_of_slips(column, tally, suspect) * expected_slips(column, source);
  Typo typo = {suspect->label,
               source->label,
               suspect->chance,
               suspect->chance_of_first,
               .witness = source->witness,
               .other_slips = (int32_t)(tally->slips - plain_slips(suspect) + 0.5)};
  int32_t rows = column->counts[suspect->label];
  bool is_random = chance_of_repeats(rows, expected) > 0.001;
  bool is_unlike_sibling = source->slip.is_exchange || source->slip.is_inner;
  bool is_habit = is_unlike_sibling && rows <= column->counts[source->label] / 10;
  typo.is_plain = source->slip.is_single && !source->slip.is_numbering &&
                  !source->slip.is_far_key && (is_random || is_habit);
  typo.is_plain &= share_of_slips(tally) >= 0.25;
  typo.may_be_right =
      source->slip.splits_word || (!source->slip.is_single && column->counts[source->label] < 8);
  return typo;
}

Typos find_typos(Task *task, const Associations *associations, int subject, const TextSpan *texts,
                 const bool *is_sound) {
  TypoSearch search = {task, &associations->columns[subject], .texts = texts};
  search.suspect_of = arena_alloc(task, search.column->labels, sizeof(int32_t));
  if (!search.suspect_of) return (Typos){0};
  search.suspect_of[NO_LABEL] = NO_ENTRY;
  find_suspects(&search, is_sound);
  if (search.count == 0) return (Typos){0};
  if (task_ok(task)) weigh_letters(&search);
  Witnesses witnesses = {0};
  call_witnesses(task, associations, subject, &witnesses);
  weigh_witnesses(&search, &witnesses);
  witnesses_end(&witnesses);

  SlipTally tally = {0};
  for (int round = 0; round <= RATE_ROUNDS && task_tick(task, 200 * search.count); round++) {
    for (int64_t i = 0; round > 0 && i < search.count; i++) {
      judge_suspect(&search, &tally, &search.suspects[i]);
    }
    tally = tally_slips(&search);
  }
  Typos typos = {arena_alloc(task, search.count, sizeof(Typo)), 0};
  for (int64_t i = 0; typos.items && i < search.count; i++) {
    const SuspectLabel *suspect = &search.suspects[i];
    if (suspect->chance < 0.5 || chance_of_slip(&search, suspect->sources[0].label) >= 0.5)
      continue;
    typos.items[typos.count++] = typo_of(&search, &tally, suspect);
  }
  sqlite3_free(search.suspects);
  return typos;
}
