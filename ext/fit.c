/* vs_fit. */
#include "function.h"
#include "model/fit_source.h"
#include "register.h"
#include "source/source.h"

static bool fit_read_request(vs_call *call, vs_source *source, vs_fit_request *request) {
  const char *label = vs_read_sql_string(call->connection, call->arguments[1], "the label column");
  if (!label) return false;
  *request = (vs_fit_request){.header = source->header, .positive = vs_missing()};
  request->label = vs_source_require(source, label, "which is given as the label");
  if (request->label == SIZE_MAX) return false;
  if (call->count > 2) vs_read_sql(call->connection, call->arguments[2], &request->positive);
  if (call->count > 3 && sqlite3_value_type(call->arguments[3]) != SQLITE_NULL) {
    const char *text = vs_read_sql_string(call->connection, call->arguments[3], "the declaration");
    size_t size = (size_t)sqlite3_value_bytes(call->arguments[3]);
    if (!text || !vs_declaration_parse(source->pool, text, size, VS_AS_TYPED, &request->given))
      return false;
  }
  request->hints = vs_source_hints(source);
  return request->hints != NULL;
}

/* SQLite drops what is noted on an argument unless that is constant. So a call whose arguments all
** keep their notes fits once in a statement, as an uncorrelated subquery would. */
static void fit_remember(vs_call *call, const vs_buffer *blob) {
  vs_model *model = vs_cache_get(&call->connection->cache, call->context, blob->bytes, blob->size);
  for (size_t i = 0; model && i < call->count; i++)
    sqlite3_set_auxdata(call->result, (int)i, vs_model_retain(model), vs_model_release);
}

static vs_model *fit_recall(vs_call *call) {
  vs_model *model = NULL;
  for (size_t i = 0; i < call->count; i++)
    if (!(model = sqlite3_get_auxdata(call->result, (int)i))) break;
  return model;
}

static void fit_from_source(vs_call *call, vs_source *source) {
  vs_fit_request request;
  if (!fit_read_request(call, source, &request)) return;
  vs_source_fit *fit = vs_fit_begin(source->pool, &request, source->needed);
  if (!fit || !vs_source_seek(source, NULL)) return;
  while (vs_source_next(source))
    if (!vs_fit_add(fit, source->row)) vs_source_blame_row(source);
  vs_buffer blob = vs_buffer_in(source->pool);
  if (!vs_ok(call->context) || !vs_fit_finish(fit, &blob)) return;
  vs_result_blob(call->result, &blob);
  fit_remember(call, &blob);
}

static void fit_run(vs_call *call) {
  vs_model *known = fit_recall(call);
  if (known) {
    vs_result_model(call->result, known);
    return;
  }
  vs_pool pool = vs_pool_for(call->context);
  vs_source source;
  if (vs_source_open(call->connection, &pool, call->arguments[0], NULL, &source))
    fit_from_source(call, &source);
  vs_source_close(&source);
  vs_pool_clear(&pool);
}

int vs_register_fit(vs_connection *connection) {
  static const vs_function function = {"vs_fit",
                                       "source, label_column [, positive [, declaration]]",
                                       2,
                                       4,
                                       .takes_source = true,
                                       .run = fit_run};
  return vs_register_functions(connection, &function, 1);
}
