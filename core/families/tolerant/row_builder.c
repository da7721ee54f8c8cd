#include "families/tolerant/distinct_rows.h"

#include "base/bitset.h"
#include "base/limits.h"
#include "base/radix.h"
#include "base/sort.h"
#include "language/codec.h"

bool vs_row_builder_begin(vs_pool *pool, const vs_schema *schema, vs_row_builder *builder) {
  *builder = (vs_row_builder){.schema = schema};
  return vs_examples_begin(pool, schema->width, true, &builder->examples);
}

static bool builder_spread(vs_row_builder *builder) {
  vs_pool *pool = builder->examples.pool;
  size_t count = VS_MAX(4 * builder->slot_count, 128);
  vs_row_builder_slot *slots = vs_resize(pool, NULL, count, sizeof *slots);
  if (!slots) return false;
  memset(slots, 0, count * sizeof *slots);
  for (size_t i = 0; i < builder->slot_count && vs_work(pool->context, 10); i++) {
    if (!builder->slots[i].end) continue;
    size_t at = builder->slots[i].hash & (count - 1);
    while (slots[at].end) at = (at + 1) & (count - 1);
    slots[at] = builder->slots[i];
  }
  vs_drop(pool, builder->slots);
  builder->slots = slots;
  builder->slot_count = count;
  return vs_ok(pool->context);
}

static bool builder_is_repeat(const vs_examples *examples, size_t a, size_t b) {
  for (size_t c = 0; c < examples->width; c++)
    if (examples->columns[c].cells[a] != examples->columns[c].cells[b]) return false;
  return examples->positive[a] == examples->positive[b];
}

static void builder_fold_last(vs_row_builder *builder) {
  vs_examples *examples = &builder->examples;
  size_t row = examples->count - 1;
  for (size_t at = builder->last_hash;; at++) {
    vs_row_builder_slot *slot = &builder->slots[at & (builder->slot_count - 1)];
    if (!slot->end) {
      *slot = (vs_row_builder_slot){builder->last_hash, (uint32_t)row + 1};
      return;
    }
    if (slot->hash != builder->last_hash || !builder_is_repeat(examples, slot->end - 1, row))
      continue;
    examples->weights[slot->end - 1] += examples->weights[row];
    examples->count--;
    return;
  }
}

void vs_row_builder_add(vs_row_builder *builder, const vs_example *example) {
  vs_examples *examples = &builder->examples;
  if (example->weight > VS_MAX_TOTAL_WEIGHT - builder->total)
    vs_fail(examples->pool->context,
            "the weights add up to more than 4e12, the limit; scale them down");
  if (!vs_ok(examples->pool->context)) return;
  builder->total += example->weight;
  if (examples->count) builder_fold_last(builder);
  size_t row = examples->count;
  if (VS_RARELY(row * examples->width >= VS_MAX_TOLERANT_VALUES))
    vs_fail(examples->pool->context, "the distinct rows have more than 500,000,000 values, the "
                                     "limit; take a sample, or learn with vs_learn_rules");
  if ((2 * row >= builder->slot_count && !builder_spread(builder)) ||
      !vs_examples_add(examples, example))
    return;
  uint64_t sum = example->positive, factor = 0x9e3779b97f4a7c15U;
  for (size_t c = 0; c < examples->width; c++, factor *= 0xbf58476d1ce4e5b9U) {
    vs_cell cell = examples->columns[c].cells[row];
    sum += (cell ^ cell >> 32) * factor;
  }
  builder->last_hash = (uint32_t)vs_mix(sum);
  __builtin_prefetch(&builder->slots[builder->last_hash & (builder->slot_count - 1)]);
}

void vs_row_builder_absorb(vs_row_builder *builder, const vs_distinct_rows *distinct) {
  vs_pool *pool = builder->examples.pool;
  vs_instance instance = {vs_resize(pool, NULL, distinct->lattice.width, sizeof(vs_value)),
                          distinct->lattice.width};
  for (size_t row = 0; row < distinct->count && vs_work(pool->context, 20 * instance.count);
       row++) {
    int64_t no = distinct->weights[0][row], yes = distinct->weights[1][row];
    for (size_t c = 0; c < instance.count; c++)
      instance.values[c] = vs_distinct_value(distinct, row, c);
    if (yes) vs_row_builder_add(builder, &(vs_example){instance, true, yes});
    if (no || !yes) vs_row_builder_add(builder, &(vs_example){instance, false, no});
  }
  vs_drop(pool, instance.values);
}

