#include "families/exact/space.h"

vs_space *vs_space_decode(vs_pool *pool, const vs_schema *schema, vs_reader *reader) {
  vs_space *space = VS_NEW(pool, vs_space, 1);
  if (!space) return NULL;
  *space = (vs_space){.pool = pool, .schema = schema, .rule.op = VS_OR, .rule_is_proved = true};
  if (!vs_get_specific(reader, pool, schema, &space->specific)) return NULL;
  if (!space->specific.exists)
    return vs_get_negatives(reader, pool, schema, &space->negatives) ? space : NULL;
  if (!vs_get_misses(reader, pool, &space->specific, &space->misses)) return NULL;
  if (vs_misses_collapse(&space->misses)) return space;
  space->rule_is_proved = vs_get_varint(reader, 1);
  space->rule = vs_get_predicate(reader, pool, schema);
  return vs_require(reader, vs_is_conjunction(&space->rule)) ? space : NULL;
}

static bool space_prepare_light(vs_space *space) {
  space->light_count = vs_misses_light(&space->misses);
  const vs_predicate *conjunctions =
      vs_misses_conjunctions(&space->misses, space->pool, space->light_count);
  if (!conjunctions) return false;
  size_t singles = 0, width = space->schema->width;
  while (singles < space->light_count && conjunctions[singles + 1].count == 1) singles++;
  /* Where S bounds many columns, most rows lie beyond one of a few bounds. */
  if (singles && singles <= conjunctions->count / 2 && singles <= 64)
    space->single = vs_matcher_new(space->pool, conjunctions + 1, singles, width);
  space->light = vs_matcher_new(space->pool, conjunctions, space->light_count + 1, width);
  return space->light != NULL;
}

static vs_verdict space_search(vs_space *space, const vs_value *row, size_t *miss) {
  const vs_misses *misses = &space->misses;
  if (!space->index) {
    space->join = (vs_miss){VS_NEW(space->pool, uint64_t, misses->words),
                            VS_NEW(space->pool, uint32_t, misses->grades)};
    space->index = vs_index_new(space->pool, misses, NULL, misses->count);
    if (!space->index) return VS_UNDECIDED;
  }
  vs_misses_join(misses, row, space->join);
  *miss = vs_index_find(space->index, space->pool->context, space->join, VS_ABSENT);
  return *miss == VS_ABSENT ? VS_UNDECIDED : VS_NO;
}

vs_verdict vs_space_classify(vs_space *space, const vs_value *row, size_t *miss) {
  if (VS_RARELY(!space->light)) {
    if (!space->specific.exists)
      return vs_negatives_exclude(&space->negatives, row) ? VS_NO : VS_UNDECIDED;
    if (!space_prepare_light(space)) return VS_UNDECIDED;
  }
  if (space->single) {
    *miss = vs_next_bit(vs_matcher_run(space->single, row), 1, 0);
    if (*miss != SIZE_MAX) return VS_NO;
  }
  size_t first =
      vs_next_bit(vs_matcher_run(space->light, row), vs_words(space->light_count + 1), 0);
  *miss = first - 1;
  if (first != SIZE_MAX) return first ? VS_NO : VS_YES;
  return space->light_count == space->misses.count ? VS_UNDECIDED : space_search(space, row, miss);
}
