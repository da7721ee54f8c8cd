/* The limits that all families share. docs/limits.md lists them for users. */
#ifndef VS_BASE_LIMITS_H
#define VS_BASE_LIMITS_H

#define VS_MAX_COLUMNS 1000
/* Of derived features that one model tests. */
#define VS_MAX_DERIVED 1000
#define VS_MAX_DECLARATION_BYTES (16 * 1024 * 1024)
#define VS_MAX_TREE_DEPTH 64
#define VS_MAX_MODEL_BYTES (900 * 1000 * 1000)
/* Of SQL, JSON or SVG text that one call writes. */
#define VS_MAX_OUTPUT_BYTES (64 * 1024 * 1024)

#endif
