/* Verdicts. Two conjunctions, worked out once, decide most rows. The rest are joined with the
** closed hypotheses and weighed against the few negatives that lie between those two. */
#include "families/tolerant/concept.h"
#include "language/matcher.h"

/* The table of bounds has an entry for each subset of this many columns. It costs as much to make
** as about this many rows do without it. */
#define CLASSIFIER_TABLE_COLUMNS 16
#define CLASSIFIER_ROWS_BEFORE_TABLE 256

enum { CLASSIFIER_SURE, CLASSIFIER_POSSIBLE };

struct vs_tolerant_classifier {
  vs_predicate bounds[2];
  vs_matcher *matchers[2];   /* NULL where the bound is false */
  vs_level *reach;           /* no hypothesis within the allowance exceeds it */
  vs_bitmap_index negatives; /* those within reach, but outside the core */
  int64_t allowance;         /* less the negatives in the core */
  /* A binary tree over the closed hypotheses, in preorder. Each node is the meet of those below it,
  ** so one that leaves no room speaks for all of them. */
  vs_closed_hypothesis *tree;
  const vs_closed_hypothesis *roomiest; /* the one that has lost the least */
  /* By a bit for each of `table_columns`: the weight of the negatives that the roomiest would cover
  ** if it let anything through there, and on all other columns. NULL until many rows need it. */
  int64_t *table;
  const vs_code_axis *table_columns[CLASSIFIER_TABLE_COLUMNS];
  size_t table_width, slow_rows;
  vs_level *row, *joined;
  uint64_t *covered;
};

/* Builds the subtree at `node` over `count` closed hypotheses, which has 2 * count - 1 nodes. */
static void classifier_plant(vs_tolerant *model, vs_closed_hypothesis *node,
                             const vs_closed_hypothesis *closed, size_t count) {
  if (count == 1) {
    *node = *closed;
    return;
  }
  vs_closed_hypothesis *left = node + 1, *right = node + 2 * (count / 2);
  classifier_plant(model, left, closed, count / 2);
  classifier_plant(model, right, closed + count / 2, count - count / 2);
  node->levels = vs_new_levels(model->pool, model->lattice, 1);
  if (!vs_work(model->pool->context, model->lattice->chain_count)) return;
  node->lost = VS_MIN(left->lost, right->lost);
  for (size_t k = 0; k < model->lattice->chain_count; k++)
    node->levels[k] = VS_MIN(left->levels[k], right->levels[k]);
}

/* Finds the reach, and the weights of the negatives that are left to matter. */
static void classifier_focus(vs_tolerant *model, vs_tolerant_classifier *classifier,
                             vs_pool *scratch, int64_t *weights) {
  const vs_code_lattice *lattice = model->lattice;
  vs_bitmap_index none, negatives;
  vs_region_search search;
  vs_regions regions = {0};
  if (!vs_bitmap_build(scratch, &model->distinct, NULL, &none) ||
      !vs_bitmap_build(scratch, &model->distinct, model->weights[0], &negatives) ||
      !vs_region_search_begin(scratch, &none, &negatives, &search))
    return;
  vs_level *region = vs_regions_push(&search, &regions, model->core, lattice->ceiling);
  if (!region) return;
  bool bounded = !vs_levels_are_empty(lattice, model->core);
  search.limit = model->allowance - (bounded ? classifier->tree->lost : 0);
  bounded = bounded && vs_region_narrow(&search, region);
  vs_copy_levels(lattice, classifier->reach,
                 bounded ? region + lattice->chain_count : lattice->ceiling);
  vs_bitmap_cover(&negatives, classifier->reach, SIZE_MAX, search.near);
  classifier->allowance =
      model->allowance - vs_bitmap_cover(&negatives, model->core, SIZE_MAX, search.covered);
  vs_bits_and_not(search.near, search.near, search.covered, negatives.words);
  VS_EACH_BIT(i, search.near, negatives.words) weights[negatives.rows[i]] = negatives.weights[i];
}

