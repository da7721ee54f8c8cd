/* vs_ask.
**
** A source's undecided rows wait in a heap. A vote can cost far more than a bound on it, so a row
** gets its true vote only once it reaches the top, and LIMIT 1 needs few of them. */
#include "register.h"
#include "render/text/json.h"
#include "source/model.h"
#include "source/rows.h"

typedef struct {
  double vote;
  bool counted; /* else `vote` is the nearest to a half that it may be */
  size_t kept;  /* the row, among those that are kept */
} ask_candidate;

/* Either generated questions or picked rows. */
typedef struct {
  vs_question *questions;
  vs_model_source reader;
  vs_source_rows rows; /* the undecided ones */
  /* The first `waiting` are the heap. The rest have left it, and are in order from the end. */
  ask_candidate *picks;
  size_t count, capacity, waiting;
  bool by_id;
  size_t current; /* the question, or the row among those that are kept */
  double vote;
} ask_scan;

static void ask_scan_generate(vs_cursor *cursor, ask_scan *scan) {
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
static bool ask_scan_goes_before(const ask_candidate *a, const ask_candidate *b) {
  /* Unlike the distance from a half, this keeps tiny votes apart. */
  double left = VS_MIN(a->vote, 1 - a->vote), right = VS_MIN(b->vote, 1 - b->vote);
  if (left != right) return left > right;
  return a->counted != b->counted ? a->counted : a->kept < b->kept;
}

static void ask_sift_down(ask_scan *scan, size_t at) {
  ask_candidate *picks = scan->picks, sinking = picks[at];
  for (size_t child; (child = 2 * at + 1) < scan->waiting; at = child) {
    child += child + 1 < scan->waiting && ask_scan_goes_before(&picks[child + 1], &picks[child]);
    if (!ask_scan_goes_before(&picks[child], &sinking)) break;
    picks[at] = picks[child];
  }
  picks[at] = sinking;
}

static void ask_scan_consider(vs_cursor *cursor, ask_scan *scan) {
  vs_model *model = cursor->model;
  const vs_instance *instance = &scan->reader.instance;
  if (!vs_model_source_bind(&scan->reader, VS_FOR_VERDICT, &cursor->row_pool) ||
      model->family->predictor.covers(model->learnt, instance) != VS_UNDECIDED ||
      !VS_RESERVE(&cursor->pool, scan->picks, scan->capacity, scan->count + 1) ||
      !vs_rows_keep(&scan->rows))
    return;
  const vs_family *family = model->family;
  bool bounded = family->space && family->space->vote_bound;
  double vote =
      (bounded ? family->space->vote_bound : family->predictor.vote)(model->learnt, instance);
  scan->picks[scan->count] =
      (ask_candidate){bounded ? VS_MIN(vote, 0.5) : vote, !bounded, scan->count};
  scan->count++;
}

static void ask_scan_pick_rows(vs_cursor *cursor, ask_scan *scan) {
  enum { INSTANCE_IS_USED = 1 << 1 };
  vs_model_source *reader = &scan->reader;
  scan->rows.source = &reader->source;
  if (!vs_model_source_open(cursor, cursor->arguments[2], reader)) return;
  for (size_t c = 0; cursor->used & INSTANCE_IS_USED && c < reader->instance.count; c++)
    vs_model_source_need(reader, c, NULL);
  if (!vs_model_source_need_for(reader, VS_FOR_VERDICT) || !vs_source_seek(&reader->source, NULL))
    return;
  while (vs_source_next(&reader->source)) {
    ask_scan_consider(cursor, scan);
    if (cursor->row_pool.used) vs_pool_reset(&cursor->row_pool);
  }
  scan->rows.complete = true;
  scan->waiting = scan->count;
  for (size_t at = scan->count / 2; at-- && vs_work(cursor->pool.context, 20);)
    ask_sift_down(scan, at);
}

static void ask_scan_open(vs_cursor *cursor) {
  ask_scan *scan = cursor->state = VS_NEW(&cursor->pool, ask_scan, 1);
  if (!scan) return;
  if (cursor->arguments[1])
    ask_scan_pick_rows(cursor, scan);
  else
    ask_scan_generate(cursor, scan);
  vs_source_close(&scan->reader.source);
}

static void ask_scan_seek(vs_cursor *cursor, sqlite3_value *id) {
  ask_scan *scan = cursor->state;
  scan->by_id = id != NULL;
  if (cursor->arguments[1]) vs_rows_seek(&scan->rows, id);
}

/* The vote of the source's current row. */
static double ask_scan_count_vote(vs_cursor *cursor, ask_scan *scan) {
  vs_model *model = cursor->model;
  if (!vs_model_source_bind(&scan->reader, VS_FOR_VERDICT, &cursor->row_pool)) return 0;
  return model->family->predictor.vote(model->learnt, &scan->reader.instance);
}

/* Moves the best of the waiting rows to just behind the heap. */
static void ask_scan_pop(vs_cursor *cursor, ask_scan *scan) {
  ask_candidate *top = scan->picks;
  while (!top->counted && vs_work(cursor->pool.context, 300)) {
    vs_rows_recall(&scan->rows, top->kept);
    *top = (ask_candidate){ask_scan_count_vote(cursor, scan), true, top->kept};
    ask_sift_down(scan, 0);
  }
  ask_candidate best = *top;
  *top = scan->picks[--scan->waiting];
  scan->picks[scan->waiting] = best;
  ask_sift_down(scan, 0);
}

static bool ask_scan_next(vs_cursor *cursor) {
  ask_scan *scan = cursor->state;
  size_t position = (size_t)cursor->position;
  if (position > scan->count || !vs_work(cursor->pool.context, 300)) return false;
  if (scan->questions) {
    scan->current = position - 1;
    scan->vote = scan->questions[scan->current].vote;
  } else if (scan->by_id) {
    if (!vs_rows_next(&scan->rows)) return false;
    scan->current = scan->rows.current;
    scan->vote = ask_scan_count_vote(cursor, scan);
  } else {
    if (scan->count - position < scan->waiting) ask_scan_pop(cursor, scan);
    const ask_candidate *pick = &scan->picks[scan->count - position];
    vs_rows_recall(&scan->rows, scan->current = pick->kept);
    scan->vote = pick->vote;
  }
  return true;
}

static int64_t ask_scan_rowid(vs_cursor *cursor) {
  return (int64_t)((ask_scan *)cursor->state)->current + 1;
}

static void ask_scan_column(vs_cursor *cursor, sqlite3_context *result, int column) {
  enum { ID, INSTANCE, VOTE };
  const ask_scan *scan = cursor->state;
  if (column == VOTE) {
    sqlite3_result_double(result, scan->vote);
  } else if (column == ID) {
    vs_value id = scan->picks ? scan->reader.source.id : vs_integer(cursor->position);
    vs_result_value(result, &id);
  } else if (scan->picks) {
    vs_rows_result_json(&scan->rows, &cursor->row_pool, result);
  } else {
    vs_buffer text = vs_buffer_in(&cursor->row_pool);
    vs_json_instance(&text, &cursor->model->schema, cursor->model->family->structure,
                     &scan->questions[scan->current].instance);
    vs_result_json(result, &text);
  }
}

int vs_register_ask(vs_connection *connection) {
  static const vs_table_function function = {"vs_ask",
                                             "id NUMERIC, instance, vote",
                                             {"model", "source", "key"},
                                             1,
                                             .takes_source = true,
                                             .open = ask_scan_open,
                                             .seek = ask_scan_seek,
                                             .next = ask_scan_next,
                                             .rowid = ask_scan_rowid,
                                             .column = ask_scan_column};
  return vs_register_table_functions(connection, &function, 1);
}
