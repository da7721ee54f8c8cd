/* Fuzzes the reading of values: numbers, dates, text and JSON. The first byte picks a declaration,
** and each line after it is a cell of a column. Whatever is learnt from them must export SQL that
** agrees with the model on those rows, if they are UTF-8: LIKE decodes other bytes its own way. */
#include <string.h>

#include "base/utf8.h"
#include "host.h"

static void fill_cells(const uint8_t *lines, size_t size) {
  host_run("CREATE TABLE IF NOT EXISTS cells(a TEXT, b TEXT, n INTEGER, label)", "", 0);
  host_run("DELETE FROM cells", "", 0);
  host_run("WITH lines(i, cell, rest) AS (SELECT 0, NULL, ?1 || char(10) UNION ALL"
           "  SELECT i + 1, substr(rest, 1, instr(rest, char(10)) - 1),"
           "    substr(rest, instr(rest, char(10)) + 1) FROM lines WHERE rest <> '' AND i < 16)"
           "INSERT INTO cells SELECT cell, lead(cell, 9) OVER (), column1, i <= 3"
           "  FROM lines, (VALUES (1), (2), (3)) WHERE i",
           lines, size);
}

static void check_export(sqlite3_value *model, bool must_agree) {
  const void *bytes = sqlite3_value_blob(model);
  size_t size = (size_t)sqlite3_value_bytes(model);
  sqlite3_value_free(host_value("SELECT vs_describe(?1), vs_sql(?1, 'covers', 'postgresql'), "
                                "(SELECT max(reason) FROM vs_classify(?1, 'cells'))",
                                SQLITE_BLOB, bytes, size));
  sqlite3_value *rule = host_value("SELECT vs_sql(?1)", SQLITE_BLOB, bytes, size);
  if (!rule) return;
  char *sql = sqlite3_mprintf("SELECT count(*) FROM vs_classify(?1, 'cells') WHERE predict <> "
                              "(SELECT (%s) IS TRUE FROM cells WHERE rowid = id)",
                              sqlite3_value_text(rule));
  sqlite3_value *differences = host_value(sql, SQLITE_BLOB, bytes, size);
  host_expect(differences ? !must_agree || !sqlite3_value_int(differences) : host_was_stopped(),
              sql);
  sqlite3_value_free(differences);
  sqlite3_free(sql);
  sqlite3_value_free(rule);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  static const char *const declarations[] = {
      "",
      "family=rules",
      "a text, family=rules",
      "a json, family=rules",
      "a date",
      "a date, dates=dmy",
      "a time",
      "a nocase",
      "a range",
      "a range, decimal=comma",
  };
  if (!size) return 0;
  const char *declaration = declarations[bytes[0] % (sizeof declarations / sizeof *declarations)];
  host_begin(bytes, size);
  fill_cells(bytes + 1, size - 1);
  sqlite3_value_free(host_value("SELECT max(best) FROM vs_profile('cells', 'label', NULL, ?1)",
                                SQLITE_TEXT, declaration, strlen(declaration)));
  sqlite3_value *model = host_value("SELECT vs_fit('cells', 'label', NULL, ?1)", SQLITE_TEXT,
                                    declaration, strlen(declaration));
  if (model) check_export(model, vs_is_utf8((const char *)bytes + 1, size - 1));
  sqlite3_value_free(model);
  return 0;
}
