#include "model/model.h"

#include "data/leaks.h"
#include "model/blob.h"
#include "model/classes.h"
#include "model/families.h"
#include "render/text/statement.h"

static bool model_resolve_columns(vs_model *model) {
  const vs_schema *schema = &model->schema;
  model->columns = vs_copy(&model->pool, schema->columns, schema->width * sizeof *schema->columns);
  for (size_t c = 0; model->columns && c < schema->width; c++) {
    model->columns[c].format = vs_schema_format(schema, c);
    if (vs_schema_kind(schema, c) != VS_RANGE) continue;
    model->columns[c].kind = VS_RANGE;
    vs_column_prepare(&model->columns[c]);
  }
  return model->columns != NULL;
}

/* The values that a predicate names, by column. */
typedef struct {
  vs_value *values;
  size_t count, capacity;
} model_words;

static void model_gather_words(vs_model *model, const vs_predicate *predicate, model_words *words) {
  if (predicate->op != VS_TEST) {
    for (size_t i = 0; i < predicate->count; i++)
      model_gather_words(model, &predicate->children[i], words);
    return;
  }
  const vs_test *test = &predicate->test;
  model_words *own = &words[test->feature];
  if (test->is_interval || !test->count ||
      !VS_RESERVE(&model->pool, own->values, own->capacity, own->count + test->count))
    return;
  memcpy(own->values + own->count, test->values, test->count * sizeof *own->values);
  own->count += test->count;
}

/* vs_fit makes a column nocase if its values differ by case or padding. So where it chose a plain
** category those tell no values apart, and should not in the rows to classify. */
static bool model_learn_spellings(vs_model *model, const vs_predicate *rule) {
  if (!model->provenance.label.column) return true;
  const vs_family *family = model->family;
  model_words *words = VS_NEW(&model->pool, model_words, model->schema.width);
  vs_predicate named = family->predictor.named
                           ? family->predictor.named(model->learnt, &model->pool)
                           : family->predictor.predicate(model->learnt, &model->pool, VS_FORM_YES);
  if (!vs_ok(model->pool.context)) return false;
  model_gather_words(model, rule, words);
  model_gather_words(model, &named, words);
  for (size_t c = 0; c < model->schema.width; c++) {
    vs_column *column = &model->columns[c];
    if (column->kind != VS_CATEGORY || !column->inferred || column->listed.count || !words[c].count)
      continue;
    column->spellings =
        vs_spellings_new(&model->pool, words[c].values, words[c].count, column->format.letters);
    if (column->spellings) column->needs_reading |= VS_STORED_WORD;
  }
  return vs_ok(model->pool.context);
}

/* Compiles the best rule, and notes the columns that it tests. */
static bool model_prepare_rule(vs_model *model) {
  bool *tested = model->readings[VS_FOR_PREDICTION].tested;
  if (model->family->predictor.predict || model->collapse) {
    memcpy(tested, model->readings[VS_FOR_VERDICT].tested, model->schema.width);
    return true;
  }
  vs_predicate whole =
      model->family->predictor.predicate(model->learnt, &model->pool, VS_FORM_RULE);
  const vs_predicate *rule = vs_copy(&model->pool, &whole, sizeof whole);
  if (!vs_ok(model->pool.context)) return false;
  model->forms[VS_FORM_RULE] = rule;
  model->rule_is_negated = rule->op == VS_NOT;
  if (model->rule_is_negated) rule = rule->children;
  const vs_predicate *conjunctions = rule->op == VS_OR ? rule->children : rule;
  size_t count = rule->op == VS_OR ? rule->count : 1;
  for (size_t i = 0; i < count; i++)
    if (!vs_is_conjunction(&conjunctions[i])) return vs_fail_damaged(model->pool.context);
  vs_predicate_columns(rule, tested);
  vs_predicate_columns(rule, model->readings[VS_FOR_VERDICT].tested);
  model->rule = vs_matcher_new(&model->pool, conjunctions, count, model->schema.width);
  return model->rule && model_learn_spellings(model, rule);
}

