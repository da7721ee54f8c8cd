#include "language/matcher.h"

#include "base/bitset.h"

#define MATCHER_ROWS_BEFORE_TABLES 48

/* The classes of one column. Class 0 is missing. With cuts, a number's class is the count
** of cuts at or below it. Otherwise class 1 is any other value, and the listed ones follow. */
typedef struct {
  size_t column;
  size_t half;  /* the first stride of the search in `cuts`; zero without cuts */
  double *cuts; /* ascending from -infinity, padded with infinity to 2 * half */
  vs_dictionary listed;
  uint64_t *accepted; /* a bitset of conjunctions for each class */
} matcher_table;

struct vs_matcher {
  vs_pool *pool;
  const vs_predicate *conjunctions;
  size_t count, words, width;
  size_t rows;
  matcher_table *tables; /* NULL until they are built */
  size_t table_count;
  uint64_t *all, *matched;
};

/* A test, and the conjunction that it stands in. */
typedef struct matcher_use {
  const vs_test *test;
  size_t conjunction;
  struct matcher_use *next;
} matcher_use;

vs_matcher *vs_matcher_new(vs_pool *pool, const vs_predicate *conjunctions, size_t count,
                           size_t width) {
  size_t words = VS_MAX(vs_words(count), 1);
  vs_matcher *matcher = VS_NEW(pool, vs_matcher, 1);
  uint64_t *sets = VS_NEW(pool, uint64_t, 2 * words);
  if (!matcher || !sets) return NULL;
  *matcher = (vs_matcher){pool, conjunctions, count, words, width, 0, NULL, 0, sets, sets + words};
  vs_bits_fill(matcher->all, count);
  return matcher;
}

/* Notes the least number above a bound, or at it. */
static void matcher_note_cut(vs_pool *scratch, vs_dictionary *cuts, const vs_value *bound,
                             bool above) {
  if (bound->type != VS_NUMBER) return;
  vs_value cut = vs_real(above ? nextafter(bound->number, INFINITY) : bound->number);
  vs_dictionary_add(scratch, cuts, &cut);
}

/* Sets a table's cuts, and returns one number of each class between them. */
static vs_value *matcher_cut(vs_matcher *matcher, vs_pool *scratch, const matcher_use *uses,
                             matcher_table *table, size_t *count) {
  vs_dictionary cuts = {0};
  vs_value least = vs_real(-INFINITY);
  vs_dictionary_add(scratch, &cuts, &least);
  for (const matcher_use *use = uses; use; use = use->next) {
    matcher_note_cut(scratch, &cuts, &use->test->low.value, use->test->low.open);
    matcher_note_cut(scratch, &cuts, &use->test->high.value, !use->test->high.open);
    for (size_t i = 0; i < 2 * use->test->count; i++)
      matcher_note_cut(scratch, &cuts, &use->test->values[i / 2], i % 2);
  }
  vs_value *starts = vs_dictionary_sorted(scratch, &cuts);
  for (table->half = 1; 2 * table->half < cuts.count;) table->half *= 2;
  table->cuts = VS_NEW(matcher->pool, double, 2 * table->half);
  if (!starts || !table->cuts) return NULL;
  for (size_t i = 0; i < 2 * table->half; i++)
    table->cuts[i] = i < cuts.count ? starts[i].number : INFINITY;
  /* Numbers that may have a residue never reach the tables. */
  for (size_t i = 0; i < cuts.count; i++)
    starts[i].number = VS_MAX(starts[i].number, 1 - VS_EXACT_BELOW);
  *count = cuts.count;
  return starts;
}

/* Clears the conjunctions that refuse a class. A NULL `member` is a value that no test lists. */
static void matcher_fill_class(vs_matcher *matcher, const matcher_use *uses, const vs_value *member,
                               uint64_t *accepted) {
  memcpy(accepted, matcher->all, matcher->words * sizeof *accepted);
  for (const matcher_use *use = uses; use && vs_work(matcher->pool->context, 20); use = use->next)
    if (!(member ? vs_test_holds(use->test, member) : use->test->negated))
      vs_clear_bit(accepted, use->conjunction);
}

