#include "source/explore.h"

#include "data/related/choose.h"
#include "render/text/notes.h"
#include "source/follow.h"

static bool explore_is_given(sqlite3_value *argument) {
  return argument && sqlite3_value_type(argument) != SQLITE_NULL;
}

static bool explore_read_request(vs_source *source, const vs_exploration *exploration,
                                 vs_request *request) {
  vs_connection *connection = source->connection;
  *request = (vs_request){exploration->targets,
                          exploration->with_ids,
                          source->header,
                          .label_place = SIZE_MAX,
                          .positive = vs_missing(),
                          .keeps_all = exploration->keeps_all,
                          .sampling = exploration->sampling};
  if (explore_is_given(exploration->label) || !(exploration->targets & VS_TARGET_NONE)) {
    const char *label = exploration->measured ? exploration->measured
                                              : vs_read_sql_string(connection, exploration->label,
                                                                   "the label column");
    if (!label) return false;
    request->label_place = vs_label_parse(source->pool, &source->header, label, &request->label);
    if (request->label_place == SIZE_MAX && vs_ok(&connection->context))
      vs_source_require(source, request->label.column,
                        exploration->measured ? "which the measure names"
                                              : "which is given as the label");
  }
  if (exploration->positive) vs_read_sql(connection, exploration->positive, &request->positive);
  if (explore_is_given(exploration->declaration) && vs_ok(&connection->context)) {
    const char *text = vs_read_sql_string(connection, exploration->declaration, "the declaration");
    size_t size = (size_t)sqlite3_value_bytes(exploration->declaration);
    if (text) vs_declaration_parse(source->pool, text, size, VS_AS_TYPED, &request->given);
  }
  if (request->given.options[VS_OPTION_FOLLOW].given && !exploration->takes_estimates)
    request->sampling = VS_KEEP_ALL_ROWS;
  if (vs_ok(&connection->context)) request->hints = vs_source_hints(source);
  return request->hints != NULL;
}

/* Where the rows go: to a loader the first time, and to a taker when they are read again. */
typedef struct {
  vs_loader *loader;
  vs_follower *follower;
  vs_row_taker *take;
  void *detail;
  const vs_request *request; /* the loader's */
} explore_sink;

VS_INLINE void explore_pass_on(const explore_sink *sink, vs_source *source, const vs_value *row,
                               bool second) {
  bool taken = sink->loader ? vs_loader_add(sink->loader, row, &source->id)
                            : sink->take(sink->detail, row, second);
  if (!taken || (sink->follower && !vs_follow_keep(sink->follower, source)))
    vs_source_blame_row(source);
}

/* Adds the rows of a second source, whose columns are matched with the first's by name. */
static bool explore_append(const vs_source *first, vs_source *second, const explore_sink *sink) {
  vs_follower *follower = sink->follower;
  const size_t width = first->header.width;
  size_t *places = VS_NEW(first->pool, size_t, width);
  vs_value *row = VS_NEW(first->pool, vs_value, width);
  for (size_t c = 0; c < width && vs_work(first->pool->context, 10 * width); c++) {
    row[c] = vs_missing();
    if (!first->needed[c]) continue;
    places[c] = vs_header_find(&second->header, first->header.names[c]);
    if (places[c] == SIZE_MAX)
      return vs_fail(first->pool->context,
                     "the second source has no column %.100s, which the first has; select the same "
                     "columns from both",
                     first->header.names[c]);
    second->needed[places[c]] = true;
  }
  if (follower && vs_ok(first->pool->context))
    vs_example_reader_open(second, follower->reader.examples, &follower->reader);
  if (!vs_ok(first->pool->context) || !vs_source_seek(second, NULL)) return false;
  if (sink->loader) vs_loader_next_source(sink->loader);
  while (vs_source_next(second)) {
    for (size_t c = 0; c < width; c++)
      if (first->needed[c]) row[c] = second->row[places[c]];
    explore_pass_on(sink, second, row, true);
  }
  return vs_ok(first->pool->context);
}

/* The label's place among the needed columns if it may hold classes, and else SIZE_MAX. */
static size_t explore_class_field(const vs_source *source, const vs_request *request) {
  if (!(request->targets & VS_TARGET_CLASSES) || request->positive.type ||
      request->label.comparison)
    return SIZE_MAX;
  for (size_t i = 0; i < source->reading_count; i++)
    if (source->reading[i] == request->label_place) return i;
  return SIZE_MAX;
}

