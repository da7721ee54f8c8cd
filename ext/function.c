#include "function.h"

/* SQLITE_RESULT_SUBTYPE, which SQLite asks for from 3.45 on, and ignores before. */
#define FUNCTION_RESULT_SUBTYPE 0x1000000

typedef struct {
  const vs_function *function;
  vs_connection *connection;
} function_binding;

VS_INLINE const vs_function *function_enter(sqlite3_context *result, int count,
                                            sqlite3_value **arguments, vs_call *call) {
  const function_binding *binding = sqlite3_user_data(result);
  vs_connection *connection = binding->connection;
  *call = (vs_call){connection, &connection->context, &connection->scratch, result,
                    arguments,  (size_t)count};
  return binding->function;
}

VS_INLINE bool function_count_fits(const vs_function *function, const vs_call *call) {
  int count = (int)call->count;
  return (count >= function->least && count <= function->most) ||
         vs_fail(call->context, "got %d argument%s; call it as %s(%s)", count,
                 count == 1 ? "" : "s", function->name, function->parameters);
}

static void function_run(sqlite3_context *result, int count, sqlite3_value **arguments) {
  vs_call call;
  const vs_function *function = function_enter(result, count, arguments, &call);
  if (function_count_fits(function, &call)) function->run(&call);
  vs_leave_function(call.connection, function->name, result);
}

static void function_step(sqlite3_context *result, int count, sqlite3_value **arguments) {
  vs_call call;
  const vs_function *function = function_enter(result, count, arguments, &call);
  vs_group *group = sqlite3_aggregate_context(result, sizeof *group);
  if (VS_RARELY(!group)) {
    sqlite3_result_error_nomem(result);
    return;
  }
  group->pool.context = call.context;
  if (!group->failed && function_count_fits(function, &call)) function->step(&call, group);
  group->failed |= !vs_ok(call.context);
  vs_leave_function(call.connection, function->name, result);
}

static void function_value(sqlite3_context *result) {
  vs_call call;
  const vs_function *function = function_enter(result, 0, NULL, &call);
  vs_group *group = sqlite3_aggregate_context(result, 0);
  /* A group is also finished when its statement is torn down, perhaps by a function that is
  ** failing; that error is not ours to report. */
  if (!group || group->failed || !group->state || !vs_ok(call.context)) return;
  function->finish(&call, group);
  group->failed = !vs_ok(call.context);
  vs_leave_function(call.connection, function->name, result);
}

static void function_final(sqlite3_context *result) {
  function_value(result);
  vs_group *group = sqlite3_aggregate_context(result, 0);
  if (group) vs_pool_clear(&group->pool);
}

static void function_inverse(sqlite3_context *result, int count, sqlite3_value **arguments) {
  vs_call call;
  const vs_function *function = function_enter(result, count, arguments, &call);
  vs_group *group = sqlite3_aggregate_context(result, 0);
  if (group) group->failed = true;
  vs_fail(call.context, "an example cannot be taken back as the window frame moves; start the "
                        "frame at UNBOUNDED PRECEDING, or keep the rows in a vs table");
  vs_leave_function(call.connection, function->name, result);
}

static void function_unbind(void *pointer) {
  function_binding *binding = pointer;
  vs_connection_release(binding->connection);
  sqlite3_free(binding);
}

static int function_register(vs_connection *connection, const vs_function *function) {
  function_binding *binding = sqlite3_malloc(sizeof *binding);
  if (!binding) return SQLITE_NOMEM;
  *binding = (function_binding){function, connection};
  connection->references++;
  int flags = SQLITE_UTF8 | (function->takes_source ? SQLITE_DIRECTONLY
                                                    : SQLITE_DETERMINISTIC | SQLITE_INNOCUOUS);
  if (function->gives_json) flags |= FUNCTION_RESULT_SUBTYPE;
  /* Taking any count lets us say which ones are right. */
  int count = function->overloaded ? function->least : -1;
  if (function->run)
    return sqlite3_create_function_v2(connection->db, function->name, count, flags, binding,
                                      function_run, NULL, NULL, function_unbind);
  return sqlite3_create_window_function(
      connection->db, function->name, count, flags, binding, function_step, function_final,
      function->window ? function_value : NULL, function->window ? function_inverse : NULL,
      function_unbind);
}

int vs_register_functions(vs_connection *connection, const vs_function *functions, size_t count) {
  int code = SQLITE_OK;
  for (size_t i = 0; i < count && code == SQLITE_OK; i++)
    code = function_register(connection, &functions[i]);
  return code;
}
