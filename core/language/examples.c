#include "language/examples.h"

#include "base/limits.h"

bool vs_examples_begin(vs_pool *pool, size_t width, bool weighted, vs_examples *examples) {
  *examples = (vs_examples){.pool = pool,
                            .width = width,
                            .columns = VS_NEW(pool, vs_example_column, width),
                            .weighted = weighted};
  return examples->columns != NULL;
}

static bool examples_grow(vs_examples *examples) {
  vs_pool *pool = examples->pool;
  size_t old = examples->capacity;
  /* The odd extra keeps the columns' write positions out of each other's cache sets. */
  size_t capacity = old + (old < 65536 ? old : old / 4) + 24;
  capacity = VS_MIN(capacity, VS_MIN(VS_MAX_ROWS, VS_MAX_VALUES / VS_MAX(examples->width, 1)));
  if (capacity <= old)
    return vs_fail(pool->context, "there are more than 60,000,000 rows or 2,000,000,000 values to "
                                  "hold, the limits; take a sample, or leave some columns out");
  for (size_t c = 0; c < examples->width; c++) {
    vs_cell *cells = vs_resize(pool, examples->columns[c].cells, capacity, sizeof *cells);
    if (!cells) return false;
    examples->columns[c].cells = cells;
  }
  bool *positive = vs_resize(pool, examples->positive, capacity, sizeof *positive);
  if (!positive) return false;
  examples->positive = positive;
  if (examples->weighted) {
    int64_t *weights = vs_resize(pool, examples->weights, capacity, sizeof *weights);
    if (!weights) return false;
    examples->weights = weights;
  }
  examples->capacity = capacity;
  return true;
}

VS_INLINE vs_cell examples_cell(vs_pool *pool, vs_dictionary *dictionary, const vs_value *value) {
  if (value->type == VS_NUMBER && !value->residue) return vs_load_u64(&value->number);
  return VS_CELL_CODED | vs_dictionary_add(pool, dictionary, value);
}

/* A cell that is a number keeps no flags, so a numeral such as 1.250, which may yet prove to be
** 1250, goes to the dictionary. That is slow, and needless once the column has shown a point that
** can only be a decimal one, as in 1.5 or 1250.000. */
static vs_cell examples_doubtful_cell(vs_examples *examples, vs_example_column *column,
                                      const vs_value *value) {
  column->has_decimal_point |= fabs(value->number) >= 1000;
  if (!column->has_decimal_point && examples->count) {
    vs_cell last = column->cells[examples->count - 1];
    vs_value number = vs_cell_value(column, last);
    column->has_decimal_point = !vs_cell_is_coded(last) && number.number != floor(number.number);
  }
  if (column->has_decimal_point) return vs_load_u64(&value->number);
  return VS_CELL_CODED | vs_dictionary_add(examples->pool, &column->dictionary, value);
}

bool vs_examples_add(vs_examples *examples, const vs_example *example) {
  size_t row = examples->count;
  if (VS_RARELY(row == examples->capacity) && !examples_grow(examples)) return false;
  for (size_t c = 0; c < examples->width; c++) {
    vs_example_column *column = &examples->columns[c];
    const vs_value *value = &example->instance.values[c];
    column->stored |= value->stored;
    column->cells[row] = VS_RARELY(value->stored & VS_STORED_THOUSANDS)
                             ? examples_doubtful_cell(examples, column, value)
                             : examples_cell(examples->pool, &column->dictionary, value);
  }
  examples->positive[row] = example->positive;
  if (examples->weighted) examples->weights[row] = example->weight;
  if (!vs_ok(examples->pool->context)) return false;
  examples->count++;
  return true;
}

vs_example vs_examples_get(const vs_examples *examples, size_t index, vs_value *row) {
  for (size_t c = 0; c < examples->width; c++)
    row[c] = vs_cell_value(&examples->columns[c], examples->columns[c].cells[index]);
  return (vs_example){{row, examples->width},
                      examples->positive[index],
                      examples->weighted ? examples->weights[index] : VS_WEIGHT_ONE};
}

uint64_t vs_examples_total(const vs_examples *examples) {
  uint64_t total = examples->stands_for ? 0 : examples->count;
  for (size_t row = 0; examples->stands_for && row < examples->count; row++)
    total += examples->stands_for[row];
  return total;
}

