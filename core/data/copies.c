#include "data/copies.h"

#include "base/sort.h"
#include "data/evidence.h"
#include "language/related.h"

/* Past this many groups, only those whose keys end in enough zero bits are counted. That is
** distinct sampling (Gibbons), which keeps groups whole and does not depend on the rows' order. */
#define COPIES_MOST_GROUPS 2048
#define COPIES_SLOTS (4 * COPIES_MOST_GROUPS)
/* With fewer groups, they are the cases of a concept, and will all come again. */
#define COPIES_LEAST_GROUPS 20
#define COPIES_LEAST_MINORITY 12
/* The mean rows in a group that agrees in some columns only. Columns that are merely correlated, as
** a flower's measurements are, make fewer. */
#define COPIES_LEAST_SIZE 2
/* Exact copies matter from this share of the smaller class on. */
#define COPIES_LEAST_SHARE 0.1
/* Labels may vary within groups by this share of their whole variance. */
#define COPIES_DISAGREEMENT 0.1
/* Copies make this many times the equal pairs that independent columns would. */
#define COPIES_BEYOND_CHANCE 3
/* A column goes with the label from this many standard deviations of its chi-square on, which
** chance gives one column in some thousands. */
#define COPIES_ASSOCIATED 3.5

typedef struct {
  uint64_t key;
  double number; /* the value, where the rows are grouped by one column of numbers */
  uint32_t rows, positives;
} copies_group;

/* What the groups of rows with equal keys are like. The first four are scaled up to all groups. */
typedef struct {
  double groups, pairs;
  double minority;     /* groups whose commoner label is the rarer one among groups */
  double changes;      /* of that label, from each number to the next */
  double size;         /* the mean number of rows in a group */
  double disagreement; /* the labels' variance within groups, as a share of the whole */
  double association;  /* how far the chi-square is above chance, in standard deviations */
} copies_summary;

typedef struct {
  vs_pool pool;
  const vs_examples *examples;
  const bool *labels;
  uint32_t *counts; /* by row: the rows that it stands for; NULL without a `count` */
  double total;     /* of those */
  double rate;      /* of positive labels */
  uint64_t *keys;   /* by row, in the column at hand */
  copies_group *slots, *groups;
  size_t slot_count, group_count;
  uint64_t skipped_bits;
} copies_finder;

VS_INLINE uint32_t copies_rows_in(const copies_finder *finder, size_t row) {
  return finder->counts ? finder->counts[row] : 1;
}

VS_INLINE copies_group *copies_slot(const copies_finder *finder, uint64_t key) {
  for (size_t at = (size_t)(key >> 40);; at++) {
    copies_group *slot = &finder->slots[at & (finder->slot_count - 1)];
    if (slot->key == key || !slot->rows) return slot;
  }
}

/* Moves the groups that are still sampled from the slots to `groups`. */
static void copies_collect(copies_finder *finder) {
  finder->group_count = 0;
  for (copies_group *slot = finder->slots; slot < finder->slots + finder->slot_count; slot++)
    if (slot->rows && !(slot->key & finder->skipped_bits))
      finder->groups[finder->group_count++] = *slot;
  memset(finder->slots, 0, finder->slot_count * sizeof *finder->slots);
}

static void copies_halve(copies_finder *finder) {
  finder->skipped_bits = 2 * finder->skipped_bits + 1;
  copies_collect(finder);
  for (size_t g = 0; g < finder->group_count; g++)
    *copies_slot(finder, finder->groups[g].key) = finder->groups[g];
}

static int copies_by_number(const void *a, const void *b, const void *unused) {
  (void)unused;
  const copies_group *x = a, *y = b;
  return x->number != y->number ? VS_ORDER(x->number, y->number) : VS_ORDER(x->key, y->key);
}

/* Sums up the groups. Fractions are added in fixed point, so that their order cannot show. */
static copies_summary copies_sum_up(copies_finder *finder) {
  uint64_t rows = 0, pairs = 0, yes = 0, within = 0, between = 0;
  const size_t count = finder->group_count;
  for (const copies_group *group = finder->groups; group < finder->groups + count; group++) {
    double excess = group->positives - finder->rate * group->rows, share = 0x1p20 / group->rows;
    rows += group->rows;
    pairs += (uint64_t)group->rows * (group->rows - 1) / 2;
    yes += 2 * group->positives > group->rows;
    within += (uint64_t)(share * group->positives * (group->rows - group->positives));
    between += (uint64_t)(share * excess * excess);
  }
  if (rows <= count) return (copies_summary){.size = 1, .disagreement = 1};
  double scale = (double)finder->skipped_bits + 1, freedom = (double)VS_MAX(count, 2U) - 1;
  double variance = 0x1p20 * finder->rate * (1 - finder->rate), spread = 2 / (9 * freedom);
  /* Wilson and Hilferty's cube root makes a chi-square nearly normal. */
  double root = vs_exp(vs_ln(((double)between + 1) / variance / freedom) / 3);
  return (copies_summary){.groups = scale * (double)count,
                          .pairs = scale * (double)pairs,
                          .minority = scale * (double)VS_MIN(yes, count - yes),
                          .size = (double)rows / (double)count,
                          .disagreement = (double)within / variance / (double)(rows - count),
                          .association = (root - 1 + spread) / sqrt(spread)};
}

