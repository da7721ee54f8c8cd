#include "model/fit.h"

/* Of each label, about this many rows are tried before all: if they collapse, all would. */
#define FIT_SAMPLE 512
/* With fewer columns than this, a conjunction that fits is taken at its word. */
#define FIT_MANY_COLUMNS 8
/* A fit may be an accident if shuffled labels could have one as short once in this many times. */
#define FIT_ODDS 20
/* The tests on one column that differ enough to count as separate chances. */
#define FIT_TESTS_PER_COLUMN 16

typedef struct {
  vs_declaration exact, rules;
  vs_examples *examples;
  vs_origin origin;
  uint64_t skipped;
  size_t positives;
} fitting;

/* What a model is judged by. */
typedef struct {
  bool collapsed;
  size_t conditions;
} fit_outline;

static fit_outline fit_outline_of(vs_context *context, const vs_buffer *blob) {
  fit_outline outline = {true, 0};
  if (!vs_ok(context)) return outline;
  vs_model model;
  if (vs_model_open(context, blob->bytes, blob->size, &model) && !model.collapse) {
    vs_predicate rule = model.family->predictor.predicate(model.learnt, &model.pool, VS_FORM_RULE);
    if (vs_ok(context))
      outline = (fit_outline){false, vs_predicate_conditions(&model.schema, &rule)};
  }
  vs_model_close(&model);
  return outline;
}

/* Passes on every `stride`th row of one label, leaving the table raw. */
static void fit_offer(vs_learner *learner, const vs_examples *examples, bool positive,
                      size_t stride) {
  vs_pool scratch = vs_pool_for(learner->pool->context);
  vs_value *row = VS_NEW(learner->pool, vs_value, examples->width);
  for (size_t i = 0, wait = 0; i < examples->count && vs_ok(scratch.context); i++) {
    if (examples->positive[i] != positive || wait--) continue;
    wait = stride - 1;
    vs_example example = vs_examples_get(examples, i, row);
    for (size_t c = 0; c < examples->width; c++) {
      /* A cell does not recall how its number was stored, but its column does. */
      if (row[c].type == VS_NUMBER)
        row[c].stored = examples->columns[c].stored & (VS_STORED_NUMBER | VS_STORED_NUMERAL);
      if (row[c].type == VS_MISSING)
        row[c].stored =
            examples->columns[c].stored & (VS_STORED_NULL | VS_STORED_BLANK | VS_STORED_CONTROL);
      vs_column_read(&learner->schema.columns[c], &row[c], &scratch);
    }
    if (vs_work(scratch.context, 10 * examples->width)) vs_learner_add(learner, &example);
    if (scratch.used) vs_pool_reset(&scratch);
  }
  vs_pool_clear(&scratch);
}

static bool fit_encode(fitting *fit, vs_learner *learner, const char *choice, vs_buffer *blob) {
  fit->origin.choice = choice;
  vs_learner_set_origin(learner, &fit->origin);
  blob->size = 0;
  return vs_ok(learner->pool->context) && vs_learner_encode(learner, blob);
}

/* Learns the exact model of about `most` rows of each label. NULL on failure. */
static vs_learner *fit_exactly(const fitting *fit, vs_pool *pool, size_t most) {
  vs_learner *learner = vs_learner_new(pool, &fit->exact);
  if (!learner) return NULL;
  learner->schema.skipped = fit->skipped;
  fit_offer(learner, fit->examples, true, fit->positives / most + 1);
  fit_offer(learner, fit->examples, false, (fit->examples->count - fit->positives) / most + 1);
  return vs_ok(pool->context) ? learner : NULL;
}

static bool fit_adopting(fitting *fit, const vs_declaration *declaration, const char *choice,
                         vs_buffer *blob) {
  vs_learner *learner = vs_learner_new(fit->examples->pool, declaration);
  if (!learner || !vs_learner_adopt(learner, fit->examples)) return false;
  learner->schema.skipped = fit->skipped;
  return fit_encode(fit, learner, choice, blob);
}

