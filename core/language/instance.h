/* Instances, examples, and the blobs in which vs_row, vs_objects and vs_scene pass several values
** as one SQL argument.
**
** Such a blob is the magic "VS\0" and a letter for its structure, then a varint width, then any
** number of groups of that many values: a name and a value, an object, or a link. Each value is
** its VS_STORED_ flags as a varint, and its encoding. */
#ifndef VS_LANGUAGE_INSTANCE_H
#define VS_LANGUAGE_INSTANCE_H

#include "language/codec.h"

typedef enum { VS_ROW = 'r', VS_OBJECT_SET = 'o', VS_SCENE = 's' } vs_structure;

/* Borrowed values. A row has one canonical value for each feature, and a set of objects has that
** for each object in turn. A scene has a subject, a relation and an object for each link, as
** vs_read_text() left them. */
typedef struct {
  vs_value *values;
  size_t count;
  /* NULL, unless a row to classify has values that could not be read. Those are missing in `values`
  ** and stand here instead, by feature: also for each feature that is derived from one. */
  vs_value *unreadable;
} vs_instance;

/* Weights are summed in fixed point, so that the order of rows cannot matter. */
#define VS_WEIGHT_ONE 1000000

typedef struct {
  vs_instance instance;
  bool positive;
  int64_t weight;
  const vs_value *class; /* where there are several: the label as it is stored */
} vs_example;

/* Reads the value of the weight column `name`. Returns -1 after failing. */
int64_t vs_read_weight(vs_context *context, const char *name, const vs_value *raw);

#define VS_PACKED_HEADER_ROOM 16

VS_INLINE size_t vs_packed_room(const vs_value *value) {
  return 2 + vs_value_room(value);
}

/* These two write where there is room, and return the end. */
VS_INLINE char *vs_store_packed_header(char *at, vs_structure structure, size_t width) {
  memcpy(at, (char[]){'V', 'S', 0, (char)structure}, 4);
  return vs_store_varint(at + 4, width);
}

VS_INLINE char *vs_store_packed(char *at, const vs_value *value) {
  return vs_store_value(vs_store_varint(at, value->stored), value);
}

void vs_pack_begin(vs_buffer *buffer, vs_structure structure, size_t width);

VS_INLINE void vs_pack_value(vs_buffer *buffer, const vs_value *value) {
  char *room = vs_buffer_room(buffer, vs_packed_room(value));
  if (room) buffer->size += (size_t)(vs_store_packed(room, value) - room);
}

/* The structure of a packed value, or zero if it is none. */
VS_INLINE int vs_packed_structure(const vs_value *value) {
  if (value->type != VS_BLOB || value->size < 5 || memcmp(value->text, "VS", 3) != 0) return 0;
  char letter = value->text[3];
  return letter == VS_ROW || letter == VS_OBJECT_SET || letter == VS_SCENE ? letter : 0;
}

/* The SQL function that packs a structure. */
const char *vs_packer_name(vs_structure structure);

/* Unpacks a value that has a structure. The array is from `pool`, and text stays in the blob. */
bool vs_unpack(vs_pool *pool, const vs_value *packed, size_t *width, vs_instance *instance);

/* The common case of a vs_row, in one pass: it has all of `names`, in their order and case. Puts
** the value of each in `row`, at its entry in `places`. Returns false for any other case. */
bool vs_unpack_named(vs_context *context, const vs_value *packed, const vs_value *names,
                     const uint16_t *places, size_t count, vs_value *row);

#endif
