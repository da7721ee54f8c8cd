#include "model/fit.h"

#include "data/leaks.h"
#include "data/sampling/rereading.h"
#include "model/recount.h"

/* Of each label, about this many rows are tried before all: if they collapse, all would. */
#define FIT_SAMPLE 512
/* With fewer columns than this, a conjunction that fits is taken at its word. */
#define FIT_MANY_COLUMNS 8
/* A fit may be an accident if shuffled labels could have one as short once in this many times. */
#define FIT_ODDS 20
/* The tests on one column that differ enough to count as separate chances. */
#define FIT_TESTS_PER_COLUMN 16

typedef struct {
  const vs_candidates *candidates;
  vs_examples *examples;
  const vs_target *target;
  vs_provenance provenance;
  uint64_t skipped;
  size_t positives;
  const vs_problem *sampled; /* NULL, or the problem whose sample the examples are */
} fitting;

bool vs_fit_candidates(vs_context *context, const vs_declaration *declaration,
                       vs_candidates *candidates) {
  const vs_option *options = declaration->options;
  vs_given family = options[VS_OPTION_FAMILY].given;
  bool tolerant = options[VS_OPTION_ERRORS].given || options[VS_OPTION_ROUGH].given;
  *candidates = (vs_candidates){*declaration, *declaration, false};
  /* The option says how a source is read, so a version space does not keep it. */
  if (!options[VS_OPTION_CLASSES].given && family != VS_GIVEN_RULES)
    candidates->first.options[VS_OPTION_SAMPLE] = (vs_option){0};
  if (options[VS_OPTION_CLASSES].given) {
    if (family != VS_GIVEN_EXACT)
      candidates->first.options[VS_OPTION_FAMILY].given = VS_GIVEN_RULES;
    return true;
  }
  if (options[VS_OPTION_FOLLOW].given && (tolerant || family == VS_GIVEN_EXACT))
    return vs_fail(
        context,
        "only rules can test related tables; remove follow, or else family, errors and rough");
  if (family != VS_GIVEN_AUTO && (family || tolerant)) return true;
  if (options[VS_OPTION_OBJECTS].given || options[VS_OPTION_SCENE].given)
    return vs_fail(context, "family=auto falls back on rules, which cannot describe objects or "
                            "scenes; remove it");
  vs_option *first = candidates->first.options, *rules = candidates->rules.options;
  rules[VS_OPTION_FAMILY].given = VS_GIVEN_RULES;
  rules[VS_OPTION_ERRORS] = rules[VS_OPTION_ROUGH] = (vs_option){0};
  bool shaped = options[VS_OPTION_RULES_FOR].given == VS_GIVEN_NO ||
                options[VS_OPTION_MIN_ROWS].given || options[VS_OPTION_FOLLOW].given;
  if ((declaration->weight || shaped) && !tolerant) {
    candidates->first = candidates->rules;
    return true;
  }
  first[VS_OPTION_FAMILY] = (vs_option){0};
  for (vs_option_name option = VS_OPTION_MAX_RULES; option < VS_OPTION_COUNT; option++)
    first[option] = (vs_option){0};
  candidates->undecided = true;
  return true;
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
      if (row[c].type == VS_NUMBER && !(row[c].stored & VS_STORED_THOUSANDS))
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
  if (!learner) return false;
  fit->provenance.choice = (vs_note){choice};
  vs_learner_set_provenance(learner, &fit->provenance);
  if (!vs_ok(learner->pool->context) || !vs_learner_encode(learner, blob)) return false;
  return !fit->sampled || !fit->sampled->rereader || learner->family->space ||
         vs_recount_model(fit->sampled, blob);
}

/* Gives the first candidate about `most` rows of each label. NULL on failure. */
static vs_learner *fit_first(const fitting *fit, vs_pool *pool, size_t most) {
  vs_learner *learner = vs_learner_new(pool, &fit->candidates->first);
  if (!learner) return NULL;
  learner->schema.skipped = fit->skipped;
  fit_offer(learner, fit->examples, true, fit->positives / most + 1);
  fit_offer(learner, fit->examples, false, (fit->examples->count - fit->positives) / most + 1);
  return vs_ok(pool->context) ? learner : NULL;
}

