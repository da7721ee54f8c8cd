#include "families/tolerant/intake.h"

#include "base/radix.h"
#include "base/sort.h"

bool vs_intake_begin(vs_pool *pool, const vs_schema *schema, vs_intake *intake) {
  *intake = (vs_intake){.schema = schema};
  return vs_examples_begin(pool, schema->width, true, &intake->examples);
}

static bool intake_spread(vs_intake *intake) {
  vs_pool *pool = intake->examples.pool;
  size_t count = VS_MAX(4 * intake->slot_count, 256);
  vs_intake_slot *slots = vs_resize(pool, NULL, count, sizeof *slots);
  if (!slots) return false;
  memset(slots, 0, count * sizeof *slots);
  for (size_t i = 0; i < intake->slot_count && vs_work(pool->context, 10); i++) {
    if (!intake->slots[i].end) continue;
    size_t at = intake->slots[i].hash & (count - 1);
    while (slots[at].end) at = (at + 1) & (count - 1);
    slots[at] = intake->slots[i];
  }
  vs_drop(pool, intake->slots);
  intake->slots = slots;
  intake->slot_count = count;
  return vs_ok(pool->context);
}

static bool intake_is_repeat(const vs_examples *examples, size_t a, size_t b) {
  for (size_t c = 0; c < examples->width; c++)
    if (examples->columns[c].cells[a] != examples->columns[c].cells[b]) return false;
  return examples->positive[a] == examples->positive[b];
}

static void intake_fold_last(vs_intake *intake) {
  vs_examples *examples = &intake->examples;
  size_t row = examples->count - 1;
  for (size_t at = intake->last_hash;; at++) {
    vs_intake_slot *slot = &intake->slots[at & (intake->slot_count - 1)];
    if (!slot->end) {
      *slot = (vs_intake_slot){intake->last_hash, (uint32_t)row + 1};
      return;
    }
    if (slot->hash != intake->last_hash || !intake_is_repeat(examples, slot->end - 1, row))
      continue;
    examples->weights[slot->end - 1] += examples->weights[row];
    examples->count--;
    return;
  }
}

void vs_intake_add(vs_intake *intake, const vs_example *example) {
  vs_examples *examples = &intake->examples;
  if (example->weight > VS_MAX_TOTAL_WEIGHT - intake->total)
    vs_fail(examples->pool->context,
            "the weights add up to more than 4e12, the limit; scale them down");
  if (!vs_ok(examples->pool->context)) return;
  intake->total += example->weight;
  if (examples->count) intake_fold_last(intake);
  size_t row = examples->count;
  if ((2 * row >= intake->slot_count && !intake_spread(intake)) ||
      !vs_examples_add(examples, example))
    return;
  uint64_t sum = example->positive, factor = 0x9e3779b97f4a7c15U;
  for (size_t c = 0; c < examples->width; c++, factor *= 0xbf58476d1ce4e5b9U) {
    vs_cell cell = examples->columns[c].cells[row];
    sum += (cell ^ cell >> 32) * factor;
  }
  intake->last_hash = (uint32_t)vs_mix(sum);
  __builtin_prefetch(&intake->slots[intake->last_hash & (intake->slot_count - 1)]);
}

void vs_intake_absorb(vs_intake *intake, const vs_ledger *ledger) {
  vs_pool *pool = intake->examples.pool;
  vs_instance instance = {vs_resize(pool, NULL, ledger->lattice.width, sizeof(vs_value)),
                          ledger->lattice.width};
  for (size_t row = 0; row < ledger->count && vs_work(pool->context, 20 * instance.count); row++) {
    int64_t no = ledger->weights[0][row], yes = ledger->weights[1][row];
    for (size_t c = 0; c < instance.count; c++)
      instance.values[c] = vs_ledger_value(ledger, row, c);
    if (yes) vs_intake_add(intake, &(vs_example){instance, true, yes});
    if (no || !yes) vs_intake_add(intake, &(vs_example){instance, false, no});
  }
  vs_drop(pool, instance.values);
}

typedef struct {
  vs_pool *pool;
  const vs_examples *examples;
  vs_keyed *entries, *spare; /* room for every example in each */
  uint32_t *codes;           /* by column, then by example */
} intake_job;