/* Lists the features that a reading needs, given those that are tested. */
static bool model_complete_reading(vs_model *model, vs_reading *reading) {
  const size_t width = model->schema.width;
  reading->checked = VS_NEW(&model->pool, uint16_t, width);
  reading->computed = VS_NEW(&model->pool, uint16_t, width - vs_input_count(&model->schema));
  reading->plain_count = model->schema.plain_count;
  reading->names = VS_NEW(&model->pool, vs_value, width);
  if (!reading->checked || !reading->computed || !reading->names) return false;
  for (size_t f = vs_input_count(&model->schema); f < width; f++) {
    const vs_derivation *derivation = model->columns[f].derivation;
    if (!reading->tested[f]) continue;
    for (size_t i = 0; i < vs_operation_arity(derivation->operation); i++)
      reading->tested[derivation->inputs[i]] = true;
    if (vs_is_computed(&model->columns[f]))
      reading->computed[reading->computed_count++] = (uint16_t)f;
    else
      reading->plain_count = SIZE_MAX;
  }
  for (size_t f = 0; f < width; f++) {
    const vs_column *column = &model->columns[f];
    bool checked = reading->tested[f] || (vs_column_has_domain(column) && !column->derivation);
    if (!checked || vs_is_computed(column)) continue;
    reading->names[reading->checked_count] = vs_text(column->name, strlen(column->name));
    reading->checked[reading->checked_count++] = (uint16_t)f;
  }
  return true;
}

static bool model_prepare_votes(vs_model *model) {
  vs_reading *reading = &model->readings[VS_FOR_VOTE];
  *reading = model->readings[VS_FOR_VERDICT];
  if (model->family->space) return true;
  *reading = (vs_reading){vs_copy(&model->pool, reading->tested, model->schema.width)};
  return vs_ok(model->pool.context) &&
         vs_flag_vote_columns(model->family, model->learnt, &model->pool, reading->tested) &&
         model_complete_reading(model, reading);
}

static bool model_note_collapse(vs_model *model) {
  const vs_predictor_interface *predictor = &model->family->predictor;
  vs_statement cause = {&model->pool};
  if (predictor->collapse && predictor->collapse(model->learnt, &cause)) {
    vs_buffer words = vs_buffer_in(&model->pool);
    vs_say_statement(&words, &cause, (vs_note_subject){&model->schema});
    model->collapse = vs_buffer_text(&words);
  }
  return vs_ok(model->pool.context);
}

static bool model_decode(vs_model *model, vs_reader *reader) {
  size_t width = model->schema.width;
  for (size_t i = VS_FOR_VERDICT; i < VS_COUNT(model->readings); i++)
    model->readings[i].tested = VS_NEW(&model->pool, bool, width);
  if (!vs_require(reader, model->family->derives || width == vs_input_count(&model->schema)))
    return false;
  model->learnt = model->family->predictor.decode(&model->pool, &model->schema, reader,
                                                  model->readings[VS_FOR_VERDICT].tested);
  if (!vs_require(reader, model->learnt && !vs_reader_left(reader))) return false;
  return model_note_collapse(model) && model_resolve_columns(model) && model_prepare_rule(model) &&
         model_complete_reading(model, &model->readings[VS_FOR_VERDICT]) &&
         model_complete_reading(model, &model->readings[VS_FOR_PREDICTION]) &&
         model_prepare_votes(model);
}

bool vs_model_open(vs_context *context, const void *bytes, size_t size, vs_model *model) {
  *model = (vs_model){.pool = vs_pool_for(context), .size = size};
  vs_reader reader = {context, bytes, (const char *)bytes + size};
  unsigned tag = 0;
  if (!vs_blob_open(&reader, &tag)) return false;
  model->bytes = vs_copy(&model->pool, bytes, size);
  if (!model->bytes) return false;
  reader = (vs_reader){context, model->bytes + VS_HEADER_SIZE, model->bytes + size, reader.format};
  model->format = reader.format;
  if (!vs_get_schema(&reader, &model->pool, &model->schema) ||
      !vs_get_provenance(&reader, &model->pool, &model->provenance))
    return false;
  model->family = vs_family_stored(context, &model->schema.declaration, tag);
  if (!model->family) return false;
  bool has_columns = model->schema.width || model->family->structure == VS_SCENE ||
                     model->schema.declaration.options[VS_OPTION_FOLLOW].given;
  return vs_require(&reader, model->family->tag == tag && has_columns) &&
         model_decode(model, &reader);
}

void vs_model_close(vs_model *model) {
  vs_pool_clear(&model->pool);
}

