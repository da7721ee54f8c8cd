#include "data/sampling/rereading.h"

#include "language/feature.h"

typedef struct {
  const vs_problem *problem;
  const vs_schema *schema;
  vs_row_visitor *visit;
  void *detail;
  vs_pool scratch;                      /* for one row */
  size_t *inputs, *places, input_count; /* the columns to read, and where the source has each */
  size_t *derived, derived_count;
  size_t weight_place;
  vs_dictionary classes; /* by their keys */
  vs_reread_row row;
  uint64_t count;
} rereading;

/* NaN if the row has no label. */
static double rereading_answer(rereading *job, const vs_value *raw) {
  const vs_problem *problem = job->problem;
  const vs_label *label = &problem->provenance.label;
  if (problem->target.kind == VS_TARGET_NONE) return 0;
  vs_value value = raw[problem->label_place];
  if (problem->target.kind != VS_TARGET_CLASSES)
    return vs_plain_answer(label, problem->target.kind, value, &job->scratch);
  if (vs_label_is_missing(label, &value)) return NAN;
  value = vs_class_key(value, &job->scratch);
  uint32_t class = vs_dictionary_find(&job->classes, &value);
  return class == VS_ABSENT ? NAN : (double)class;
}

static bool rereading_take(void *detail, const vs_value *raw, bool second) {
  rereading *job = detail;
  const vs_problem *problem = job->problem;
  const vs_column *weight = problem->declaration.weight;
  vs_context *context = job->scratch.context;
  vs_value *values = job->row.values;
  if (job->scratch.used) vs_pool_reset(&job->scratch);
  if (vs_repeats_header(&problem->header, raw,
                        problem->label_place == SIZE_MAX ? 0 : problem->label_place))
    return true;
  job->row.answer = rereading_answer(job, raw);
  if (isnan(job->row.answer)) return vs_ok(context);
  for (size_t i = 0; i < job->input_count; i++) {
    size_t c = job->inputs[i];
    values[c] = raw[job->places[i]];
    if (!vs_column_read(&job->schema->columns[c], &values[c], &job->scratch)) return false;
  }
  for (size_t i = 0; i < job->derived_count; i++) {
    size_t f = job->derived[i];
    const vs_column *column = &job->schema->columns[f];
    values[f] = vs_derive(column->derivation, values, &job->scratch);
    if (!vs_column_try_read(column, &values[f], &job->scratch)) values[f] = vs_missing();
  }
  if (weight) job->row.weight = vs_read_weight(context, weight->name, &raw[job->weight_place]);
  job->row.raw = raw;
  job->row.second = second;
  job->count++;
  if (vs_work(context, 10 + 2 * job->input_count)) job->visit(job->detail, &job->row);
  return vs_ok(context);
}

/* Lists what is to be read and derived, and flags the source's columns that this takes. */
static void rereading_plan(rereading *job, bool *wanted, bool *needed) {
  const vs_problem *problem = job->problem;
  const vs_schema *schema = job->schema;
  for (size_t f = schema->width; f-- > vs_input_count(schema);) {
    const vs_derivation *derivation = schema->columns[f].derivation;
    for (size_t a = 0; wanted[f] && a < vs_operation_arity(derivation->operation); a++)
      wanted[derivation->inputs[a]] = true;
  }
  for (size_t f = 0; f < schema->width; f++) {
    job->row.values[f] = vs_missing();
    if (wanted[f] && f >= vs_input_count(schema)) job->derived[job->derived_count++] = f;
    /* A declared list or bounds must hold for every row, whether or not it is tested. */
    if (f >= vs_input_count(schema) || !(wanted[f] || vs_column_has_domain(&schema->columns[f])))
      continue;
    job->inputs[job->input_count] = f;
    job->places[job->input_count] = vs_header_find(&problem->header, schema->columns[f].name);
    needed[job->places[job->input_count++]] = true;
  }
  /* It takes one column beside the label to know a repeated header. */
  if (!job->input_count && problem->header.width > 1) needed[!problem->label_place] = true;
  if (problem->label_place != SIZE_MAX) needed[problem->label_place] = true;
  if (problem->declaration.weight) needed[job->weight_place] = true;
}

uint64_t vs_reread(const vs_problem *problem, const vs_schema *schema, const bool *wanted,
                   vs_row_visitor *visit, void *detail) {
  vs_context *context = problem->examples.pool->context;
  vs_pool pool = vs_pool_for(context);
  const size_t width = schema ? schema->width : 0;
  rereading job = {problem,
                   schema,
                   visit,
                   detail,
                   vs_pool_for(context),
                   VS_NEW(&pool, size_t, width),
                   VS_NEW(&pool, size_t, width),
                   .derived = VS_NEW(&pool, size_t, width),
                   .row = {VS_NEW(&pool, vs_value, width), .weight = VS_WEIGHT_ONE}};
  bool *features = VS_NEW(&pool, bool, width), *needed = VS_NEW(&pool, bool, problem->header.width);
  for (size_t f = 0; features && f < width; f++) features[f] = !wanted || wanted[f];
  for (size_t c = 0; c < problem->target.class_count; c++) {
    vs_value key = vs_class_key(problem->target.classes[c], &pool);
    vs_dictionary_add(&pool, &job.classes, &key);
  }
  if (vs_ok(context)) {
    if (problem->declaration.weight)
      job.weight_place = vs_header_find(&problem->header, problem->declaration.weight->name);
    if (schema)
      rereading_plan(&job, features, needed);
    else
      memset(needed, true, problem->header.width);
    problem->rereader->read(problem->rereader, needed, rereading_take, &job);
  }
  vs_pool_clear(&job.scratch);
  vs_pool_clear(&pool);
  return vs_ok(context) ? job.count : 0;
}

bool vs_refuse_spent_source(vs_context *context) {
  return vs_fail(context, "the source is large enough to be read twice, but had no rows the second "
                          "time; copy it into a table first");
}
