/* Reasons and facts, in words. */
#include "families/tolerant/concept.h"
#include "language/numeral.h"
#include "language/wording.h"

static bool tolerant_is_weighted(const vs_tolerant *model) {
  return model->lattice->schema->declaration.weight != NULL;
}

/* 1 mistake, 1,200 mistakes, mistakes that weigh 2.5. A fraction of a row is no row. */
static void tolerant_say_mistakes(const vs_tolerant *model, vs_buffer *buffer, int64_t weight) {
  if (!tolerant_is_weighted(model) || !weight) {
    vs_say_count(buffer, (uint64_t)(weight / VS_WEIGHT_ONE), "mistake", "mistakes");
    return;
  }
  vs_put(buffer, "mistakes that weigh ");
  vs_put_real(buffer, vs_weight_number(weight));
}

static void tolerant_say_allowance(const vs_tolerant *model, vs_buffer *buffer) {
  vs_put(buffer, " within the allowance of ");
  if (tolerant_is_weighted(model))
    vs_put_real(buffer, vs_weight_number(model->allowance));
  else
    tolerant_say_mistakes(model, buffer, model->allowance);
}

const char *vs_tolerant_collapse(vs_tolerant *model) {
  if (!vs_tolerant_is_collapsed(model)) return NULL;
  vs_buffer text = vs_buffer_in(model->pool);
  vs_put(&text, "no conjunction stays");
  tolerant_say_allowance(model, &text);
  vs_put(&text, "; the best that was found makes ");
  tolerant_say_mistakes(model, &text, vs_tolerant_mistakes(model));
  return vs_buffer_text(&text);
}

/* What the best rule makes of a row. */
static void tolerant_say_rule(const vs_tolerant *model, const vs_value *row, vs_buffer *buffer) {
  const vs_schema *schema = model->lattice->schema;
  bool holds = vs_predicate_holds(&model->rule, row);
  if (!model->rule.count)
    vs_put(buffer, holds ? "the best rule takes every row" : "the best rule takes no row");
  else if (holds)
    vs_say_passes(buffer, schema, &model->rule, row);
  else
    vs_say_failures(buffer, schema, &model->rule, row);
}

void vs_tolerant_explain(vs_tolerant *model, const vs_value *row, vs_buffer *buffer) {
  vs_verdict verdict = vs_tolerant_covers(model, row);
  if (verdict != VS_UNDECIDED) {
    vs_put(buffer, verdict == VS_YES ? "Yes: " : "No: ");
    tolerant_say_rule(model, row, buffer);
    vs_put(buffer, verdict == VS_YES ? ", and every rule" : ", and no rule");
    tolerant_say_allowance(model, buffer);
    vs_put(buffer, " covers this row.");
    return;
  }
  vs_put(buffer, "Undecided: the rules");
  tolerant_say_allowance(model, buffer);
  vs_put(buffer, model->closed.complete ? " disagree" : " were not proved to agree");
  vs_put(buffer, vs_predicate_holds(&model->rule, row) ? "; the best says yes, since "
                                                       : "; the best says no, since ");
  tolerant_say_rule(model, row, buffer);
  vs_put(buffer, ".");
}

static const char *tolerant_mistakes_sentence(const vs_tolerant *model, vs_pool *pool) {
  vs_buffer text = vs_buffer_in(pool);
  vs_put(&text, "The best rule makes ");
  tolerant_say_mistakes(model, &text, vs_tolerant_mistakes(model));
  vs_put(&text, model->proved ? " on the examples, and no single rule makes fewer."
                              : " on the examples. The search ran out of its budget, so a better "
                                "one may exist.");
  return vs_buffer_text(&text);
}

static const char *tolerant_allowance_sentence(const vs_tolerant *model, vs_pool *pool) {
  vs_buffer text = vs_buffer_in(pool);
  vs_put(&text, "A row is decided only if all rules");
  tolerant_say_allowance(model, &text);
  vs_put(&text, " agree on it.");
  return vs_buffer_text(&text);
}

static vs_fact tolerant_conflicts_fact(const vs_tolerant *model, vs_pool *pool) {
  const vs_distinct_rows *distinct = &model->distinct;
  size_t count = 0;
  for (size_t row = 0; row < distinct->count; row++)
    count += distinct->weights[0][row] && distinct->weights[1][row];
  vs_given rough = model->lattice->schema->declaration.options[VS_OPTION_ROUGH].given;
  vs_buffer text = vs_buffer_in(pool);
  vs_say_count(&text, count, "distinct row is", "distinct rows are");
  vs_put(&text, " labelled both yes and no");
  vs_put(&text, !rough                    ? "."
                : rough == VS_GIVEN_UPPER ? ", and taken as yes."
                                          : ", and taken as no.");
  return (vs_fact){"conflicting_rows", .number = (double)count,
                   .sentence = count ? vs_buffer_text(&text) : NULL};
}

size_t vs_tolerant_facts(vs_tolerant *model, vs_pool *pool, vs_fact *facts) {
  bool exact = model->exact,
       collapsed = exact ? vs_exact_family.predictor.collapse(model->exact) != NULL
                         : vs_tolerant_is_collapsed(model);
  bool complete = exact || model->closed.complete, worded = !exact && !collapsed;
  double mistakes = collapsed ? NAN : exact ? 0 : vs_weight_number(vs_tolerant_mistakes(model));
  bool within = exact || vs_tolerant_mistakes(model) <= model->allowance;
  const vs_fact own[] = {
      {"allowance", .number = vs_weight_number(model->allowance),
       .sentence = collapsed ? NULL : tolerant_allowance_sentence(model, pool)},
      {"mistakes", .number = mistakes,
       .sentence = worded ? tolerant_mistakes_sentence(model, pool) : NULL},
      {"proved", VS_FACT_FLAG, exact || model->proved},
      {"complete", VS_FACT_FLAG, complete,
       .sentence = complete ? NULL
                   : within ? "Too many rules are within the allowance to go through them all, so "
                              "some rows stay undecided on which they may agree."
                            : "No rule within the allowance was found, and there may be none."},
      {"weight", .number = vs_weight_number(model->totals[0] + model->totals[1])},
      {"distinct_rows", .number = (double)model->distinct.count},
      tolerant_conflicts_fact(model, pool),
  };
  memcpy(facts, own, sizeof own);
  return VS_COUNT(own);
}