bool vs_model_refuse_collapsed(vs_model *model) {
  const char *remedy =
      model->family->structure != VS_ROW
          ? "Check the labels, or learn each case as a concept of its own"
          : "Learn with vs_learn_rules or vs_fit if the concept has several cases, or with "
            "errors=auto in the declaration if some labels are wrong";
  return vs_fail(model->pool.context,
                 "this model has collapsed: %s. %s. To pass over such models, test vs_status",
                 model->collapse, remedy);
}

bool vs_model_lacks(vs_model *model, const char *what) {
  return vs_fail(model->pool.context,
                 "a model of the %s family has no %s; vs_describe shows what it holds",
                 model->family->name, what);
}

bool vs_model_is_binary(const vs_model *model) {
  return !vs_model_classes(model) ||
         vs_fail(model->pool.context,
                 "this takes a model of yes and no, and not of several classes; learn one class as "
                 "yes, as vs_fit(source, label, class) does");
}

vs_status vs_model_status(vs_model *model) {
  return model->collapse ? VS_COLLAPSED : model->family->predictor.status(model->learnt);
}

const char *vs_status_name(vs_status status) {
  static const char *const names[] = {"open", "converged", "collapsed", "rules"};
  return names[status];
}

vs_summary vs_model_summary(const vs_model *model) {
  const vs_schema *schema = &model->schema;
  if (model->family->predictor.summary) return model->family->predictor.summary(model->learnt);
  return (vs_summary){{(double)schema->negatives, (double)schema->positives}};
}

/* Only vs_fit examines every column for a leak, and only for yes and no. Of other rules, the
** plainest case shows in the rules themselves: they test a single column, and are almost always
** right. For yes and no, there is just one. */
static void model_note_leak(const vs_model *model, vs_pool *pool, vs_notes *notes) {
  const vs_schema *schema = &model->schema;
  const bool *tested = model->readings[VS_FOR_PREDICTION].tested;
  size_t rule_count = 0, column_count = 0, column = 0;
  const vs_rule *rule = model->family->predictor.rules(model->learnt, pool, &rule_count);
  for (size_t c = 0; c < vs_input_count(schema); c++)
    if (tested[c]) column = c, column_count++;
  vs_summary summary = vs_model_summary(model);
  double all = summary.weights[0] + summary.weights[1], yeses = summary.weights[1], errors = 0;
  if (!rule_count || (rule_count > 1 && !rule->class) || column_count != 1 || all <= 0) return;
  for (size_t r = 0; r < rule_count; r++) {
    errors += rule[r].negatives;
    yeses = VS_MAX(yeses, rule[r].class_rows);
  }
  if (!rule->class) errors += yeses - rule->positives;
  const vs_column *weight = schema->declaration.weight;
  double to_rows =
      weight && !weight->counts_rows ? (double)(schema->positives + schema->negatives) / all : 1;
  vs_note_if_leak(pool, model->columns[column].name,
                  (const double[]){(all - yeses) * to_rows, yeses * to_rows},
                  (rule->predicts ? errors : all - errors) * to_rows, notes);
}

vs_notes vs_model_notes(const vs_model *model, vs_pool *pool) {
  const vs_notes *stored = &model->provenance.notes;
  const uint8_t *findings = vs_model_summary(model).findings;
  vs_notes notes = {0};
  if (!VS_RESERVE(pool, notes.items, notes.capacity, stored->count)) return notes;
  for (; notes.count < stored->count; notes.count++)
    notes.items[notes.count] = stored->items[notes.count];
  for (size_t c = 0; findings && c < vs_input_count(&model->schema); c++)
    if (findings[c] == VS_COLUMN_LONG_LIST && !model->readings[VS_FOR_PREDICTION].tested[c])
      vs_notes_add(pool, &notes, (vs_note){"long_list", model->columns[c].name});
  if (findings && (!model->provenance.label.column || vs_model_classes(model)))
    model_note_leak(model, pool, &notes);
  return notes;
}

vs_size vs_model_size(vs_model *model) {
  if (model->collapse) return (vs_size){VS_SIZE_EXACT, 0};
  return model->family->space ? model->family->space->size(model->learnt)
                              : (vs_size){VS_SIZE_UNDEFINED};
}

bool vs_size_integer(vs_size size, int64_t *integer) {
  *integer = size.integer;
  return size.certainty == VS_SIZE_EXACT && size.integer >= 0;
}
