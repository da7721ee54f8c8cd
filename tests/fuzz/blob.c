/* Fuzzes the decoders of blobs: a model, which is sealed so that it gets past the checksum and is
** then given to every reader, or an instance from vs_row, vs_objects or vs_scene. */
#include <stdlib.h>

#include "../fault/seal.h"
#include "host.h"

static void use_instance(const uint8_t *bytes, size_t size) {
  static const char *const declarations[] = {"wood, grade", "objects=2, wood, grade", "scene=on"};
  for (size_t i = 0; i < sizeof declarations / sizeof *declarations; i++) {
    char *sql = sqlite3_mprintf("SELECT vs_explain(model, ?1), vs_vote(model, ?1) FROM (SELECT "
                                "vs_learn(%Q, 1, ?1) AS model)",
                                declarations[i]);
    sqlite3_value_free(host_value(sql, SQLITE_BLOB, bytes, size));
    sqlite3_free(sql);
  }
}

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed);

/* Most changes to a model's declaration only make it fail to parse, so most leave it alone, and
** the rest keep its stated length right. */
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed) {
  enum { LENGTH_AT = 16, DECLARATION_AT = 20 };
  uint32_t length = UINT32_MAX;
  if (size > DECLARATION_AT && bytes[2] == 'M') memcpy(&length, bytes + LENGTH_AT, sizeof length);
  size_t rest_at = DECLARATION_AT + (size_t)length;
  if (rest_at >= size || size >= room || !length) return LLVMFuzzerMutate(bytes, size, room);
  size_t rest = size - rest_at;
  if (seed % 8) return rest_at + LLVMFuzzerMutate(bytes + rest_at, rest, room - rest_at);
  memmove(bytes + room - rest, bytes + rest_at, rest);
  length = (uint32_t)LLVMFuzzerMutate(bytes + DECLARATION_AT, length, room - rest - DECLARATION_AT);
  memcpy(bytes + LENGTH_AT, &length, sizeof length);
  memmove(bytes + DECLARATION_AT + length, bytes + room - rest, rest);
  return DECLARATION_AT + length + rest;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  host_begin(bytes, size);
  if (size < 3 || bytes[2] != 'M') {
    use_instance(bytes, size);
    return 0;
  }
  unsigned char *model = memcpy(malloc(size), bytes, size);
  seal_model(model, size);
  host_read_model(model, size);
  free(model);
  return 0;
}
