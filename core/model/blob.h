/* The envelope of a stored model. All numbers are little-endian.
**
**     offset 0   "VSMD"
**            4   the format version, 16 bits
**            6   the family's tag, 16 bits
**            8   XXH3-64 of all that follows, seeded with the first 8 bytes
**           16   the schema, the origin, and the family's part
**
** The same examples always give the same bytes. docs/format.md describes the parts. */
#ifndef VS_MODEL_BLOB_H
#define VS_MODEL_BLOB_H

#include "base/buffer.h"

#define VS_FORMAT_VERSION 2
#define VS_HEADER_SIZE 16

/* Starts a model in an empty buffer, and finishes it once its parts are written. */
void vs_blob_begin(vs_buffer *buffer, unsigned tag);
bool vs_blob_seal(vs_buffer *buffer);

/* Checks the envelope of all that the reader holds, and leaves the reader at the schema, with its
** `format` set. */
bool vs_blob_open(vs_reader *reader, unsigned *tag);

/* The stated checksum of a blob of at least VS_HEADER_SIZE bytes. */
VS_INLINE uint64_t vs_blob_checksum(const char *bytes) {
  return vs_load_u64(bytes + 8);
}

#endif
