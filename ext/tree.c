/* vs_tree. */
#include "function.h"
#include "language/hierarchy.h"
#include "register.h"

static void tree_step(vs_call *call, vs_group *group) {
  if (!group->state)
    group->state =
        vs_copy(&group->pool, &(vs_hierarchy){.pool = &group->pool}, sizeof(vs_hierarchy));
  vs_value child, parent;
  vs_read_sql(call->connection, call->arguments[0], &child);
  vs_read_sql(call->connection, call->arguments[1], &parent);
  if (vs_ok(call->context)) vs_hierarchy_add(group->state, &child, &parent);
}

static void tree_finish(vs_call *call, vs_group *group) {
  vs_buffer text = vs_buffer_in(call->scratch);
  vs_put_hierarchy(&text, group->state);
  if (text.size) vs_result_text(call->result, &text);
}

int vs_register_tree(vs_connection *connection) {
  static const vs_function function = {"vs_tree", "child, parent",   2,
                                       2,         .step = tree_step, .finish = tree_finish};
  return vs_register_functions(connection, &function, 1);
}
