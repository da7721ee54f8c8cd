/* A column's strength is the share of the label's entropy that it explains: Theil's uncertainty
** coefficient. The column is cut into groups as in Fayyad and Irani's discretisation (1993), by a
** small decision tree whose every split pays for its own description. That price is taken off both
** sides of the share, so a column that decides the label has 1, and noise has 0.
**
** A label of classes is asked about as one class against the rest, and a measurement as the rows
** above a quartile against the rest. The nats of these questions are added up. */
#include "analysis/profile.h"

#include "analysis/column_counts.h"
#include "base/sort.h"
#include "data/derive.h"
#include "data/grower.h"

/* These bound the time for a column. More of either changes a strength little. */
#define PROFILE_MOST_QUESTIONS 8
#define PROFILE_MOST_SPLITS 7

struct vs_profiler {
  const vs_problem *problem;
  size_t question_count;
  vs_weighting weighting;
  const bool *answers[PROFILE_MOST_QUESTIONS]; /* by example */
  const vs_column_counts *counts;              /* NULL unless the examples are a sample */
};

static int profile_ascending(const void *a, const void *b, [[maybe_unused]] const void *unused) {
  return VS_ORDER(*(const double *)a, *(const double *)b);
}

/* Adds the question whether a row's answer is from `least` to `most`. */
static void profile_ask(vs_pool *pool, vs_profiler *profiler, double least, double most) {
  const vs_problem *problem = profiler->problem;
  bool *answers = VS_NEW(pool, bool, problem->examples.count);
  for (size_t row = 0; answers && row < problem->examples.count; row++)
    answers[row] = problem->target.answers[row] >= least && problem->target.answers[row] <= most;
  profiler->answers[profiler->question_count++] = answers;
}

static void profile_ask_quartiles(vs_pool *pool, vs_profiler *profiler) {
  size_t count = profiler->problem->examples.count;
  double *sorted = vs_copy(pool, profiler->problem->target.answers, count * sizeof *sorted);
  if (!sorted || !vs_sort(pool->context, sorted, count, sizeof *sorted, profile_ascending, NULL))
    return;
  for (size_t quarter = 1, last = 0; quarter <= 3; quarter++) {
    size_t at = VS_MAX(count * quarter / 4, 1);
    while (at < count && sorted[at] == sorted[at - 1]) at++;
    if (at < count && at != last) profile_ask(pool, profiler, sorted[at], INFINITY);
    last = at;
  }
}

static void profile_ask_commonest(vs_pool *pool, vs_profiler *profiler) {
  const vs_target *target = &profiler->problem->target;
  size_t *sizes = VS_NEW(pool, size_t, target->class_count);
  if (!sizes) return;
  for (size_t row = 0; row < profiler->problem->examples.count; row++)
    sizes[(size_t)target->answers[row]]++;
  while (profiler->question_count < VS_MIN(target->class_count, PROFILE_MOST_QUESTIONS)) {
    size_t commonest = 0;
    for (size_t i = 1; i < target->class_count; i++)
      if (sizes[i] > sizes[commonest]) commonest = i;
    sizes[commonest] = 0;
    profile_ask(pool, profiler, (double)commonest, (double)commonest);
  }
}

/* The column by which the values of one of the source's are counted. */
static vs_column profile_reading(const vs_problem *problem, size_t place) {
  const vs_declaration *of_label = &problem->provenance.label.reading;
  vs_column column = {.kind = VS_UNDECLARED};
  if (place != problem->label_place)
    column = problem->declaration.entries[place - (place > problem->label_place)];
  else if (of_label->column_count)
    column = *of_label->columns;
  if (column.kind >= VS_WEIGHT) column = (vs_column){.kind = VS_UNDECLARED};
  vs_column_prepare(&column);
  return column;
}

static const vs_column_counts *profile_count_all(vs_pool *pool, const vs_problem *problem) {
  vs_column *readings = VS_NEW(pool, vs_column, problem->header.width);
  if (!readings) return NULL;
  for (size_t c = 0; c < problem->header.width; c++) readings[c] = profile_reading(problem, c);
  return vs_count_columns(pool, problem, readings);
}

