/* From distinct rows to a stored model, and back.
**
** Stored form: the distinct rows; the allowance; and whether the space is an exact one. If so, the
** exact family's bytes follow. If not: the best rule, the weight of either label that it covers,
** whether it is proved best, and the closed hypotheses. */
#include "families/tolerant/concept.h"

/* Sets the weights by label. Under rough=, a row with both labels gives all its weight to one. */
static bool tolerant_relabel(vs_tolerant *model) {
  const vs_distinct_rows *distinct = &model->distinct;
  model->lattice = &distinct->lattice;
  vs_given rough = model->lattice->schema->declaration.options[VS_OPTION_ROUGH].given;
  int64_t *weights[2];
  for (int label = 0; label < 2; label++)
    model->weights[label] = weights[label] =
        rough ? vs_copy(model->pool, distinct->weights[label], distinct->count * sizeof(int64_t))
              : distinct->weights[label];
  if (!vs_work(model->pool->context, distinct->count)) return false;
  bool winner = rough == VS_GIVEN_UPPER;
  for (size_t row = 0; row < distinct->count; row++) {
    if (rough && weights[winner][row]) {
      weights[winner][row] += weights[!winner][row];
      weights[!winner][row] = 0;
    }
    for (int label = 0; label < 2; label++) model->totals[label] += weights[label][row];
  }
  return true;
}

/* The allowance that the declaration gives. For errors=auto, the most that it could be. */
static int64_t tolerant_declared_allowance(const vs_tolerant *model) {
  const vs_option *errors = &model->lattice->schema->declaration.options[VS_OPTION_ERRORS];
  if (errors->given == VS_GIVEN_AUTO) return model->totals[1];
  double unit = errors->given == VS_GIVEN_PERCENT
                    ? (double)(model->totals[0] + model->totals[1]) / 100
                    : VS_WEIGHT_ONE;
  return errors->given ? (int64_t)(errors->number * unit + 0.5) : 0;
}

/* Whether every row is heavier than the allowance. A row of no weight is not, though it is never a
** mistake: it can still add a member to a set, which an exact learner would not hear of. */
static bool tolerant_is_exact(const vs_tolerant *model) {
  for (size_t row = 0; row < model->distinct.count; row++) {
    int64_t no = model->weights[0][row], yes = model->weights[1][row];
    if ((no && yes ? VS_MIN(no, yes) : no + yes) <= model->allowance) return false;
  }
  return true;
}

/* The schema as the exact family needs it: with the counts that relabelling has left. */
static vs_schema *tolerant_exact_schema(const vs_tolerant *model) {
  vs_schema *schema = vs_copy(model->pool, model->lattice->schema, sizeof *schema);
  if (schema && !model->totals[0]) schema->negatives = 0;
  if (schema && !model->totals[1]) schema->positives = 0;
  return schema;
}

/* Learns the exact model of the rows that agree with `covered`, or of all if that is NULL, and
** writes it unless `buffer` is NULL. Returns whether it has collapsed. */
static bool tolerant_learn_exactly(const vs_tolerant *model, const bool *covered,
                                   vs_buffer *buffer) {
  const vs_distinct_rows *distinct = &model->distinct;
  vs_pool pool = vs_pool_for(model->pool->context);
  vs_schema schema = *model->lattice->schema;
  schema.positives = schema.negatives = 0;
  vs_example example = {{VS_NEW(&pool, vs_value, schema.width), schema.width}, 0, VS_WEIGHT_ONE};
  void *learner = vs_ok(pool.context) ? vs_exact_family.learner.begin(&pool, &schema) : NULL;
  const bool *settled = learner ? vs_exact_family.learner.settled(learner) : NULL;
  for (int label = 1; label >= 0; label--)
    for (size_t row = 0; row < distinct->count && vs_work(pool.context, 3 * schema.width); row++) {
      if (!model->weights[label][row] || (covered && covered[row] != label)) continue;
      for (size_t c = 0; c < schema.width; c++)
        if (label || !settled[c]) example.instance.values[c] = vs_distinct_value(distinct, row, c);
      example.positive = label;
      ++*(label ? &schema.positives : &schema.negatives);
      vs_exact_family.learner.add(learner, &example);
    }
  bool collapsed = vs_ok(pool.context) && vs_exact_family.learner.collapsed(learner);
  if (buffer && vs_ok(pool.context)) vs_exact_family.learner.encode(learner, buffer);
  vs_pool_clear(&pool);
  return collapsed;
}

