/* Fuzzes the declaration parser. What it accepts must be written back as text that means the same,
** and must serve to learn from rows. */
#include "host.h"

static void learn_from(const uint8_t *bytes, size_t size) {
  static const char *const learnings[] = {
      "SELECT vs_space(?1)",
      "SELECT vs_learn(?1, clean, wood, shape, length, grade, size, made) FROM parts WHERE id < 9",
      "SELECT vs_learn(?1, grade > 1, length, grade) FROM parts WHERE id < 9",
      "SELECT vs_learn_rules(?1, either, wood, shape, length, grade, size, made) FROM parts",
      "SELECT vs_learn(?1, label, instance) FROM groups WHERE id < 4",
      "SELECT vs_learn(?1, label, instance) FROM groups WHERE structure = 'scene'",
      "SELECT vs_fit('SELECT * FROM parts WHERE id < 15', 'either', 1, ?1)",
  };
  /* Reading a model costs far more than parsing, so each input gets one, by its size. */
  const char *learning = learnings[size % (sizeof learnings / sizeof *learnings)];
  sqlite3_value *model = host_value(learning, SQLITE_TEXT, bytes, size);
  if (model) host_read_model(sqlite3_value_blob(model), (size_t)sqlite3_value_bytes(model));
  sqlite3_value_free(model);
}

/* The same text as the description of a hypothesis, which must give a sound model or none. */
static void read_hypothesis(const uint8_t *bytes, size_t size) {
  sqlite3_value *model =
      host_value("SELECT vs_hypothesis('wood, length range(0, 9, 1), shape set', ?1)", SQLITE_TEXT,
                 bytes, size);
  if (!model) return;
  sqlite3_value *status = host_value("SELECT vs_status(?1)", SQLITE_BLOB, sqlite3_value_blob(model),
                                     (size_t)sqlite3_value_bytes(model));
  host_expect(status || host_was_stopped(), "a hypothesis opens");
  sqlite3_value_free(status);
  sqlite3_value_free(model);
}

/* The same text as the declaration, label, measure or options of a function with a source. */
static void search_source(const uint8_t *bytes, size_t size) {
  static const char *const searches[] = {
      "SELECT count(sql) FROM vs_segments('parts', 'either', 1, ?1)",
      "SELECT count(sql) FROM vs_segments('parts', 'length', NULL, ?1)",
      ("SELECT count(sql) FROM vs_changes('parts', 'SELECT * FROM parts WHERE clean', "
       "'avg(length)', ?1)"),
      "SELECT count(sql) FROM vs_changes('parts', 'SELECT * FROM parts WHERE clean', ?1)",
      "SELECT vs_describe(vs_fit('parts', 'wood', NULL, ?1))",
      "SELECT vs_sql(vs_fit('SELECT id, made, id % 4 = 0 AS worn FROM parts', 'worn', 1, ?1))",
      "SELECT count(best) FROM vs_profile('parts', ?1)",
      "SELECT count(*) FROM vs_trace('SELECT * FROM parts WHERE id < 6', 'clean', NULL, ?1)",
      "SELECT count(*) FROM vs_conflicts('SELECT * FROM parts WHERE id < 9', 'noisy', NULL, ?1)",
      "SELECT f1 FROM vs_evaluate(vs_fit('SELECT wood, clean FROM parts', 'clean'), 'parts', ?1)",
  };
  const char *search = searches[size % (sizeof searches / sizeof *searches)];
  sqlite3_value_free(host_value(search, SQLITE_TEXT, bytes, size));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  /* SQLite's JSON cuts text at a NUL, and vs_info replaces bytes that are not UTF-8. */
  static const char check[] =
      "SELECT iif(instr(info, '\\u0000') OR instr(info ->> 'declaration', char(65533)), 1, "
      "vs_space(info ->> 'declaration') = model)"
      " FROM (SELECT model, vs_info(model) AS info FROM (SELECT vs_space(?1) AS model))";
  host_begin(bytes, size);
  read_hypothesis(bytes, size);
  search_source(bytes, size);
  sqlite3_value *space = host_value("SELECT vs_space(?1)", SQLITE_TEXT, bytes, size);
  if (!space) return 0;
  sqlite3_value *same = host_value(check, SQLITE_TEXT, bytes, size);
  host_expect(same ? sqlite3_value_int(same) : host_was_stopped(), "the declaration reads back");
  learn_from(bytes, size);
  sqlite3_value_free(same);
  sqlite3_value_free(space);
  return 0;
}
