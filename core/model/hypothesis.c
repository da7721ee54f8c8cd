#include "model/hypothesis.h"

#include "families/hypothesis.h"
#include "language/generality.h"
#include "language/json_path.h"
#include "language/notation.h"
#include "model/blob.h"
#include "model/classes.h"

/* One column of the model that is being made. */
typedef struct {
  vs_pool *pool;
  const vs_schema *schema;
  uint32_t feature;
  vs_column reading; /* reads values as listings write them, whatever the source's format was */
  vs_seen *seen;
  bool untaught; /* whether only the description shows what values it has */
} described_column;

static void described_read(described_column *column, vs_value *value) {
  if (!value->type || !vs_column_read(&column->reading, value, column->pool)) return;
  /* Nothing says that the rows to classify will hold their numbers as numbers. */
  if (value->stored & VS_STORED_NUMBER) value->stored = VS_STORED_NUMERAL;
  if (column->untaught && value->type) vs_observe(column->seen, value);
}

/* Makes a condition's values canonical. Returns whether one is missing, which is taken out. */
static bool described_read_all(described_column *column, vs_written *written) {
  described_read(column, &written->low.value);
  described_read(column, &written->high.value);
  for (size_t i = 0; i < written->count; i++) described_read(column, &written->values[i]);
  if (!written->count || !vs_ok(column->pool->context)) return false;
  written->count = vs_values_distinct(column->pool->context, written->values, written->count);
  if (!written->count || written->values->type) return false;
  written->values++;
  written->count--;
  if (!vs_saw_missing(column->seen)) column->seen->stored |= VS_STORED_NULL;
  return true;
}

static bool described_is_empty(const vs_column *column, const vs_test *test) {
  vs_test none = {.missing = test->is_interval && test->missing};
  if (!test->is_interval || column->step > 0) return vs_test_generalizes(column, &none, test);
  const vs_value *low = test->low.value.type ? &test->low.value : &column->low;
  const vs_value *high = test->high.value.type ? &test->high.value : &column->high;
  return low->type && high->type &&
         (test->low.open || test->high.open ? !vs_below(low, high) : vs_below(high, low));
}

/* Turns a membership test into the form that its column's conditions have. */
static bool described_fit_members(const described_column *column, vs_test *test) {
  vs_shape shape = vs_schema_shape(column->schema, column->feature);
  if (!test->count || shape == VS_SHAPE_POINT || shape == VS_SHAPE_SUBSET) return true;
  if (test->negated || test->count > 1 || (test->missing && shape == VS_SHAPE_NODE))
    return vs_fail(column->pool->context,
                   "column %.100s takes %s, and no set of values; write one, or declare it set",
                   column->reading.name, shape == VS_SHAPE_NODE ? "a node" : "an interval");
  vs_bound only = {*test->values};
  *test =
      shape == VS_SHAPE_NODE
          ? vs_test_node(column->schema, column->feature, (uint32_t)only.value.number)
          : (vs_test){column->feature, true, .missing = test->missing, .low = only, .high = only};
  return true;
}

static vs_test described_test(described_column *column, vs_written *written) {
  vs_context *context = column->pool->context;
  const char *name = column->reading.name;
  bool others = written->form == VS_WRITTEN_OTHERS, missing = described_read_all(column, written);
  vs_test test = {column->feature, .negated = others, .missing = missing != others,
                  .values = written->values, .count = written->count};
  if (!vs_ok(context)) return test;
  if (written->form == VS_WRITTEN_INTERVAL) {
    test.is_interval = vs_schema_shape(column->schema, column->feature) == VS_SHAPE_INTERVAL;
    test.negated = !test.is_interval;
    if (written->low.value.type) test.low = written->low;
    if (written->high.value.type) test.high = written->high;
    if (test.negated && (test.low.value.type || test.high.value.type))
      vs_fail(context, "column %.100s has no order; write a value, or declare it range or ordered",
              name);
  } else {
    described_fit_members(column, &test);
  }
  if (vs_ok(context) && described_is_empty(&column->reading, &test))
    vs_fail(context, "no value meets the condition on column %.100s; widen it", name);
  return test;
}

static described_column described_begin(vs_pool *pool, const vs_model *space, vs_schema *schema,
                                        size_t c, const vs_written *written) {
  vs_seen *seen = &schema->seen[c];
  bool valueless =
      vs_span_is_empty(&seen->span) && !(seen->stored & (VS_STORED_WORD | VS_STORED_BLOB));
  /* A model forgets the values of a column that it has given up, and takes them for words. */
  bool forgotten = vs_schema_kind(schema, c) != schema->columns[c].kind &&
                   vs_span_is_empty(&seen->span) && !space->readings[VS_FOR_VOTE].tested[c];
  if (forgotten && written->form == VS_WRITTEN_INTERVAL) seen->stored &= (uint16_t)~VS_STORED_WORD;
  described_column column = {
      pool, schema, (uint32_t)c, space->columns[c], seen, valueless || forgotten};
  vs_format *format = &column.reading.format;
  *format = (vs_format){.layout = format->layout == VS_LAYOUT_YEAR_MONTH ? format->layout : 0,
                        .letters = format->letters,
                        .verbatim = format->verbatim};
  return column;
}

