// For each label, the commoner ones that it could be a slip for, in time that grows with the number
// of labels and not with its square.
#ifndef OUTLIER_STATS_LABELS_LOOK_ALIKES_H
#define OUTLIER_STATS_LABELS_LOOK_ALIKES_H

#include "stats/labels/categorical.h"
#include "text/slips.h"

typedef struct {
  const Categorical *column;
  const TextSpan *texts; // by label; empty for one that is no text
  int32_t *common;       // the repeated labels, the commonest first, or as many as are indexed
  int32_t common_count;
  struct LetterCounts *letters; // of the first few of them

  // Texts that are one slip apart are the same once each has lost at most one character.
  HashIndex shortened;
  struct Posting *postings;
  int32_t *first_posting; // by entry of `shortened`
} LookAlikes;

// In the arena, and to be ended as well.
INTERNAL LookAlikes index_look_alikes(Task *task, const Categorical *column, const TextSpan *texts);
INTERNAL void look_alikes_end(LookAlikes *index);

enum { MOST_LOOK_ALIKES = 16 };

// Gives repeated labels that may be one slip from `label`, and a few much commoner ones that have
// about the same letters. Returns how many.
INTERNAL int find_look_alikes(const LookAlikes *index, int32_t label, const Folded *text,
                              int32_t found[MOST_LOOK_ALIKES]);

#endif