/* By row: whether a conjunction holds. NULL on failure. */
static bool *tolerant_rows_covered(const vs_tolerant *model, const vs_predicate *conjunction) {
  const vs_distinct_rows *distinct = &model->distinct;
  bool *covered = VS_NEW(model->pool, bool, distinct->count);
  if (covered) memset(covered, conjunction->op == VS_AND, distinct->count);
  for (size_t i = 0; i < conjunction->count; i++) {
    const vs_test *test = &conjunction->children[i].test;
    const vs_code_axis *axis = &model->lattice->axes[test->feature];
    bool *holds = VS_NEW(model->pool, bool, axis->count + 1);
    if (!vs_work(model->pool->context, distinct->count + 8 * (size_t)axis->count)) return NULL;
    for (uint32_t code = 0; code <= axis->count; code++) {
      vs_value value = vs_axis_value(axis, code);
      holds[code] = vs_test_holds(test, &value);
    }
    const uint32_t *codes = vs_distinct_column(distinct, test->feature);
    for (size_t row = 0; row < distinct->count; row++) covered[row] &= holds[codes[row]];
  }
  return covered;
}

/* Words a hypothesis as the exact family would, from the rows that it gets right: with few
** conditions and round bounds. That rule makes no more mistakes, and possibly fewer. */
static void tolerant_choose_rule(vs_tolerant *model, const vs_level *levels) {
  vs_pool *pool = model->pool;
  model->rule = vs_levels_predicate(pool, model->lattice, levels, VS_NARROWEST);
  const bool *covered = tolerant_rows_covered(model, &model->rule);
  if (!covered || model->rule.op != VS_AND) return;
  vs_buffer bytes = vs_buffer_in(pool);
  bool *tested = VS_NEW(pool, bool, model->lattice->width);
  tolerant_learn_exactly(model, covered, &bytes);
  const vs_schema *schema = tolerant_exact_schema(model);
  if (!vs_ok(pool->context)) return;
  vs_reader reader = {pool->context, bytes.bytes, bytes.bytes + bytes.size};
  void *exact = vs_exact_family.predictor.decode(pool, schema, &reader, tested);
  if (!vs_ok(pool->context)) return;
  model->rule = vs_exact_family.predictor.predicate(exact, pool, VS_FORM_RULE);
  covered = tolerant_rows_covered(model, &model->rule);
  for (size_t row = 0; covered && row < model->distinct.count; row++)
    for (int label = 0; covered[row] && label < 2; label++)
      model->ruled[label] += model->weights[label][row];
}

bool vs_tolerant_search(vs_tolerant *model, vs_pool *pool, vs_region_search *search) {
  if (!model->indexes) {
    vs_bitmap_index *indexes = VS_NEW(model->pool, vs_bitmap_index, 2);
    for (int label = 0; label < 2; label++)
      if (!indexes ||
          !vs_bitmap_build(model->pool, &model->distinct, model->weights[label], &indexes[label]))
        return false;
    model->indexes = indexes;
  }
  if (!vs_region_search_begin(pool, &model->indexes[1], &model->indexes[0], search)) return false;
  search->limit = model->allowance;
  return true;
}

/* Finds the best rule and the closed hypotheses, unless errors=auto turns out to need no
** allowance. */
static void tolerant_solve(vs_tolerant *model, bool automatic) {
  vs_region_search search;
  vs_incumbent best = {vs_new_levels(model->pool, model->lattice, 1), model->totals[1]};
  if (!vs_tolerant_search(model, model->pool, &search)) return;
  vs_search_locally(&search, &best);
  model->closed.complete = automatic;
  model->proved = vs_improve(&search, model->allowance, &best, &model->closed);
  if (automatic) model->allowance = best.mistakes;
  if (!vs_ok(model->pool->context) || tolerant_is_exact(model)) return;
  tolerant_choose_rule(model, best.levels);
  int64_t mistakes = vs_tolerant_mistakes(model);
  if (automatic) model->allowance = mistakes;
  if (model->closed.complete) return;
  if (mistakes <= model->allowance) {
    vs_find_closed(&search, model->allowance, model->proved, &model->closed);
  } else {
    /* Either nothing is within the allowance, or nothing is known that is. Then all of the space,
    ** which may be empty, is left open. */
    model->closed = (vs_closed_list){.complete = model->proved,
                                     .empty_loss = model->proved ? model->totals[1] : 0};
  }
}

