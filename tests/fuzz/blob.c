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