/* Groups the rows by their keys. `cells` are those of the one column that made them, or NULL. */
static copies_summary copies_summarize(copies_finder *finder, const uint64_t *keys,
                                       const vs_cell *cells) {
  finder->group_count = finder->skipped_bits = 0;
  for (size_t row = 0; row < finder->examples->count; row++) {
    const uint32_t rows = copies_rows_in(finder, row);
    if (keys[row] & finder->skipped_bits || !rows) continue;
    copies_group *slot = copies_slot(finder, keys[row]);
    slot->positives += finder->labels[row] * rows;
    slot->rows += rows;
    if (slot->rows > rows) continue;
    slot->key = keys[row];
    if (cells && !vs_cell_is_coded(cells[row])) memcpy(&slot->number, cells + row, sizeof *cells);
    for (finder->group_count++; finder->group_count > COPIES_MOST_GROUPS;) copies_halve(finder);
  }
  copies_collect(finder);
  vs_work(finder->pool.context, 4 * finder->examples->count + finder->slot_count);
  copies_summary summary = copies_sum_up(finder);
  copies_group *groups = finder->groups;
  if (cells && summary.disagreement <= COPIES_DISAGREEMENT &&
      vs_sort(finder->pool.context, groups, finder->group_count, sizeof *groups, copies_by_number,
              NULL))
    for (size_t g = 1; g < finder->group_count; g++)
      summary.changes += (2 * groups[g].positives > groups[g].rows) !=
                         (2 * groups[g - 1].positives > groups[g - 1].rows);
  return summary;
}

/* Sets the keys to the hashes of a column's values. */
static bool copies_hash_column(copies_finder *finder, const vs_example_column *column) {
  uint64_t *coded = vs_resize(&finder->pool, NULL, column->dictionary.count + 1, sizeof *coded);
  if (!coded) return false;
  for (size_t code = 0; code < column->dictionary.count; code++)
    coded[code] = vs_value_hash(&column->dictionary.values[code]);
  for (size_t row = 0; row < finder->examples->count; row++) {
    vs_cell cell = column->cells[row];
    finder->keys[row] = vs_cell_is_coded(cell) ? coded[(uint32_t)cell] : vs_mix(cell + 1);
  }
  vs_drop(&finder->pool, coded);
  return vs_work(finder->pool.context, 2 * finder->examples->count);
}

/* Rows grouped by several columns. */
typedef struct {
  uint64_t *keys;
  double chance; /* that two rows agree in all of them, if the columns are independent */
  size_t columns;
  double most_values; /* in one of them */
} copies_grouping;

static void copies_add_column(const copies_finder *finder, copies_grouping *grouping,
                              const copies_summary *column) {
  size_t count = finder->examples->count;
  for (size_t row = 0; row < count; row++)
    grouping->keys[row] = vs_mix(grouping->keys[row] + finder->keys[row]);
  grouping->chance *= column->pairs / (finder->total * (finder->total - 1) / 2);
  grouping->columns++;
  grouping->most_values = VS_MAX(grouping->most_values, column->groups);
}

static bool copies_are_beyond_chance(copies_finder *finder, const copies_grouping *grouping,
                                     double least_minority, double least_size) {
  if (grouping->columns < 2) return false;
  double count = finder->total;
  copies_summary summary = copies_summarize(finder, grouping->keys, NULL);
  return summary.size >= least_size && summary.groups >= COPIES_LEAST_GROUPS &&
         summary.minority >= least_minority && summary.disagreement <= COPIES_DISAGREEMENT &&
         summary.pairs >= COPIES_BEYOND_CHANCE * (grouping->chance * count * (count - 1) / 2 + 1);
}

/* The table's column at a place, if it is a row's own or is reached through a parent, whose
** children all share it. Else NULL. */
static const vs_column *copies_column_at(const vs_declaration *declaration, size_t place) {
  if (place < declaration->column_count) return &declaration->columns[place];
  place -= declaration->column_count;
  const vs_column *passed = place < declaration->passed_count ? &declaration->passed[place] : NULL;
  return passed && !vs_related_of(passed)->path->steps->many ? passed : NULL;
}

