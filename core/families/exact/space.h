/* A decoded version space, and its verdicts. */
#ifndef VS_EXACT_SPACE_H
#define VS_EXACT_SPACE_H

#include "families/exact/index.h"
#include "families/exact/negatives.h"
#include "families/family.h"
#include "language/matcher.h"

typedef struct vs_census vs_census;

/* The pool owns all pointers but the schema. */
typedef struct {
  vs_pool *pool;
  const vs_schema *schema;
  vs_specific specific;
  vs_negatives negatives; /* if there is no positive */
  vs_misses misses;       /* otherwise */
  vs_predicate rule;
  bool rule_is_proved;
  /* Built on first use. */
  vs_matcher *light; /* S, then the lightest misses */
  size_t light_count;
  vs_matcher *single; /* the misses that leave S on one axis, if those are quicker to try first */
  vs_index *index;    /* if there are more misses than `light` has */
  vs_miss join;       /* scratch for it */
  vs_census *census;
  vs_status status;
  bool has_status;
} vs_space;

vs_space *vs_space_decode(vs_pool *pool, const vs_schema *schema, vs_reader *reader);

/* The verdict on a row. If it is no, and there is a positive, `*miss` rules the row out. */
vs_verdict vs_space_judge(vs_space *space, const vs_value *row, size_t *miss);

VS_INLINE vs_verdict vs_space_covers(vs_space *space, const vs_value *row) {
  size_t miss;
  return vs_space_judge(space, row, &miss);
}

#endif
