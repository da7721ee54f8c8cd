#include "data/sampling/reservoir.h"

#include "base/radix.h"
#include "data/sampling/witnesses.h"

/* The default size. Rules hardly improve past these rows, and the values take 160 MB. */
#define RESERVOIR_ROWS 400000
#define RESERVOIR_VALUES 20000000
#define RESERVOIR_WHOLE_ROWS 1000000
#define RESERVOIR_WHOLE_VALUES 25000000
/* While the rows so far go to the sampler, their memory is given back so many at a time. */
#define RESERVOIR_ROWS_PER_RELEASE 65536
/* Strata are hashed into this many, so that a label of many values costs no more memory. */
#define RESERVOIR_STRATA 4096
#define RESERVOIR_LEAST_QUOTA 32
/* The sorts of text in a column: enough for every class of a label, but few beside the sample. */
#define RESERVOIR_MOST_SORTS 1024
#define RESERVOIR_LEAST_SORTS 64
/* A row is frequent if it is one in so many, and has so many copies. */
#define RESERVOIR_FREQUENT_SHARE 2048
#define RESERVOIR_FREQUENT_COPIES 64
#define RESERVOIR_CANDIDATES (2 * RESERVOIR_FREQUENT_SHARE)

/* A row that is held. The top bit of its hash is its source, and the low 32 decide if it stays. */
typedef struct {
  uint64_t hash, arrival;
  uint32_t copies;
  uint16_t stratum;
  bool is_witness; /* as of the last thinning */
} reservoir_entry;

typedef struct {
  uint64_t rows;
  uint64_t ceiling; /* up to 2^32 */
} reservoir_stratum;

/* A row that may be frequent. It is chosen by majority vote (Boyer and Moore) among those that
** share its slot. */
typedef struct {
  uint64_t hash;
  uint32_t lead, copies;
} reservoir_candidate;

typedef struct vs_sampler {
  vs_pool *pool;
  vs_pool *own, *spare; /* the first holds the table, until a thinning moves it to the second */
  vs_examples table;
  reservoir_entry *entries; /* by row of the table */
  size_t room;              /* the rows at which it is thinned next */
  uint32_t *slots;          /* a hash table of those rows, each from 1 */
  size_t slot_mask;
  uint64_t count, quota;   /* all rows; the most that a stratum keeps */
  vs_witnesses *witnesses; /* by column */
  uint64_t *tags;          /* of the current row's values */
  reservoir_stratum strata[RESERVOIR_STRATA];
  reservoir_candidate candidates[RESERVOIR_CANDIDATES];
} vs_sampler;

vs_row_limits vs_sample_limit(const vs_declaration *declaration, size_t width) {
  const vs_option *option = &declaration->options[VS_OPTION_SAMPLE];
  if (option->given) return (vs_row_limits){(size_t)option->number, (size_t)option->number};
  width = VS_MAX(width, 1U);
  return (vs_row_limits){VS_MIN(RESERVOIR_WHOLE_ROWS, RESERVOIR_WHOLE_VALUES / width),
                         VS_MIN(RESERVOIR_ROWS, RESERVOIR_VALUES / width)};
}

VS_INLINE uint32_t *reservoir_slot(const vs_sampler *sampler, uint64_t hash) {
  for (size_t at = (size_t)(hash >> 32);; at++) {
    uint32_t *slot = &sampler->slots[at & sampler->slot_mask];
    if (!*slot || sampler->entries[*slot - 1].hash == hash) return slot;
  }
}

