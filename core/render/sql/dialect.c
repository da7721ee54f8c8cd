#include "render/sql/dialect.h"

/* What vs_read_numeral() accepts. Backslashes are avoided, since engines differ about them. */
#define DIALECT_NUMERAL(space, exponent)                                                           \
  "'^" space "*[+-]?((0|[1-9][0-9]*)([.][0-9]*)?|[.][0-9]+)([eE][+-]?" exponent ")?" space "*$'"

#define DIALECT_CONTROLS "' ' || chr(9) || chr(10) || chr(11) || chr(12) || chr(13)"
#define DIALECT_FOLDED "translate(%p, 'ABCDEFGHIJKLMNOPQRSTUVWXYZ', 'abcdefghijklmnopqrstuvwxyz')"
#define DIALECT_DATE_PART "replace(substr(%p, 1, 10), '/', '-')"
#define DIALECT_DAY "CASE WHEN length(%p) >= 10 THEN %p END"

/* PostgreSQL has no cast that gives NULL for bad input. */
#define DIALECT_GUARDED_CAST(exponent, type)                                                       \
  "CASE WHEN %t COLLATE \"C\" ~ " DIALECT_NUMERAL("[[:space:]]",                                   \
                                                  exponent) " THEN CAST(%t AS " type ") END"

/* The other two have one, but it also accepts 007, 0x1f and inf. */
#define DIALECT_DUCKDB_NUMERAL(cast)                                                               \
  "CASE WHEN regexp_matches(%t, " DIALECT_NUMERAL("[[:space:]]", "[0-9]+") ") THEN " cast " END"
#define DIALECT_SPARK_NUMERAL(cast)                                                                \
  "CASE WHEN %t RLIKE r" DIALECT_NUMERAL("\\s", "[0-9]+") " THEN " cast " END"
#define DIALECT_TO_DOUBLE "TRY_CAST(%t AS DOUBLE)"
/* A number too big for the decimal still has to fall on the right side of any 64-bit integer. */
#define DIALECT_TO_DECIMAL                                                                         \
  "coalesce(TRY_CAST(%t AS DECIMAL(38, 18)), CAST(sign(" DIALECT_TO_DOUBLE                         \
  ") * 1e19 AS DECIMAL(38, 18)))"
#define DIALECT_FIELD "coalesce(TRY_CAST(regexp_extract(%p, '%a', 1) AS DOUBLE), 0)"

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
    .trimmed = "trim(%t)",
    .trimmed_fully = "trim(%t, char(9, 10, 11, 12, 13, 32))",
    .folded = "lower(%p)",
    .number = "CAST(%c AS NUMERIC)",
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
    .trimmed = "trim(%t)",
    .trimmed_fully = "btrim(%t, " DIALECT_CONTROLS ")",
    .folded = "lower(%p COLLATE \"C\")",
    .number = DIALECT_GUARDED_CAST("[0-9]+", "double precision"),
    .lenient_number = DIALECT_GUARDED_CAST("0*[12]?[0-9]?[0-9]", "double precision"),
    .long_number = DIALECT_GUARDED_CAST("0*[0-9]{1,3}", "numeric"),
    .day = DIALECT_DAY,
    .days = "CASE WHEN length(%p) >= 10 THEN CAST(" DIALECT_DATE_PART
            " AS date) - DATE '1970-01-01' END",
    .field = "coalesce(CAST(substring(%p FROM '%a') AS double precision), 0)",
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
    /* By default it would trim Unicode's other spaces too. */
    .trimmed = "trim(%t, ' ')",
    .trimmed_fully = "trim(%t, " DIALECT_CONTROLS ")",
    .folded = DIALECT_FOLDED,
    .number = DIALECT_DUCKDB_NUMERAL(DIALECT_TO_DOUBLE),
    .long_number = DIALECT_DUCKDB_NUMERAL(DIALECT_TO_DECIMAL),
    .day = DIALECT_DAY,
    .days = "(TRY_CAST(" DIALECT_DATE_PART " AS DATE) - DATE '1970-01-01')",
    .field = DIALECT_FIELD,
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
    .trimmed = "trim(%t)",
    .trimmed_fully = "btrim(%t, " DIALECT_CONTROLS ")",
    .folded = DIALECT_FOLDED,
    .number = DIALECT_SPARK_NUMERAL(DIALECT_TO_DOUBLE),
    .long_number = DIALECT_SPARK_NUMERAL(DIALECT_TO_DECIMAL),
    .day = DIALECT_DAY,
    .days = "unix_date(TRY_CAST(" DIALECT_DATE_PART " AS DATE))",
    .field = DIALECT_FIELD,
};

const vs_sql_spellings *vs_sql_spellings_of(vs_sql_dialect dialect) {
  static const vs_sql_spellings *const all[VS_DIALECT_COUNT] = {
      &dialect_sqlite, &dialect_postgresql, &dialect_duckdb, &dialect_spark};
  return all[dialect];
}
