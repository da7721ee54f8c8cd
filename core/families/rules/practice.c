#include "families/rules/practice.h"

#include "base/sort.h"
#include "families/rules/boost.h"

#define PRACTICE_LEAST_MADE 4000
/* The share of a made-up row's values that come from its second parent. */
#define PRACTICE_DONATED 0.3
/* A measurement moves by up to one in this many of its column's bins. */
#define PRACTICE_SHIFTS 20
/* The odds that the trees need to give a made-up row another label than its parents'. */
#define PRACTICE_KINSHIP 3.0
#define PRACTICE_RARITY_POWER 0.2
/* Rows of average label that are added to each value of a category before they are ranked. */
#define PRACTICE_PRIOR_ROWS 10

typedef struct {
  vs_pool *pool;
  const vs_grid *grid;
  vs_byte_table table; /* of bins: the real rows, and then the made-up ones */
  size_t positives;    /* among the real rows */
  uint64_t random;
} practice_job;

typedef struct {
  uint64_t hash; /* of its label and bins */
  size_t bit;
} practice_row;

static int practice_by_hash(const void *a, const void *b, const void *unused) {
  (void)unused;
  return VS_ORDER(((const practice_row *)a)->hash, ((const practice_row *)b)->hash);
}

/* Fills in the real rows, shuffled by their own hashes and repeated as often as they weigh. */
static bool practice_copy_rows(practice_job *job) {
  const vs_grid *grid = job->grid;
  vs_byte_table *table = &job->table;
  const vs_training *sample = &grid->sample;
  size_t bits = 64 * grid->words, count = 0;
  uint8_t *bins = VS_NEW(job->pool, uint8_t, table->width * bits);
  practice_row *rows = VS_NEW(job->pool, practice_row, sample->count);
  if (!bins || !rows) return false;
  VS_EACH_BIT(bit, grid->all, grid->words) {
    rows[count++] = (practice_row){bit >= 64 * grid->negative_words, bit};
  }
  for (size_t f = 0; f < table->width && vs_work(job->pool->context, 4 * bits); f++) {
    vs_grid_unpack(grid, &grid->features[f], bins + f * bits, 1);
    for (size_t i = 0; i < count; i++)
      rows[i].hash = vs_mix(rows[i].hash + 2 * bins[f * bits + rows[i].bit] + 2);
  }
  if (!vs_sort(job->pool->context, rows, count, sizeof *rows, practice_by_hash, NULL)) return false;
  uint64_t weight = 0, total = sample->weight[0] + sample->weight[1];
  for (size_t i = 0, row = 0; i < count; i++) {
    weight += vs_training_weight(sample, vs_grid_row(grid, rows[i].bit));
    for (; row < weight * table->labelled / total; row++) {
      table->positive[row] = rows[i].bit >= 64 * grid->negative_words;
      for (size_t f = 0; f < table->width; f++)
        table->cells[f * table->count + row] = bins[f * bits + rows[i].bit];
    }
  }
  return true;
}

/* Each made-up row is a real one, with some values from another of its class and its measurements
** a little off. */
static bool practice_make_rows(practice_job *job) {
  const vs_byte_table *table = &job->table;
  const size_t real = table->labelled;
  uint32_t *donors = VS_NEW(job->pool, uint32_t, table->count);
  uint32_t *by_class = VS_NEW(job->pool, uint32_t, real);
  if (!donors || !by_class) return false;
  size_t negatives = 0;
  for (size_t row = 0; row < real; row++)
    by_class[table->positive[row] ? real - ++job->positives : negatives++] = (uint32_t)row;
  for (size_t row = real; row < table->count; row++) {
    bool positive = table->positive[row] = table->positive[row - real];
    donors[row] = by_class[positive ? negatives + vs_draw(&job->random, job->positives)
                                    : vs_draw(&job->random, negatives)];
  }
  for (size_t f = 0; f < table->width && vs_work(job->pool->context, 3 * table->count); f++) {
    uint8_t *cells = table->cells + f * table->count;
    const vs_bins *bins = &job->grid->features[f].bins;
    const int choices = 1 + (bins->ordered ? (int)bins->count / PRACTICE_SHIFTS : 0);
    for (size_t row = real, own = 0; row < table->count; row++) {
      size_t dice = vs_draw(&job->random, 1 << 24);
      int bin = cells[(dice >> 16) < PRACTICE_DONATED * 256 ? donors[row] : own];
      int moved =
          bin + ((int)(dice & 255) * choices >> 8) - ((int)(dice >> 8 & 255) * choices >> 8);
      cells[row] = (uint8_t)(bin ? VS_MAX(1, VS_MIN(moved, (int)bins->count - 1)) : 0);
      own = own + 1 < real ? own + 1 : 0;
    }
  }
  return vs_ok(job->pool->context);
}

