/* The reservoir: a table of examples that stops growing at a limit, and is a sample from there on.
**
** The rows fall into strata, such as their classes. Each stratum may keep the same number of rows,
** so a small one is kept whole. A larger one keeps the different rows whose hash is below a
** ceiling, with the number of copies of each (distinct sampling, after Gibbons). Ceilings only
** fall, and where they end depends only on which rows came, so the order of rows cannot show.
**
** Two sorts of row are kept besides: witnesses (see witnesses.h), and rows so frequent that a
** sample would be far out with or without them. Copies of a frequent row may be missed before it is
** noticed, which is the one thing that can depend on order. */
#ifndef VS_DATA_SAMPLING_RESERVOIR_H
#define VS_DATA_SAMPLING_RESERVOIR_H

#include "language/examples.h"

/* In rows. Sampling costs more than it saves on a table that is only a little larger than the
** sample, so `whole` may be the greater. */
typedef struct {
  size_t whole;  /* the most that are all kept */
  size_t sample; /* that are kept of more */
} vs_row_limits;

/* The caller sets the members down to `first_count`, and zeroes the others. */
typedef struct {
  vs_examples *table; /* begun and empty; once there is a sampler, it holds nothing */
  vs_row_limits limit;
  /* Equal for the rows of one stratum. */
  uint64_t (*stratum)(const void *detail, const vs_example *example);
  const void *detail;
  size_t unhashed;            /* from 1, a column that has no say in which rows are kept; or zero */
  uint64_t first_count;       /* if not zero, the rows after so many are of a second source */
  uint64_t count;             /* of all the rows that came */
  struct vs_sampler *sampler; /* NULL while all rows are kept; the table's pool owns it */
} vs_reservoir;

/* The rows to keep of a table so wide: the option `sample`, or else the default. */
vs_row_limits vs_sample_limit(const vs_declaration *declaration, size_t width);

/* Part of a stratum, for numbers that are alike within a factor of two. */
VS_INLINE uint64_t vs_magnitude(double number) {
  return vs_load_u64(&number) >> 52;
}

bool vs_reservoir_offer(vs_reservoir *reservoir, const vs_example *example);

VS_INLINE bool vs_reservoir_add(vs_reservoir *reservoir, const vs_example *example) {
  return reservoir->count++ < reservoir->limit.whole ? vs_examples_add(reservoir->table, example)
                                                     : vs_reservoir_offer(reservoir, example);
}

typedef struct {
  /* Each stratum's rows stand for exactly as many as came. Those of a first source come first. */
  vs_examples examples;
  uint64_t *arrivals; /* by example: how many rows came before it, or before a copy of it */
} vs_draw;

/* Builds the sample of a reservoir that has a sampler, in `pool`. If `evenly`, all strata are
** thinned as much as the largest. More rows may follow. */
bool vs_reservoir_draw(vs_reservoir *reservoir, bool evenly, vs_pool *pool, vs_draw *draw);

/* Gives back the sampler's memory. No more rows may follow. */
void vs_reservoir_close(vs_reservoir *reservoir);

#endif
