/* The plumbing of scalar and aggregate functions: registration, argument counts, the state of a
** group, and error reporting. */
#ifndef VS_EXT_FUNCTION_H
#define VS_EXT_FUNCTION_H

#include "values.h"

#define VS_ANY_COUNT INT32_MAX

typedef struct {
  vs_connection *connection;
  vs_context *context;
  vs_pool *scratch; /* the connection's */
  sqlite3_context *result;
  sqlite3_value **arguments;
  size_t count;
} vs_call;

/* An aggregate's state. It starts zeroed, and the plumbing clears its pool. */
typedef struct {
  vs_pool pool;
  void *state;
  bool failed;
} vs_group;

typedef struct {
  const char *name;
  const char *parameters; /* for messages: "model [, form]" */
  int least, most;
  bool takes_source; /* so it is direct-only, rather than deterministic and innocuous */
  bool overloaded;   /* another function has its name, and takes every other count */
  bool window, gives_json;
  /* A scalar has run(). An aggregate has step() and finish(), which is called only if there were
  ** rows and all went well. In a window it is called after each row, and more rows follow. */
  void (*run)(vs_call *call);
  void (*step)(vs_call *call, vs_group *group);
  void (*finish)(vs_call *call, vs_group *group);
} vs_function;

/* The specifications must be static. */
int vs_register_functions(vs_connection *connection, const vs_function *functions, size_t count);

/* A scalar's first argument, as vs_read_model() gives it. */
VS_INLINE vs_model *vs_call_model(vs_call *call) {
  return vs_read_model(call->connection, call->arguments[0], call->result);
}

#endif
