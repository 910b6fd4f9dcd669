#include "text/slips.h"

#include <stdlib.h>

enum { MOST_DRIFT = 4 }; // by which the texts may be out of step

static const double KEY_BITS = 4.7; // which of 26

static bool is_digit_character(int32_t c) { return c >= '0' && c <= '9'; }

// What is left of a text once the ends that it shares with another are taken off.
typedef struct {
  const int32_t *characters;
  int start, length;
} Middle;

// A key that is struck twice needs no choosing.
static double added_key_bits(Middle typed, int j) {
  const int32_t *key = typed.characters + j;
  return typed.start + j > 0 && key[-1] == key[0] ? 1 : KEY_BITS;
}

// Damerau's distance within a band. Each edit costs `edit_bits`, and a key that it brings in more.
static double cheapest_edits(Middle meant, Middle typed, double edit_bits) {
  double rows[3][LONGEST_FOLDED + 2];
  for (int i = 0; i <= meant.length; i++) {
    double *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
    int first = (int)max_int(0, i - MOST_DRIFT), last = (int)min_int(typed.length, i + MOST_DRIFT);
    for (int j = first; j <= last; j++) {
      double bits = i + j == 0 ? 0 : INFINITY;
      if (i > 0) bits = above[j] + edit_bits;
      if (j > first) bits = min_real(bits, row[j - 1] + edit_bits + added_key_bits(typed, j - 1));
      const int32_t *a = meant.characters + i, *b = typed.characters + j;
      if (i > 0 && j > 0)
        bits = min_real(bits, above[j - 1] + (a[-1] == b[-1] ? 0 : edit_bits + KEY_BITS));
      if (i > 1 && j > 1 && a[-1] == b[-2] && a[-2] == b[-1])
        bits = min_real(bits, two_above[j - 2] + edit_bits);
      row[j] = bits;
    }
    row[last + 1] = INFINITY;
  }
  return rows[meant.length % 3][typed.length];
}

static bool same_but_for_digits(Middle a, Middle b) {
  for (int i = 0, j = 0;; i++, j++) {
    while (i < a.length && is_digit_character(a.characters[i])) i++;
    while (j < b.length && is_digit_character(b.characters[j])) j++;
    if (i == a.length || j == b.length) return i == a.length && j == b.length;
    if (a.characters[i] != b.characters[j]) return false;
  }
}

static bool is_inside_word(const Folded *text, int place) {
  if (place == 0 || place == text->length) return false;
  int32_t before = text->characters[place - 1], after = text->characters[place];
  return (is_any_letter(before) && is_any_letter(after)) ||
         (is_digit_character(before) && is_digit_character(after));
}

// A letter or two, or a Roman numeral, as in "Group B" and "Stage III"; or a code of three letters.
static bool is_series_mark(const Folded *text, int start, int end) {
  bool is_short = end - start <= 2 || text->length == 3, is_roman = end - start <= 4;
  for (int i = start; i < end; i++) {
    int32_t c = text->characters[i];
    is_short &= is_any_letter(c);
    is_roman &= c == 'i' || c == 'v' || c == 'x';
  }
  return start < end && (is_short || is_roman);
}

static bool ends_in_sign(const Folded *text) {
  int32_t last = text->characters[text->length - 1];
  return last == '+' || last == '-';
}

// On a QWERTY keyboard, each of whose rows starts half a key further right.
static bool are_neighbor_keys(int32_t a, int32_t b) {
  static const char keys[] = "q w e r t y u i o p "
                             " a s d f g h j k l  "
                             "  z x c v b n m";
  enum { ROW_WIDTH = 20 };
  if (a < 'a' || a > 'z' || b < 'a' || b > 'z') return false;
  int first = (int)(strchr(keys, a) - keys), second = (int)(strchr(keys, b) - keys);
  int across = abs(first % ROW_WIDTH - second % ROW_WIDTH);
  return across + abs(first / ROW_WIDTH - second / ROW_WIDTH) == 2 && across > 0;
}

Slip slip_between(const Folded *meant, const Folded *typed) {
  assert(meant->length > 0 && typed->length > 0);
  int shorter = (int)min_int(meant->length, typed->length), head = 0, tail = 0;
  if (max_int(meant->length, typed->length) - shorter > MOST_DRIFT) return (Slip){.bits = INFINITY};
  while (head < shorter && meant->characters[head] == typed->characters[head]) head++;
  while (head + tail < shorter &&
         meant->characters[meant->length - 1 - tail] == typed->characters[typed->length - 1 - tail])
    tail++;
  Middle from = {meant->characters + head, head, meant->length - head - tail};
  Middle to = {typed->characters + head, head, typed->length - head - tail};
  if (from.length + to.length == 0) return (Slip){.bits = INFINITY};

  // An edit has a place and one of four kinds, and there is one more in an eighth of the cases.
  const double another_bits = 3;
  double edit_bits = log2(4.0 * (double)max_int(meant->length, 2)) + another_bits;
  Slip slip = {cheapest_edits(from, to, edit_bits) - another_bits, head, head + to.length,
               .is_local = from.length <= MOST_DRIFT && to.length <= MOST_DRIFT,
               .is_numbering = same_but_for_digits(from, to)};
  slip.is_exchange = from.length == 2 && to.length == 2 && from.characters[0] == to.characters[1] &&
                     from.characters[1] == to.characters[0];
  slip.is_single = slip.is_exchange || (from.length <= 1 && to.length <= 1);

  slip.splits_word = from.length == 0 && to.length == 1 && to.characters[0] == ' ';
  if (from.length == 1 && to.length == 1) {
    int32_t a = from.characters[0], b = to.characters[0];
    slip.is_far_key = is_any_letter(a) && is_any_letter(b) && !are_neighbor_keys(a, b);
  }

  while (is_inside_word(typed, slip.start) || is_inside_word(meant, slip.start)) slip.start--;
  int drift = meant->length - typed->length;
  while (is_inside_word(typed, slip.end) || is_inside_word(meant, slip.end + drift)) slip.end++;
  slip.is_inner = from.length + to.length == 1 && slip.start < head && head + to.length < slip.end;
  slip.is_numbering |= is_series_mark(typed, slip.start, slip.end) &&
                       is_series_mark(meant, slip.start, slip.end + drift);
  slip.is_numbering |= slip.is_single && tail == 0 && (ends_in_sign(typed) || ends_in_sign(meant));
  return slip;
}