static bool matcher_build_table(vs_matcher *matcher, vs_pool *scratch, const matcher_use *uses,
                                matcher_table *table) {
  bool intervals = false;
  for (const matcher_use *use = uses; use; use = use->next) intervals |= use->test->is_interval;
  size_t count = 0, first = intervals ? 1 : 2, words = matcher->words;
  const vs_value *members = intervals ? matcher_cut(matcher, scratch, uses, table, &count) : NULL;
  for (const matcher_use *use = uses; use && !intervals; use = use->next) {
    for (size_t i = 0; i < use->test->count; i++)
      vs_dictionary_add(matcher->pool, &table->listed, &use->test->values[i]);
    members = table->listed.values;
    count = table->listed.count;
  }
  table->accepted = vs_new(matcher->pool, first + count, words * sizeof(uint64_t));
  if (!vs_ok(scratch->context)) return false;
  vs_value missing = vs_missing();
  matcher_fill_class(matcher, uses, &missing, table->accepted);
  if (!intervals) matcher_fill_class(matcher, uses, NULL, table->accepted + words);
  for (size_t i = 0; i < count; i++)
    matcher_fill_class(matcher, uses, &members[i], table->accepted + (first + i) * words);
  return vs_ok(scratch->context);
}

static void matcher_build(vs_matcher *matcher, vs_pool *scratch) {
  matcher_use **uses = VS_NEW(scratch, matcher_use *, matcher->width);
  size_t count = 0;
  for (size_t j = 0; uses && j < matcher->count; j++)
    for (size_t i = 0; i < matcher->conjunctions[j].count; i++) {
      const vs_test *test = &matcher->conjunctions[j].children[i].test;
      matcher_use use = {test, j, uses[test->feature]};
      count += !use.next;
      uses[test->feature] = vs_copy(scratch, &use, sizeof use);
      if (!uses[test->feature]) return;
    }
  matcher_table *tables = VS_NEW(matcher->pool, matcher_table, count);
  if (!uses || !tables) return;
  for (size_t c = 0, t = 0; c < matcher->width; c++) {
    if (!uses[c]) continue;
    tables[t].column = c;
    if (!matcher_build_table(matcher, scratch, uses[c], &tables[t++])) return;
  }
  matcher->tables = tables;
  matcher->table_count = count;
}

static const uint64_t *matcher_run_tests(vs_matcher *matcher, const vs_value *row) {
  memset(matcher->matched, 0, matcher->words * sizeof(uint64_t));
  for (size_t j = 0; j < matcher->count; j++)
    if (vs_predicate_holds(&matcher->conjunctions[j], row)) vs_set_bit(matcher->matched, j);
  if (!matcher->tables && ++matcher->rows >= MATCHER_ROWS_BEFORE_TABLES) {
    vs_pool scratch = vs_pool_for(matcher->pool->context);
    matcher_build(matcher, &scratch);
    vs_pool_clear(&scratch);
  }
  return matcher->matched;
}

/* The value's class, or SIZE_MAX if only the tests themselves can judge it. */
VS_INLINE size_t matcher_class(const matcher_table *table, const vs_value *value) {
  if (VS_RARELY(value->type == VS_MISSING)) return 0;
  if (!table->half) return (uint32_t)(vs_dictionary_find(&table->listed, value) + 2U);
  if (VS_RARELY(value->type != VS_NUMBER || fabs(value->number) >= VS_EXACT_BELOW)) return SIZE_MAX;
  size_t at = 0;
  for (size_t stride = table->half; stride; stride /= 2)
    at += stride & -(size_t)(value->number >= table->cuts[at + stride]);
  return at + 1;
}

const uint64_t *vs_matcher_run(vs_matcher *matcher, const vs_value *row) {
  if (VS_RARELY(!matcher->tables)) return matcher_run_tests(matcher, row);
  const size_t words = matcher->words;
  uint64_t first = matcher->all[0], *matched = matcher->matched;
  for (size_t w = 1; w < words; w++) matched[w] = matcher->all[w];
  const matcher_table *table = matcher->tables, *end = table + matcher->table_count;
  for (; table < end; table++) {
    size_t found = matcher_class(table, &row[table->column]);
    if (VS_RARELY(found == SIZE_MAX)) return matcher_run_tests(matcher, row);
    const uint64_t *accepted = table->accepted + found * words;
    first &= accepted[0];
    for (size_t w = 1; VS_RARELY(w < words); w++) matched[w] &= accepted[w];
  }
  matched[0] = first;
  return matched;
}

bool vs_matcher_any(vs_matcher *matcher, const vs_value *row) {
  const uint64_t *matched = vs_matcher_run(matcher, row);
  uint64_t any = 0;
  for (size_t w = 0; w < matcher->words; w++) any |= matched[w];
  return any != 0;
}
