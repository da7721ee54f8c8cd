#include "source/model.h"

#include "data/label.h"
#include "model/bind.h"
#include "model/classes.h"

bool vs_model_source_open(vs_cursor *cursor, sqlite3_value *key, vs_model_source *reader) {
  vs_model *model = reader->model = cursor->model;
  size_t width = model->schema.width;
  if (model->family->structure != VS_ROW)
    return vs_fail(cursor->pool.context,
                   "an example of the %s family is not one row of a source; classify each with "
                   "vs_covers or vs_predict",
                   model->family->name);
  reader->places = VS_NEW(&cursor->pool, size_t, width);
  reader->instance = (vs_instance){VS_NEW(&cursor->pool, vs_value, width), width};
  reader->label = SIZE_MAX;
  if (!vs_ok(cursor->pool.context) || !vs_model_usable(model)) return false;
  for (size_t c = 0; c < width; c++) {
    reader->places[c] = SIZE_MAX;
    reader->instance.values[c] = vs_missing();
  }
  return vs_source_open(cursor->connection, &cursor->pool, cursor->arguments[1], key,
                        &reader->source);
}

bool vs_model_source_need(vs_model_source *reader, size_t column, const char *role) {
  reader->places[column] =
      vs_source_need(&reader->source, reader->model->columns[column].name, role);
  return vs_ok(reader->source.pool->context);
}

bool vs_model_source_need_for(vs_model_source *reader, vs_purpose purpose) {
  const vs_reading *reading = &reader->model->readings[purpose];
  for (size_t i = 0; i < reading->checked_count; i++) {
    size_t c = reading->checked[i];
    if (!reader->model->columns[c].derivation &&
        !vs_model_source_need(reader, c, reading->tested[c] ? "which the model tests" : NULL))
      return false;
  }
  return vs_related_reader_open(&reader->source, &reader->model->schema, reading->tested,
                                &reader->related);
}

bool vs_model_source_need_label(vs_model_source *reader, bool required) {
  const vs_model *model = reader->model;
  const char *name = model->provenance.label.column ? model->provenance.label.column : "label";
  if (!required && vs_declaration_find(&model->schema.declaration, name) != SIZE_MAX) return true;
  reader->label =
      vs_source_need(&reader->source, name, required ? "which holds the right answers" : NULL);
  /* One more column tells a repeated header from a label that equals its column's name. */
  size_t last = reader->source.header.width - 1;
  if (reader->label != SIZE_MAX && last)
    reader->source.needed[last - (reader->label == last)] = true;
  return vs_ok(reader->source.pool->context);
}

bool vs_model_source_bind(vs_model_source *reader, vs_purpose purpose, vs_pool *scratch) {
  const vs_reading *reading = &reader->model->readings[purpose];
  for (size_t i = 0; i < reading->checked_count; i++) {
    size_t c = reading->checked[i], place = reader->places[c];
    reader->instance.values[c] = place == SIZE_MAX ? vs_missing() : reader->source.row[place];
  }
  if (reader->related.plan)
    vs_related_reader_fill(&reader->related, &reader->source, reader->instance.values);
  return (vs_ok(scratch->context) &&
          vs_bind_row(reader->model, purpose, &reader->instance, scratch)) ||
         vs_source_blame_row(&reader->source);
}

static int model_source_class(const vs_model *model, vs_value *value, vs_pool *scratch) {
  const vs_classes_concept *learnt = vs_model_classes(model);
  vs_value key = vs_class_key(*value, scratch);
  uint32_t known = vs_dictionary_find(&learnt->keys, &key);
  if (known != VS_ABSENT) {
    *value = learnt->classes[known];
    return (int)known;
  }
  if (vs_label_is_missing(&model->provenance.label, value)) return -1;
  if (value->type == VS_TEXT) value->stored = VS_STORED_WORD;
  return (int)learnt->class_count;
}

int vs_model_source_label(vs_model_source *reader, vs_value *value) {
  vs_source *source = &reader->source;
  const vs_model *model = reader->model;
  if (reader->label == SIZE_MAX || vs_repeats_header(&source->header, source->row, reader->label))
    return -1;
  vs_pool scratch = vs_pool_for(source->pool->context);
  *value = source->row[reader->label];
  int label = vs_model_classes(model) ? model_source_class(model, value, &scratch)
                                      : vs_label_read(&model->provenance.label, *value, &scratch);
  if (!vs_model_classes(model)) *value = vs_integer(label);
  if (scratch.used) vs_pool_clear(&scratch);
  if (label < 0) vs_source_blame_row(source);
  return label;
}