enum { LONGEST_CONTEXT = 2 };

typedef struct GramCount {
  int32_t seen;
  int32_t followers; // of a context: how many different characters came after it
} GramCount;

// All digits are alike to the model, and 0 lies beyond either end.
static uint64_t symbol_at(const Folded *text, int place) {
  if (place < 0 || place >= text->length) return 0;
  int32_t c = text->characters[place];
  return (uint32_t)(is_digit_character(c) ? '9' : c);
}

static uint64_t longer_context(uint64_t context, const Folded *text, int place) {
  return hash_mix(context ^ symbol_at(text, place));
}

static uint64_t gram_of(uint64_t context, const Folded *text, int place) {
  return hash_mix(~context + symbol_at(text, place));
}

// Gives the entry, or NULL on failure.
static GramCount *count_gram(Task *task, LetterModel *model, uint64_t hash) {
  int32_t known = model->index.count;
  GramCount *counts =
      task_reserve(task, model->counts, &model->capacity, known + 1, sizeof *counts);
  if (!counts) return NULL;
  model->counts = counts;
  int32_t entry = hash_index_add(task, &model->index, hash, same_hash_matches, NULL);
  if (entry == NO_ENTRY) return NULL;
  if (entry == known) counts[entry] = (GramCount){0};
  counts[entry].seen++;
  return &counts[entry];
}

static int letter_class(int32_t c) { return is_any_letter(c) ? 0 : is_digit_character(c) ? 1 : 2; }

void letter_model_learn(Task *task, LetterModel *model, const Folded *text) {
  for (int i = 0; i < text->length; i++) model->of_class[letter_class(text->characters[i])]++;
  model->characters += text->length;
  for (int place = 0; place <= text->length; place++) {
    uint64_t context = 0;
    for (int length = 0; length <= LONGEST_CONTEXT; length++) {
      GramCount *gram = count_gram(task, model, gram_of(context, text, place));
      bool is_new = gram && gram->seen == 1;
      GramCount *total = count_gram(task, model, context);
      if (!total) return;
      total->followers += is_new;
      context = longer_context(context, text, place - length - 1);
    }
  }
}

static uint64_t word_hash(const Folded *text, int start, int end) {
  return hash_bytes(1, text->characters + start, (size_t)(end - start) * sizeof(int32_t));
}

void letter_model_count_words(Task *task, LetterModel *model, const Folded *text) {
  for (int start = 0, end = 1; end <= text->length; end++) {
    if (is_inside_word(text, end)) continue;
    if (is_any_letter(text->characters[start])) {
      count_gram(task, model, word_hash(text, start, end));
      model->words++;
    }
    start = end;
  }
}

static GramCount find_gram(const LetterModel *model, uint64_t hash) {
  int32_t entry = hash_index_find(&model->index, hash, same_hash_matches, NULL);
  return entry == NO_ENTRY ? (GramCount){0} : model->counts[entry];
}

// In any language, given only whether the column has letters, digits and other characters.
static double bits_by_class(const LetterModel *model, const Folded *text, int start, int end) {
  const double character_bits = 3.7;
  double bits = character_bits;
  for (int i = start; i < end; i++) {
    double share =
        (model->of_class[letter_class(text->characters[i])] + 0.1) / (model->characters + 1);
    bits += character_bits - log2(share);
  }
  return bits;
}

// p = (seen + followers * p under the shorter context) / (all seen + followers). A few labels teach
// little of what others may come, so no text costs more than it would in any language, nor a
// word more than its share of the words, once three texts have it.
double letter_model_bits(const LetterModel *model, const Folded *text, int start, int end) {
  double bits = 0;
  for (int place = start; place <= end; place++) {
    double chance = exp2(-KEY_BITS);
    uint64_t context = 0;
    for (int length = 0; length <= LONGEST_CONTEXT; length++) {
      GramCount total = find_gram(model, context);
      if (total.followers == 0) break;
      GramCount gram = find_gram(model, gram_of(context, text, place));
      chance = (gram.seen + total.followers * chance) / (total.seen + total.followers);
      context = longer_context(context, text, place - length - 1);
    }
    bits -= log2(symbol_at(text, place) == '9' ? chance / 10 : chance);
  }
  const double characters_to_trust = 100; // fewer teach only to repeat them
  bits += log2(1 + characters_to_trust / (model->characters + 1));
  int32_t uses = find_gram(model, word_hash(text, start, end)).seen;
  if (uses > 2) bits = min_real(bits, log2(model->words / (uses - 2.0)));
  return min_real(bits, bits_by_class(model, text, start, end));
}

void letter_model_end(LetterModel *model) {
  hash_index_end(&model->index);
  sqlite3_free(model->counts);
}