vs_profiler *vs_profiler_new(vs_pool *pool, const vs_problem *problem) {
  vs_profiler *profiler = vs_copy(pool, &(vs_profiler){problem}, sizeof *profiler);
  if (!profiler) return NULL;
  if (problem->examples.stands_for) profiler->counts = profile_count_all(pool, problem);
  if (problem->target.kind == VS_TARGET_BINARY) profile_ask(pool, profiler, 1, 1);
  if (problem->target.kind == VS_TARGET_CLASSES) profile_ask_commonest(pool, profiler);
  if (problem->target.kind == VS_TARGET_NUMBER) profile_ask_quartiles(pool, profiler);
  vs_schema schema;
  if (profiler->question_count && vs_ok(pool->context) &&
      vs_schema_begin(pool, &problem->declaration, &schema))
    vs_weigh_examples(pool, &schema, &problem->examples, profiler->answers[0],
                      &profiler->weighting);
  return vs_ok(pool->context) ? profiler : NULL;
}

/* The nats that it takes to say which of some rows are yes. */
static double profile_entropy(vs_observed rows) {
  if (rows.right <= 0 || rows.wrong <= 0) return 0;
  return rows.right * vs_ln(1 + rows.wrong / rows.right) +
         rows.wrong * vs_ln(1 + rows.right / rows.wrong);
}

/* A split of the grower's open rows. */
typedef struct {
  vs_condition condition;
  double explained, price; /* in nats */
} profile_split;

/* The net reward that changes as the likelihood of a split does while few rows change sides. */
static vs_objective profile_tangent(const vs_dataset *dataset, vs_observed a, vs_observed b) {
  double rates[] = {(a.right + 0.5) / (a.right + a.wrong + 1),
                    (b.right + 0.5) / (b.right + b.wrong + 1)};
  double high = VS_MAX(rates[0], rates[1]), low = VS_MIN(rates[0], rates[1]);
  double unit = dataset->sample.of_examples.unit;
  return (vs_objective){vs_ln(high / low) / unit, vs_ln((1 - low) / (1 - high)) / unit,
                        dataset->typical_nats};
}

/* The open rows that pass a condition, and those that fail it. Leaves all that pass in `trial`. */
static void profile_sides(vs_grower *grower, const vs_condition *condition, vs_observed sides[2]) {
  vs_dataset *dataset = grower->dataset;
  vs_condition_rows(dataset, condition, grower->trial, grower->spare);
  vs_observed all = vs_dataset_observe(dataset, grower->open, grower->open, true);
  sides[0] = vs_dataset_observe(dataset, grower->open, grower->trial, true);
  sides[1] = (vs_observed){all.right - sides[0].right, all.wrong - sides[0].wrong};
}

/* Starts from the rough condition that best finds one class, and settles on an exact one for
** yes. */
static bool profile_split_on(vs_grower *grower, const vs_binned_feature *feature, bool sought,
                             profile_split *split) {
  vs_dataset *dataset = grower->dataset;
  vs_histogram histogram = vs_histogram_of(grower->cache, grower->open, sought);
  vs_condition condition;
  vs_observed sides[2];
  double score = 0;
  if (!vs_best_split_on(dataset, feature, &histogram, NULL, &score, &condition)) return false;
  for (int round = 0; round < 2; round++) {
    profile_sides(grower, &condition, sides);
    grower->objective = profile_tangent(dataset, sides[0], sides[1]);
    histogram = vs_histogram_of(grower->cache, grower->open, true);
    score = -INFINITY;
    vs_best_split_on(dataset, feature, &histogram, &grower->objective, &score, &condition);
  }
  grower->objective.penalty = 0;
  vs_grower_load(grower, &(vs_conjunction){1, {condition}});
  vs_refine_threshold(grower, 0);
  vs_round_threshold(grower, 0, true);
  condition = grower->rule.conditions[0];
  profile_sides(grower, &condition, sides);
  vs_observed all = {sides[0].right + sides[1].right, sides[0].wrong + sides[1].wrong};
  *split = (profile_split){
      condition, profile_entropy(all) - profile_entropy(sides[0]) - profile_entropy(sides[1]),
      vs_condition_nats(dataset, &condition) + VS_SIGNAL_NATS};
  return vs_ok(dataset->pool->context) && split->explained > VS_ROUNDING_ERROR;
}

