#include "families/rules/synthetic.h"

#include "base/sort.h"
#include "families/rules/boost.h"

#define SYNTHETIC_LEAST_MADE 4000
/* The share of a made-up row's values that come from its second parent. */
#define SYNTHETIC_DONATED 0.3
/* A measurement moves by up to one in this many of its column's bins. */
#define SYNTHETIC_SHIFTS 20
/* The odds that the trees need to give a made-up row another label than its parents'. */
#define SYNTHETIC_RELABEL_ODDS 3.0
#define SYNTHETIC_RARITY_POWER 0.2
/* Rows of average label that are added to each value of a category before they are ranked. */
#define SYNTHETIC_PRIOR_ROWS 10

typedef struct {
  vs_pool *pool;
  const vs_dataset *dataset;
  vs_byte_table table; /* of bins: the real rows, and then the made-up ones */
  size_t positives;    /* among the real rows */
  uint64_t random;
} synthetic_job;

typedef struct {
  uint64_t hash; /* of its label and bins */
  size_t bit;
} synthetic_row;

static int synthetic_by_hash(const void *a, const void *b, const void *unused) {
  (void)unused;
  return VS_ORDER(((const synthetic_row *)a)->hash, ((const synthetic_row *)b)->hash);
}

/* Fills in the real rows, shuffled by their own hashes and repeated as often as they weigh. */
static bool synthetic_copy_rows(synthetic_job *job) {
  const vs_dataset *dataset = job->dataset;
  vs_byte_table *table = &job->table;
  const vs_sample *sample = &dataset->sample;
  size_t bits = 64 * dataset->words, count = 0;
  uint8_t *bins = VS_NEW(job->pool, uint8_t, (table->width * bits));
  synthetic_row *rows = VS_NEW(job->pool, synthetic_row, sample->count);
  if (!bins || !rows) return false;
  VS_EACH_BIT(bit, dataset->all, dataset->words) {
    rows[count++] = (synthetic_row){bit >= 64 * dataset->negative_words, bit};
  }
  for (size_t f = 0; f < table->width && vs_work(job->pool->context, 4 * bits); f++) {
    vs_dataset_unpack(dataset, &dataset->features[f], bins + f * bits, 1);
    for (size_t i = 0; i < count; i++)
      rows[i].hash = vs_mix(rows[i].hash + 2 * bins[f * bits + rows[i].bit] + 2);
  }
  if (!vs_sort(job->pool->context, rows, count, sizeof *rows, synthetic_by_hash, NULL))
    return false;
  uint64_t weight = 0, total = sample->weight[0] + sample->weight[1];
  for (size_t i = 0, row = 0; i < count; i++) {
    weight += vs_sample_weight(sample, vs_dataset_row(dataset, rows[i].bit));
    for (; row < weight * table->labelled / total; row++) {
      table->positive[row] = rows[i].bit >= 64 * dataset->negative_words;
      for (size_t f = 0; f < table->width; f++)
        table->cells[f * table->count + row] = bins[f * bits + rows[i].bit];
    }
  }
  return true;
}

/* Each made-up row is a real one, with some values from another of its class and its measurements
** a little off. */
static bool synthetic_make_rows(synthetic_job *job) {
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
    donors[row] = by_class[positive ? negatives + vs_random_below(&job->random, job->positives)
                                    : vs_random_below(&job->random, negatives)];
  }
  for (size_t f = 0; f < table->width && vs_work(job->pool->context, 3 * table->count); f++) {
    uint8_t *cells = table->cells + f * table->count;
    const vs_bins *bins = &job->dataset->features[f].bins;
    const int choices = 1 + (bins->ordered ? (int)bins->count / SYNTHETIC_SHIFTS : 0);
    for (size_t row = real, own = 0; row < table->count; row++) {
      size_t dice = vs_random_below(&job->random, 1 << 24);
      int bin = cells[(dice >> 16) < SYNTHETIC_DONATED * 256 ? donors[row] : own];
      int moved =
          bin + ((int)(dice & 255) * choices >> 8) - ((int)(dice >> 8 & 255) * choices >> 8);
      cells[row] = (uint8_t)(bin ? VS_MAX(1, VS_MIN(moved, (int)bins->count - 1)) : 0);
      own = own + 1 < real ? own + 1 : 0;
    }
  }
  return vs_ok(job->pool->context);
}