static void tolerant_put(vs_tolerant *model, vs_buffer *buffer) {
  vs_put_distinct_rows(buffer, &model->distinct);
  vs_put_varint(buffer, (uint64_t)model->allowance);
  bool exact = tolerant_is_exact(model);
  vs_put_varint(buffer, exact);
  if (exact) {
    tolerant_learn_exactly(model, NULL, buffer);
    return;
  }
  vs_put_predicate(buffer, &model->rule);
  for (int label = 0; label < 2; label++) vs_put_varint(buffer, (uint64_t)model->ruled[label]);
  vs_put_varint(buffer, model->proved);
  vs_put_closed(buffer, model->lattice, &model->closed);
}

/* Fills in a model that has only its pool. */
static bool tolerant_learn(const vs_row_builder *builder, vs_tolerant *model) {
  bool automatic = builder->schema->declaration.options[VS_OPTION_ERRORS].given == VS_GIVEN_AUTO;
  if (!vs_row_builder_finish(builder, model->pool, &model->distinct) || !tolerant_relabel(model))
    return false;
  model->allowance = tolerant_declared_allowance(model);
  if (!tolerant_is_exact(model)) tolerant_solve(model, automatic);
  return vs_ok(model->pool->context);
}

bool vs_tolerant_collapsed(void *learner) {
  const vs_row_builder *builder = learner;
  if (builder->schema->declaration.options[VS_OPTION_ERRORS].given == VS_GIVEN_AUTO) return false;
  vs_pool pool = vs_pool_for(builder->examples.pool->context);
  vs_tolerant model = {.pool = &pool};
  bool collapsed = tolerant_learn(builder, &model) &&
                   (tolerant_is_exact(&model) ? tolerant_learn_exactly(&model, NULL, NULL)
                                              : vs_tolerant_is_collapsed(&model));
  vs_pool_clear(&pool);
  return collapsed;
}

void vs_tolerant_encode(void *learner, vs_buffer *buffer) {
  const vs_row_builder *builder = learner;
  vs_pool pool = vs_pool_for(builder->examples.pool->context);
  vs_tolerant model = {.pool = &pool};
  if (tolerant_learn(builder, &model)) tolerant_put(&model, buffer);
  vs_pool_clear(&pool);
}

static void tolerant_find_core(vs_tolerant *model, bool *tested) {
  const vs_code_lattice *lattice = model->lattice;
  vs_level *core = model->core = vs_new_levels(model->pool, lattice, 1);
  if (!core) return;
  if (!vs_tolerant_admits_empty(model)) vs_copy_levels(lattice, core, lattice->ceiling);
  for (size_t i = 0; i < model->closed.count; i++)
    for (size_t k = 0; k < lattice->chain_count; k++)
      core[k] = VS_MIN(core[k], model->closed.list[i].levels[k]);
  for (size_t c = 0; c < lattice->width; c++)
    tested[c] = !lattice->axes[c].nested || !vs_axis_is_full(lattice, &lattice->axes[c], core);
}

void *vs_tolerant_decode(vs_pool *pool, const vs_schema *schema, vs_reader *reader, bool *tested) {
  vs_tolerant *model = VS_NEW(pool, vs_tolerant, 1);
  if (!model) return NULL;
  model->pool = pool;
  if (!vs_get_distinct_rows(reader, pool, schema, &model->distinct) || !tolerant_relabel(model))
    return NULL;
  model->allowance = (int64_t)vs_get_varint(reader, VS_MAX_TOTAL_WEIGHT);
  if (vs_get_varint(reader, 1)) {
    schema = tolerant_exact_schema(model);
    if (vs_ok(pool->context))
      model->exact = vs_exact_family.predictor.decode(pool, schema, reader, tested);
    return model->exact ? model : NULL;
  }
  model->rule = vs_get_predicate(reader, pool, schema);
  vs_require(reader,
             vs_is_conjunction(&model->rule) || (model->rule.op == VS_OR && !model->rule.count));
  for (int label = 0; label < 2; label++)
    model->ruled[label] = (int64_t)vs_get_varint(reader, (uint64_t)model->totals[label]);
  model->proved = vs_get_varint(reader, 1);
  if (!vs_get_closed(reader, pool, model->lattice, model->allowance, &model->closed)) return NULL;
  tolerant_find_core(model, tested);
  return vs_ok(reader->context) ? model : NULL;
}
