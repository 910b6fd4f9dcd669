// Holding suspects against the rest of the table, in one pass. A suspect is condemned if a rival,
// another row, matches its check better; or if it needs evidence, and some other row could be
// expected to match in the same cells by chance.
//
// A rival must hold a cell in which the suspect differs, so suspects are indexed by those cells. A
// common cell leads to only a few rows, which keeps the work linear; but a row that matches in full
// is always found, by a hash of all its cells.
#include "dataset/column_lists.h"
#include "dataset/row_check.h"
#include "repair/row_identity.h"
#include "sql/statement.h"

enum { MOST_RIVALS_OF_A_CLUE = 16, WHOLE_ROW = MAX_COMPARED_COLUMNS, NO_LINK = -1 };

// A cell in one column, or a whole row, that some suspect's row should hold.
typedef struct {
  uint64_t hash;
  int64_t rows;       // of the table that hold it
  int rivals;         // that it has led to
  int32_t first_link; // to the suspects that lack it
} Clue;

typedef struct {
  int32_t suspect, next;
} ClueLink;

typedef struct {
  RowIdentity *identity;
  Task *task;
  int width;
  bool rows_can_move;
  HashIndex index;
  Clue *clues;
  ClueLink *links;
  int64_t clue_capacity, link_count, link_capacity;
  uint64_t wanted_hash; // of the clue that is being looked for
} RivalSearch;

// `place` is a column, or WHOLE_ROW.
static uint64_t clue_hash(const RivalSearch *search, const uint32_t *cells, int place) {
  if (place == WHOLE_ROW) return hash_bytes(0, cells, (size_t)search->width * sizeof *cells);
  return hash_mix((uint64_t)place << 32 | cells[place]);
}

static bool is_wanted_clue(const void *context, int32_t entry) {
  const RivalSearch *search = context;
  return search->clues[entry].hash == search->wanted_hash;
}

static Clue *find_clue(RivalSearch *search, const uint32_t *cells, int place) {
  search->wanted_hash = clue_hash(search, cells, place);
  int32_t entry = hash_index_find(&search->index, search->wanted_hash, is_wanted_clue, search);
  return entry == NO_ENTRY ? NULL : &search->clues[entry];
}

static Clue *add_clue(RivalSearch *search, const uint32_t *cells, int place) {
  Clue *known = find_clue(search, cells, place);
  if (known) return known;
  Clue *clues = task_reserve(search->task, search->clues, &search->clue_capacity,
                             search->index.count + 1, sizeof *clues);
  if (!clues) return NULL;
  search->clues = clues;
  int32_t entry =
      hash_index_add(search->task, &search->index, search->wanted_hash, is_wanted_clue, search);
  if (entry == NO_ENTRY) return NULL;
  clues[entry] = (Clue){search->wanted_hash, .first_link = NO_LINK};
  return &clues[entry];
}

static void link_clue(RivalSearch *search, Clue *clue, int32_t suspect) {
  ClueLink *links = task_reserve(search->task, search->links, &search->link_capacity,
                                 search->link_count + 1, sizeof *links);
  if (links) search->links = links;
  if (!links || !clue) return;
  links[search->link_count] = (ClueLink){suspect, clue->first_link};
  clue->first_link = (int32_t)search->link_count++;
}

static const uint32_t *wanted_cells(const RivalSearch *search, int64_t suspect) {
  return search->identity->wanted + suspect * search->width;
}

static void index_suspects(RivalSearch *search) {
  for (int32_t i = 0; i < search->identity->suspect_count && task_tick(search->task, 64); i++) {
    const SuspectRow *suspect = &search->identity->suspects[i];
    const uint32_t *wanted = wanted_cells(search, i);
    for (int place = 0; place < search->width; place++) {
      bool differs = suspect->differing >> place & 1;
      if (differs && search->rows_can_move) link_clue(search, add_clue(search, wanted, place), i);
      if (!differs && suspect->needs_evidence) add_clue(search, wanted, place);
    }
    if (search->rows_can_move) link_clue(search, add_clue(search, wanted, WHOLE_ROW), i);
  }
}