static bool examples_select_column(const vs_example_column *all, const uint32_t *rows,
                                   vs_examples *some, vs_example_column *column) {
  vs_pool *pool = some->pool;
  *column = (vs_example_column){vs_resize(pool, NULL, some->capacity, sizeof(vs_cell)),
                                .stored = all->stored, .has_decimal_point = all->has_decimal_point};
  uint32_t *codes = vs_resize(pool, NULL, all->dictionary.count + 1, sizeof *codes);
  if (!vs_work(pool->context, 4 * some->count)) return false;
  memset(codes, 0xff, all->dictionary.count * sizeof *codes);
  for (size_t i = 0; i < some->count; i++) {
    const vs_cell cell = column->cells[i] = all->cells[rows[i]];
    if (!vs_cell_is_coded(cell)) continue;
    uint32_t *code = &codes[(uint32_t)cell];
    if (*code == VS_ABSENT) {
      *code =
          vs_dictionary_append(pool, &column->dictionary, &all->dictionary.values[(uint32_t)cell]);
      if (!vs_work(pool->context, 50)) return false;
    }
    column->cells[i] = VS_CELL_CODED | *code;
  }
  vs_drop(pool, codes);
  return true;
}

bool vs_examples_select(vs_examples *all, const uint32_t *rows, size_t count, bool spent,
                        vs_pool *pool, vs_examples *some) {
  if (!vs_examples_begin(pool, all->width, all->weighted, some)) return false;
  some->count = count;
  some->capacity = spent ? all->capacity : count;
  some->positive = vs_resize(pool, NULL, some->capacity, sizeof *some->positive);
  if (all->weighted) some->weights = vs_resize(pool, NULL, some->capacity, sizeof *some->weights);
  if (!vs_ok(pool->context)) return false;
  for (size_t i = 0; i < count; i++) {
    some->positive[i] = all->positive[rows[i]];
    if (all->weighted) some->weights[i] = all->weights[rows[i]];
  }
  for (size_t c = 0; c < all->width; c++) {
    if (!examples_select_column(&all->columns[c], rows, some, &some->columns[c])) return false;
    if (spent) vs_drop(all->pool, all->columns[c].cells);
  }
  return true;
}

static bool examples_read_column(vs_examples *examples, vs_example_column *cells,
                                 const vs_column *column, vs_seen *seen, vs_pool *scratch) {
  vs_context *context = scratch->context;
  const vs_example_column raw = *cells;
  vs_cell *recoded = VS_NEW(scratch, vs_cell, raw.dictionary.count);
  /* Whether text was a word or a marker is for the column to say. */
  uint16_t unsettled = VS_STORED_WORD | VS_STORED_MARKER | VS_STORED_DOUBTFUL;
  vs_seen own = {.stored = raw.stored & ~unsettled, .span = vs_empty_span()};
  bool changes = raw.stored & column->needs_reading;
  if (changes) cells->dictionary = (vs_dictionary){0};
  for (size_t code = 0; code < raw.dictionary.count && vs_work(context, 50); code++) {
    vs_value value = raw.dictionary.values[code];
    if (!vs_column_read(column, &value, scratch)) return false;
    vs_observe(&own, &value);
    recoded[code] = examples_cell(examples->pool, &cells->dictionary, &value);
  }
  bool numbers = raw.stored & (VS_STORED_NUMBER | VS_STORED_NUMERAL);
  for (size_t row = 0; (changes || numbers) && row < examples->count && vs_work(context, 2);
       row++) {
    if (vs_cell_is_coded(raw.cells[row])) {
      raw.cells[row] = recoded[(uint32_t)raw.cells[row]];
      continue;
    }
    vs_value value = vs_cell_value(&raw, raw.cells[row]);
    if (!vs_column_read(column, &value, scratch)) return false;
    vs_span_add(&own.span, &value);
    raw.cells[row] = vs_load_u64(&value.number);
  }
  cells->stored = own.stored;
  vs_seen_merge(seen, &own);
  return vs_ok(context);
}

bool vs_examples_read(vs_examples *examples, vs_schema *schema) {
  vs_pool scratch = vs_pool_for(examples->pool->context);
  for (size_t c = 0; c < examples->width && vs_ok(scratch.context); c++) {
    examples_read_column(examples, &examples->columns[c], &schema->columns[c], &schema->seen[c],
                         &scratch);
    vs_pool_clear(&scratch);
  }
  uint64_t positives = 0;
  for (size_t row = 0; row < examples->count; row++)
    positives += examples->positive[row] ? vs_stands_for(examples, row) : 0;
  schema->positives += positives;
  schema->negatives += vs_examples_total(examples) - positives;
  return vs_ok(scratch.context);
}
