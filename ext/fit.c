/* vs_fit. */
#include "model/fit.h"
#include "function.h"
#include "register.h"
#include "source/explore.h"

/* SQLite drops what is noted on an argument unless that is constant. So a call whose arguments all
** keep their notes fits once in a statement, as an uncorrelated subquery would. */
static void fit_remember(vs_call *call, const vs_buffer *blob) {
  vs_model *model = vs_cache_get(&call->connection->cache, call->context, blob->bytes, blob->size);
  for (size_t i = 0; model && i < call->count; i++)
    sqlite3_set_auxdata(call->result, (int)i, vs_model_retain(model), vs_model_release);
}

static vs_model *fit_recall(vs_call *call) {
  vs_model *model = NULL;
  for (size_t i = 0; i < call->count; i++) {
    model = sqlite3_get_auxdata(call->result, (int)i);
    if (!model) break;
  }
  return model;
}

static void fit_run(vs_call *call) {
  vs_model *known = fit_recall(call);
  if (known) {
    vs_result_model(call->result, known);
    return;
  }
  vs_pool pool = vs_pool_for(call->context);
  vs_exploration exploration = {call->arguments[0],
                                call->arguments[1],
                                call->count > 2 ? call->arguments[2] : NULL,
                                call->count > 3 ? call->arguments[3] : NULL,
                                VS_TARGET_BINARY | VS_TARGET_CLASSES,
                                .sampling = VS_SAMPLE_BY_LABEL,
                                .takes_estimates = true};
  vs_problem problem;
  vs_buffer blob = vs_buffer_in(&pool);
  if (vs_source_explore(call->connection, &pool, &exploration, &problem) &&
      vs_fit_problem(&problem, &blob) &&
      vs_model_fits(call->context, blob.size, vs_longest_model(call->connection))) {
    vs_result_blob(call->result, &blob);
    fit_remember(call, &blob);
  }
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