static bool matches_better(const RivalSearch *search, const uint32_t *cells, int32_t suspect) {
  const uint32_t *wanted = wanted_cells(search, suspect);
  uint64_t differing = search->identity->suspects[suspect].differing;
  int lead = 0;
  for (int place = 0; place < search->width; place++) {
    lead += (int)(differing >> place & 1) - (cells[place] != wanted[place]);
  }
  return lead > 0;
}

// The statement gives the compared columns, and then the key.
static void follow_clue(RivalSearch *search, sqlite3_stmt *row, const uint32_t *cells, int place) {
  const RowIdentity *identity = search->identity;
  Clue *clue = find_clue(search, cells, place);
  if (!clue) return;
  clue->rows++;
  if (clue->first_link == NO_LINK || clue->rivals == MOST_RIVALS_OF_A_CLUE) return;
  int32_t planned = plan_find_row(identity->plan, row, search->width);
  if (planned != NO_ENTRY && !identity->is_suspect[planned]) return; // it is known to be itself
  clue->rivals++;
  for (int32_t link = clue->first_link; link != NO_LINK && task_tick(search->task, search->width);
       link = search->links[link].next) {
    int32_t suspect = search->links[link].suspect;
    if (matches_better(search, cells, suspect))
      fail_as_another_row(identity->plan, identity->suspects[suspect].row);
  }
}

// Returns the rows in the table.
static int64_t search_table(RivalSearch *search) {
  Task *task = search->task;
  Plan *plan = search->identity->plan;
  ColumnList columns = {0};
  column_list_add_all(task, &columns, search->identity->columns);
  column_list_add_all(task, &columns, plan->key);
  sqlite3_stmt *row = prepare_row_reader(task, plan->table, columns, ALL_ROWS);
  sqlite3_free(columns.columns);
  int64_t rows = 0;
  for (; statement_step(task, row); rows++) {
    uint32_t cells[MAX_COMPARED_COLUMNS] = {0};
    for (int i = 0; i < search->width; i++) cells[i] = check_of_cell(statement_cell(task, row, i));
    for (int i = 0; i < search->width; i++) follow_clue(search, row, cells, i);
    follow_clue(search, row, cells, WHOLE_ROW);
  }
  sqlite3_finalize(row);
  return rows;
}

// The share of the other rows that hold all of a suspect's matching cells, if columns are
// independent.
static double chance_of_match(RivalSearch *search, int32_t suspect, int64_t rows) {
  const SuspectRow *doubted = &search->identity->suspects[suspect];
  double chance = 1;
  for (int place = 0; place < search->width; place++) {
    if ((doubted->differing | doubted->discounted) >> place & 1) continue;
    chance *= (double)(find_clue(search, wanted_cells(search, suspect), place)->rows - 1) /
              (double)(rows - 1);
  }
  return chance;
}

void judge_suspects(RowIdentity *identity) {
  Plan *plan = identity->plan;
  if (identity->suspect_count == 0 || !task_ok(plan->task)) return;
  RivalSearch search = {identity, plan->task, identity->columns.count,
                        .rows_can_move = plan_rows_can_move(plan)};
  index_suspects(&search);
  int64_t rows = search_table(&search);
  for (int32_t i = 0; i < identity->suspect_count && task_tick(plan->task, 64); i++) {
    if (!identity->suspects[i].needs_evidence) continue;
    bool is_singled_out = chance_of_match(&search, i, rows) * (double)rows < 0.5;
    if (!is_singled_out) fail_as_another_row(plan, identity->suspects[i].row);
  }
  hash_index_end(&search.index);
  sqlite3_free(search.clues);
  sqlite3_free(search.links);
}
