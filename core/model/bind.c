#include "model/bind.h"

#include "base/limits.h"
#include "language/literal.h"

#define BIND_NAMES_SHOWN 12

/* Notes that a feature's value is unknown, because `value` could not be read. */
static bool bind_unreadable(const vs_model *model, size_t feature, vs_value value, vs_instance *row,
                            vs_pool *scratch) {
  if (!row->unreadable) row->unreadable = VS_NEW(scratch, vs_value, model->schema.width);
  if (row->unreadable) row->unreadable[feature] = value;
  row->values[feature] = vs_missing();
  return vs_ok(scratch->context);
}

VS_INLINE bool bind_value(const vs_model *model, size_t feature, vs_instance *row,
                          vs_pool *scratch) {
  const vs_column *column = &model->columns[feature];
  vs_value *value = &row->values[feature];
  if (vs_column_try_read(column, value, scratch)) return true;
  return vs_column_has_domain(column) ? vs_column_refuse(scratch->context, column, value)
                                      : bind_unreadable(model, feature, *value, row, scratch);
}

/* A derived feature is unknown if an input is, unless it is missing whatever that may be. */
static void bind_pass_on_unreadable(const vs_model *model, size_t feature, vs_instance *row,
                                    vs_pool *scratch) {
  const vs_derivation *derivation = model->columns[feature].derivation;
  vs_value cause = vs_missing();
  for (size_t a = 0; a < vs_operation_arity(derivation->operation); a++) {
    size_t input = derivation->inputs[a];
    if (row->unreadable[input].type)
      cause = row->unreadable[input];
    else if (row->values[input].type == VS_MISSING)
      return;
  }
  if (cause.type) bind_unreadable(model, feature, cause, row, scratch);
}

bool vs_bind_derived(const vs_model *model, vs_purpose purpose, vs_instance *row,
                     vs_pool *scratch) {
  const vs_reading *reading = &model->readings[purpose];
  for (size_t i = 0; i < reading->computed_count; i++) {
    size_t f = reading->computed[i];
    const vs_derivation *derivation = model->columns[f].derivation;
    row->values[f] = vs_derive(derivation, row->values, scratch);
    if (!bind_value(model, f, row, scratch)) return false;
    if (VS_RARELY(row->unreadable)) bind_pass_on_unreadable(model, f, row, scratch);
  }
  return vs_ok(scratch->context);
}

bool vs_bind_row(const vs_model *model, vs_purpose purpose, vs_instance *row, vs_pool *scratch) {
  const vs_reading *reading = &model->readings[purpose];
  row->unreadable = NULL;
  for (size_t i = 0; i < reading->checked_count; i++)
    if (!bind_value(model, reading->checked[i], row, scratch)) return false;
  return !reading->computed_count || vs_bind_derived(model, purpose, row, scratch);
}

bool vs_bind_table_row(const vs_model *model, const vs_examples *table, size_t index, vs_value *row,
                       vs_pool *scratch, vs_example *example) {
  const vs_schema *schema = &model->schema;
  *example = vs_examples_get(table, index, row);
  example->instance.count = schema->width;
  for (size_t f = vs_input_count(schema); f < schema->width; f++)
    if (!vs_is_computed(&schema->columns[f])) row[f] = row[schema->numbers[f]];
  return vs_bind_row(model, VS_FOR_VOTE, &example->instance, scratch);
}

/* Puts a function's arguments in the order of the features. */
typedef struct {
  const vs_schema *schema;
  const vs_declaration *declaration;
  vs_structure structure;
  const bool *tested; /* NULL when learning, which needs every column and the weight */
  vs_pool *scratch;
  vs_value weight;
} bind_job;

static bool bind_is_argument(const bind_job *job, const vs_column *entry, bool ignored_too) {
  return entry->kind == VS_WEIGHT ? !job->tested : entry->kind != VS_IGNORE || ignored_too;
}

static size_t bind_argument_count(const bind_job *job, bool ignored_too) {
  size_t count = 0;
  for (size_t i = 0; i < job->declaration->entry_count; i++)
    count += bind_is_argument(job, &job->declaration->entries[i], ignored_too);
  return count;
}

