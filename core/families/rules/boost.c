#include "families/rules/boost.h"

#include <string.h>

#include "data/evidence.h"

#define BOOST_TREES 70
#define BOOST_DEPTH 4
#define BOOST_LEAVES (1 << BOOST_DEPTH)
#define BOOST_RATE 0.17
/* Added to a leaf's curvature, which draws leaves of few rows towards zero. */
#define BOOST_RIDGE 2.0
#define BOOST_STRIPS 16
/* Slopes are summed in fixed point, two to a word, so their order cannot show. */
#define BOOST_ONE 16384

typedef struct {
  size_t column;
  uint8_t cut; /* the greatest byte that goes left */
  float gain;
} boost_split;

typedef struct {
  const vs_byte_table *table;
  uint64_t random;
  size_t from, to; /* the rows that the current tree learns from */
  double *odds;    /* by row */
  int64_t *slopes; /* by labelled row: the loss's slope, shifted up, plus its curvature */
  uint8_t *node;   /* by row, within the current level */
  uint8_t *tops;   /* by column: its greatest byte */
  uint32_t *columns;
} boosting;

VS_INLINE float boost_slope(int64_t sum) {
  return (float)(int32_t)(sum >> 32);
}

VS_INLINE float boost_curvature(int64_t sum) {
  return (float)(int32_t)sum + (float)(BOOST_RIDGE * BOOST_ONE);
}

VS_INLINE float boost_merit(int64_t sum) {
  return boost_slope(sum) * boost_slope(sum) / boost_curvature(sum);
}

/* Offers each node of a level the cuts of one column, which lie between strips of equal width. */
static void boost_offer(boosting *job, size_t column, size_t nodes, boost_split *splits) {
  const uint8_t *cells = job->table->cells + column * job->table->count;
  unsigned shift = 0, top = job->tops[column];
  while (top >> shift >= BOOST_STRIPS - 1) shift++;
  unsigned offset = (unsigned)vs_random_below(&job->random, (size_t)1 << shift);
  int64_t sums[BOOST_LEAVES / 2][BOOST_STRIPS];
  memset(sums, 0, nodes * sizeof *sums);
  for (size_t row = job->from; row < job->to; row++)
    sums[job->node[row]][(cells[row] + offset) >> shift] += job->slopes[row];
  unsigned cuts = (top + offset) >> shift;
  for (size_t node = 0; node < nodes; node++) {
    int64_t *below = sums[node];
    for (unsigned strip = 0; strip < cuts; strip++) below[strip + 1] += below[strip];
    float whole = boost_merit(below[cuts]);
    for (unsigned strip = 0; strip < cuts; strip++) {
      float gain = boost_merit(below[strip]) + boost_merit(below[cuts] - below[strip]) - whole;
      if (gain > splits[node].gain)
        splits[node] = (boost_split){column, (uint8_t)(((strip + 1) << shift) - offset - 1), gain};
    }
  }
}

static void boost_split_level(boosting *job, size_t nodes) {
  const vs_byte_table *table = job->table;
  size_t tried = VS_MIN(table->width, 3 + table->width / 5);
  boost_split splits[BOOST_LEAVES / 2];
  for (size_t node = 0; node < nodes; node++) splits[node] = (boost_split){.cut = UINT8_MAX};
  for (size_t i = 0; i < tried; i++) {
    uint32_t *drawn = &job->columns[i + vs_random_below(&job->random, table->width - i)],
             column = *drawn;
    *drawn = job->columns[i];
    job->columns[i] = column;
    boost_offer(job, column, nodes, splits);
  }
  const uint8_t *cells[BOOST_LEAVES / 2];
  for (size_t node = 0; node < nodes; node++)
    cells[node] = table->cells + splits[node].column * table->count;
  uint8_t *restrict of_row = job->node;
  for (size_t row = 0, count = table->count; row < count; row++) {
    size_t node = of_row[row];
    of_row[row] = (uint8_t)(2 * node + (cells[node][row] > splits[node].cut));
  }
}

static void boost_add_tree(boosting *job) {
  const vs_byte_table *table = job->table;
  for (size_t row = job->from; row < job->to; row++) {
    double chance = job->odds[row] / (1 + job->odds[row]);
    job->slopes[row] = (int64_t)((table->positive[row] - chance) * BOOST_ONE) * ((int64_t)1 << 32) +
                       (int64_t)(chance * (1 - chance) * BOOST_ONE);
  }
  memset(job->node, 0, table->count);
  for (size_t level = 0; level < BOOST_DEPTH; level++) boost_split_level(job, (size_t)1 << level);
  int64_t sums[BOOST_LEAVES] = {0};
  double factors[BOOST_LEAVES];
  for (size_t row = job->from; row < job->to; row++) sums[job->node[row]] += job->slopes[row];
  for (size_t leaf = 0; leaf < BOOST_LEAVES; leaf++) {
    double step = BOOST_RATE * boost_slope(sums[leaf]) / boost_curvature(sums[leaf]);
    factors[leaf] = vs_exp(VS_MAX(VS_MIN(step, 1), -1));
  }
  for (size_t row = 0; row < table->count; row++) job->odds[row] *= factors[job->node[row]];
}

double *vs_boost(vs_pool *pool, const vs_byte_table *table) {
  boosting job = {.table = table,
                  .odds = VS_NEW(pool, double, table->count),
                  .slopes = VS_NEW(pool, int64_t, table->labelled),
                  .node = VS_NEW(pool, uint8_t, table->count),
                  .tops = VS_NEW(pool, uint8_t, table->width),
                  .columns = VS_NEW(pool, uint32_t, table->width)};
  if (!vs_ok(pool->context)) return NULL;
  double counts[2] = {1, 1};
  for (size_t row = 0; row < table->labelled; row++) counts[table->positive[row]]++;
  for (size_t row = 0; row < table->count; row++) job.odds[row] = counts[1] / counts[0];
  for (size_t column = 0; column < table->width; column++) {
    const uint8_t *cells = table->cells + column * table->count;
    uint8_t top = 0;
    for (size_t row = 0; row < table->count; row++) top = VS_MAX(top, cells[row]);
    job.tops[column] = top;
    job.columns[column] = (uint32_t)column;
  }
  for (size_t tree = 0; tree < BOOST_TREES; tree++) {
    if (!vs_work(pool->context, 8 * table->count + table->labelled * table->width / 2)) return NULL;
    job.from = tree % 2 ? table->labelled / 2 : 0;
    job.to = tree % 2 ? table->labelled : table->labelled / 2;
    boost_add_tree(&job);
  }
  return job.odds;
}