/* Sorts the cells of a column that are plain numbers into the entries, and returns how many. */
static size_t intake_sort_numbers(intake_job *job, const vs_example_column *column,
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
static uint32_t intake_code(vs_code_axis *axis, vs_value *gained, const vs_value *value) {
  if (!gained) return (uint32_t)vs_values_below(axis->values, axis->count, value);
  gained[axis->count] = *value;
  return axis->count++;
}

/* Codes a column, by merging its plain numbers with the values of its dictionary. */
static void intake_code_column(intake_job *job, size_t c, vs_code_lattice *lattice) {
  const vs_example_column *column = &job->examples->columns[c];
  const vs_dictionary *dictionary = &column->dictionary;
  vs_code_axis *axis = &lattice->axes[c];
  size_t rows = job->examples->count, distinct, count = intake_sort_numbers(job, column, &distinct);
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
      recoded[vs_dictionary_find(dictionary, &words[w])] = intake_code(axis, gained, &words[w]);
      w++;
      continue;
    }
    uint32_t code = intake_code(axis, gained, &number);
    for (uint64_t key = job->entries[i].key; i < count && job->entries[i].key == key; i++)
      codes[job->entries[i].index] = code;
  }
  if (missing) recoded[vs_dictionary_find(dictionary, words)] = axis->count;
  for (size_t row = 0; count < rows && row < rows; row++)
    if (vs_cell_is_coded(column->cells[row])) codes[row] = recoded[(uint32_t)column->cells[row]];
}

static int intake_entry_order(const void *left, const void *right, const void *detail) {
  const vs_keyed *a = left, *b = right;
  const intake_job *job = detail;
  int order = VS_ORDER(a->key, b->key);
  for (size_t c = 0; !order && c < job->examples->width; c++) {
    const uint32_t *codes = job->codes + c * job->examples->count;
    order = VS_ORDER(codes[a->index], codes[b->index]);
  }
  return order;
}

/* Puts the entries in the ledger's order, in which the two labels of a row are neighbours. */
static bool intake_order_rows(intake_job *job) {
  size_t count = job->examples->count;
  uint32_t *hashes = memset(job->spare, 0, count * sizeof *hashes);
  for (size_t c = 0; c < job->examples->width && vs_work(job->pool->context, count); c++)
    for (size_t row = 0; row < count; row++)
      hashes[row] = hashes[row] * 1000003 + job->codes[c * count + row];
  for (size_t row = 0; row < count; row++)
    job->entries[row] = (vs_keyed){vs_mix(hashes[row]) >> 32, row};
  vs_radix_sort(job->pool->context, &job->entries, &job->spare, count);
  return vs_sort(job->pool->context, job->entries, count, sizeof *job->entries, intake_entry_order,
                 job);
}

/* The ledger takes over the job's codes. Its columns are no longer, so none overtakes the next. */
static void intake_fill_ledger(intake_job *job, vs_ledger *ledger) {
  const vs_examples *examples = job->examples;
  vs_keyed *entries = job->entries;
  size_t count = 0;
  for (size_t i = 0; i < examples->count && vs_work(job->pool->context, 10); i++) {
    vs_keyed entry = entries[i];
    if (!count || intake_entry_order(&entries[count - 1], &entry, job)) entries[count++] = entry;
    ledger->weights[examples->positive[entry.index]][count - 1] += examples->weights[entry.index];
  }
  uint32_t *gathered = (void *)job->spare;
  for (size_t c = 0; c < examples->width && vs_work(job->pool->context, 3 * count); c++) {
    const uint32_t *codes = job->codes + c * examples->count;
    for (size_t i = 0; i < count; i++) gathered[i] = codes[entries[i].index];
    memcpy(job->codes + c * count, gathered, count * sizeof *gathered);
  }
  ledger->count = count;
  ledger->codes = job->codes;
}

bool vs_intake_finish(const vs_intake *intake, vs_pool *pool, vs_ledger *ledger) {
  size_t width = intake->examples.width, count = intake->examples.count;
  vs_keyed *room = vs_resize(pool, NULL, count, 2 * sizeof *room);
  if (!room) return false;
  intake_job job = {pool, &intake->examples, room, room + count,
                    vs_resize(pool, NULL, count, width * sizeof *job.codes)};
  for (int label = 0; label < 2; label++) ledger->weights[label] = VS_NEW(pool, int64_t, count);
  if (!vs_code_lattice_begin(pool, intake->schema, &ledger->lattice)) return false;
  for (size_t c = 0; c < width && vs_ok(pool->context); c++)
    intake_code_column(&job, c, &ledger->lattice);
  if (vs_code_lattice_complete(pool, &ledger->lattice) && intake_order_rows(&job))
    intake_fill_ledger(&job, ledger);
  vs_drop(pool, room);
  return vs_ok(pool->context);
}