/* Makes room for half as many rows again as there are, or as the limit. */
static bool reservoir_make_room(vs_sampler *sampler, size_t limit) {
  size_t room = VS_MAX(sampler->table.count, limit) / 2 * 3, slots = 64;
  while (slots < room / 2 * 3) slots *= 2;
  reservoir_entry *entries = vs_resize(sampler->pool, sampler->entries, room, sizeof *entries);
  if (!entries) return false;
  sampler->entries = entries;
  vs_drop(sampler->pool, sampler->slots);
  sampler->slots = vs_resize(sampler->pool, NULL, slots, sizeof *sampler->slots);
  if (!sampler->slots) return false;
  memset(sampler->slots, 0, slots * sizeof *sampler->slots);
  sampler->room = room;
  sampler->slot_mask = slots - 1;
  for (size_t row = 0; row < sampler->table.count && vs_work(sampler->pool->context, 10); row++)
    *reservoir_slot(sampler, entries[row].hash) = (uint32_t)row + 1;
  return vs_ok(sampler->pool->context);
}

VS_INLINE bool reservoir_is_sampled(const vs_sampler *sampler, const reservoir_entry *entry) {
  return (uint32_t)entry->hash < sampler->strata[entry->stratum].ceiling;
}

VS_INLINE bool reservoir_is_frequent(const vs_sampler *sampler, uint32_t copies) {
  return copies >= RESERVOIR_FREQUENT_COPIES && copies >= sampler->count / RESERVOIR_FREQUENT_SHARE;
}

/* The greatest quota under which all strata together keep no more than the limit. */
static uint64_t reservoir_quota(const vs_sampler *sampler, size_t limit) {
  uint64_t low = RESERVOIR_LEAST_QUOTA, high = limit;
  while (low < high) {
    uint64_t quota = (low + high + 1) / 2, kept = 0;
    for (size_t s = 0; s < RESERVOIR_STRATA; s++) kept += VS_MIN(sampler->strata[s].rows, quota);
    if (kept <= limit)
      low = quota;
    else
      high = quota - 1;
  }
  return low;
}

/* Lowers each ceiling by eighths, until the rows below it are within the quota. */
static bool reservoir_lower_ceilings(vs_sampler *sampler, vs_pool *scratch) {
  uint32_t *kept = VS_NEW(scratch, uint32_t, RESERVOIR_STRATA);
  for (bool lowered = true; lowered && vs_work(scratch->context, 2 * sampler->table.count);) {
    for (size_t row = 0; row < sampler->table.count; row++)
      kept[sampler->entries[row].stratum] += reservoir_is_sampled(sampler, &sampler->entries[row]);
    lowered = false;
    for (size_t s = 0; s < RESERVOIR_STRATA; kept[s++] = 0) {
      if (kept[s] <= sampler->quota) continue;
      sampler->strata[s].ceiling = sampler->strata[s].ceiling * 7 / 8;
      lowered = true;
    }
  }
  return vs_ok(scratch->context);
}

/* Brings the quota, the ceilings and the marks of witnesses up to date. */
static bool reservoir_settle(vs_sampler *sampler, size_t limit, vs_pool *scratch) {
  sampler->quota = reservoir_quota(sampler, limit);
  for (size_t row = 0; row < sampler->table.count; row++) sampler->entries[row].is_witness = false;
  for (size_t i = 0; i < 2 * sampler->table.width; i++) {
    const vs_witness_set *witnesses = &sampler->witnesses[i / 2].sets[i % 2];
    for (size_t sort = 0; sort < witnesses->sorts.count; sort++)
      sampler->entries[*reservoir_slot(sampler, witnesses->hashes[sort]) - 1].is_witness = true;
  }
  return reservoir_lower_ceilings(sampler, scratch);
}

/* Moves the rows that are still wanted to a new table, which forgets the others' text. */
static bool reservoir_thin(vs_sampler *sampler, size_t limit) {
  vs_pool *old = sampler->own;
  uint32_t *rows = vs_resize(old, NULL, sampler->table.count, sizeof *rows);
  if (!rows || !reservoir_settle(sampler, limit, old)) return false;
  size_t kept = 0;
  for (size_t row = 0; row < sampler->table.count; row++) {
    const reservoir_entry entry = sampler->entries[row];
    sampler->entries[kept] = entry;
    rows[kept] = (uint32_t)row;
    kept += reservoir_is_sampled(sampler, &entry) || entry.is_witness ||
            reservoir_is_frequent(sampler, entry.copies);
  }
  vs_examples all = sampler->table;
  if (!vs_examples_select(&all, rows, kept, true, sampler->spare, &sampler->table)) return false;
  sampler->own = sampler->spare;
  sampler->spare = old;
  vs_pool_clear(old);
  return reservoir_make_room(sampler, limit);
}