/* At most the bytes of a column's distinct values, and `*count` at most their number. Numbers are
** told apart by a bit for each hash, which takes no sorting and misses few. */
static uint64_t builder_least_values(const vs_examples *examples, const vs_example_column *column,
                                     vs_pool *scratch, size_t *count) {
  const vs_dictionary *dictionary = &column->dictionary;
  uint64_t size = vs_values_size(dictionary->values, dictionary->count);
  size -= vs_dictionary_find(dictionary, (vs_value[]){vs_missing()}) != VS_ABSENT;
  *count = dictionary->count;
  size_t bits = 8 * examples->count;
  uint64_t *hashes = VS_NEW(scratch, uint64_t, vs_words(bits));
  for (size_t row = 0; row < examples->count && vs_work(scratch->context, 10); row++) {
    size_t bit = (size_t)((vs_mix(column->cells[row]) >> 32) * bits >> 32);
    if (vs_cell_is_coded(column->cells[row]) || vs_bit(hashes, bit)) continue;
    vs_set_bit(hashes, bit);
    size += vs_values_size((vs_value[]){vs_cell_value(column, column->cells[row])}, 1);
    ++*count;
  }
  return size;
}

uint64_t vs_row_builder_least_size(const vs_row_builder *builder) {
  const vs_examples *examples = &builder->examples;
  vs_pool scratch = vs_pool_for(examples->pool->context);
  size_t positives = 0;
  for (size_t row = 0; row + 1 < examples->count; row++) positives += examples->positive[row];
  /* A row that has both labels is stored once, and the last may be a repeat. */
  uint64_t rows = VS_MAX(positives, examples->count - positives - (examples->count > 0)), size = 0;
  for (size_t c = 0, count; c < examples->width; c++) {
    uint64_t values = builder_least_values(examples, &examples->columns[c], &scratch, &count);
    size += (vs_axis_is_declared(builder->schema, c) ? 0 : values) +
            rows * vs_bits_for(count - (count > 0)) / 8;
    vs_pool_clear(&scratch);
  }
  return size;
}

typedef struct {
  vs_pool *pool;
  const vs_examples *examples;
  vs_keyed *entries, *spare; /* room for every example in each */
  uint32_t *codes;           /* by column, then by example */
} builder_job;

/* Sorts the cells of a column that are plain numbers into the entries, and returns how many. */
static size_t builder_sort_numbers(builder_job *job, const vs_example_column *column,
                                   size_t *distinct) {
  size_t count = 0;
  for (size_t row = 0; row < job->examples->count; row++) {
    vs_cell cell = column->cells[row];
    if (vs_cell_is_coded(cell)) continue;
    job->entries[count++] = (vs_keyed){vs_real_key(cell), row};
  }
  vs_radix_sort(job->pool->context, &job->entries, &job->spare, count);
  *distinct = 0;
  for (size_t i = 0; i < count; i++)
    *distinct += !i || job->entries[i].key != job->entries[i - 1].key;
  return count;
}

/* The code of a value that is not missing. Values come in ascending order, so an axis that is not
** declared gains each in turn; `gained` is then its array. */
static uint32_t builder_code(vs_code_axis *axis, vs_value *gained, const vs_value *value) {
  if (!gained) return (uint32_t)vs_values_below(axis->values, axis->count, value);
  gained[axis->count] = *value;
  return axis->count++;
}

