/* vs_evaluate. */
#include "analysis/validation.h"
#include "data/class_dataset.h"
#include "language/literal.h"
#include "model/classes.h"
#include "register.h"
#include "render/text/classes.h"
#include "source/follow.h"
#include "source/model.h"

#define EVALUATION_DEFAULT_FOLDS 5

enum { EVALUATION_GROUP, EVALUATION_TIME, EVALUATION_FOLDS, EVALUATION_OPTIONS };

/* A column of the source that decides a row's fold. */
typedef struct {
  const char *name; /* NULL if it was not asked for */
  size_t place;
  vs_examples values;
} evaluation_key;

typedef struct {
  vs_model_source reader;
  size_t weight_place;    /* SIZE_MAX if every row counts once */
  evaluation_key keys[2]; /* the group and the time */
  vs_example example;     /* its values are the reader's */
  vs_value class;         /* the example's, for a model of classes */
  vs_examples labels;     /* those of all examples, for its folds */
  vs_follower *follower;  /* NULL unless the folds are to choose related features */
  bool labelled;          /* whether any row has been */
} evaluation;

/* Has the weights read, if the model has any. With no `role`, a source may lack them. */
static bool evaluation_need_weight(evaluation *job, const char *role) {
  const vs_column *weight = job->reader.model->schema.declaration.weight;
  job->weight_place = weight ? vs_source_need(&job->reader.source, weight->name, role) : SIZE_MAX;
  return vs_ok(job->reader.source.pool->context);
}

/* Moves to the next row that has a label, and reads that and its weight. */
static bool evaluation_next_example(evaluation *job) {
  vs_source *source = &job->reader.source;
  vs_context *context = source->pool->context;
  while (vs_source_next(source)) {
    int label = vs_model_source_label(&job->reader, &job->class);
    if (label < 0) continue;
    job->labelled = true;
    job->example = (vs_example){job->reader.instance, label == 1, VS_WEIGHT_ONE, &job->class};
    if (job->weight_place == SIZE_MAX) return true;
    job->example.weight = vs_read_weight(context, source->header.names[job->weight_place],
                                         &source->row[job->weight_place]);
    return job->example.weight >= 0 || vs_source_blame_row(source);
  }
  if (!job->labelled)
    vs_fail(context,
            "no row of the source has a value for %.100s; there is nothing to compare with",
            source->header.names[job->reader.label]);
  return false;
}

static void evaluation_as_it_is(evaluation *job, vs_purpose purpose, vs_pool *scratch,
                                vs_scores *scores) {
  vs_model_source *reader = &job->reader;
  if (!vs_model_source_need_for(reader, purpose) || !evaluation_need_weight(job, NULL) ||
      !vs_source_seek(&reader->source, NULL))
    return;
  while (evaluation_next_example(job) && vs_model_source_bind(reader, purpose, scratch)) {
    job->example.instance = reader->instance;
    vs_score(scores, reader->model, &job->example);
    if (scratch->used) vs_pool_reset(scratch);
  }
  vs_scores_end_model(scores);
}

/* Reads the labelled rows, raw, with all that the model was learnt from. */
static bool evaluation_read_table(evaluation *job, vs_examples *table) {
  static const char role[] = "which the model was learnt from";
  vs_model_source *reader = &job->reader;
  vs_source *source = &reader->source;
  size_t width = vs_input_count(&reader->model->schema);
  for (size_t c = 0; c < width; c++)
    if (!vs_model_source_need(reader, c, role)) return false;
  for (evaluation_key *key = job->keys; key < job->keys + VS_COUNT(job->keys); key++) {
    if (!key->name) continue;
    key->place = vs_source_need(source, key->name, "which was named to choose the folds");
    vs_examples_begin(source->pool, 1, false, &key->values);
  }
  const vs_declaration *declaration = &reader->model->schema.declaration;
  if (declaration->options[VS_OPTION_FOLLOW].given && vs_ok(source->pool->context))
    job->follower = vs_follow_open(source, declaration, source->header.names[reader->label], NULL);
  if (!vs_ok(source->pool->context) || !evaluation_need_weight(job, role) ||
      !vs_examples_begin(source->pool, width, job->weight_place != SIZE_MAX, table) ||
      !vs_source_seek(source, NULL))
    return false;
  while (evaluation_next_example(job)) {
    for (size_t c = 0; c < width; c++)
      job->example.instance.values[c] = source->row[reader->places[c]];
    for (evaluation_key *key = job->keys; key < job->keys + VS_COUNT(job->keys); key++)
      if (key->name) vs_examples_add(&key->values, &(vs_example){{&source->row[key->place], 1}});
    if (job->labels.columns) vs_examples_add(&job->labels, &(vs_example){{&job->class, 1}});
    if (job->follower) vs_follow_keep(job->follower, source);
    if (!vs_examples_add(table, &job->example)) return vs_source_blame_row(source);
  }
  return vs_ok(source->pool->context) &&
         (!job->follower || vs_follow_finish(job->follower, NULL, table->count));
}