static bool bind_refuse_count(const bind_job *job, size_t objects, size_t got) {
  vs_buffer names = vs_buffer_in(job->scratch);
  for (size_t i = 0, shown = 0; i < job->declaration->entry_count; i++) {
    const vs_column *entry = &job->declaration->entries[i];
    if (!bind_is_argument(job, entry, false) || shown++ > BIND_NAMES_SHOWN) continue;
    vs_putf(&names, "%s%.40s", shown > 1 ? ", " : "",
            shown > BIND_NAMES_SHOWN ? "..." : entry->name);
  }
  if (objects > 1) vs_putf(&names, " for each of %u objects", (unsigned)objects);
  size_t wanted = objects * bind_argument_count(job, false);
  return vs_fail(job->scratch->context, "this %s takes %u value%s (%s) but got %u",
                 job->tested ? "model" : "declaration", (unsigned)wanted, wanted == 1 ? "" : "s",
                 vs_buffer_text(&names), (unsigned)got);
}

/* Makes room for the derived features after a row's inputs. */
static bool bind_widen(const bind_job *job, vs_instance *row) {
  const vs_schema *schema = job->schema;
  for (size_t f = row->count; f < schema->width; f++)
    if (job->tested[f] && !vs_is_computed(&schema->columns[f]))
      return vs_fail(
          job->scratch->context,
          "this model tests %.100s, which is not in the row itself; call vs_classify, or "
          "pass the vs_row that vs_sql(model, 'row') writes",
          schema->columns[f].name);
  vs_value *values = VS_NEW(job->scratch, vs_value, schema->width);
  if (!values) return false;
  *row = (vs_instance){memcpy(values, row->values, row->count * sizeof *values), schema->width};
  return true;
}

/* Keeps the conditions among the values of `objects` objects. Columns declared ignore may have
** been passed or not. */
static bool bind_by_position(bind_job *job, size_t objects, vs_instance *instance) {
  bool ignored_too = instance->count == objects * bind_argument_count(job, true);
  if (!ignored_too && instance->count != objects * bind_argument_count(job, false))
    return bind_refuse_count(job, objects, instance->count);
  size_t from = 0, to = 0;
  for (size_t object = 0; object < objects; object++)
    for (size_t i = 0; i < job->declaration->entry_count; i++) {
      const vs_column *entry = &job->declaration->entries[i];
      if (!bind_is_argument(job, entry, ignored_too)) continue;
      if (entry->kind == VS_WEIGHT) job->weight = instance->values[from];
      if (entry->kind < VS_WEIGHT) instance->values[to++] = instance->values[from];
      from++;
    }
  instance->count = to;
  return to != vs_input_count(job->schema) || to == job->schema->width || bind_widen(job, instance);
}

/* Finds a name among the pairs of a vs_row, starting where the last one was found. */
static bool bind_find(const bind_job *job, const vs_instance *pairs, const char *name, bool needed,
                      size_t *at, vs_value *value) {
  size_t size = strlen(name);
  for (size_t tries = 0; tries < pairs->count; tries += 2) {
    const vs_value *pair = &pairs->values[*at];
    *at = *at + 2 < pairs->count ? *at + 2 : 0;
    if (pair->type != VS_TEXT || !vs_same_letters(pair->text, pair->size, name, size)) continue;
    *value = pair[1];
    return true;
  }
  *value = vs_missing();
  return !needed || vs_fail(job->scratch->context,
                            "the vs_row has no value named %.100s, which is needed; add it", name);
}

static bool bind_by_name(bind_job *job, vs_instance *instance) {
  const vs_instance pairs = *instance;
  const vs_column *columns = job->schema->columns;
  size_t width = job->schema->width, at = 0;
  *instance = (vs_instance){VS_NEW(job->scratch, vs_value, width), width};
  if (!instance->values) return false;
  for (size_t c = 0; c < width; c++)
    if (!vs_is_computed(&columns[c]) &&
        !bind_find(job, &pairs, columns[c].name, !job->tested || job->tested[c], &at,
                   &instance->values[c]))
      return false;
  const vs_column *weight = job->tested ? NULL : job->declaration->weight;
  return !weight || bind_find(job, &pairs, weight->name, true, &at, &job->weight);
}

static bool bind_packed(bind_job *job, vs_structure structure, vs_instance *instance) {
  vs_context *context = job->scratch->context;
  const char *option = structure == VS_SCENE ? "; add scene=on to the declaration"
                                             : "; add objects=N to the declaration";
  if (structure != job->structure)
    return vs_fail(context, "this model takes %s%s but got a %s value%s",
                   job->structure == VS_SCENE ? "a value from " : "plain values or one from ",
                   vs_packer_name(job->structure), vs_packer_name(structure),
                   job->structure == VS_ROW ? option : "");
  size_t width;
  vs_value packed = instance->values[0];
  if (!vs_unpack(job->scratch, &packed, &width, instance)) return false;
  if (structure != VS_OBJECT_SET && width != (structure == VS_ROW ? 2U : 3U))
    return vs_fail(context, "this %s value is damaged; make it again", vs_packer_name(structure));
  if (structure == VS_SCENE) return true;
  if (structure == VS_ROW) return bind_by_name(job, instance);
  if (!width ||
      (width != bind_argument_count(job, true) && width != bind_argument_count(job, false)))
    return bind_refuse_count(job, 1, width);
  return bind_by_position(job, instance->count / width, instance);
}

