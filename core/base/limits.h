/* The limits that all families share. docs/limits.md lists them for users. */
#ifndef VS_BASE_LIMITS_H
#define VS_BASE_LIMITS_H

#define VS_MAX_COLUMNS 1000
/* Of derived features that one model tests. */
#define VS_MAX_DERIVED 1000
/* Along foreign keys. */
#define VS_MAX_STEPS 5
#define VS_MAX_DECLARATION_BYTES (16 * 1024 * 1024)
#define VS_MAX_TREE_DEPTH 64
#define VS_MAX_MODEL_BYTES (900 * 1000 * 1000)
/* These keep every array of the examples in memory within the 2 GiB that SQLite gives at a time. */
#define VS_MAX_ROWS 60000000
#define VS_MAX_VALUES 2000000000
#define VS_MAX_TOLERANT_VALUES 500000000
#define VS_MAX_DISTINCT_VALUES 30000000
/* Of SQL, JSON or SVG text that one call writes. */
#define VS_MAX_OUTPUT_BYTES (64 * 1024 * 1024)

#endif