bool vs_hypothesis_encode(const vs_model *space, vs_value description, vs_buffer *blob) {
  vs_pool *pool = blob->pool;
  if (space->family->structure != VS_ROW)
    return vs_fail(pool->context,
                   "a hypothesis here describes one row, and not objects or a scene; "
                   "pass a space of plain columns");
  if (!vs_model_is_binary(space)) return false;
  vs_schema schema = space->schema;
  schema.width = vs_input_count(&schema);
  schema.positives = schema.negatives = schema.skipped = 0;
  schema.seen = vs_copy(pool, schema.seen, schema.width * sizeof *schema.seen);
  vs_written *conditions = VS_NEW(pool, vs_written, schema.width);
  vs_predicate hypothesis = vs_node(pool, VS_AND, schema.width);
  if (!vs_ok(pool->context) ||
      !(vs_is_json_object(&description) ? vs_read_json_hypothesis : vs_read_pattern)(
          pool, &schema.declaration, description, conditions))
    return false;
  for (size_t c = 0; c < schema.width && vs_ok(pool->context); c++) {
    if (conditions[c].form == VS_WRITTEN_ANY) continue;
    described_column column = described_begin(pool, space, &schema, c, &conditions[c]);
    vs_test test = described_test(&column, &conditions[c]);
    if (vs_ok(pool->context) && !vs_test_generalizes(&column.reading, &test, NULL))
      vs_append(&hypothesis, vs_leaf(test));
  }
  vs_blob_begin(blob, vs_hypothesis_family.tag);
  vs_put_schema(blob, &schema);
  vs_put_provenance(blob, &(vs_provenance){space->provenance.label});
  vs_put_predicate(blob, &hypothesis);
  return vs_blob_seal(blob);
}

vs_predicate vs_model_hypothesis(vs_model *model, vs_pool *pool) {
  vs_predicate empty = {VS_OR};
  if (!vs_model_usable(model) || !vs_model_is_binary(model)) return empty;
  vs_predicate rule = model->family->predictor.predicate(model->learnt, pool, VS_FORM_RULE);
  if (rule.op == VS_OR && rule.count == 1) rule = *rule.children;
  bool single =
      rule.op == VS_OBJECTS || vs_is_conjunction(&rule) || (rule.op == VS_OR && !rule.count);
  if (single && model->family->structure != VS_SCENE &&
      model->schema.width == vs_input_count(&model->schema))
    return rule;
  vs_fail(pool->context, "this model's rule is not one conjunction of conditions on its columns; "
                         "learn with vs_learn, or write one with vs_hypothesis");
  return empty;
}

/* Whether canonical values mean the same in two columns, and are drawn from the same ones. */
static bool hypothesis_same_values(const vs_column *a, const vs_column *b) {
  bool plain = !vs_is_temporal(a->kind) && a->kind != VS_NOCASE && !a->listed.count &&
               !vs_is_temporal(b->kind) && b->kind != VS_NOCASE;
  bool same = (plain || a->kind == b->kind) && a->listed.count == b->listed.count &&
              a->step == b->step && vs_value_equal(&a->low, &b->low) &&
              vs_value_equal(&a->high, &b->high);
  for (size_t i = 0; same && i < a->listed.count; i++)
    same = vs_value_equal(&a->listed.values[i], &b->listed.values[i]) &&
           (a->kind != VS_TREE || a->parent[i] == b->parent[i]);
  return same;
}

bool vs_model_generalizes(vs_model *general, vs_model *specific, vs_pool *scratch) {
  const vs_schema *schema = &general->schema, *other = &specific->schema;
  vs_predicate above = vs_model_hypothesis(general, scratch);
  vs_predicate below = vs_model_hypothesis(specific, scratch);
  bool same =
      schema->width == other->width && general->family->structure == specific->family->structure;
  for (size_t c = 0; same && c < schema->width; c++)
    same = vs_same_name(schema->columns[c].name, other->columns[c].name) &&
           hypothesis_same_values(&schema->columns[c], &other->columns[c]);
  if (!same)
    vs_fail(scratch->context,
            "the two models differ in their columns or in the values declared for "
            "them; make both in one space, as vs_hypothesis(model, pattern) does");
  return vs_ok(scratch->context) && vs_generalizes(schema, &above, &below);
}