static void classifier_compile_bounds(vs_tolerant *model, vs_tolerant_classifier *classifier) {
  vs_pool *pool = model->pool;
  const vs_code_lattice *lattice = model->lattice;
  classifier->bounds[CLASSIFIER_SURE] = vs_levels_predicate(pool, lattice, model->core, VS_SURELY);
  classifier->bounds[CLASSIFIER_POSSIBLE] =
      vs_levels_predicate(pool, lattice, classifier->reach, VS_POSSIBLY);
  for (size_t i = 0; i < VS_COUNT(classifier->bounds) && vs_ok(pool->context); i++)
    if (classifier->bounds[i].op == VS_AND)
      classifier->matchers[i] = vs_matcher_new(pool, &classifier->bounds[i], 1, lattice->width);
}

static vs_tolerant_classifier *classifier_new(vs_tolerant *model) {
  vs_pool *pool = model->pool, scratch = vs_pool_for(pool->context);
  const vs_closed_list *closed = &model->closed;
  vs_tolerant_classifier *classifier = VS_NEW(pool, vs_tolerant_classifier, 1);
  if (!classifier) return NULL;
  *classifier =
      (vs_tolerant_classifier){.reach = vs_new_levels(pool, model->lattice, 1),
                               .tree = VS_NEW(pool, vs_closed_hypothesis, 2 * closed->count),
                               .roomiest = closed->list,
                               .row = vs_new_levels(pool, model->lattice, 1),
                               .joined = vs_new_levels(pool, model->lattice, 1)};
  int64_t *weights = VS_NEW(&scratch, int64_t, model->distinct.count);
  for (size_t i = 0; i < closed->count; i++)
    if (closed->list[i].lost < classifier->roomiest->lost) classifier->roomiest = &closed->list[i];
  if (vs_ok(pool->context) && closed->count)
    classifier_plant(model, classifier->tree, closed->list, closed->count);
  if (vs_ok(pool->context)) classifier_focus(model, classifier, &scratch, weights);
  if (vs_ok(pool->context))
    vs_bitmap_build(pool, &model->distinct, weights, &classifier->negatives);
  vs_pool_clear(&scratch);
  classifier->covered = VS_NEW(pool, uint64_t, classifier->negatives.words);
  if (vs_ok(pool->context)) classifier_compile_bounds(model, classifier);
  return vs_ok(pool->context) ? classifier : NULL;
}

VS_INLINE vs_tolerant_classifier *classifier_of(vs_tolerant *model) {
  if (VS_RARELY(!model->classifier)) model->classifier = classifier_new(model);
  return model->classifier;
}

/* Whether a hypothesis is within the allowance, if it loses that much. */
static bool classifier_has_room(vs_tolerant *model, const vs_level *levels, int64_t lost) {
  vs_tolerant_classifier *classifier = model->classifier;
  classifier->negatives.work = 0;
  bool room = vs_bitmap_is_within(&classifier->negatives, levels, classifier->allowance - lost,
                                  classifier->covered);
  return vs_work(model->pool->context, model->lattice->chain_count + classifier->negatives.work) &&
         room;
}

static bool classifier_any_has_room(vs_tolerant *model, const vs_closed_hypothesis *node,
                                    size_t count, const vs_level *levels) {
  vs_levels_join(model->lattice, model->classifier->joined, node->levels, levels);
  if (!classifier_has_room(model, model->classifier->joined, node->lost)) return false;
  /* Closed hypotheses ascend, and the later ones have more often lost little. */
  return count == 1 ||
         classifier_any_has_room(model, node + 2 * (count / 2), count - count / 2, levels) ||
         classifier_any_has_room(model, node + 1, count / 2, levels);
}

bool vs_tolerant_allows(vs_tolerant *model, const vs_level *levels) {
  const vs_tolerant_classifier *classifier = classifier_of(model);
  size_t count = model->closed.count;
  if (!classifier || !vs_levels_within(model->lattice, levels, classifier->reach)) return false;
  return (vs_tolerant_admits_empty(model) &&
          classifier_has_room(model, levels, model->closed.empty_loss)) ||
         (count > 1 && classifier_any_has_room(model, classifier->roomiest, 1, levels)) ||
         (count && classifier_any_has_room(model, classifier->tree, count, levels));
}

