/* A sieve: weighted rows of one label, indexed so that the rows within any run of codes can be
** found or weighed in about one pass over a bitset.
**
** Each column has its rows in order of code, and up to 32 *rungs*: bitsets of ever longer prefixes
** of that order. Any other prefix is a rung and a few more rows. Weights are kept as bit planes. */
#ifndef VS_FAMILIES_TOLERANT_SIEVE_H
#define VS_FAMILIES_TOLERANT_SIEVE_H

#include "base/bitset.h"
#include "families/tolerant/ledger.h"

#define VS_SIEVE_RUNGS 32

typedef struct {
  uint32_t *order; /* NULL where every code has a rung */
  uint32_t *start; /* by code, and one more: where its rows start in `order` */
  uint64_t *rungs;
  uint32_t lengths[VS_SIEVE_RUNGS + 1], rung_count; /* the first rung is empty */
} vs_sieve_column;

/* The pool that it was made in owns the arrays. A bitset of its rows has `words` words. */
typedef struct {
  const vs_ledger *ledger;
  size_t count, words;
  uint32_t *rows;   /* in the ledger */
  int64_t *weights; /* all above zero */
  int64_t total, unit, heaviest;
  uint64_t *planes;
  size_t plane_count;
  size_t plane_words[64]; /* by plane: beyond these it is zero */
  vs_sieve_column *columns;
  uint64_t *mask; /* scratch */
  uint64_t work;  /* done since its user last took it */
} vs_sieve;

/* Indexes the rows of a ledger whose entry in `weights` is not zero. NULL stands for no rows. */
bool vs_sieve_build(vs_pool *pool, const vs_ledger *ledger, const int64_t *weights,
                    vs_sieve *sieve);

int64_t vs_sieve_weigh(vs_sieve *sieve, const uint64_t *rows);

/* The weight of those of `rows` whose code in a column is within a run. */
int64_t vs_sieve_weigh_run(vs_sieve *sieve, const uint64_t *rows, size_t column, vs_run run);

/* Adds `factor` times the weight of `rows` to an array by code. */
void vs_sieve_histogram(vs_sieve *sieve, const uint64_t *rows, size_t column, double factor,
                        double *histogram);

/* How far a chain's level can move from `from` towards `to`, up or down, while the rows of `rows`
** that it passes weigh at most `allowance`. Returns the level reached. */
vs_level vs_sieve_reach(vs_sieve *sieve, const uint64_t *rows, const vs_code_chain *chain,
                        vs_level from, vs_level to, int64_t allowance);

/* The rows that one axis of a hypothesis lets through, valid until the sieve is next used. */
const uint64_t *vs_sieve_passing(vs_sieve *sieve, const vs_level *levels, size_t column);

/* Sets `rows` to those that a hypothesis covers if column `but` is left out, which may be
** SIZE_MAX. Returns their weight. */
int64_t vs_sieve_cover(vs_sieve *sieve, const vs_level *levels, size_t but, uint64_t *rows);

/* Whether the rows that a hypothesis covers weigh at most `limit`. `rows` is scratch. */
bool vs_sieve_is_within(vs_sieve *sieve, const vs_level *levels, int64_t limit, uint64_t *rows);

#endif
