#include "analysis/trace.h"

/* The parts of a step, in order. */
typedef enum { TRACE_OLD_S, TRACE_NEW_S, TRACE_OLD_G, TRACE_NEW_G, TRACE_OVER } trace_part;

/* The version space of the first examples. Its pool owns it. */
typedef struct {
  vs_pool *pool;
  vs_schema schema;
  void *learnt;
  vs_predicate joined;
  bool collapsed;
} trace_space;

struct vs_trace {
  vs_pool *pool;
  const vs_examples *examples;
  vs_schema schema; /* counts the examples that the learner has had */
  void *learner;
  trace_space spaces[2], *before, *after; /* the same one if the step changes nothing */
  size_t *negatives;                      /* those that changed the space in earlier steps */
  size_t negative_count, negative_capacity;
  vs_value *row, *earlier; /* the step's example, and scratch */
  vs_move move;            /* what the moves of the step share */
  trace_part part;
  vs_pool *listing_pool;
  vs_listing *listing; /* NULL at the start of a part */
};

/* Lists the values of each category that declares none, so that G can name them. */
static bool trace_list_values(vs_trace *trace) {
  vs_schema *schema = &trace->schema;
  vs_column *columns = vs_copy(trace->pool, schema->columns, schema->width * sizeof *columns);
  for (size_t c = 0; columns && c < schema->width; c++) {
    if (vs_schema_shape(schema, c) != VS_SHAPE_POINT || columns[c].listed.count) continue;
    const vs_example_column *cells = &trace->examples->columns[c];
    for (size_t row = 0; row < trace->examples->count && vs_work(trace->pool->context, 20); row++) {
      vs_value value = vs_cell_value(cells, cells->cells[row]);
      if (value.type) vs_dictionary_add(trace->pool, &columns[c].listed, &value);
    }
  }
  schema->columns = columns;
  return vs_ok(trace->pool->context);
}

/* Takes the space that the learner holds now. */
static bool trace_snapshot(vs_trace *trace, trace_space *space) {
  const vs_predictor_interface *predictor = &vs_exact_family.predictor;
  vs_pool_reset(space->pool);
  vs_buffer bytes = vs_buffer_in(space->pool);
  vs_exact_family.learner.encode(trace->learner, &bytes);
  bool *tested = VS_NEW(space->pool, bool, trace->schema.width);
  if (!vs_ok(trace->pool->context)) return false;
  vs_reader reader = {trace->pool->context, bytes.bytes, bytes.bytes + bytes.size};
  space->schema = trace->schema;
  space->learnt = predictor->decode(space->pool, &space->schema, &reader, tested);
  if (!space->learnt) return false;
  space->collapsed = predictor->collapse(space->learnt, &(vs_statement){space->pool});
  space->joined = predictor->predicate(space->learnt, space->pool, VS_FORM_SHARED);
  trace->after = space;
  return vs_ok(trace->pool->context);
}

vs_trace *vs_trace_new(vs_pool *pool, const vs_schema *schema, const vs_examples *examples) {
  vs_trace *trace = VS_NEW(pool, vs_trace, 1);
  if (!trace) return NULL;
  *trace = (vs_trace){pool,
                      examples,
                      *schema,
                      .spaces = {{vs_subpool(pool)}, {vs_subpool(pool)}},
                      .row = VS_NEW(pool, vs_value, examples->width),
                      .earlier = VS_NEW(pool, vs_value, examples->width),
                      .move.conflict = SIZE_MAX,
                      .part = TRACE_NEW_G,
                      .listing_pool = vs_subpool(pool)};
  trace->schema.positives = trace->schema.negatives = 0;
  trace->schema.seen = vs_copy(pool, schema->seen, schema->width * sizeof *schema->seen);
  if (!vs_ok(pool->context) || !trace_list_values(trace)) return NULL;
  trace->learner = vs_exact_family.learner.begin(pool, &trace->schema);
  return trace->learner && trace_snapshot(trace, trace->spaces) ? trace : NULL;
}

static const vs_value *trace_negative(vs_trace *trace, size_t i) {
  return vs_examples_get(trace->examples, trace->negatives[i], trace->earlier).instance.values;
}

static size_t trace_find_conflict(vs_trace *trace) {
  for (size_t i = 0; i < trace->negative_count; i++)
    if (vs_predicate_holds(&trace->after->joined, trace_negative(trace, i)))
      return trace->negatives[i];
  return trace->move.step - 1;
}

static const vs_predicate *trace_join(const trace_space *space) {
  return space->schema.positives ? &space->joined : NULL;
}