/* Leaves the row's tags in the sampler. */
VS_INLINE uint64_t reservoir_hash(const vs_reservoir *reservoir, const vs_example *example,
                                  uint64_t arrival) {
  uint64_t hash =
      (reservoir->table->weighted ? 2 * (uint64_t)example->weight : 0) + example->positive;
  const bool second = reservoir->first_count && arrival >= reservoir->first_count;
  for (size_t c = 0; c < reservoir->table->width; c++) {
    const vs_value *value = &example->instance.values[c];
    if (c + 1 == reservoir->unhashed) continue;
    hash += reservoir->sampler->tags[c] = vs_value_tag(value);
    hash = (hash ^ hash >> 32) * 0x9e3779b97f4a7c15U;
  }
  return vs_mix(hash + second) >> 1 | (uint64_t)second << 63;
}

/* How many copies of a row have come, at least. */
VS_INLINE uint32_t reservoir_count_copies(vs_sampler *sampler, uint64_t hash) {
  reservoir_candidate *candidate = &sampler->candidates[(hash >> 32) % RESERVOIR_CANDIDATES];
  if (!candidate->lead && candidate->hash != hash) *candidate = (reservoir_candidate){hash};
  bool same = candidate->hash == hash;
  candidate->lead += same ? 1 : UINT32_MAX;
  candidate->copies += same;
  return same ? candidate->copies : 1;
}

/* Heavy rows are apart from light ones, since a few of them may be much of the weight. */
VS_INLINE uint16_t reservoir_stratum_of(const vs_reservoir *reservoir, const vs_example *example) {
  uint64_t key = reservoir->stratum(reservoir->detail, example);
  if (reservoir->table->weighted) key = vs_mix(key) + vs_magnitude((double)example->weight);
  return (uint16_t)(vs_mix(key) % RESERVOIR_STRATA);
}

static bool reservoir_take(vs_reservoir *reservoir, const vs_example *example, uint64_t arrival) {
  vs_sampler *sampler = reservoir->sampler;
  vs_examples *table = &sampler->table;
  sampler->count++;
  const uint64_t hash = reservoir_hash(reservoir, example, arrival);
  const reservoir_entry entry = {hash, arrival, reservoir_count_copies(sampler, hash),
                                 reservoir_stratum_of(reservoir, example)};
  sampler->strata[entry.stratum].rows++;
  bool wanted =
      reservoir_is_sampled(sampler, &entry) || reservoir_is_frequent(sampler, entry.copies);
  for (size_t c = 0; c < table->width; c++) {
    const vs_value *value = &example->instance.values[c];
    table->columns[c].stored |= value->stored;
    if (c + 1 != reservoir->unhashed)
      wanted |= vs_witness(&sampler->witnesses[c], value, sampler->tags[c], hash);
  }
  if (!wanted || !vs_ok(sampler->pool->context)) return vs_ok(sampler->pool->context);
  uint32_t *slot = reservoir_slot(sampler, hash);
  if (*slot) {
    uint32_t *copies = &sampler->entries[*slot - 1].copies;
    *copies = VS_MAX(*copies + (*copies < UINT32_MAX), entry.copies);
    return true;
  }
  if (!vs_examples_add(table, example)) return false;
  sampler->entries[table->count - 1] = entry;
  *slot = (uint32_t)table->count;
  return table->count < sampler->room || reservoir_thin(sampler, reservoir->limit.sample);
}

static void reservoir_shorten(vs_examples *table, size_t count) {
  table->count = table->capacity = count;
  for (vs_example_column *column = table->columns; column < table->columns + table->width;
       column++) {
    vs_cell *cells = vs_resize(table->pool, column->cells, count, sizeof *cells);
    if (cells) column->cells = cells;
  }
}

