#include "render/sql/dialect.h"

/* A numeral. Backslashes are avoided where they can be, since engines differ about them. */
#define DIALECT_NUMERAL(space, exponent)                                                           \
  "'^" space "*[+-]?(%n([eE][+-]?" exponent ")?%i)" space "*$'"

/* lower() would change letters beyond ASCII too, and not by their simple folding. */
#define DIALECT_FOLDED "translate(%p, 'ABCDEFGHIJKLMNOPQRSTUVWXYZ', 'abcdefghijklmnopqrstuvwxyz')"

/* PostgreSQL has no cast that gives NULL for bad input. */
#define DIALECT_GUARDED_CAST(exponent, type)                                                       \
  "CASE WHEN %v COLLATE \"C\" ~ " DIALECT_NUMERAL("[[:space:]]",                                   \
                                                  exponent) " THEN CAST(%v AS " type ") END"

/* The other two have one, but it also accepts 007, 0x1f and inf. */
#define DIALECT_DUCKDB_NUMERAL(cast)                                                               \
  "CASE WHEN regexp_matches(%v, " DIALECT_NUMERAL("[[:space:]]", "[0-9]+") ") THEN " cast " END"
#define DIALECT_SPARK_NUMERAL(cast)                                                                \
  "CASE WHEN %v RLIKE r" DIALECT_NUMERAL("\\s", "[0-9]+") " THEN " cast " END"
#define DIALECT_TO_DOUBLE "TRY_CAST(%v AS DOUBLE)"
/* A number too big for the decimal still has to fall on the right side of any 64-bit integer. */
#define DIALECT_TO_DECIMAL                                                                         \
  "coalesce(TRY_CAST(%v AS DECIMAL(38, 18)), CAST(sign(" DIALECT_TO_DOUBLE                         \
  ") * 1e19 AS DECIMAL(38, 18)))"

static const vs_sql_spellings dialect_sqlite = {
    .name = "sqlite",
    /* Not double quotes, in which a misspelt name silently becomes a string. */
    .name_quote = '`',
    /* TRUE would name a column called so. */
    .truth = "1",
    .falsehood = "0",
    .exponent = "",
    .infinity = "%s9e999",
    .escaped = "",
    .nul = "char(0)",
    .blob_begin = "x'",
    .blob_end = "'",
    .text = "%c",
    .white_space = "char(9,10,11,12,13,32)",
    .trimmed = "trim(%t, %w)",
    .date_text = "%p",
    .folded = "lower(%p)",
    .number = "CAST(%v AS NUMERIC)",
    .json_valid = "json_valid(%c)",
    .json_is_scalar = "json_type(%c, %a) NOT IN ('array', 'object')",
    .json_scalar = "json_extract(%c, %a)",
};

static const vs_sql_spellings dialect_postgresql = {
    .name = "postgresql",
    .strict = true,
    .name_quote = '"',
    .truth = "TRUE",
    .falsehood = "FALSE",
    .exponent = "",
    .infinity = "CAST('%sInfinity' AS double precision)",
    /* An E string means the same whatever standard_conforming_strings is. */
    .escaped = "\\",
    .escape_prefix = "E",
    .blob_begin = "decode('",
    .blob_end = "', 'hex')",
    .text = "CAST(%c AS text)",
    .white_space = "E' \\t\\n\\013\\f\\r'",
    .trimmed = "btrim(%t, %w)",
    /* A cast to text would follow DateStyle. */
    .date_text = "btrim(to_jsonb(%c) #>> '{}', %w) COLLATE \"C\"",
    .folded = "lower(%p COLLATE \"C\")",
    .number = DIALECT_GUARDED_CAST("[0-9]+", "double precision"),
    .lenient_number = DIALECT_GUARDED_CAST("0*[12]?[0-9]?[0-9]", "double precision"),
    .long_number = DIALECT_GUARDED_CAST("0*[0-9]{1,3}", "numeric"),
    /* Before release 16 nothing checks JSON, so a damaged object is an error. */
    .json_valid = "%p LIKE '{%%}'",
    .json_is_scalar =
        "json_typeof(json_extract_path(CAST(%c AS json), %a)) NOT IN ('array', 'object')",
    .json_scalar = "json_extract_path_text(CAST(%c AS json), %a)",
    .matches = {"", " ~ '", "'"},
    .group = {"substring(", " FROM '", "')"},
    .days = {"(", " - DATE '2370-01-01')"},
    .real = "double precision",
};

static const vs_sql_spellings dialect_duckdb = {
    .name = "duckdb",
    .strict = true,
    .name_quote = '"',
    .truth = "TRUE",
    .falsehood = "FALSE",
    .exponent = "e0",
    .infinity = "CAST('%sInfinity' AS DOUBLE)",
    .escaped = "",
    .nul = "chr(0)",
    .blob_begin = "unhex('",
    .blob_end = "')",
    .text = "CAST(%c AS VARCHAR)",
    .white_space = "concat(' ', chr(9), chr(10), chr(11), chr(12), chr(13))",
    .trimmed = "trim(%t, %w)",
    .date_text = "%p",
    .folded = DIALECT_FOLDED,
    .number = DIALECT_DUCKDB_NUMERAL(DIALECT_TO_DOUBLE),
    .long_number = DIALECT_DUCKDB_NUMERAL(DIALECT_TO_DECIMAL),
    .json_valid = "json_valid(%c)",
    .json_is_scalar = "json_type(%c, %a) NOT IN ('ARRAY', 'OBJECT')",
    .json_scalar = "json_extract_string(%c, %a)",
    .matches = {"regexp_matches(", ", '", "')"},
    .group = {"nullif(regexp_extract(", ", '", "', 1), '')"},
    .days = {"(", " - DATE '2370-01-01')"},
    .real = "DOUBLE",
};

static const vs_sql_spellings dialect_spark = {
    .name = "spark",
    .strict = true,
    .name_quote = '`',
    /* Spark substitutes ${variables} before it parses, even within quotes. */
    .name_hazard = "${",
    .truth = "TRUE",
    .falsehood = "FALSE",
    .exponent = "e0",
    .infinity = "CAST('%sInfinity' AS DOUBLE)",
    .escaped = "\\'{",
    .escape_prefix = "",
    .nul = "chr(0)",
    .blob_begin = "x'",
    .blob_end = "'",
    .text = "CAST(%c AS STRING)",
    .white_space = "' \\t\\n\\013\\014\\r'",
    .trimmed = "btrim(%t, %w)",
    .date_text = "%p",
    .folded = DIALECT_FOLDED,
    .number = DIALECT_SPARK_NUMERAL(DIALECT_TO_DOUBLE),
    .long_number = DIALECT_SPARK_NUMERAL(DIALECT_TO_DECIMAL),
    .json_valid = "try_parse_json(%t) IS NOT NULL",
    .json_is_scalar =
        "schema_of_variant(variant_get(try_parse_json(%t), %a)) NOT RLIKE '^(ARRAY|OBJECT|VOID)'",
    .json_scalar = "get_json_object(%t, %a)",
    .matches = {"", " RLIKE '", "'"},
    .group = {"nullif(regexp_extract(", ", '", "', 1), '')"},
    .days = {"datediff(", ", DATE '2370-01-01')"},
    .real = "DOUBLE",
};

const vs_sql_spellings *vs_sql_spellings_of(vs_sql_dialect dialect) {
  static const vs_sql_spellings *const all[VS_DIALECT_COUNT] = {
      &dialect_sqlite, &dialect_postgresql, &dialect_duckdb, &dialect_spark};
  return all[dialect];
}
