/* Functions that build arguments: vs_row, vs_objects and vs_scene make one SQL value of an
** instance, and vs_tree makes a declaration's tree of a table. */
#include "function.h"
#include "language/hierarchy.h"
#include "register.h"

/* A row of up to this many bytes is packed on the stack. */
#define INSTANCE_SMALL_ROW 4096

/* The names and values of a row, which stand in the connection's `row`. */
typedef struct {
  size_t count, room;
  uint64_t names; /* a hash of them all */
} instance_pairs;

VS_INLINE void instance_count_pair(instance_pairs *pairs, const vs_value *pair) {
  pairs->count += 2;
  pairs->room += vs_packed_room(&pair[0]) + vs_packed_room(&pair[1]);
  pairs->names = (pairs->names + vs_value_key(pair) + pair->size) * 0x9e3779b97f4a7c15U;
}

static bool instance_refuse_size(vs_call *call) {
  return vs_fail(call->context, "there are more than %u names, the limit; leave some out",
                 (unsigned)VS_COUNT(call->connection->row) / 2);
}

/* Takes in the pairs of another vs_row. That is how a row passes SQLite's limit on arguments. */
static bool instance_splice(vs_call *call, const vs_value *packed, instance_pairs *pairs) {
  vs_value *row = call->connection->row;
  vs_instance inner;
  size_t width;
  if (!vs_unpack(call->scratch, packed, &width, &inner)) return false;
  if (pairs->count + inner.count > VS_COUNT(call->connection->row))
    return instance_refuse_size(call);
  for (size_t i = 0; i < inner.count; i += 2) {
    if (width != 2 || inner.values[i].type != VS_TEXT)
      return vs_fail(call->context, "this vs_row value is damaged; make it again");
    memcpy(&row[pairs->count], &inner.values[i], 2 * sizeof *row);
    instance_count_pair(pairs, &row[pairs->count]);
  }
  return true;
}

VS_INLINE bool instance_gather(vs_call *call, instance_pairs *pairs) {
  vs_connection *connection = call->connection;
  for (sqlite3_value **from = call->arguments, **end = from + call->count; from < end; from++) {
    vs_field name = vs_field_from_sql(call->context, *from);
    if (VS_RARELY(name.type == SQLITE_BLOB)) {
      vs_value blob = vs_field_verbatim(name);
      instance_pairs spliced = *pairs;
      if (vs_packed_structure(&blob) == VS_ROW) {
        if (!instance_splice(call, &blob, &spliced)) return false;
        *pairs = spliced;
        continue;
      }
    }
    if (VS_RARELY(from + 1 == end))
      return vs_fail(call->context, "a name has no value; call it as vs_row(name, value, ...)");
    if (VS_RARELY(pairs->count == VS_COUNT(connection->row))) return instance_refuse_size(call);
    if (VS_RARELY(name.type != SQLITE_TEXT)) {
      name.bytes = vs_read_sql_string(connection, *from, "a name");
      if (!name.bytes) return false;
      name.size = (uint32_t)strlen(name.bytes);
    }
    vs_value *pair = &connection->row[pairs->count];
    vs_read_sql(connection, *++from, &pair[1]);
    pair[0] = vs_text(name.bytes, name.size);
    instance_count_pair(pairs, pair);
  }
  return vs_ok(call->context);
}

/* The names are the same in row after row, so they are compared only when their hash is new. */
VS_INLINE bool instance_names_differ(vs_call *call, instance_pairs pairs) {
  vs_connection *connection = call->connection;
  uint64_t *known =
      &connection->distinct_names[(pairs.names >> 56) % VS_COUNT(connection->distinct_names)];
  const vs_value *row = connection->row;
  for (size_t i = 0; *known != pairs.names && i < pairs.count; i += 2)
    for (size_t j = 0; j < i; j += 2)
      if (vs_same_letters(row[i].text, row[i].size, row[j].text, row[j].size))
        return vs_fail(call->context, "%.*s is named twice; give each column once",
                       (int)VS_MIN(row[i].size, 100U), row[i].text);
  *known = pairs.names;
  return true;
}

static void instance_row(vs_call *call) {
  instance_pairs pairs = {.room = VS_PACKED_HEADER_ROOM};
  if (!instance_gather(call, &pairs) || !instance_names_differ(call, pairs)) return;
  char small[INSTANCE_SMALL_ROW];
  char *start = pairs.room <= sizeof small ? small : vs_resize(call->scratch, NULL, pairs.room, 1);
  if (!start) return;
  char *at = vs_store_packed_header(start, VS_ROW, 2);
  const vs_value *row = call->connection->row;
  for (size_t i = 0; i < pairs.count; i += 2) {
    /* Copies, which the compiler need not read again after each byte that is stored. */
    const vs_value name = vs_text(row[i].text, row[i].size), value = row[i + 1];
    at = vs_store_packed(vs_store_packed(at, &name), &value);
  }
  sqlite3_result_blob64(call->result, start, (size_t)(at - start), SQLITE_TRANSIENT);
}

static void instance_step(vs_call *call, vs_group *group, vs_structure structure) {
  vs_buffer *packed = group->state;
  if (!packed) {
    group->state = packed = VS_NEW(&group->pool, vs_buffer, 1);
    if (!packed) return;
    *packed = vs_buffer_in(&group->pool);
    vs_pack_begin(packed, structure, call->count);
  }
  for (size_t i = 0; i < call->count; i++) {
    vs_value value;
    vs_read_sql(call->connection, call->arguments[i], &value);
    vs_pack_value(packed, &value);
  }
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