static double profile_worth(const profile_split *split) {
  return split->explained - split->price;
}

static bool profile_best_split(vs_grower *grower, profile_split *best) {
  bool found = false;
  for (size_t i = 0; i < 2 * grower->dataset->feature_count; i++) {
    profile_split split;
    if (!profile_split_on(grower, &grower->dataset->features[i / 2], i % 2 == 0, &split) ||
        (found && profile_worth(&split) <= profile_worth(best)))
      continue;
    *best = split;
    found = true;
  }
  return found;
}

/* Sums over the questions, in nats. */
typedef struct {
  double entropy, explained, price;
  double best_worth; /* of the profile's best condition */
} profile_account;

/* Grows the tree for one question, breadth first. */
static void profile_grow(vs_grower *grower, profile_account *account, vs_column_profile *profile) {
  vs_dataset *dataset = grower->dataset;
  uint64_t *nodes[2 * PROFILE_MOST_SPLITS + 1] = {dataset->all};
  account->entropy += profile_entropy(vs_dataset_observe(dataset, nodes[0], nodes[0], true));
  for (size_t at = 0, count = 1; at < count && count < VS_COUNT(nodes); at++) {
    profile_split split;
    grower->open = nodes[at];
    if (!profile_best_split(grower, &split)) continue;
    if (!at && (!profile->has_best || profile_worth(&split) > account->best_worth)) {
      profile->best = vs_conjunction_tests(dataset, &(vs_conjunction){1, {split.condition}});
      profile->has_best = true;
      account->best_worth = profile_worth(&split);
    }
    if (profile_worth(&split) <= 0) continue;
    account->explained += split.explained;
    account->price += split.price;
    uint64_t *passing = nodes[count++] = vs_dataset_row_set(dataset);
    uint64_t *failing = nodes[count++] = vs_dataset_row_set(dataset);
    if (!vs_ok(dataset->pool->context)) return;
    vs_condition_rows(dataset, &split.condition, passing, grower->spare);
    vs_bits_and(passing, passing, nodes[at], dataset->words);
    vs_bits_and_not(failing, nodes[at], passing, dataset->words);
  }
}

static void profile_relate(const vs_profiler *profiler, const vs_examples *examples, vs_pool *pool,
                           vs_column_profile *profile) {
  vs_weighting weighting = profiler->weighting;
  weighting.examples = examples;
  profile_account account = {};
  for (size_t q = 0; q < profiler->question_count; q++) {
    vs_sample sample;
    vs_dataset dataset;
    vs_grower grower;
    if (!vs_sample_of_labels(pool, &weighting, profiler->answers[q], &sample) ||
        !vs_dataset_build(pool, &profile->schema, &sample, &dataset) ||
        !vs_grower_begin(&dataset, &grower))
      return;
    if (*dataset.needs_long_list && profiler->problem->target.kind == VS_TARGET_BINARY) {
      profile->used = false;
      profile->note = (vs_note){"long_list", profile->column.name};
      return;
    }
    grower.sought = true;
    profile_grow(&grower, &account, profile);
  }
  double net = account.explained - account.price;
  profile->strength = net > 0 ? VS_MIN(net / (account.entropy - account.price), 1) : 0;
}

/* Counts a raw column's values as it reads them. Returns the least that it cannot, or missing. */
static vs_value profile_count(const vs_example_column *cells, size_t rows, vs_column column,
                              vs_pool *pool, vs_column_profile *profile) {
  vs_dictionary distinct = {};
  vs_value refused = vs_missing();
  enum { UNSEEN, MISSING, PRESENT };
  uint8_t *states = VS_NEW(pool, uint8_t, cells->dictionary.count);
  for (size_t row = 0; row < rows && vs_work(pool->context, 30); row++) {
    uint8_t own = UNSEEN;
    uint8_t *state =
        vs_cell_is_coded(cells->cells[row]) ? &states[(uint32_t)cells->cells[row]] : &own;
    if (*state == UNSEEN) {
      vs_value value = vs_cell_value(cells, cells->cells[row]);
      if (!vs_column_try_read(&column, &value, pool) &&
          (!refused.type || vs_value_compare(&value, &refused) < 0))
        refused = value;
      if (value.type) vs_dictionary_add(pool, &distinct, &value);
      *state = value.type ? PRESENT : MISSING;
    }
    profile->missing += *state == MISSING;
  }
  profile->distinct = distinct.count;
  return refused;
}