/* Renumbers a category's bins by their share of positives, so that cutting them makes sense. */
static void synthetic_rank_bins(const vs_byte_table *table, unsigned count, uint8_t *cells) {
  double shares[VS_MAX_BINS] = {0}, sizes[VS_MAX_BINS] = {0}, prior = 0;
  uint8_t ranks[VS_MAX_BINS] = {0};
  for (size_t row = 0; row < table->labelled; row++) {
    shares[cells[row]] += table->positive[row];
    sizes[cells[row]]++;
    prior += table->positive[row];
  }
  prior /= (double)table->labelled;
  for (unsigned bin = 0; bin < count; bin++)
    shares[bin] =
        (shares[bin] + SYNTHETIC_PRIOR_ROWS * prior) / (sizes[bin] + SYNTHETIC_PRIOR_ROWS);
  for (unsigned bin = 0; bin < count; bin++)
    for (unsigned other = 0; other < bin; other++)
      ranks[shares[other] > shares[bin] ? other : bin]++;
  for (size_t row = 0; row < table->count; row++) cells[row] = ranks[cells[row]];
}

static double *synthetic_judge(const synthetic_job *job) {
  vs_byte_table ranked = job->table;
  ranked.cells = vs_copy(job->pool, ranked.cells, ranked.width * ranked.count);
  for (size_t f = 0; f < ranked.width && vs_work(job->pool->context, 2 * ranked.count); f++) {
    const vs_bins *bins = &job->dataset->features[f].bins;
    if (!bins->ordered) synthetic_rank_bins(&ranked, bins->count, ranked.cells + f * ranked.count);
  }
  return vs_ok(job->pool->context) ? vs_boost(job->pool, &ranked) : NULL;
}

/* Labels the made-up rows. The trees lean to the common class, so the rare one gets a start. */
static bool synthetic_label_rows(const synthetic_job *job) {
  const vs_byte_table *table = &job->table;
  const double *odds = synthetic_judge(job);
  double rarity = (double)(table->labelled - job->positives + 1) / (double)(job->positives + 1);
  double start = vs_exp(SYNTHETIC_RARITY_POWER * vs_ln(rarity));
  for (size_t row = table->labelled; odds && row < table->count; row++)
    table->positive[row] = odds[row] * start > (table->positive[row] ? 1 / SYNTHETIC_RELABEL_ODDS
                                                                     : SYNTHETIC_RELABEL_ODDS);
  return odds != NULL;
}

bool vs_synthetic_dataset(vs_pool *pool, const vs_dataset *dataset, vs_dataset *synthetic) {
  size_t real = (size_t)vs_sample_size(&dataset->sample), width = dataset->feature_count;
  size_t count = real + VS_MAX(SYNTHETIC_LEAST_MADE, real + real / 2);
  synthetic_job job = {
      pool,
      dataset,
      {width, count, real, VS_NEW(pool, uint8_t, (width * count)), VS_NEW(pool, bool, count)}};
  vs_sample rows = {.index = VS_NEW(pool, uint32_t, count),
                    .of_examples.unit = (double)count / (double)real};
  if (!vs_ok(pool->context) || !synthetic_copy_rows(&job) || !synthetic_make_rows(&job) ||
      !synthetic_label_rows(&job))
    return false;
  for (int positive = 0; positive < 2; positive++) {
    rows.negatives = rows.count;
    for (size_t row = 0; row < count; row++)
      if (job.table.positive[row] == positive) rows.index[rows.count++] = (uint32_t)row;
    rows.weight[positive] = (uint32_t)(rows.count - rows.negatives);
  }
  return vs_dataset_like(pool, dataset, &rows, job.table.cells, count, synthetic);
}