static void fit_take_row(void *learner, const vs_reread_row *row) {
  const size_t width = ((const vs_learner *)learner)->schema.width;
  vs_learner_add(learner, &(vs_example){{row->values, width}, row->answer == 1, row->weight});
}

/* Gives the first candidate all the rows of a sampled source. NULL on failure, or if there are none
** to be had. */
static vs_learner *fit_reread(const fitting *fit, vs_pool *pool) {
  vs_learner *learner = vs_learner_new(pool, &fit->candidates->first);
  if (!learner) return NULL;
  /* Positives spare an exact learner most of its bookkeeping, and it does not mind repeats. */
  if (learner->family == &vs_exact_family) fit_offer(learner, fit->examples, true, 1);
  learner->schema.positives = 0;
  learner->schema.skipped = fit->skipped;
  return vs_ok(pool->context) &&
                 vs_reread(fit->sampled, &learner->schema, NULL, fit_take_row, learner)
             ? learner
             : NULL;
}

/* A learner that takes the table over. NULL on failure. */
static vs_learner *fit_adopt(const fitting *fit, const vs_declaration *declaration) {
  vs_learner *learner = vs_learner_new(fit->examples->pool, declaration);
  if (!learner || !vs_learner_adopt(learner, fit->examples, fit->target)) return NULL;
  learner->schema.skipped = fit->skipped;
  return learner;
}

static bool fit_collapsed(const vs_learner *learner) {
  return learner && learner->family->learner.collapsed(learner->state);
}

static size_t fit_rule_length(const vs_learner *learner) {
  return learner->family->learner.rule_length(learner->state);
}

/* How many different tests a conjunction can choose from. */
static double fit_count_tests(const vs_examples *examples) {
  double tests = 0;
  for (size_t c = 0; c < examples->width; c++) {
    const vs_example_column *column = &examples->columns[c];
    bool numbers = column->stored & (VS_STORED_NUMBER | VS_STORED_NUMERAL);
    tests += (double)(numbers ? FIT_TESTS_PER_COLUMN
                              : VS_MIN(column->dictionary.count, FIT_TESTS_PER_COLUMN));
  }
  return tests;
}

/* Occam's razor: compares the number of conjunctions as long as the learner's rule with the number
** of ways to shuffle the labels. */
static bool fit_may_be_accident(const vs_learner *learner, double tests) {
  const vs_schema *schema = &learner->schema;
  uint64_t fewer = VS_MIN(schema->positives, schema->negatives);
  if (!fewer || schema->width < FIT_MANY_COLUMNS) return false;
  double conjunctions = FIT_ODDS, labellings = 1;
  for (size_t i = fit_rule_length(learner); i; i--) conjunctions *= tests / (double)i;
  for (uint64_t i = 1; i <= fewer && labellings <= conjunctions; i++)
    labellings *= (double)(schema->positives + schema->negatives + 1 - i) / (double)i;
  return labellings <= conjunctions;
}

static bool fit_is_too_long(const vs_candidates *candidates, const vs_learner *learner) {
  const vs_option *most = &candidates->rules.options[VS_OPTION_MAX_CONDITIONS];
  return most->given && (double)fit_rule_length(learner) > most->number;
}

bool vs_fit_keeps_exact(const vs_candidates *candidates, const vs_learner *learner) {
  return !fit_collapsed(learner) && !fit_is_too_long(candidates, learner) &&
         !fit_may_be_accident(learner, (double)learner->schema.width * FIT_TESTS_PER_COLUMN);
}