/* Takes the next example. One whose label the space already gives cannot change it. */
static bool trace_step(vs_trace *trace) {
  vs_move *move = &trace->move;
  if (trace->after->collapsed || move->step == trace->examples->count) return false;
  if (move->step && !move->example.positive && trace->before != trace->after) {
    if (!VS_RESERVE(trace->pool, trace->negatives, trace->negative_capacity,
                    trace->negative_count + 1))
      return false;
    trace->negatives[trace->negative_count++] = move->step - 1;
  }
  move->example = vs_examples_get(trace->examples, move->step++, trace->row);
  trace->before = trace->after;
  trace->part = TRACE_OLD_S;
  bool positive = move->example.positive;
  if (vs_exact_family.predictor.covers(trace->before->learnt, &move->example.instance) !=
      (positive ? VS_YES : VS_NO)) {
    *(positive ? &trace->schema.positives : &trace->schema.negatives) += 1;
    vs_exact_family.learner.add(trace->learner, &move->example);
    if (!trace_snapshot(trace, &trace->spaces[trace->before == trace->spaces])) return false;
  }
  move->specific = trace_join(trace->before);
  move->joined = trace_join(trace->after);
  if (trace->after->collapsed) move->conflict = trace_find_conflict(trace);
  return true;
}

/* Whether the least condition that accepts both a test's values and `wanted` accepts `other` too.
** The test accepts neither. */
static bool trace_reaches(const vs_schema *schema, const vs_test *test, const vs_value *wanted,
                          const vs_value *other) {
  const vs_column *column = &schema->columns[test->feature];
  const vs_value *low = &test->low.value;
  switch (vs_schema_shape(schema, test->feature)) {
  case VS_SHAPE_POINT: return true;
  case VS_SHAPE_NODE: {
    if (!test->is_interval || !wanted->type) return true;
    uint32_t node = vs_tree_join(column, (uint32_t)low->number, (uint32_t)wanted->number);
    return node == VS_ABSENT ||
           (other->type && vs_tree_join(column, node, (uint32_t)other->number) == node);
  }
  default:
    if (!test->is_interval || !wanted->type || !other->type) return vs_value_equal(wanted, other);
    return low->type && !vs_below(low, wanted)
               ? !vs_below(other, wanted) && !vs_below(low, other)
               : !vs_below(wanted, other) && (!low->type || vs_below(low, other));
  }
}

/* The one test of a hypothesis that a row fails, or NULL if it fails none or several. */
static const vs_test *trace_only_failure(const vs_predicate *hypothesis, const vs_value *row) {
  const vs_test *failed = NULL;
  for (size_t i = 0; i < hypothesis->count; i++) {
    const vs_test *test = &hypothesis->children[i].test;
    if (vs_test_holds(test, &row[test->feature])) continue;
    if (failed) return NULL;
    failed = test;
  }
  return failed;
}

/* Whether a member of G is new after a negative. It is if something more general fitted before,
** which must have covered that negative. So widen the member just enough to cover it, and see
** whether an earlier negative forbids that. A new member fails the negative in one column alone. */
static bool trace_is_new(vs_trace *trace, const vs_predicate *member) {
  const vs_test *test = trace_only_failure(member, trace->row);
  for (size_t i = 0; test && i < trace->negative_count; i++) {
    if (!vs_work(trace->pool->context, 10 * trace->schema.width)) return false;
    const vs_value *earlier = trace_negative(trace, i);
    if (trace_only_failure(member, earlier) == test &&
        trace_reaches(&trace->schema, test, &trace->row[test->feature], &earlier[test->feature]))
      return false;
  }
  return test != NULL;
}

static bool trace_next_general(vs_trace *trace, const trace_space *space, vs_pool *pool,
                               vs_member *member) {
  if (!trace->listing)
    trace->listing = vs_exact_family.space->boundary(space->learnt, trace->listing_pool);
  while (trace->listing && trace->listing->next(trace->listing, pool, member))
    if (member->side == 'G') return true;
  return false;
}

/* The next move of the current part. */
static bool trace_part_next(vs_trace *trace, vs_pool *pool, vs_move *move) {
  *move = trace->move;
  bool changed = trace->before != trace->after, positive = move->example.positive;
  bool collapsed = trace->after->collapsed, moves_s = changed && (positive || collapsed);
  switch (trace->part) {
  case TRACE_OLD_S:
    if (!move->specific || !moves_s) return false;
    move->member = (vs_member){'S', *move->specific};
    move->action = VS_REMOVED;
    return true;
  case TRACE_NEW_S:
    if (!move->joined || collapsed) return false;
    move->member = (vs_member){'S', *move->joined};
    move->action = moves_s ? VS_ADDED : VS_KEPT;
    return true;
  case TRACE_OLD_G:
    move->action = VS_REMOVED;
    for (; changed && trace_next_general(trace, trace->before, pool, &move->member);
         vs_pool_reset(pool))
      if (vs_predicate_holds(&move->member.hypothesis, trace->row) != positive) return true;
    return false;
  default:
    if (collapsed || !trace_next_general(trace, trace->after, pool, &move->member)) return false;
    bool added =
        !move->step || (changed && !positive && trace_is_new(trace, &move->member.hypothesis));
    move->action = added ? VS_ADDED : VS_KEPT;
    return true;
  }
}

bool vs_trace_next(vs_trace *trace, vs_pool *pool, vs_move *move) {
  while (vs_work(pool->context, 100 + 10 * trace->schema.width) &&
         (trace->part != TRACE_OVER || trace_step(trace))) {
    bool found = trace_part_next(trace, pool, move);
    if (found && trace->listing) return true;
    trace->part++;
    trace->listing = NULL;
    vs_pool_reset(trace->listing_pool);
    if (found) return true;
  }
  return false;
}
