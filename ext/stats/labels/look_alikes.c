#include "stats/labels/look_alikes.h"

#include <stdlib.h>

#include "stats/order/ranking.h"

enum {
  MOST_POSTINGS = 1 << 20,
  POSTINGS_PER_KEY = 4, // that are read
  FEW_COMMONEST = 128,  // that a label is compared with by its letters
  LETTER_BINS = 32
};

typedef struct Posting {
  int32_t label, next;
} Posting;

typedef struct LetterCounts {
  uint8_t in_bin[LETTER_BINS];
} LetterCounts;

static LetterCounts count_letters(const Folded *text) {
  LetterCounts counts = {0};
  for (int i = 0; i < text->length; i++)
    counts.in_bin[(uint32_t)text->characters[i] % LETTER_BINS]++;
  return counts;
}

static int letters_apart(const LetterCounts *a, const LetterCounts *b) {
  int distance = 0;
  for (int bin = 0; bin < LETTER_BINS; bin++) distance += abs(a->in_bin[bin] - b->in_bin[bin]);
  return distance;
}

// keys[i] is a hash of the text without its character i, and the last is that of the whole text.
static void hash_shortened(const Folded *text, uint64_t keys[LONGEST_FOLDED + 1]) {
  const uint64_t base = UINT64_C(0x100000001B3);
  keys[0] = 1;
  for (int i = 0; i < text->length; i++)
    keys[i + 1] = keys[i] * base + (uint32_t)text->characters[i];
  uint64_t tail = 0, power = 1;
  keys[text->length] = hash_mix(keys[text->length]);
  for (int i = text->length - 1; i >= 0; i--) {
    keys[i] = hash_mix(keys[i] * power + tail);
    tail += (uint32_t)text->characters[i] * power;
    power *= base;
  }
}

// Returns the postings that the chosen labels need, at most.
static int32_t choose_common_labels(Task *task, LookAlikes *index) {
  const Categorical *column = index->column;
  index->common = arena_alloc(task, column->labels, sizeof(int32_t));
  ArenaMark mark = arena_mark(task);
  Ranked *ranked = arena_alloc(task, column->labels, sizeof *ranked);
  int32_t count = 0, postings = 0;
  for (int32_t label = 1; ranked && label < column->labels; label++) {
    if (column->counts[label] > 1) ranked[count++] = (Ranked){-column->counts[label], label};
  }
  sort_ranked(task, ranked, count, NULL, NULL);
  for (int32_t i = 0; i < count && postings < MOST_POSTINGS; i++) {
    TextSpan text = index->texts[ranked[i].row];
    index->common[index->common_count++] = ranked[i].row;
    postings += (int32_t)min_int(text.end - text.next, LONGEST_FOLDED) + 1;
  }
  arena_release(task, mark);
  return postings;
}

LookAlikes index_look_alikes(Task *task, const Categorical *column, const TextSpan *texts) {
  LookAlikes index = {.column = column, .texts = texts};
  int32_t room = choose_common_labels(task, &index), used = 0;
  index.letters = arena_alloc(task, FEW_COMMONEST, sizeof *index.letters);
  index.postings = arena_alloc(task, room, sizeof *index.postings);
  index.first_posting = arena_alloc(task, room, sizeof *index.first_posting);
  // The rarest first, so that each list starts with its commonest.
  for (int32_t rank = index.common_count - 1; rank >= 0 && task_tick(task, 256); rank--) {
    Folded text;
    uint64_t keys[LONGEST_FOLDED + 1];
    fold_text(texts[index.common[rank]], &text);
    hash_shortened(&text, keys);
    if (rank < FEW_COMMONEST) index.letters[rank] = count_letters(&text);
    for (int i = 0; i <= text.length; i++) {
      int32_t known = index.shortened.count;
      int32_t entry = hash_index_add(task, &index.shortened, keys[i], same_hash_matches, NULL);
      if (entry == NO_ENTRY) break;
      assert(used < room);
      int32_t next = entry == known ? NO_ENTRY : index.first_posting[entry];
      index.postings[used] = (Posting){index.common[rank], next};
      index.first_posting[entry] = used++;
    }
  }
  return index;
}

void look_alikes_end(LookAlikes *index) { hash_index_end(&index->shortened); }

typedef struct {
  const int32_t *counts;
  int32_t label, *found;
  int count;
} LookAlikeList;

// When the list is full, its rarest gives way.
static void shortlist(LookAlikeList *list, int32_t label) {
  int rarest = 0;
  if (label == list->label) return;
  for (int i = 0; i < list->count; i++) {
    if (list->found[i] == label) return;
    if (list->counts[list->found[i]] < list->counts[list->found[rarest]]) rarest = i;
  }
  if (list->count < MOST_LOOK_ALIKES) {
    list->found[list->count++] = label;
  } else if (list->counts[label] > list->counts[list->found[rarest]]) {
    list->found[rarest] = label;
  }
}

static void shortlist_by_letters(const LookAlikes *index, const Folded *text, LookAlikeList *list) {
  LetterCounts letters = count_letters(text);
  int64_t fewest_rows = 4 * (int64_t)list->counts[list->label];
  int nearest = 4 + text->length / 3;
  for (int rank = 0; rank < min_int(index->common_count, FEW_COMMONEST); rank++) {
    if (list->counts[index->common[rank]] < fewest_rows) return;
    int distance = letters_apart(&letters, &index->letters[rank]);
    if (distance > nearest) continue;
    nearest = distance;
    shortlist(list, index->common[rank]);
  }
}

int find_look_alikes(const LookAlikes *index, int32_t label, const Folded *text,
                     int32_t found[MOST_LOOK_ALIKES]) {
  LookAlikeList list = {index->column->counts, label, found, 0};
  uint64_t keys[LONGEST_FOLDED + 1];
  hash_shortened(text, keys);
  for (int i = 0; i <= text->length; i++) {
    int32_t entry = hash_index_find(&index->shortened, keys[i], same_hash_matches, NULL);
    int32_t posting = entry == NO_ENTRY ? NO_ENTRY : index->first_posting[entry];
    for (int read = 0; read < POSTINGS_PER_KEY && posting != NO_ENTRY; read++) {
      shortlist(&list, index->postings[posting].label);
      posting = index->postings[posting].next;
    }
  }
  shortlist_by_letters(index, text, &list);
  return list.count;
}