static bool fit_choose(fitting *fit, vs_pool *pool, vs_buffer *blob) {
  const vs_candidates *candidates = fit->candidates;
  const vs_option *options = candidates->first.options;
  bool exact = !options[VS_OPTION_ERRORS].given && !options[VS_OPTION_ROUGH].given;
  bool sample_collapsed = exact && fit->examples->count >= 4 * FIT_SAMPLE &&
                          fit_collapsed(fit_first(fit, pool, FIT_SAMPLE));
  vs_learner *first =
      sample_collapsed || (fit->sampled && !exact) ? NULL : fit_first(fit, pool, SIZE_MAX);
  if (fit->sampled && vs_ok(pool->context) && (!exact || (first && !fit_collapsed(first)))) {
    vs_pool_clear(pool);
    first = fit_reread(fit, pool);
    if (!first) return vs_refuse_spent_source(pool->context);
  }
  bool collapsed = !first || fit_collapsed(first);
  if (!vs_ok(pool->context)) return false;
  if (collapsed || (exact && fit_is_too_long(candidates, first))) {
    vs_pool_clear(pool);
    return fit_encode(fit, fit_adopt(fit, &candidates->rules),
                      collapsed ? "no_rule_fits" : "rule_too_long", blob);
  }
  if (!exact) return fit_encode(fit, first, "family_declared", blob);
  if (!fit_may_be_accident(first, fit_count_tests(fit->examples)))
    return fit_encode(fit, first, "one_rule_fits", blob);
  vs_learner *rules = vs_ok(pool->context) ? fit_adopt(fit, &candidates->rules) : NULL;
  if (rules && fit_rule_length(rules) < fit_rule_length(first))
    return fit_encode(fit, rules, "accident_avoided", blob);
  return fit_encode(fit, first, "accident_possible", blob);
}

static bool fit_declared(fitting *fit, const vs_declaration *declaration, vs_buffer *blob) {
  const vs_declaration *first = &fit->candidates->first;
  vs_pool *pool = fit->examples->pool;
  vs_given family = first->options[VS_OPTION_FAMILY].given;
  bool streams = fit->sampled && family != VS_GIVEN_RULES && !fit->target;
  vs_learner *learner = streams ? fit_reread(fit, pool) : fit_adopt(fit, first);
  if (!learner) return vs_refuse_spent_source(pool->context);
  return fit_encode(fit, learner,
                    fit->target                                              ? "several_classes"
                    : family == declaration->options[VS_OPTION_FAMILY].given ? "family_declared"
                    : declaration->passed                                    ? "tables_followed"
                    : declaration->weight                                    ? "rows_weighted"
                                                                             : "family_declared",
                    blob);
}

static bool fit_start(fitting fit, const vs_declaration *declaration, vs_buffer *blob) {
  const vs_examples *examples = fit.examples;
  vs_candidates candidates;
  fit.candidates = &candidates;
  if (!vs_fit_candidates(examples->pool->context, declaration, &candidates)) return false;
  if (!candidates.undecided) return fit_declared(&fit, declaration, blob);
  for (size_t row = 0; row < examples->count; row++) fit.positives += examples->positive[row];
  vs_pool pool = vs_pool_for(examples->pool->context);
  bool fitted = fit_choose(&fit, &pool, blob);
  vs_pool_clear(&pool);
  return fitted;
}

bool vs_fit_examples(const vs_declaration *declaration, vs_examples *examples,
                     const vs_target *classes, vs_provenance provenance, uint64_t skipped,
                     vs_buffer *blob) {
  return fit_start((fitting){NULL, examples, classes, provenance, skipped}, declaration, blob);
}

bool vs_fit_problem(vs_problem *problem, vs_buffer *blob) {
  const vs_target *classes = problem->target.kind == VS_TARGET_CLASSES ? &problem->target : NULL;
  if (classes) problem->declaration.options[VS_OPTION_CLASSES].given = VS_GIVEN_ON;
  if (!classes &&
      !vs_find_leaks(&problem->declaration, &problem->examples, &problem->provenance.notes))
    return false;
  return fit_start((fitting){NULL, &problem->examples, classes, problem->provenance,
                             problem->skipped,
                             .sampled = problem->examples.stands_for ? problem : NULL},
                   &problem->declaration, blob);
}
