/* Different values are counted by adaptive sampling (Wegman): a set holds their hashes, and each
** time that it is full it keeps only those that end in one more zero bit. */
#include "analysis/column_counts.h"

#include "data/sampling/rereading.h"

/* A set is full at half of its slots. That is 32,768 values, past which the estimate has a standard
** error of 0.8% at most; in a wide table the sets are smaller, to share 64 MB. */
#define COUNTS_MOST_SLOTS 65536
#define COUNTS_ALL_SLOTS 8000000

typedef struct {
  uint64_t *slots; /* hashes with the top bit set, or zero */
  size_t size;
  uint64_t skipped_bits;
} counts_set;

typedef struct {
  vs_pool scratch;
  size_t width, slot_count;
  const vs_column *readings;
  counts_set *sets;
  uint64_t *spare;
  vs_column_counts *counts;
} counts_job;

static void counts_insert(const counts_job *job, counts_set *set, uint64_t hash) {
  if (!hash || hash & set->skipped_bits) return;
  for (size_t at = (size_t)(hash >> 40);; at++) {
    uint64_t *slot = &set->slots[at & (job->slot_count - 1)];
    if (*slot && *slot != hash) continue;
    set->size += !*slot;
    *slot = hash;
    return;
  }
}

static void counts_halve(counts_job *job, counts_set *set) {
  uint64_t *old = set->slots;
  memset(job->spare, 0, job->slot_count * sizeof *old);
  *set = (counts_set){job->spare, 0, 2 * set->skipped_bits + 1};
  for (size_t at = 0; at < job->slot_count; at++) counts_insert(job, set, old[at]);
  job->spare = old;
}

static void counts_take(void *detail, const vs_reread_row *row) {
  counts_job *job = detail;
  if (job->scratch.used) vs_pool_reset(&job->scratch);
  for (size_t c = 0; c < job->width && vs_work(job->scratch.context, 10); c++) {
    vs_value value = row->raw[c];
    counts_set *set = &job->sets[c];
    vs_column_try_read(&job->readings[c], &value, &job->scratch);
    job->counts[c].missing += !value.type;
    if (value.type) counts_insert(job, set, vs_value_hash(&value) | (uint64_t)1 << 63);
    while (set->size > job->slot_count / 2) counts_halve(job, set);
  }
}

vs_column_counts *vs_count_columns(vs_pool *pool, const vs_problem *problem,
                                   const vs_column *readings) {
  const size_t width = problem->header.width;
  vs_pool own = vs_pool_for(pool->context);
  counts_job job = {vs_pool_for(pool->context),
                    width,
                    COUNTS_MOST_SLOTS,
                    readings,
                    VS_NEW(&own, counts_set, width),
                    .counts = VS_NEW(pool, vs_column_counts, width)};
  while (job.slot_count * width > COUNTS_ALL_SLOTS) job.slot_count /= 2;
  job.spare = VS_NEW(&own, uint64_t, job.slot_count);
  for (size_t c = 0; c < width && vs_ok(pool->context); c++)
    job.sets[c].slots = VS_NEW(&own, uint64_t, job.slot_count);
  if (vs_ok(pool->context) && !vs_reread(problem, NULL, NULL, counts_take, &job))
    vs_refuse_spent_source(pool->context);
  for (size_t c = 0; c < width && vs_ok(pool->context); c++) {
    job.counts[c].distinct = job.sets[c].size * (job.sets[c].skipped_bits + 1);
    job.counts[c].estimated = job.sets[c].skipped_bits != 0;
  }
  vs_pool_clear(&job.scratch);
  vs_pool_clear(&own);
  return vs_ok(pool->context) ? job.counts : NULL;
}
