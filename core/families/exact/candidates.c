#include "families/exact/space.h"

#include "language/literal.h"
#include "language/numeral.h"

#define CANDIDATES_SPARE 15

/* A tree's inner nodes are its own groupings, so questions keep to the leaves. */
static vs_value candidate_leaf_below(const vs_column *column, size_t node) {
  while (column->last[node] > node) node++;
  return vs_integer((int64_t)node);
}

static vs_value candidate_typical(const vs_space *space, size_t column) {
  const vs_shared *shared = &space->specific.columns[column];
  if (shared->members.count) return shared->members.values[0];
  if (space->schema->columns[column].kind == VS_TREE && !vs_span_is_empty(&shared->span))
    return candidate_leaf_below(&space->schema->columns[column], (size_t)shared->span.low.number);
  return shared->text.value.type ? shared->text.value : shared->span.low;
}

vs_value *vs_typical_row(const vs_space *space, vs_pool *pool) {
  vs_value *row = VS_NEW(pool, vs_value, space->schema->width);
  for (size_t c = 0; row && c < space->schema->width; c++) row[c] = candidate_typical(space, c);
  return row;
}

/* A value that no example has, named after one that it is not. */
static vs_value candidate_invented(const vs_space *space, size_t column, vs_pool *pool) {
  const vs_shared *shared = &space->specific.columns[column];
  const vs_value *usual = shared->text.value.type ? &shared->text.value : &shared->span.low;
  vs_buffer text = vs_buffer_in(pool);
  vs_put(&text, usual->type ? "not " : "other");
  if (usual->type) vs_put_word(&text, usual);
  for (;; vs_put(&text, "*")) {
    vs_value value = vs_text(vs_buffer_text(&text), vs_ok(pool->context) ? text.size : 0);
    if (!value.size || vs_dictionary_find(&shared->known, &value) == VS_ABSENT) return value;
  }
}

static uint64_t candidate_present_count(const vs_space *space, size_t column) {
  const vs_column *declared = &space->schema->columns[column];
  if (declared->listed.count) return declared->listed.count;
  if (declared->kind == VS_SET) return space->specific.columns[column].known.count + 1;
  if (vs_schema_shape(space->schema, column) == VS_SHAPE_POINT) return 4;
  if (declared->step != 0)
    return (uint64_t)VS_MIN(vs_column_steps(declared, &declared->high), 0x1p62) + 1;
  return 2 * (space->negatives.count + space->misses.count) + CANDIDATES_SPARE;
}

uint64_t vs_question_value_count(const vs_space *space, size_t column) {
  return candidate_present_count(space, column) + vs_saw_missing(&space->schema->seen[column]);
}

/* A round number from one of `count` equal stretches of the bounds declared or seen. */
static vs_value candidate_number(const vs_schema *schema, size_t column, double index,
                                 double count) {
  const vs_column *declared = &schema->columns[column];
  const vs_span *seen = &schema->seen[column].span;
  bool bounded = vs_column_has_domain(declared);
  double low = VS_MAX((bounded ? declared->low : seen->low).number, -1e300);
  double high = VS_MIN((bounded ? declared->high : seen->high).number, 1e300);
  if (!bounded && high <= low)
    high = (low = VS_MIN(low, 1e300)) + (declared->kind == VS_DATE ? VS_DAY * count : count);
  vs_value from = vs_real(low + (high - low) * index / count);
  vs_value to = vs_real(VS_MIN(low + (high - low) * (index + 1) / count, high));
  return vs_column_cut(declared, &to, &from).value;
}

vs_value vs_question_value(const vs_space *space, size_t column, uint64_t index, vs_pool *pool) {
  const vs_column *declared = &space->schema->columns[column];
  const vs_shared *shared = &space->specific.columns[column];
  uint64_t count = candidate_present_count(space, column);
  if (index >= count) return vs_missing();
  if (declared->kind == VS_TREE) return candidate_leaf_below(declared, (size_t)index);
  if (declared->step != 0) return vs_column_at_step(declared, (double)index);
  if (declared->listed.count) return declared->listed.values[index];
  if (vs_schema_shape(space->schema, column) == VS_SHAPE_INTERVAL)
    return candidate_number(space->schema, column, (double)index, (double)count);
  if (index + 1 == count) return candidate_invented(space, column, pool);
  if (declared->kind == VS_SET) return shared->known.values[index];
  const vs_span *seen = &space->schema->seen[column].span;
  vs_value known = index == 0 ? shared->other.value : index == 1 ? seen->low : seen->high;
  return known.type ? known : candidate_typical(space, column);
}
