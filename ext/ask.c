/* vs_ask.
**
** A source's undecided rows wait in a heap. A vote can cost far more than a bound on it, so a row
** gets its true vote only once it reaches the top, and LIMIT 1 needs few of them. */
#include "register.h"
#include "render/text/json.h"
#include "source/model.h"

typedef struct {
  double vote;
  bool counted; /* else `vote` is the nearest to a half that it may be */
  size_t kept;  /* the row, among those that the source has put aside */
} asking_pick;

/* Either generated questions or picked rows. */
typedef struct {
  vs_question *questions;
  vs_model_source reader;
  asking_pick *picks; /* the heap; its top is the current row */
  size_t count, capacity;
} asking;

static void asking_generate(vs_cursor *cursor, asking *scan) {
  vs_model *model = cursor->model;
  if (!model->family->space)
    vs_fail(cursor->pool.context, "a model of the %s family cannot make up questions; %s",
            model->family->name,
            model->family->structure == VS_ROW ? "pass a source to pick rows from"
                                               : "ask about those for which vs_covers is NULL");
  else if (vs_model_usable(model))
    scan->questions = model->family->space->ask(model->learnt, &cursor->pool, &scan->count);
}

/* The nearer a vote is to a half, the more hypotheses either answer rules out. */
static bool asking_goes_before(const asking_pick *a, const asking_pick *b) {
  /* Unlike the distance from a half, this keeps tiny votes apart. */
  double left = VS_MIN(a->vote, 1 - a->vote), right = VS_MIN(b->vote, 1 - b->vote);
  if (left != right) return left > right;
  return a->counted != b->counted ? a->counted : a->kept < b->kept;
}

static void asking_sink(asking *scan, size_t at) {
  asking_pick *picks = scan->picks, sinking = picks[at];
  for (size_t child; (child = 2 * at + 1) < scan->count; at = child) {
    child += child + 1 < scan->count && asking_goes_before(&picks[child + 1], &picks[child]);
    if (!asking_goes_before(&picks[child], &sinking)) break;
    picks[at] = picks[child];
  }
  picks[at] = sinking;
}

static void asking_consider(vs_cursor *cursor, asking *scan) {
  vs_model *model = cursor->model;
  const vs_instance *instance = &scan->reader.instance;
  if (!vs_model_source_arrange(&scan->reader, VS_FOR_VERDICT, &cursor->row_pool) ||
      model->family->predictor.covers(model->learnt, instance) != VS_UNDECIDED ||
      !VS_RESERVE(&cursor->pool, scan->picks, scan->capacity, scan->count + 1) ||
      !vs_source_keep(&scan->reader.source))
    return;
  const vs_family *family = model->family;
  bool bounded = family->space && family->space->vote_bound;
  double vote =
      (bounded ? family->space->vote_bound : family->predictor.vote)(model->learnt, instance);
  scan->picks[scan->count] =
      (asking_pick){bounded ? VS_MIN(vote, 0.5) : vote, !bounded, scan->count};
  scan->count++;
}

static void asking_pick_rows(vs_cursor *cursor, asking *scan) {
  enum { INSTANCE_IS_USED = 1 << 1 };
  vs_model_source *reader = &scan->reader;
  if (!vs_model_source_open(cursor, cursor->arguments[2], reader)) return;
  for (size_t c = 0; cursor->used & INSTANCE_IS_USED && c < reader->instance.count; c++)
    vs_model_source_need(reader, c, NULL);
  if (!vs_model_source_need_for(reader, VS_FOR_VERDICT) || !vs_source_seek(&reader->source, NULL))
    return;
  while (vs_source_next(&reader->source)) {
    asking_consider(cursor, scan);
    if (cursor->row_pool.used) vs_pool_reset(&cursor->row_pool);
  }
  for (size_t at = scan->count / 2; at-- && vs_work(cursor->pool.context, 20);)
    asking_sink(scan, at);
}

static void asking_open(vs_cursor *cursor) {
  asking *scan = cursor->state = VS_NEW(&cursor->pool, asking, 1);
  if (!scan) return;
  if (cursor->arguments[1])
    asking_pick_rows(cursor, scan);
  else
    asking_generate(cursor, scan);
  vs_source_close(&scan->reader.source);
}

static bool asking_next(vs_cursor *cursor) {
  asking *scan = cursor->state;
  vs_model *model = cursor->model;
  asking_pick *top = scan->picks;
  if (!top) return (size_t)cursor->position <= scan->count;
  if (cursor->position > 1) *top = scan->picks[--scan->count];
  while (scan->count && vs_work(cursor->pool.context, 300)) {
    asking_sink(scan, 0);
    vs_source_recall(&scan->reader.source, top->kept);
    if (top->counted) return true;
    if (!vs_model_source_arrange(&scan->reader, VS_FOR_VERDICT, &cursor->row_pool)) break;
    top->vote = model->family->predictor.vote(model->learnt, &scan->reader.instance);
    top->counted = true;
  }
  return false;
}

static void asking_column(vs_cursor *cursor, sqlite3_context *result, int column) {
  enum { ID, INSTANCE, VOTE };
  const asking *scan = cursor->state;
  size_t at = (size_t)cursor->position - 1;
  if (column == VOTE) {
    sqlite3_result_double(result, scan->picks ? scan->picks->vote : scan->questions[at].vote);
  } else if (column == ID) {
    vs_value id = scan->picks ? scan->reader.source.id : vs_integer(cursor->position);
    vs_result_value(result, &id);
  } else if (scan->picks) {
    vs_source_result_row(&scan->reader.source, &cursor->row_pool, result);
  } else {
    vs_buffer text = vs_buffer_in(&cursor->row_pool);
    vs_json_instance(&text, &cursor->model->schema, cursor->model->family->structure,
                     &scan->questions[at].instance);
    vs_result_text(result, &text);
  }
}

int vs_register_ask(vs_connection *connection) {
  static const vs_table_function function = {"vs_ask",
                                             "id, instance, vote",
                                             {"model", "source", "key"},
                                             1,
                                             .takes_source = true,
                                             .open = asking_open,
                                             .next = asking_next,
                                             .column = asking_column};
  return vs_register_table_functions(connection, &function, 1);
}