/* vs_objects and vs_scene give NULL for no rows. But one object of one column is a plain value. */
static bool bind_is_empty(const bind_job *job, const vs_instance *instance) {
  if (job->structure == VS_ROW || instance->count != 1) return false;
  size_t values = vs_objects_wanted(job->declaration) * job->declaration->column_count;
  return instance->values->stored == VS_STORED_NULL && (job->structure == VS_SCENE || values != 1);
}

static bool bind_arrange(bind_job *job, vs_instance *instance) {
  if (bind_is_empty(job, instance)) {
    instance->count = 0;
    return true;
  }
  int structure = instance->count == 1 ? vs_packed_structure(instance->values) : 0;
  if (!structure && job->structure == VS_SCENE)
    return vs_fail(job->scratch->context,
                   "a scene is one value; make it with vs_scene(subject, relation, object)");
  return structure ? bind_packed(job, (vs_structure)structure, instance)
                   : bind_by_position(job, vs_objects_wanted(job->declaration), instance);
}

/* Reads the values of an example, or of objects to classify, and refuses any that it cannot. */
static bool bind_strictly(const bind_job *job, const vs_column *columns, vs_instance *instance) {
  size_t count = job->structure == VS_SCENE ? 0 : instance->count;
  for (size_t i = 0, c = 0; i < count; i++, c = c + 1 < job->schema->width ? c + 1 : 0) {
    if (job->tested && !job->tested[c] && !vs_column_has_domain(&columns[c])) continue;
    if (!vs_column_read(&columns[c], &instance->values[i], job->scratch)) return false;
  }
  return true;
}

VS_INLINE bool bind_example(const vs_learner *learner, vs_instance passed, bool raw,
                            vs_pool *scratch, vs_example *example) {
  const vs_declaration *declaration = &learner->schema.declaration;
  bind_job job = {&learner->schema, declaration, learner->family->structure, NULL,
                  scratch,          vs_missing()};
  example->instance = passed;
  if (!bind_arrange(&job, &example->instance) ||
      !(raw || bind_strictly(&job, learner->schema.columns, &example->instance)))
    return false;
  example->weight = declaration->weight
                        ? vs_read_weight(scratch->context, declaration->weight->name, &job.weight)
                        : VS_WEIGHT_ONE;
  return example->weight >= 0;
}

bool vs_bind_example(const vs_learner *learner, vs_instance passed, vs_pool *scratch,
                     vs_example *example) {
  return bind_example(learner, passed, false, scratch, example);
}

bool vs_bind_raw_example(const vs_learner *learner, vs_instance passed, vs_pool *scratch,
                         vs_example *example) {
  return bind_example(learner, passed, true, scratch, example);
}

bool vs_bind_arguments(const vs_model *model, vs_purpose purpose, vs_instance passed,
                       vs_pool *scratch, vs_instance *instance) {
  bind_job job = {&model->schema,
                  &model->schema.declaration,
                  model->family->structure,
                  model->readings[purpose].tested,
                  scratch,
                  vs_missing()};
  *instance = passed;
  if (!bind_arrange(&job, instance)) return false;
  return job.structure == VS_ROW ? vs_bind_row(model, purpose, instance, scratch)
                                 : bind_strictly(&job, model->columns, instance);
}

bool vs_declare_passed(vs_pool *pool, vs_declaration *declaration, vs_instance passed) {
  if (declaration->entry_count || declaration->options[VS_OPTION_SCENE].given) return true;
  size_t width = passed.count / vs_objects_wanted(declaration);
  int structure = passed.count == 1 ? vs_packed_structure(passed.values) : 0;
  if (structure == VS_ROW)
    return vs_fail(pool->context, "a vs_row is matched by name; declare the names of its columns");
  vs_instance unpacked;
  if (structure && !vs_unpack(pool, passed.values, &width, &unpacked)) return false;
  return vs_declaration_name_columns(pool, declaration, VS_MIN(width, VS_MAX_COLUMNS + 1));
}
