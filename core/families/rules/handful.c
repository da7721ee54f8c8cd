/* Keeps the rules for a handful of examples inside what their positives share. */
#include "families/exact/specific.h"
#include "families/rules/learn.h"

#define HANDFUL_ROWS 20
/* So few negatives are a handful, however many positives there are. */
#define HANDFUL_NEGATIVES 3
/* Each range loses the new positives that lie beyond its ends, and has to be read. So if S has more
** tests than this, only those that name values are kept. */
#define HANDFUL_MOST_WITH_RANGES 6
#define HANDFUL_MOST_TESTS 16

static bool handful_is(const vs_sample *sample) {
  return sample->weight[false] && sample->weight[true] &&
         (vs_sample_size(sample) <= HANDFUL_ROWS ||
          sample->weight[false] <= HANDFUL_NEGATIVES * sample->of_examples.unit);
}

/* S of the sample's positives, on the input columns. `row` is room for an example. */
static vs_predicate handful_specific(vs_pool *pool, const vs_schema *schema,
                                     const vs_sample *sample, vs_value *row) {
  vs_predicate shared = vs_node(pool, VS_AND, vs_input_count(schema));
  vs_specific specific;
  if (!vs_specific_begin(pool, schema, &specific)) return shared;
  for (size_t r = sample->negatives;
       r < sample->count && vs_work(pool->context, 10 * schema->width); r++) {
    vs_examples_get(sample->of_examples.examples, sample->index[r], row);
    vs_generalize(&specific, row);
  }
  for (size_t c = 0; c < vs_input_count(schema) && vs_ok(pool->context); c++) {
    vs_test test;
    if (vs_specific_test(&specific, c, pool, &test)) vs_append(&shared, vs_leaf(test));
  }
  return shared;
}

static void handful_shorten(vs_predicate *shared) {
  if (shared->count <= HANDFUL_MOST_WITH_RANGES) return;
  size_t kept = 0;
  for (size_t i = 0; i < shared->count && kept < HANDFUL_MOST_TESTS; i++) {
    const vs_test *test = &shared->children[i].test;
    if (!test->is_interval || vs_test_is_point(test))
      shared->children[kept++] = shared->children[i];
  }
  shared->count = kept;
}

static bool handful_covers(const vs_predicate *shared, const vs_sample *sample, size_t r,
                           vs_value *row) {
  vs_examples_get(sample->of_examples.examples, sample->index[r], row);
  return vs_predicate_holds(shared, row);
}

static void handful_drop_explained(const vs_predicate *shared, vs_sample *sample, vs_value *row) {
  size_t kept = 0;
  for (size_t r = 0; r < sample->count; r++) {
    if (r < sample->negatives && !handful_covers(shared, sample, r, row)) {
      sample->weight[false] -= vs_sample_weight(sample, r);
      continue;
    }
    if (sample->weights) sample->weights[kept] = sample->weights[r];
    sample->index[kept++] = sample->index[r];
  }
  sample->negatives -= sample->count - kept;
  sample->count = kept;
}

bool vs_keep_to_shared(vs_pool *pool, const vs_schema *schema, vs_sample *sample,
                       vs_predicate *shared) {
  vs_value *row = handful_is(sample) ? VS_NEW(pool, vs_value, schema->width) : NULL;
  if (!row) return false;
  vs_predicate specific = handful_specific(pool, schema, sample, row);
  if (!vs_ok(pool->context)) return false;
  bool collapsed = false;
  for (size_t r = 0; r < sample->negatives && !collapsed; r++)
    collapsed = handful_covers(&specific, sample, r, row);
  handful_shorten(&specific);
  if (!collapsed || !specific.count) return false;
  handful_drop_explained(&specific, sample, row);
  *shared = specific;
  return true;
}