/* Makes the sampler, and passes it the rows that came so far, from the last to the first. */
static bool reservoir_begin(vs_reservoir *reservoir) {
  vs_examples *full = reservoir->table;
  vs_pool *pool = vs_subpool(full->pool);
  vs_sampler *sampler = reservoir->sampler = pool ? VS_NEW(pool, vs_sampler, 1) : NULL;
  if (!sampler) return false;
  sampler->pool = pool;
  sampler->own = vs_subpool(pool);
  sampler->spare = vs_subpool(pool);
  sampler->witnesses = VS_NEW(pool, vs_witnesses, full->width);
  sampler->tags = VS_NEW(pool, uint64_t, full->width);
  vs_value *row = VS_NEW(pool, vs_value, full->width);
  if (!vs_ok(pool->context) ||
      !vs_examples_begin(sampler->own, full->width, full->weighted, &sampler->table) ||
      !reservoir_make_room(sampler, reservoir->limit.sample))
    return false;
  for (size_t s = 0; s < RESERVOIR_STRATA; s++) sampler->strata[s].ceiling = (uint64_t)1 << 32;
  size_t sorts = VS_MIN(reservoir->limit.sample / 4 / (full->width + 1), RESERVOIR_MOST_SORTS);
  for (size_t c = 0; c < full->width; c++) {
    sampler->witnesses[c].pool = pool;
    sampler->witnesses[c].most_texts = VS_MAX(sorts, RESERVOIR_LEAST_SORTS);
    sampler->table.columns[c].has_decimal_point = full->columns[c].has_decimal_point;
  }
  for (size_t i = full->count; i-- && vs_work(pool->context, 20 * full->width);) {
    vs_example example = vs_examples_get(full, i, row);
    reservoir_take(reservoir, &example, i);
    if (i && i % RESERVOIR_ROWS_PER_RELEASE == 0) reservoir_shorten(full, i);
  }
  for (size_t c = 0; c < full->width && vs_ok(pool->context); c++) {
    /* A cell does not recall how its number was stored, but its column does. */
    sampler->table.columns[c].stored = full->columns[c].stored;
    vs_drop(full->pool, full->columns[c].cells);
    full->columns[c] = (vs_example_column){};
  }
  full->count = full->capacity = 0;
  return vs_ok(pool->context);
}

bool vs_reservoir_offer(vs_reservoir *reservoir, const vs_example *example) {
  return (reservoir->sampler || reservoir_begin(reservoir)) &&
         reservoir_take(reservoir, example, reservoir->count - 1);
}

/* A stratum, while it is drawn from. */
typedef struct {
  double step;          /* the rows that each drawn one is to stand for */
  double progress;      /* towards the next that is drawn, in steps */
  uint64_t drawn, rows; /* those still to be given a share, and the rows that they will share */
} reservoir_share;

typedef struct {
  const vs_sampler *sampler;
  reservoir_share *shares; /* by stratum */
  uint32_t *rows;          /* of the table, that are drawn */
  bool *alone;             /* whether each stands only for itself */
  size_t count, capacity, alone_capacity;
} reservoir_drawing;

static double reservoir_spacing(const reservoir_stratum *stratum) {
  return 0x1p32 / (double)stratum->ceiling;
}

static void reservoir_set_steps(reservoir_drawing *drawing, bool evenly) {
  const vs_sampler *sampler = drawing->sampler;
  double greatest = 1;
  for (size_t s = 0; s < RESERVOIR_STRATA; s++) {
    const reservoir_stratum *stratum = &sampler->strata[s];
    double step = fmax(reservoir_spacing(stratum), (double)stratum->rows / (double)sampler->quota);
    drawing->shares[s] = (reservoir_share){step, 1 - 0x1p-30, 0, stratum->rows};
    greatest = fmax(greatest, step);
  }
  for (size_t s = 0; evenly && s < RESERVOIR_STRATA; s++) drawing->shares[s].step = greatest;
}