/* Whether levels surely let a value through. A number is not located among all the others, which
** would take far longer, so one that equals a bound does not count. */
VS_INLINE bool classifier_is_inside(const vs_code_axis *axis, const vs_level *levels,
                                    const vs_value *value) {
  if (axis->shape != VS_SHAPE_INTERVAL || value->type != VS_NUMBER)
    return vs_axis_surely_accepts(axis, levels, vs_axis_locate(axis, value));
  vs_run run = vs_axis_run(axis, levels);
  return run.from < run.to && (axis->values[run.from].number < value->number) &
                                  (value->number < axis->values[run.to - 1].number);
}

static void classifier_make_table(vs_tolerant *model, vs_tolerant_classifier *classifier) {
  const vs_code_lattice *lattice = model->lattice;
  const vs_level *levels = classifier->roomiest->levels;
  size_t width = 0;
  for (size_t c = 0; c < lattice->width && width < CLASSIFIER_TABLE_COLUMNS; c++)
    if (!vs_axis_is_full(lattice, &lattice->axes[c], levels))
      classifier->table_columns[width++] = &lattice->axes[c];
  size_t size = (size_t)1 << width;
  int64_t *table = VS_NEW(model->pool, int64_t, size);
  for (size_t row = 0; row < model->distinct.count && vs_work(model->pool->context, 50); row++) {
    size_t failed = 0;
    for (size_t i = 0; i < width; i++) {
      const vs_code_axis *axis = classifier->table_columns[i];
      uint32_t code = vs_distinct_column(&model->distinct, (size_t)(axis - lattice->axes))[row];
      failed |= (size_t)!vs_axis_accepts(axis, levels, code) << i;
    }
    table[failed] += model->weights[0][row];
  }
  /* Each entry becomes the sum over its subsets (the zeta transform). */
  for (size_t bit = 1; bit < size && vs_work(model->pool->context, size); bit *= 2)
    for (size_t set = bit; set < size; set = (set + 1) | bit) table[set] += table[set ^ bit];
  classifier->table_width = width;
  if (vs_ok(model->pool->context)) classifier->table = table;
}

/* Whether one look at the table shows that the roomiest closed hypothesis can take in a row. After
** a search that ran out of its budget, that is so for most rows. */
static bool classifier_plainly_allows(vs_tolerant *model, const vs_value *row) {
  vs_tolerant_classifier *classifier = model->classifier;
  if (!classifier->table) {
    if (model->closed.count && ++classifier->slow_rows > CLASSIFIER_ROWS_BEFORE_TABLE)
      classifier_make_table(model, classifier);
    return false;
  }
  size_t opened = 0;
  for (size_t i = 0; i < classifier->table_width; i++) {
    const vs_code_axis *axis = classifier->table_columns[i];
    const vs_value *value = &row[axis - model->lattice->axes];
    opened |= (size_t)!classifier_is_inside(axis, classifier->roomiest->levels, value) << i;
  }
  return classifier->table[opened] <= model->allowance - classifier->roomiest->lost;
}

vs_verdict vs_tolerant_covers(vs_tolerant *model, const vs_value *row) {
  const vs_code_lattice *lattice = model->lattice;
  vs_tolerant_classifier *classifier = classifier_of(model);
  if (!classifier) return VS_UNDECIDED;
  if (!vs_matcher_any(classifier->matchers[CLASSIFIER_POSSIBLE], row)) return VS_NO;
  if (classifier->matchers[CLASSIFIER_SURE] &&
      vs_matcher_any(classifier->matchers[CLASSIFIER_SURE], row))
    return VS_YES;
  if (classifier_plainly_allows(model, row)) return VS_UNDECIDED;
  vs_copy_levels(lattice, classifier->row, model->core);
  for (size_t c = 0; c < lattice->width; c++) {
    const vs_code_axis *axis = &lattice->axes[c];
    if (!vs_axis_is_full(lattice, axis, model->core) &&
        !(axis->shape == VS_SHAPE_INTERVAL && classifier_is_inside(axis, model->core, &row[c])))
      vs_axis_admit(axis, classifier->row, vs_axis_locate(axis, &row[c]));
  }
  return vs_tolerant_allows(model, classifier->row) ? VS_UNDECIDED : VS_NO;
}