/* Renumbers a category's bins by their share of positives, so that cutting them makes sense. */
static void practice_rank_bins(const vs_byte_table *table, unsigned count, uint8_t *cells) {
  double shares[VS_MAX_BINS] = {0}, sizes[VS_MAX_BINS] = {0}, prior = 0;
  uint8_t ranks[VS_MAX_BINS] = {0};
  for (size_t row = 0; row < table->labelled; row++) {
    shares[cells[row]] += table->positive[row];
    sizes[cells[row]]++;
    prior += table->positive[row];
  }
  prior /= (double)table->labelled;
  for (unsigned bin = 0; bin < count; bin++)
    shares[bin] = (shares[bin] + PRACTICE_PRIOR_ROWS * prior) / (sizes[bin] + PRACTICE_PRIOR_ROWS);
  for (unsigned bin = 0; bin < count; bin++)
    for (unsigned other = 0; other < bin; other++)
      ranks[shares[other] > shares[bin] ? other : bin]++;
  for (size_t row = 0; row < table->count; row++) cells[row] = ranks[cells[row]];
}

static double *practice_judge(const practice_job *job) {
  vs_byte_table ranked = job->table;
  ranked.cells = vs_copy(job->pool, ranked.cells, ranked.width * ranked.count);
  for (size_t f = 0; f < ranked.width && vs_work(job->pool->context, 2 * ranked.count); f++) {
    const vs_bins *bins = &job->grid->features[f].bins;
    if (!bins->ordered) practice_rank_bins(&ranked, bins->count, ranked.cells + f * ranked.count);
  }
  return vs_ok(job->pool->context) ? vs_boost(job->pool, &ranked) : NULL;
}

/* Labels the made-up rows. The trees lean to the common class, so the rare one gets a start. */
static bool practice_label_rows(const practice_job *job) {
  const vs_byte_table *table = &job->table;
  const double *odds = practice_judge(job);
  double rarity = (double)(table->labelled - job->positives + 1) / (double)(job->positives + 1);
  double start = vs_exp(PRACTICE_RARITY_POWER * vs_ln(rarity));
  for (size_t row = table->labelled; odds && row < table->count; row++)
    table->positive[row] =
        odds[row] * start > (table->positive[row] ? 1 / PRACTICE_KINSHIP : PRACTICE_KINSHIP);
  return odds != NULL;
}

bool vs_practice_grid(vs_pool *pool, const vs_grid *grid, vs_grid *practice) {
  size_t real = (size_t)vs_training_size(&grid->sample), width = grid->feature_count;
  size_t count = real + VS_MAX(PRACTICE_LEAST_MADE, real + real / 2);
  practice_job job = {
      pool,
      grid,
      {width, count, real, VS_NEW(pool, uint8_t, width * count), VS_NEW(pool, bool, count)}};
  vs_training rows = {.index = VS_NEW(pool, uint32_t, count), .unit = (double)count / (double)real};
  if (!vs_ok(pool->context) || !practice_copy_rows(&job) || !practice_make_rows(&job) ||
      !practice_label_rows(&job))
    return false;
  for (int positive = 0; positive < 2; positive++) {
    rows.negatives = rows.count;
    for (size_t row = 0; row < count; row++)
      if (job.table.positive[row] == positive) rows.index[rows.count++] = (uint32_t)row;
    rows.weight[positive] = (uint32_t)(rows.count - rows.negatives);
  }
  return vs_grid_restock(pool, grid, &rows, job.table.cells, count, practice);
}