/* Makes a schema and a canonical table of one column, and of what is derived from it. */
static bool profile_isolate(const vs_problem *problem, vs_example_column *cells, vs_pool *pool,
                            vs_column_profile *profile, vs_examples *examples) {
  vs_declaration alone = {&profile->column, 1};
  if (profile->column.derivation)
    alone = (vs_declaration){.passed = &profile->column, .passed_count = 1};
  alone.options[VS_OPTION_DERIVE] = problem->declaration.options[VS_OPTION_DERIVE];
  *examples = problem->examples;
  examples->pool = pool;
  examples->width = 1;
  examples->columns = cells;
  if (!vs_declaration_complete(pool, &alone)) return false;
  alone.weight = problem->declaration.weight;
  return vs_schema_begin(pool, &alone, &profile->schema) &&
         vs_examples_read(examples, &profile->schema) &&
         vs_derive_features(pool, &problem->target, &profile->schema, examples);
}

/* Replaces the counts from a sample by those from all the rows. */
static void profile_correct_counts(const vs_profiler *profiler, size_t place,
                                   vs_column_profile *profile) {
  if (!profiler->counts) return;
  const vs_column_counts *counts = &profiler->counts[place];
  profile->missing = counts->missing;
  profile->distinct = counts->distinct;
  if (counts->estimated && !profile->note.code)
    profile->note = (vs_note){"distinct_estimated", profile->column.name};
}

static size_t profile_source_width(const vs_problem *problem) {
  return problem->declaration.entry_count + (problem->label_place != SIZE_MAX);
}

size_t vs_profile_count(const vs_problem *problem) {
  return profile_source_width(problem) + problem->declaration.passed_count;
}

bool vs_profile_column(const vs_profiler *profiler, size_t place, vs_pool *pool,
                       vs_column_profile *profile) {
  const vs_problem *problem = profiler->problem;
  const vs_declaration *declaration = &problem->declaration;
  const vs_notes *notes = &problem->provenance.notes;
  *profile = (vs_column_profile){.strength = NAN};
  if (place == problem->label_place) {
    const vs_label *label = &problem->provenance.label;
    profile->column = (vs_column){.name = label->column, .kind = VS_IGNORE};
    profile->note = (vs_note){"is_label", label->column};
    profile_count(&problem->all_columns[place], problem->examples.count,
                  profile_reading(problem, place), pool, profile);
    profile_correct_counts(profiler, place, profile);
    return vs_ok(pool->context);
  }
  size_t width = profile_source_width(problem);
  vs_example_column *cells =
      place < width ? &problem->all_columns[place]
                    : &problem->examples.columns[declaration->column_count + place - width];
  profile->column = place < width ? declaration->entries[place - (place > problem->label_place)]
                                  : declaration->passed[place - width];
  for (size_t i = 0; i < notes->count && !profile->note.code; i++)
    if (notes->items[i].column == profile->column.name) profile->note = notes->items[i];
  vs_column reading = place < width ? profile_reading(problem, place) : profile->column;
  vs_column_prepare(&reading);
  vs_value refused = profile_count(cells, problem->examples.count, reading, pool, profile);
  profile_correct_counts(profiler, place, profile);
  if (refused.type)
    profile->note = vs_note_keep(pool, VS_NOTE("refused", profile->column.name, refused));
  profile->used = profile->column.kind != VS_IGNORE && !refused.type;
  vs_examples examples;
  if (profile->used && profile->column.kind != VS_WEIGHT && profiler->question_count &&
      vs_ok(pool->context) && profile_isolate(problem, cells, pool, profile, &examples))
    profile_relate(profiler, &examples, pool, profile);
  return vs_ok(pool->context);
}
