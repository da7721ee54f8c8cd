#include "data/related/database.h"

vs_related_table *vs_database_table(vs_database *database, const char *schema, const char *name) {
  vs_related_table **place = &database->tables;
  for (; *place; place = &(*place)->next)
    if (vs_same_name((*place)->name, name)) return *place;
  *place = VS_NEW(database->pool, vs_related_table, 1);
  if (*place) **place = (vs_related_table){schema, name};
  return *place;
}

size_t vs_database_field(vs_database *database, vs_related_table *table, const char *name,
                         bool is_key) {
  size_t field = 0;
  for (; field < table->field_count; field++)
    if (table->fields[field].is_key == is_key && vs_same_name(table->fields[field].name, name))
      return field;
  if (VS_RESERVE(database->pool, table->fields, table->field_capacity, field + 1))
    table->fields[table->field_count++] = (vs_related_field){name, is_key};
  return field;
}

static void database_need_column(vs_database *database, vs_related_table *table,
                                 const vs_related_column *column) {
  if (column) vs_database_field(database, table, column->column.name, false);
}

bool vs_database_need(vs_database *database, const vs_related *related) {
  const vs_path *path = related->path;
  vs_related_table *near = &database->examples;
  database_need_column(database, near, path->as_of);
  for (size_t s = 0; s < path->length; s++) {
    const vs_step *step = &path->steps[s];
    vs_related_table *far = vs_database_table(database, step->schema, step->table);
    if (!far) return false;
    for (size_t i = 0; i < step->part_count; i++) {
      vs_database_field(database, near, step->parts[i].near, true);
      vs_database_field(database, far, step->parts[i].far, true);
    }
    database_need_column(database, far, step->date);
    if (related->measure.step == s) database_need_column(database, far, related->measure.column);
    if (related->filter.step == s) database_need_column(database, far, related->filter.column);
    near = far;
  }
  return vs_ok(database->pool->context);
}

uint64_t vs_related_example_hash(const vs_database *database, size_t example) {
  uint64_t hash = 0;
  for (size_t f = 0; f < database->examples.field_count; f++) {
    /* So that a key hashes alike as a number and as text. */
    vs_value value = vs_related_cell(&database->examples, f, example);
    if (value.type == VS_TEXT)
      vs_read_text(database->pool->context, value.text, value.size, NULL, &value);
    hash = vs_mix(hash + vs_value_hash(&value));
  }
  return hash;
}

/* Inference makes a column nocase if case or padding tells its values apart, so they never
** count. */
static vs_value database_folded(vs_value value, vs_pool *scratch) {
  if (value.type == VS_TEXT) vs_fold_case(&value, VS_UNICODE_CASE, scratch);
  return value;
}

uint32_t vs_related_code(vs_database *database, const vs_related_field *field, vs_value value) {
  vs_value folded = database_folded(value, database->pool);
  return vs_dictionary_find(&field->codes, &folded);
}

/* One field that is being read. */
typedef struct {
  vs_pool *pool, *scratch;
  const vs_column *column;
  vs_related_field *field;
  size_t spelling_capacity;
  vs_seen seen;
} database_reading;

static double database_number(database_reading *reading, vs_value value) {
  vs_related_field *field = reading->field;
  if (!vs_column_try_read(reading->column, &value, reading->scratch)) return NAN;
  vs_observe(&reading->seen, &value);
  if (value.type == VS_MISSING) return NAN;
  if (vs_is_scale(reading->column->kind)) return value.number;
  vs_value folded = database_folded(value, reading->scratch);
  size_t known = field->codes.count;
  uint32_t code = vs_dictionary_add(reading->pool, &field->codes, &folded);
  if (code == known &&
      VS_RESERVE(reading->pool, field->spellings, reading->spelling_capacity, known + 1))
    field->spellings[code] = vs_value_keep(reading->pool, value);
  return code;
}

const vs_related_field *vs_database_read(vs_database *database, vs_related_table *table,
                                         const vs_column *column, vs_seen *seen) {
  vs_context *context = database->pool->context;
  size_t place = vs_database_field(database, table, column->name, false);
  vs_related_field *field = &table->fields[place];
  if (field->numbers) return field;
  const vs_example_column *raw = &table->rows.columns[place];
  vs_pool scratch = vs_pool_for(context);
  database_reading reading = {database->pool, &scratch, column, field,
                              .seen.span = vs_empty_span()};
  double *decoded = VS_NEW(&scratch, double, raw->dictionary.count);
  double *numbers = VS_NEW(database->pool, double, table->rows.count);
  for (size_t code = 0; code < raw->dictionary.count && vs_work(context, 100); code++)
    decoded[code] = database_number(&reading, raw->dictionary.values[code]);
  /* A cell does not recall how its number was stored, but its column does. */
  uint16_t stored = reading.seen.stored |
                    (raw->stored & ~(VS_STORED_WORD | VS_STORED_MARKER | VS_STORED_DOUBTFUL));
  for (size_t row = 0; row < table->rows.count && vs_work(context, 5); row++) {
    vs_cell cell = raw->cells[row];
    numbers[row] = vs_cell_is_coded(cell) ? decoded[(uint32_t)cell]
                                          : database_number(&reading, vs_cell_value(raw, cell));
  }
  vs_pool_clear(&scratch);
  if (!vs_ok(context)) return NULL;
  if (seen) *seen = (vs_seen){stored, .span = reading.seen.span};
  field->numbers = numbers;
  return field;
}