/* Codes a column, by merging its plain numbers with the values of its dictionary. */
static void builder_code_column(builder_job *job, size_t c, vs_code_lattice *lattice) {
  const vs_example_column *column = &job->examples->columns[c];
  const vs_dictionary *dictionary = &column->dictionary;
  vs_code_axis *axis = &lattice->axes[c];
  size_t rows = job->examples->count, distinct,
         count = builder_sort_numbers(job, column, &distinct);
  const vs_value *words = vs_dictionary_sorted(job->pool, dictionary);
  uint32_t *recoded = VS_NEW(job->pool, uint32_t, dictionary->count),
           *codes = job->codes + c * rows;
  vs_value *gained = NULL;
  if (!vs_axis_is_declared(lattice->schema, c))
    axis->values = gained = VS_NEW(job->pool, vs_value, distinct + dictionary->count);
  if (!vs_work(job->pool->context, 3 * rows)) return;
  bool missing = dictionary->count && words->type == VS_MISSING;
  for (size_t i = 0, w = missing;
       (i < count || w < dictionary->count) && vs_work(job->pool->context, 20);) {
    vs_value number =
        i < count ? vs_cell_value(column, column->cells[job->entries[i].index]) : vs_missing();
    if (i == count || (w < dictionary->count && vs_value_compare(&words[w], &number) < 0)) {
      recoded[vs_dictionary_find(dictionary, &words[w])] = builder_code(axis, gained, &words[w]);
      w++;
      continue;
    }
    uint32_t code = builder_code(axis, gained, &number);
    for (uint64_t key = job->entries[i].key; i < count && job->entries[i].key == key; i++)
      codes[job->entries[i].index] = code;
  }
  if (missing) recoded[vs_dictionary_find(dictionary, words)] = axis->count;
  for (size_t row = 0; count < rows && row < rows; row++)
    if (vs_cell_is_coded(column->cells[row])) codes[row] = recoded[(uint32_t)column->cells[row]];
}

static int builder_entry_order(const void *left, const void *right, const void *detail) {
  const vs_keyed *a = left, *b = right;
  const builder_job *job = detail;
  int order = VS_ORDER(a->key, b->key);
  for (size_t c = 0; !order && c < job->examples->width; c++) {
    const uint32_t *codes = job->codes + c * job->examples->count;
    order = VS_ORDER(codes[a->index], codes[b->index]);
  }
  return order;
}

/* Puts the entries in the stored order, in which the two labels of a row are neighbours. */
static bool builder_order_rows(builder_job *job) {
  size_t count = job->examples->count;
  uint32_t *hashes = memset(job->spare, 0, count * sizeof *hashes);
  for (size_t c = 0; c < job->examples->width && vs_work(job->pool->context, count); c++)
    for (size_t row = 0; row < count; row++)
      hashes[row] = hashes[row] * 1000003 + job->codes[c * count + row];
  for (size_t row = 0; row < count; row++)
    job->entries[row] = (vs_keyed){vs_mix(hashes[row]) >> 32, row};
  vs_radix_sort(job->pool->context, &job->entries, &job->spare, count);
  return vs_sort(job->pool->context, job->entries, count, sizeof *job->entries, builder_entry_order,
                 job);
}

/* The distinct rows take over the job's codes. Its columns are no longer, so none overtakes the
** next. */
static void builder_fill_distinct_rows(builder_job *job, vs_distinct_rows *distinct) {
  const vs_examples *examples = job->examples;
  vs_keyed *entries = job->entries;
  size_t count = 0;
  for (size_t i = 0; i < examples->count && vs_work(job->pool->context, 10); i++) {
    vs_keyed entry = entries[i];
    if (!count || builder_entry_order(&entries[count - 1], &entry, job)) entries[count++] = entry;
    distinct->weights[examples->positive[entry.index]][count - 1] += examples->weights[entry.index];
  }
  uint32_t *gathered = (void *)job->spare;
  for (size_t c = 0; c < examples->width && vs_work(job->pool->context, 3 * count); c++) {
    const uint32_t *codes = job->codes + c * examples->count;
    for (size_t i = 0; i < count; i++) gathered[i] = codes[entries[i].index];
    memcpy(job->codes + c * count, gathered, count * sizeof *gathered);
  }
  distinct->count = count;
  distinct->codes = job->codes;
}

bool vs_row_builder_finish(const vs_row_builder *builder, vs_pool *pool,
                           vs_distinct_rows *distinct) {
  size_t width = builder->examples.width, count = builder->examples.count;
  vs_keyed *room = vs_resize(pool, NULL, count, 2 * sizeof *room);
  if (!room) return false;
  builder_job job = {pool, &builder->examples, room, room + count,
                     vs_resize(pool, NULL, count, width * sizeof *job.codes)};
  for (int label = 0; label < 2; label++) distinct->weights[label] = VS_NEW(pool, int64_t, count);
  if (!vs_code_lattice_begin(pool, builder->schema, &distinct->lattice)) return false;
  for (size_t c = 0; c < width && vs_ok(pool->context); c++)
    builder_code_column(&job, c, &distinct->lattice);
  if (vs_code_lattice_complete(pool, &distinct->lattice) && builder_order_rows(&job))
    builder_fill_distinct_rows(&job, distinct);
  vs_drop(pool, room);
  return vs_ok(pool->context);
}