/* Occam's razor: compares the conjunctions of this length with the ways to deal out the labels. */
static bool fit_may_be_accident(const fitting *fit, size_t conditions) {
  const vs_examples *examples = fit->examples;
  size_t fewer = VS_MIN(fit->positives, examples->count - fit->positives);
  if (!fewer || examples->width < FIT_MANY_COLUMNS) return false;
  double tests = 0, conjunctions = FIT_ODDS, labellings = 1;
  for (size_t c = 0; c < examples->width; c++) {
    const vs_example_column *column = &examples->columns[c];
    bool numbers = column->stored & (VS_STORED_NUMBER | VS_STORED_NUMERAL);
    tests += (double)(numbers ? FIT_TESTS_PER_COLUMN
                              : VS_MIN(column->dictionary.count, FIT_TESTS_PER_COLUMN));
  }
  for (size_t i = 1; i <= conditions; i++) conjunctions *= tests / (double)i;
  for (size_t i = 1; i <= fewer && labellings <= conjunctions; i++)
    labellings *= (double)(examples->count + 1 - i) / (double)i;
  return labellings <= conjunctions;
}

static bool fit_sample_collapses(fitting *fit, vs_pool *pool) {
  if (fit->examples->count < 4 * FIT_SAMPLE) return false;
  vs_buffer blob = vs_buffer_in(pool);
  vs_learner *learner = fit_exactly(fit, pool, FIT_SAMPLE);
  if (learner) vs_learner_encode(learner, &blob);
  return fit_outline_of(pool->context, &blob).collapsed;
}

static bool fit_choosing(fitting *fit, vs_pool *pool, vs_buffer *blob) {
  static const char fits[] = "One rule fits every row, so the model is exact: it keeps every rule "
                             "that fits, and is sure of a row only where they all agree.";
  vs_context *context = pool->context;
  fit_outline exact = {true, 0};
  vs_learner *learner = fit_sample_collapses(fit, pool) ? NULL : fit_exactly(fit, pool, SIZE_MAX);
  if (learner && fit_encode(fit, learner, fits, blob)) exact = fit_outline_of(context, blob);
  if (!vs_ok(context)) return false;

  const vs_option *most = &fit->rules.options[VS_OPTION_MAX_CONDITIONS];
  if (exact.collapsed || (most->given && (double)exact.conditions > most->number)) {
    vs_pool_clear(pool);
    return fit_adopting(
        fit, &fit->rules,
        exact.collapsed
            ? "No single rule fits every row, so the model is a short set of rules that fits most."
            : "The one rule that fits every row is longer than max_conditions allows, so the model "
              "is a set of rules.",
        blob);
  }
  if (!fit_may_be_accident(fit, exact.conditions)) return true;
  if (!fit_adopting(fit, &fit->rules,
                    "One rule fits every row, but with so few rows and so many columns that may "
                    "be an accident, so the model is a simpler set of rules.",
                    blob))
    return false;
  if (fit_outline_of(context, blob).conditions < exact.conditions) return vs_ok(context);
  return fit_encode(fit, learner,
                    "One rule fits every row and no set of rules is simpler, so the model is "
                    "exact. With so few rows and so many columns, the fit may be an accident.",
                    blob);
}

bool vs_fit_examples(const vs_declaration *declaration, vs_examples *examples, vs_origin origin,
                     uint64_t skipped, vs_buffer *blob) {
  fitting fit = {*declaration, *declaration, examples, origin, skipped, 0};
  const vs_option *options = declaration->options;
  vs_given family = options[VS_OPTION_FAMILY].given;
  if (family == VS_GIVEN_AUTO) fit.exact.options[VS_OPTION_FAMILY].given = VS_NOT_GIVEN;
  if (family == VS_GIVEN_EXACT || family == VS_GIVEN_RULES || options[VS_OPTION_ERRORS].given ||
      options[VS_OPTION_ROUGH].given)
    return fit_adopting(&fit, &fit.exact, "The declaration asked for this family of model.", blob);

  fit.rules.options[VS_OPTION_FAMILY].given = VS_GIVEN_RULES;
  if (declaration->weight)
    return fit_adopting(&fit, &fit.rules,
                        "The rows have weights, so the model is a short set of rules.", blob);
  for (vs_option_name option = VS_OPTION_MAX_RULES; option < VS_OPTION_COUNT; option++)
    fit.exact.options[option] = (vs_option){VS_NOT_GIVEN, 0};
  for (size_t row = 0; row < examples->count; row++) fit.positives += examples->positive[row];
  vs_pool pool = vs_pool_for(examples->pool->context);
  bool fitted = fit_choosing(&fit, &pool, blob);
  vs_pool_clear(&pool);
  return fitted;
}