/* Reads a number of folds, or options. Returns the number, or zero after failing. */
static uint64_t evaluation_read_how(evaluation *job, vs_pool *pool, vs_value how) {
  static const char *const names[EVALUATION_OPTIONS] = {"group", "time", "folds"};
  const char *given[EVALUATION_OPTIONS] = {0};
  if (how.type == VS_TEXT && memchr(how.text, '=', how.size)) {
    if (!vs_parse_settings(pool, how.text, how.size, names, EVALUATION_OPTIONS, given,
                           "the options are folds, group and time"))
      return 0;
    job->keys[EVALUATION_GROUP].name = given[EVALUATION_GROUP];
    job->keys[EVALUATION_TIME].name = given[EVALUATION_TIME];
    const char *folds = given[EVALUATION_FOLDS];
    if (!folds) return EVALUATION_DEFAULT_FOLDS;
    vs_read_text(pool->context, folds, strlen(folds), NULL, &how);
  }
  int64_t folds = 0;
  if (vs_value_integer(&how, &folds) && folds >= 2) return (uint64_t)folds;
  vs_fail(pool->context,
          "folds is %s; pass a whole number from 2, or options such as 'folds=5, group=customer'",
          vs_quote(pool->context, &how).text);
  return 0;
}

static void evaluation_by_folds(evaluation *job, vs_cursor *cursor, vs_scores *scores) {
  vs_value how;
  vs_examples table;
  evaluation_key *group = &job->keys[EVALUATION_GROUP], *time = &job->keys[EVALUATION_TIME];
  vs_read_sql(cursor->connection, cursor->arguments[2], &how);
  uint64_t folds = evaluation_read_how(job, &cursor->pool, how);
  if (vs_model_classes(cursor->model)) vs_examples_begin(&cursor->pool, 1, false, &job->labels);
  if (!folds || !evaluation_read_table(job, &table)) return;
  vs_target classes;
  if (job->labels.count) {
    if (!vs_classes_read(&job->labels, NULL, job->reader.source.header.names[job->reader.label],
                         &classes))
      return;
    table.positive = vs_class_sides(&cursor->pool, &table, &classes);
    if (!table.positive) return;
  }
  vs_validation validation = {.examples = &table,
                              .classes = job->labels.count ? &classes : NULL,
                              .folds = folds,
                              .groups = group->name ? &group->values : NULL,
                              .times = time->name ? &time->values : NULL,
                              .group_name = group->name,
                              .time_name = time->name,
                              .related = job->follower ? &job->follower->graph : NULL};
  vs_cross_validate(job->reader.model, &validation, scores);
}

static void evaluation_open(vs_cursor *cursor) {
  vs_scores *scores = cursor->state = VS_NEW(&cursor->pool, vs_scores, 1);
  evaluation job = {0};
  sqlite3_value *how = cursor->arguments[2];
  const bool ranks = cursor->used >> VS_AUC & 1;
  if (scores && vs_scores_begin(&cursor->pool, cursor->model, ranks, scores) &&
      vs_model_source_open(cursor, NULL, &job.reader) &&
      vs_model_source_need_label(&job.reader, true)) {
    /* A hypothesis that was given has seen no row, and is the same in every fold. */
    if (how && sqlite3_value_type(how) != SQLITE_NULL && !cursor->model->family->is_given)
      evaluation_by_folds(&job, cursor, scores);
    else
      evaluation_as_it_is(&job, ranks ? VS_FOR_VOTE : VS_FOR_VERDICT, &cursor->row_pool, scores);
  }
  vs_source_close(&job.reader.source);
}

static bool evaluation_next(vs_cursor *cursor) {
  return cursor->position == 1;
}

static void evaluation_column(vs_cursor *cursor, sqlite3_context *result, int column) {
  if (column > VS_AUC) {
    vs_buffer text = vs_buffer_in(&cursor->row_pool);
    vs_json_confusion(&text, cursor->state);
    vs_result_json(result, &text);
    return;
  }
  double metric = vs_metric_of(cursor->state, (vs_metric)column);
  if (column <= VS_TRUE_NEGATIVES && !isnan(metric)) {
    vs_value count = vs_real(metric);
    vs_result_value(result, &count);
  } else {
    sqlite3_result_double(result, metric); /* NaN becomes NULL */
  }
}

int vs_register_evaluate(vs_connection *connection) {
  static const vs_table_function function = {
      "vs_evaluate",
      "true_positives, false_positives, false_negatives, true_negatives, accuracy, precision, "
      "recall, f1, decided, decided_accuracy, baseline, auc, confusion",
      {"model", "source", "how"},
      2,
      .takes_source = true,
      .open = evaluation_open,
      .seek = vs_cursor_rewind,
      .next = evaluation_next,
      .column = evaluation_column};
  return vs_register_table_functions(connection, &function, 1);
}