/* Returns the keys of the first grouping that finds copies, or NULL. */
static const uint64_t *copies_search(copies_finder *finder, const vs_declaration *declaration) {
  size_t count = finder->examples->count, identifier = SIZE_MAX;
  copies_grouping all = {VS_NEW(&finder->pool, uint64_t, count), 1, 0};
  copies_grouping associated = {VS_NEW(&finder->pool, uint64_t, count), 1, 0};
  double most_groups = 0;
  bool listed = false;
  for (size_t c = 0; c < finder->examples->width; c++) {
    const vs_column *entry = copies_column_at(declaration, c);
    if (!entry) continue;
    const vs_example_column *cells = &finder->examples->columns[c];
    if (!vs_ok(finder->pool.context) || !copies_hash_column(finder, cells)) return NULL;
    copies_summary column = copies_summarize(finder, finder->keys, cells->cells);
    if (column.disagreement <= COPIES_DISAGREEMENT && column.size >= COPIES_LEAST_SIZE) {
      bool words = cells->stored & VS_STORED_WORD;
      /* A list that decides the label, and that may be named, is a concept. */
      if (entry->kind == VS_SET) return NULL;
      listed |= words && column.minority <= VS_MAX_NAMED_VALUES;
      if ((words || column.changes > VS_MAX_NAMED_VALUES) && column.groups > most_groups)
        most_groups = column.groups, identifier = c;
    }
    copies_add_column(finder, &all, &column);
    if (column.association > COPIES_ASSOCIATED) copies_add_column(finder, &associated, &column);
  }
  if (!listed && identifier != SIZE_MAX)
    return copies_hash_column(finder, &finder->examples->columns[identifier]) ? finder->keys : NULL;
  /* Flags and small categories that decide the label together are a concept, and name nobody. */
  if (!listed && associated.most_values >= COPIES_LEAST_GROUPS &&
      copies_are_beyond_chance(finder, &associated, COPIES_LEAST_MINORITY, COPIES_LEAST_SIZE))
    return associated.keys;
  double least_size = 1 + COPIES_LEAST_SHARE * VS_MIN(finder->rate, 1 - finder->rate);
  return copies_are_beyond_chance(finder, &all, 0, least_size) ? all.keys : NULL;
}

/* Counts the rows that the table stands for, and returns whether they have both labels. A count is
** rounded up, and cut to where the sum of all fits in 31 bits. */
static bool copies_count_rows(copies_finder *finder, const vs_declaration *declaration) {
  const vs_examples *examples = finder->examples;
  if (examples->weighted && declaration->weight->counts_rows)
    finder->counts = VS_NEW(&finder->pool, uint32_t, examples->count);
  uint64_t total = 0, positives = 0, most = INT32_MAX / examples->count;
  for (size_t row = 0; finder->counts && row < examples->count; row++) {
    uint64_t rows = ((uint64_t)examples->weights[row] + VS_WEIGHT_ONE - 1) / VS_WEIGHT_ONE;
    finder->counts[row] = (uint32_t)VS_MIN(rows, most);
  }
  for (size_t row = 0; row < examples->count; row++) {
    total += copies_rows_in(finder, row);
    positives += finder->labels[row] ? copies_rows_in(finder, row) : 0;
  }
  finder->total = (double)total;
  finder->rate = (double)positives / (double)VS_MAX(total, 1U);
  return positives && positives < total;
}

uint64_t *vs_find_copies(vs_pool *pool, const vs_examples *examples,
                         const vs_declaration *declaration, const bool *labels) {
  size_t count = examples->count, slots = 64;
  if (count <= COPIES_LEAST_GROUPS) return NULL;
  while (slots < VS_MIN(2 * count, COPIES_SLOTS)) slots *= 2;
  copies_finder finder = {vs_pool_for(pool->context), examples, labels, .slot_count = slots};
  const bool mixed = copies_count_rows(&finder, declaration);
  finder.keys = VS_NEW(&finder.pool, uint64_t, count);
  finder.slots = VS_NEW(&finder.pool, copies_group, slots);
  finder.groups = VS_NEW(&finder.pool, copies_group, slots / 2);
  const uint64_t *found =
      mixed && vs_ok(pool->context) ? copies_search(&finder, declaration) : NULL;
  uint64_t *keys =
      found && vs_ok(pool->context) ? vs_copy(pool, found, count * sizeof *keys) : NULL;
  vs_pool_clear(&finder.pool);
  return keys;
}