/* Systematic sampling: a copy is drawn for each step in the rows that the entries stand for. */
static bool reservoir_draw_copies(reservoir_drawing *drawing, size_t row, vs_pool *scratch) {
  const vs_sampler *sampler = drawing->sampler;
  const reservoir_entry *entry = &sampler->entries[row];
  reservoir_share *share = &drawing->shares[entry->stratum];
  double rows = reservoir_is_frequent(sampler, entry->copies) ? entry->copies
                : reservoir_is_sampled(sampler, entry)
                    ? entry->copies * reservoir_spacing(&sampler->strata[entry->stratum])
                    : 0;
  share->progress += rows / share->step;
  const double steps = floor(share->progress);
  share->progress -= steps;
  size_t copies = (size_t)VS_MIN(steps, entry->copies);
  const bool alone = !copies && entry->is_witness;
  share->drawn += copies;
  share->rows -= alone;
  copies += alone;
  if (!VS_RESERVE(scratch, drawing->rows, drawing->capacity, drawing->count + copies) ||
      !VS_RESERVE(scratch, drawing->alone, drawing->alone_capacity, drawing->count + copies))
    return false;
  for (; copies; copies--, drawing->count++) {
    drawing->rows[drawing->count] = (uint32_t)row;
    drawing->alone[drawing->count] = alone;
  }
  return vs_work(scratch->context, 30);
}

/* Goes through the rows in the order of their hashes. */
static bool reservoir_choose(reservoir_drawing *drawing, vs_pool *scratch) {
  const size_t count = drawing->sampler->table.count;
  vs_keyed *room = vs_resize(scratch, NULL, 2 * count, sizeof *room);
  if (!room) return false;
  vs_keyed *sorted = room, *spare = room + count;
  for (size_t row = 0; row < count; row++)
    sorted[row] = (vs_keyed){drawing->sampler->entries[row].hash, row};
  vs_radix_sort(scratch->context, &sorted, &spare, count);
  for (size_t i = 0; i < count && vs_ok(scratch->context); i++)
    reservoir_draw_copies(drawing, sorted[i].index, scratch);
  vs_drop(scratch, room);
  return vs_ok(scratch->context);
}

static bool reservoir_deal_out(const reservoir_drawing *drawing, vs_pool *pool, vs_draw *draw) {
  uint32_t *stands_for = draw->examples.stands_for = VS_NEW(pool, uint32_t, drawing->count);
  draw->arrivals = VS_NEW(pool, uint64_t, drawing->count);
  for (size_t i = 0; i < drawing->count && vs_work(pool->context, 20); i++) {
    const reservoir_entry *entry = &drawing->sampler->entries[drawing->rows[i]];
    reservoir_share *share = &drawing->shares[entry->stratum];
    draw->arrivals[i] = entry->arrival;
    stands_for[i] = 1;
    if (drawing->alone[i]) continue;
    stands_for[i] = (uint32_t)((share->rows + share->drawn / 2) / share->drawn);
    share->rows -= stands_for[i];
    share->drawn--;
  }
  return vs_ok(pool->context);
}

bool vs_reservoir_draw(vs_reservoir *reservoir, bool evenly, vs_pool *pool, vs_draw *draw) {
  vs_sampler *sampler = reservoir->sampler;
  if (!reservoir_thin(sampler, reservoir->limit.sample)) return false;
  vs_pool *scratch = sampler->spare;
  reservoir_drawing drawing = {sampler, VS_NEW(scratch, reservoir_share, RESERVOIR_STRATA)};
  if (!drawing.shares) return false;
  reservoir_set_steps(&drawing, evenly);
  bool drawn = reservoir_choose(&drawing, scratch) &&
               vs_examples_select(&sampler->table, drawing.rows, drawing.count, false, pool,
                                  &draw->examples) &&
               reservoir_deal_out(&drawing, pool, draw);
  vs_pool_clear(scratch);
  return drawn;
}

void vs_reservoir_close(vs_reservoir *reservoir) {
  vs_pool_clear(reservoir->sampler->pool);
  reservoir->sampler = NULL;
}
