#include "model/blob.h"

#include "base/hash.h"
#include "base/limits.h"

typedef struct {
  char magic[4];
  uint16_t version, tag;
  uint64_t checksum;
} blob_header;

static_assert(sizeof(blob_header) == VS_HEADER_SIZE, "the header has no padding");

static uint64_t blob_digest(const char *bytes, size_t size) {
  return vs_hash(bytes + VS_HEADER_SIZE, size - VS_HEADER_SIZE, vs_load_u64(bytes));
}

void vs_blob_begin(vs_buffer *buffer, unsigned tag) {
  blob_header header = {{'V', 'S', 'M', 'D'}, VS_FORMAT_VERSION, (uint16_t)tag, 0};
  vs_put_bytes(buffer, &header, sizeof header);
}

bool vs_blob_seal(vs_buffer *buffer) {
  if (!vs_ok(buffer->pool->context)) return false;
  uint64_t checksum = blob_digest(buffer->bytes, buffer->size);
  memcpy(buffer->bytes + offsetof(blob_header, checksum), &checksum, sizeof checksum);
  return true;
}

bool vs_blob_open(vs_reader *reader, unsigned *tag) {
  size_t size = vs_reader_left(reader);
  blob_header header;
  if (size < sizeof header.magic || memcmp(reader->at, "VSMD", sizeof header.magic) != 0)
    return vs_fail(reader->context,
                   "this blob is not a model; pass one from vs_learn, vs_learn_rules or vs_fit");
  if (!vs_require(reader, size >= VS_HEADER_SIZE && size <= VS_MAX_MODEL_BYTES)) return false;
  memcpy(&header, reader->at, sizeof header);
  if (!vs_require(reader, header.checksum == blob_digest(reader->at, size))) return false;
  if (!header.version || header.version > VS_FORMAT_VERSION)
    return vs_fail(
        reader->context,
        "this model has format version %u, and this release reads up to version %u; upgrade "
        "sqlite-vs",
        header.version, VS_FORMAT_VERSION);
  *tag = header.tag;
  reader->format = header.version;
  reader->at += VS_HEADER_SIZE;
  return true;
}
