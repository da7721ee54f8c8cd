/* vs_evaluate. */
#include "model/evaluate.h"
#include "language/literal.h"
#include "register.h"
#include "source/model.h"

static bool evaluation_refuse_empty(vs_model_source *reader) {
  return vs_fail(reader->source.pool->context,
                 "no row of the source has a value for %.100s; there is nothing to compare with",
                 reader->source.header.names[reader->label]);
}

static void evaluation_as_it_is(vs_cursor *cursor, vs_model_source *reader, vs_scores *scores) {
  if (!vs_model_source_need_for(reader, VS_FOR_VERDICT) || !vs_source_seek(&reader->source, NULL))
    return;
  bool labelled = false;
  while (vs_source_next(&reader->source)) {
    int label = vs_model_source_label(reader);
    if (label < 0 || !vs_model_source_bind(reader, VS_FOR_VERDICT, &cursor->row_pool)) continue;
    vs_score(scores, reader->model, &reader->instance, label);
    labelled = true;
    if (cursor->row_pool.used) vs_pool_reset(&cursor->row_pool);
  }
  if (!labelled) evaluation_refuse_empty(reader);
}

/* Reads the labelled rows, raw, with all that the model was learnt from. */
static bool evaluation_read_table(vs_model_source *reader, vs_examples *table) {
  static const char role[] = "which the model was learnt from";
  vs_source *source = &reader->source;
  vs_context *context = source->pool->context;
  const vs_column *weight = reader->model->schema.declaration.weight;
  vs_example example = {reader->instance, false, VS_WEIGHT_ONE};
  for (size_t c = 0; c < example.instance.count; c++)
    if (!vs_model_source_need(reader, c, role)) return false;
  size_t weight_place = weight ? vs_source_require(source, weight->name, role) : 0;
  if (!vs_ok(context)) return false;
  source->needed[weight_place] |= weight != NULL;
  if (!vs_examples_begin(source->pool, example.instance.count, weight != NULL, table) ||
      !vs_source_seek(source, NULL))
    return false;
  while (vs_source_next(source)) {
    int label = vs_model_source_label(reader);
    if (label < 0) continue;
    example.positive = label;
    for (size_t c = 0; c < example.instance.count; c++)
      example.instance.values[c] = source->row[reader->places[c]];
    if (weight) example.weight = vs_read_weight(context, weight->name, &source->row[weight_place]);
    if (!vs_examples_add(table, &example)) return vs_source_blame_row(source);
  }
  return vs_ok(context) && (table->count || evaluation_refuse_empty(reader));
}

static void evaluation_by_folds(vs_cursor *cursor, vs_model_source *reader, vs_scores *scores) {
  vs_context *context = cursor->pool.context;
  vs_value given;
  int64_t folds = 0;
  vs_examples table = {0};
  vs_read_sql(cursor->connection, cursor->arguments[2], &given);
  if (!vs_value_integer(&given, &folds) || folds < 2)
    vs_fail(context, "folds is %s; pass a whole number from 2, such as 5",
            vs_quote(context, &given).text);
  else if (!evaluation_read_table(reader, &table))
    return;
  else if ((uint64_t)folds > table.count)
    vs_fail(context, "there are more folds than the %u labelled rows; pass fewer",
            (unsigned)table.count);
  else
    vs_cross_validate(reader->model, &table, (size_t)folds, scores);
}

static void evaluation_open(vs_cursor *cursor) {
  vs_scores *scores = cursor->state = VS_NEW(&cursor->pool, vs_scores, 1);
  vs_model_source reader = {0};
  sqlite3_value *folds = cursor->arguments[2];
  if (scores && vs_model_source_open(cursor, NULL, &reader) &&
      vs_model_source_need_label(&reader, true)) {
    if (folds && sqlite3_value_type(folds) != SQLITE_NULL)
      evaluation_by_folds(cursor, &reader, scores);
    else
      evaluation_as_it_is(cursor, &reader, scores);
  }
  vs_source_close(&reader.source);
}

static bool evaluation_next(vs_cursor *cursor) {
  return cursor->position == 1;
}

static void evaluation_column(vs_cursor *cursor, sqlite3_context *result, int column) {
  const vs_scores *scores = cursor->state;
  uint64_t hits = scores->confusion[1][1], alarms = scores->confusion[0][1];
  uint64_t misses = scores->confusion[1][0], passes = scores->confusion[0][0];
  uint64_t rows = hits + alarms + misses + passes;
  const uint64_t counts[] = {hits, alarms, misses, passes};
  const uint64_t shares[][2] = {
      {hits + passes, rows},   {hits, hits + alarms},
      {hits, hits + misses},   {2 * hits, 2 * hits + alarms + misses},
      {scores->decided, rows}, {scores->decided_rightly, scores->decided}};
  if ((size_t)column < VS_COUNT(counts)) {
    sqlite3_result_int64(result, (int64_t)counts[column]);
    return;
  }
  const uint64_t *share = shares[(size_t)column - VS_COUNT(counts)];
  if (share[1]) sqlite3_result_double(result, (double)share[0] / (double)share[1]);
}

int vs_register_evaluate(vs_connection *connection) {
  static const vs_table_function function = {
      "vs_evaluate",
      "true_positives, false_positives, false_negatives, true_negatives, accuracy, precision, "
      "recall, f1, decided, decided_accuracy",
      {"model", "source", "folds"},
      2,
      .takes_source = true,
      .open = evaluation_open,
      .seek = vs_cursor_rewind,
      .next = evaluation_next,
      .column = evaluation_column};
  return vs_register_table_functions(connection, &function, 1);
}