static bool explore_scan(vs_source *source, sqlite3_value *second_source,
                         const explore_sink *sink) {
  if (!vs_ok(source->pool->context) || !vs_source_seek(source, NULL)) return false;
  const size_t class_field = sink->loader ? explore_class_field(source, sink->request) : SIZE_MAX;
  while (vs_source_next(source)) {
    if (class_field != SIZE_MAX &&
        source->row[sink->request->label_place].stored & VS_STORED_NUMERAL)
      vs_loader_add_numeral(sink->loader, vs_field_verbatim(vs_source_field(source, class_field)));
    explore_pass_on(sink, source, source->row, false);
  }
  if (second_source && vs_ok(source->pool->context)) {
    vs_source second;
    if (vs_source_open(source->connection, source->pool, second_source, NULL, &second))
      explore_append(source, &second, sink);
    vs_source_close(&second);
  }
  return vs_ok(source->pool->context);
}

typedef struct {
  vs_rereader base;
  vs_source source; /* closed */
  sqlite3_value *second_source;
} explore_rereader;

static void explore_reread(const vs_rereader *self, const bool *needed, vs_row_taker *take,
                           void *detail) {
  const explore_rereader *rereader = (const explore_rereader *)self;
  vs_source source = rereader->source;
  for (size_t c = 0; c < source.header.width; c++) {
    source.needed[c] = needed[c];
    source.row[c] = vs_missing();
  }
  explore_scan(&source, rereader->second_source, &(explore_sink){.take = take, .detail = detail});
  vs_source_close(&source);
}

static bool explore_add_related(vs_follower *follower, vs_problem *problem) {
  vs_notes *notes = &problem->provenance.notes;
  const vs_notes *found = &follower->graph.notes;
  if (!vs_follow_finish(follower, problem->places, problem->examples.count)) return false;
  for (size_t i = 0; i < found->count; i++)
    vs_notes_add(problem->examples.pool, notes, found->items[i]);
  /* Without a measure, what is to be explained of two sources is which one a row came from. */
  vs_target target = problem->target;
  if (problem->first_count && !target.answers) {
    target = (vs_target){VS_TARGET_BINARY,
                         VS_NEW(problem->examples.pool, double, problem->examples.count)};
    for (size_t row = 0; target.answers && row < problem->first_count; row++)
      target.answers[row] = 1;
  }
  return vs_add_related_features(&follower->graph, &target, &problem->declaration,
                                 &problem->examples, notes);
}

static bool explore_load(vs_source *source, const vs_exploration *exploration,
                         vs_problem *problem) {
  vs_request request;
  if (!explore_read_request(source, exploration, &request)) return false;
  vs_loader *loader = vs_loader_new(source->pool, &request, source->needed);
  vs_follower *follower =
      loader && request.given.options[VS_OPTION_FOLLOW].given
          ? vs_follow_open(source, &request.given, request.label.column, request.hints)
          : NULL;
  if (!loader ||
      !explore_scan(source, exploration->second_source,
                    &(explore_sink){loader, follower, .request = &request}) ||
      !vs_loader_finish(loader, problem))
    return false;
  if (follower) return explore_add_related(follower, problem);
  vs_source_close(source);
  const explore_rereader rereader = {{explore_reread}, *source, exploration->second_source};
  problem->rereader = vs_copy(source->pool, &rereader, sizeof rereader);
  return problem->rereader != NULL;
}

static bool explore_refuse_no_columns(vs_pool *pool, const vs_notes *notes) {
  const vs_note *first = NULL;
  size_t count = 0;
  for (size_t i = 0; i < notes->count; i++)
    if (vs_role_of_note(&notes->items[i]) == VS_LEFT_OUT && !count++) first = &notes->items[i];
  if (!first)
    return vs_fail(pool->context,
                   "the source has no column to learn from besides the label; add some");
  vs_buffer reason = vs_buffer_in(pool);
  vs_say_note(&reason, first);
  return vs_fail(pool->context,
                 "no column is left to learn from: %.100s is left out because %s%s. To learn from "
                 "a column all the same, name it in the declaration",
                 first->column, vs_buffer_text(&reason),
                 count > 1 ? ", and the others are left out too" : "");
}

bool vs_source_explore(vs_connection *connection, vs_pool *pool, const vs_exploration *exploration,
                       vs_problem *problem) {
  vs_source source;
  bool loaded = vs_source_open(connection, pool, exploration->source, NULL, &source) &&
                explore_load(&source, exploration, problem);
  vs_source_close(&source);
  return loaded && (problem->examples.width || exploration->allows_no_columns ||
                    explore_refuse_no_columns(pool, &problem->provenance.notes));
}
