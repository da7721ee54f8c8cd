#include "model/bind.h"

#include "base/limits.h"
#include "language/literal.h"

#define ARRANGE_NAMES_SHOWN 12

typedef struct {
  const vs_declaration *declaration;
  const vs_column *columns;
  vs_structure structure;
  const bool *tested; /* NULL when learning, which needs every column and the weight */
  vs_pool *scratch;
  vs_value weight;
} arrangement;

static bool arrange_is_argument(const arrangement *job, const vs_column *entry, bool ignored_too) {
  return entry->kind == VS_WEIGHT ? !job->tested : entry->kind != VS_IGNORE || ignored_too;
}

static size_t arrange_argument_count(const arrangement *job, bool ignored_too) {
  size_t count = 0;
  for (size_t i = 0; i < job->declaration->entry_count; i++)
    count += arrange_is_argument(job, &job->declaration->entries[i], ignored_too);
  return count;
}

static bool arrange_refuse_count(const arrangement *job, size_t objects, size_t got) {
  vs_buffer names = vs_buffer_in(job->scratch);
  for (size_t i = 0, shown = 0; i < job->declaration->entry_count; i++) {
    const vs_column *entry = &job->declaration->entries[i];
    if (!arrange_is_argument(job, entry, false) || shown++ > ARRANGE_NAMES_SHOWN) continue;
    vs_putf(&names, "%s%.40s", shown > 1 ? ", " : "",
            shown > ARRANGE_NAMES_SHOWN ? "..." : entry->name);
  }
  if (objects > 1) vs_putf(&names, " for each of %u objects", (unsigned)objects);
  size_t wanted = objects * arrange_argument_count(job, false);
  return vs_fail(job->scratch->context, "this %s takes %u value%s (%s) but got %u",
                 job->tested ? "model" : "declaration", (unsigned)wanted, wanted == 1 ? "" : "s",
                 vs_buffer_text(&names), (unsigned)got);
}

/* Keeps the conditions among the values of `objects` objects. Columns declared ignore may have
** been passed or not. */
static bool arrange_by_position(arrangement *job, size_t objects, vs_instance *instance) {
  bool ignored_too = instance->count == objects * arrange_argument_count(job, true);
  if (!ignored_too && instance->count != objects * arrange_argument_count(job, false))
    return arrange_refuse_count(job, objects, instance->count);
  size_t from = 0, to = 0;
  for (size_t object = 0; object < objects; object++)
    for (size_t i = 0; i < job->declaration->entry_count; i++) {
      const vs_column *entry = &job->declaration->entries[i];
      if (!arrange_is_argument(job, entry, ignored_too)) continue;
      if (entry->kind == VS_WEIGHT) job->weight = instance->values[from];
      if (entry->kind < VS_WEIGHT) instance->values[to++] = instance->values[from];
      from++;
    }
  instance->count = to;
  return true;
}

/* Finds a name among the pairs of a vs_row, starting where the last one was found. */
static bool arrange_find(const arrangement *job, const vs_instance *pairs, const char *name,
                         bool needed, size_t *at, vs_value *value) {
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

static bool arrange_by_name(arrangement *job, vs_instance *instance) {
  const vs_instance pairs = *instance;
  size_t width = job->declaration->column_count, at = 0;
  *instance = (vs_instance){VS_NEW(job->scratch, vs_value, width), width};
  if (!instance->values) return false;
  for (size_t c = 0; c < width; c++)
    if (!arrange_find(job, &pairs, job->columns[c].name, !job->tested || job->tested[c], &at,
                      &instance->values[c]))
      return false;
  const vs_column *weight = job->tested ? NULL : job->declaration->weight;
  return !weight || arrange_find(job, &pairs, weight->name, true, &at, &job->weight);
}

static bool arrange_packed(arrangement *job, vs_structure structure, vs_instance *instance) {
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
  if (structure == VS_ROW) return arrange_by_name(job, instance);
  if (!width ||
      (width != arrange_argument_count(job, true) && width != arrange_argument_count(job, false)))
    return arrange_refuse_count(job, 1, width);
  return arrange_by_position(job, instance->count / width, instance);
}

/* vs_objects and vs_scene give NULL for no rows. But one object of one column is a plain value. */
static bool arrange_is_empty(const arrangement *job, const vs_instance *instance) {
  if (job->structure == VS_ROW || instance->count != 1) return false;
  size_t values = vs_objects_wanted(job->declaration) * job->declaration->column_count;
  return instance->values->stored == VS_STORED_NULL && (job->structure == VS_SCENE || values != 1);
}

static bool arrange_instance(arrangement *job, vs_instance *instance) {
  if (arrange_is_empty(job, instance)) {
    instance->count = 0;
    return true;
  }
  int structure = instance->count == 1 ? vs_packed_structure(instance->values) : 0;
  if (!structure && job->structure == VS_SCENE)
    return vs_fail(job->scratch->context,
                   "a scene is one value; make it with vs_scene(subject, relation, object)");
  if (structure ? !arrange_packed(job, (vs_structure)structure, instance)
                : !arrange_by_position(job, vs_objects_wanted(job->declaration), instance))
    return false;
  size_t count = job->structure == VS_SCENE ? 0 : instance->count;
  for (size_t i = 0, c = 0; i < count;
       i++, c = c + 1 < job->declaration->column_count ? c + 1 : 0) {
    const vs_column *column = &job->columns[c];
    if (job->tested && !job->tested[c] && !vs_column_has_domain(column)) continue;
    if (!vs_column_read(column, &instance->values[i], job->scratch)) return false;
  }
  return true;
}

bool vs_arrange_example(const vs_learner *learner, vs_instance passed, vs_pool *scratch,
                        vs_example *example) {
  const vs_declaration *declaration = &learner->schema.declaration;
  arrangement job = {declaration, declaration->columns, learner->family->structure, NULL,
                     scratch,     vs_missing()};
  example->instance = passed;
  if (!arrange_instance(&job, &example->instance)) return false;
  example->weight = declaration->weight
                        ? vs_read_weight(scratch->context, declaration->weight->name, &job.weight)
                        : VS_WEIGHT_ONE;
  return example->weight >= 0;
}

bool vs_arrange(const vs_model *model, vs_purpose purpose, vs_instance passed, vs_pool *scratch,
                vs_instance *instance) {
  arrangement job = {&model->schema.declaration,      model->columns, model->family->structure,
                     model->readings[purpose].tested, scratch,        vs_missing()};
  *instance = passed;
  return arrange_instance(&job, instance);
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
