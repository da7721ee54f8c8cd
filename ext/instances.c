/* Functions that build arguments: vs_row, vs_objects and vs_scene make one SQL value of an
 *instance,
 ** and vs_tree makes a declaration's tree of a table. */
#include "function.h"
#include "language/hierarchy.h"
#include "register.h"

VS_INLINE void instance_pack_argument(vs_call *call, vs_buffer *packed, size_t argument) {
  vs_value value;
  vs_read_sql(call->connection, call->arguments[argument], &value);
  vs_pack_value(packed, &value);
}

/* A name, and a key that names which differ only by case share. */
typedef struct {
  const char *text;
  uint64_t key;
} instance_name;

VS_INLINE instance_name instance_name_of(const vs_value *name) {
  size_t tail = VS_MIN(name->size, 8);
  uint64_t bytes = tail ? vs_load_short(name->text + name->size - tail, tail) : 0;
  return (instance_name){name->text, bytes | 0x2020202020202020U};
}

static void instance_row(vs_call *call) {
  if (call->count % 2) {
    vs_fail(call->context, "a name has no value; call it as vs_row(name, value, ...)");
    return;
  }
  vs_buffer packed = vs_buffer_in(call->scratch);
  instance_name *names = VS_NEW(call->scratch, instance_name, call->count / 2);
  vs_pack_begin(&packed, VS_ROW, 2);
  for (size_t i = 0; i < call->count / 2 && vs_ok(call->context); i++) {
    const char *name = vs_read_sql_string(call->connection, call->arguments[2 * i], "a name");
    if (!name) return;
    vs_value text = vs_text(name, strlen(name));
    names[i] = instance_name_of(&text);
    for (size_t j = 0; j < i; j++)
      if (names[j].key == names[i].key && vs_same_name(names[j].text, name))
        vs_fail(call->context, "%.100s is named twice; give each column once", name);
    vs_pack_value(&packed, &text);
    instance_pack_argument(call, &packed, 2 * i + 1);
  }
  vs_result_blob(call->result, &packed);
}

static void instance_step(vs_call *call, vs_group *group, vs_structure structure) {
  vs_buffer *packed = group->state;
  if (!packed) {
    group->state = packed = VS_NEW(&group->pool, vs_buffer, 1);
    if (!packed) return;
    *packed = vs_buffer_in(&group->pool);
    vs_pack_begin(packed, structure, call->count);
  }
  for (size_t i = 0; i < call->count; i++) instance_pack_argument(call, packed, i);
  if (packed->size > VS_MAX_OUTPUT_BYTES)
    vs_fail(call->context, "one instance would pass the limit of 64 MiB; GROUP BY the column "
                           "that tells the instances apart");
}

static void instance_objects_step(vs_call *call, vs_group *group) {
  instance_step(call, group, VS_OBJECT_SET);
}

static void instance_scene_step(vs_call *call, vs_group *group) {
  instance_step(call, group, VS_SCENE);
}

static void instance_finish(vs_call *call, vs_group *group) {
  vs_result_blob(call->result, group->state);
}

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

int vs_register_instances(vs_connection *connection) {
  static const vs_function functions[] = {
      {"vs_row", "name, value, ...", 0, VS_ANY_COUNT, .run = instance_row},
      {"vs_objects", "value, ...", 1, VS_MAX_COLUMNS, .step = instance_objects_step,
       .finish = instance_finish},
      {"vs_scene", "subject, relation, object", 3, 3, .step = instance_scene_step,
       .finish = instance_finish},
      {"vs_tree", "child, parent", 2, 2, .step = tree_step, .finish = tree_finish},
  };
  return vs_register_functions(connection, functions, VS_COUNT(functions));
}
