#include "language/declaration.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/limits.h"
#include "language/literal.h"
#include "language/numeral.h"

#define GIVEN_AS(how) (1U << VS_GIVEN_##how)

const vs_option_rule *vs_option_rule_for(vs_option_name option) {
  static const vs_option_rule rules[VS_OPTION_COUNT] = {
      {"family", GIVEN_AS(AUTO) | GIVEN_AS(EXACT) | GIVEN_AS(RULES), false, 0, 0,
       "auto, exact or rules"},
      {"errors", GIVEN_AS(NUMBER) | GIVEN_AS(PERCENT) | GIVEN_AS(AUTO), false, 0, 1e12,
       "a number from 0, a percentage below 100%, or auto"},
      {"rough", GIVEN_AS(LOWER) | GIVEN_AS(UPPER), false, 0, 0, "lower or upper"},
      {"objects", GIVEN_AS(NUMBER), true, 1, 1e6, "a whole number from 1"},
      {"scene", GIVEN_AS(ON) | GIVEN_AS(OFF), false, 0, 0, "on or off"},
      {"decimal", GIVEN_AS(COMMA) | GIVEN_AS(POINT), false, 0, 0, "comma or point"},
      {"dates", GIVEN_AS(DMY) | GIVEN_AS(MDY) | GIVEN_AS(YMD), false, 0, 0, "dmy, mdy or ymd"},
      {"max_segments", GIVEN_AS(NUMBER), true, 1, 100, "a whole number from 1 to 100"},
      {"direction", GIVEN_AS(HIGH) | GIVEN_AS(LOW) | GIVEN_AS(BOTH), false, 0, 0,
       "high, low or both"},
      {"max_rules", GIVEN_AS(NUMBER), true, 1, 1e6, "a whole number from 1 to 1000000"},
      {"max_conditions", GIVEN_AS(NUMBER), true, 1, 1e6, "a whole number from 1 to 1000000"},
      {"confidence", GIVEN_AS(NUMBER), false, 0.5, 1, "a number from 0.5 to 1"},
      {"positive_weight", GIVEN_AS(NUMBER) | GIVEN_AS(BALANCED), false, 1e-6, 1e6,
       "a number from 0.000001 to 1000000, or balanced"},
      {"rules_for", GIVEN_AS(YES) | GIVEN_AS(NO) | GIVEN_AS(AUTO), false, 0, 0, "yes, no or auto"},
      {"min_rows", GIVEN_AS(NUMBER), true, 1, 1e12, "a whole number from 1"},
      {"derive", GIVEN_AS(ON) | GIVEN_AS(OFF), false, 0, 0, "on or off"},
      {"follow", GIVEN_AS(NUMBER), true, 1, VS_MAX_STEPS, "a number of steps from 1 to 5"},
      {"as_of", GIVEN_AS(NAME), false, 0, 0, "the name of a column of dates"},
      {"classes", GIVEN_AS(ON) | GIVEN_AS(OFF), false, 0, 0, "on or off"},
      {"sample", GIVEN_AS(NUMBER), true, 100, VS_MAX_ROWS, "a number of rows from 100 to 60000000"},
  };
  return &rules[option];
}

const char *vs_given_word(vs_given given) {
  static const char *const words[] = {"auto",     "exact", "rules", "lower", "upper", "comma",
                                      "point",    "ymd",   "dmy",   "mdy",   "yes",   "no",
                                      "balanced", "high",  "low",   "both",  "on",    "off"};
  return words[given - VS_GIVEN_AUTO];
}

static bool declaration_names_are_distinct(vs_context *context, const vs_declaration *declaration) {
  const vs_column *entries = declaration->entries;
  for (size_t i = 0; i < declaration->entry_count && vs_work(context, 4 * i); i++)
    for (size_t j = 0; j < i; j++)
      if (vs_same_name(entries[i].name, entries[j].name))
        return vs_fail(context, "column %.100s is declared twice; give each column its own name",
                       entries[i].name);
  return vs_ok(context);
}

bool vs_declaration_complete(vs_pool *pool, vs_declaration *declaration) {
  if (declaration->entry_count > VS_MAX_COLUMNS)
    return vs_fail(pool->context, "there are more than %d columns, the limit; leave some out",
                   VS_MAX_COLUMNS);
  if (!declaration_names_are_distinct(pool->context, declaration)) return false;
  if (declaration->options[VS_OPTION_AS_OF].given && !declaration->options[VS_OPTION_FOLLOW].given)
    return vs_fail(pool->context, "as_of cuts related tables by date; add follow=1, or remove it");
  declaration->weight = NULL;
  declaration->column_count = 0;
  for (size_t i = 0; i < declaration->entry_count; i++) {
    vs_column *entry = &declaration->entries[i];
    vs_column_prepare(entry);
    declaration->column_count += entry->kind < VS_WEIGHT;
    if (entry->kind != VS_WEIGHT) continue;
    if (declaration->weight)
      return vs_fail(pool->context, "both %.100s and %.100s are declared weight or count; keep one",
                     declaration->weight->name, entry->name);
    declaration->weight = entry;
  }
  declaration->columns = declaration->entries;
  if (declaration->column_count == declaration->entry_count) return true;
  declaration->columns = VS_NEW(pool, vs_column, declaration->column_count);
  for (size_t i = 0, c = 0; declaration->columns && i < declaration->entry_count; i++)
    if (declaration->entries[i].kind < VS_WEIGHT)
      declaration->columns[c++] = declaration->entries[i];
  return declaration->columns != NULL;
}

bool vs_declaration_name_columns(vs_pool *pool, vs_declaration *declaration, size_t count) {
  declaration->entries = VS_NEW(pool, vs_column, count);
  if (!declaration->entries) return false;
  declaration->entry_count = count;
  for (size_t i = 0; i < count; i++) {
    char name[24];
    size_t size = (size_t)snprintf(name, sizeof name, "c%u", (unsigned)i + 1);
    declaration->entries[i].name = vs_copy(pool, name, size);
  }
  return vs_ok(pool->context) && vs_declaration_complete(pool, declaration);
}

size_t vs_declaration_find(const vs_declaration *declaration, const char *name) {
  for (size_t c = 0; c < declaration->column_count; c++)
    if (vs_same_name(declaration->columns[c].name, name)) return c;
  return SIZE_MAX;
}

void vs_put_declared_value(vs_buffer *buffer, const vs_value *value, vs_spelling spelling) {
  int64_t integer;
  if (value->type == VS_TEXT && vs_is_plain_word(value->text, value->size))
    vs_put_bytes(buffer, value->text, value->size);
  else if (spelling == VS_AS_STORED && value->type == VS_NUMBER &&
           !vs_value_integer(value, &integer))
    vs_putf(buffer, "#%016" PRIx64, vs_value_key(value));
  else
    vs_put_literal(buffer, value);
}

static void declaration_put_list(vs_buffer *buffer, const vs_column *entry, vs_spelling spelling) {
  for (uint32_t i = 0; i < entry->listed.count && vs_work(buffer->pool->context, 30); i++) {
    bool first_child = entry->parent && i && entry->parent[i] == i - 1;
    vs_put(buffer, !i || first_child ? "(" : ", ");
    vs_put_declared_value(buffer, &entry->listed.values[i], spelling);
    if (!entry->parent) continue;
    for (uint32_t up = entry->parent[i]; up != VS_ABSENT && entry->last[up] == i;
         up = entry->parent[up])
      vs_put(buffer, ")");
  }
  vs_put(buffer, ")");
}

static void declaration_put_format(vs_buffer *buffer, const vs_format *format) {
  if (!(format->rewrites | format->layout | format->clock | format->letters) && !format->verbatim &&
      !*format->affix)
    return;
  vs_putf(buffer, " format(%u, %d, %d, %d, %d, ", (unsigned)format->rewrites, format->layout,
          format->clock, format->letters, format->verbatim);
  vs_put_quoted(buffer, '\'', format->affix, strlen(format->affix));
  vs_put(buffer, ")");
}

void vs_put_kind(vs_buffer *buffer, const vs_column *entry, vs_spelling spelling) {
  vs_put(buffer, entry->counts_rows ? "count" : vs_kind_name(entry->kind));
  if (entry->listed.count) {
    declaration_put_list(buffer, entry, spelling);
  } else if (vs_column_has_domain(entry)) {
    const vs_value numbers[] = {entry->low, entry->high, vs_real(entry->step)};
    for (size_t i = 0; i < (entry->step != 0 ? 3U : 2U); i++) {
      vs_put(buffer, i ? ", " : "(");
      vs_put_declared_value(buffer, &numbers[i], spelling);
    }
    vs_put(buffer, ")");
  }
  if (entry->inferred && spelling == VS_AS_STORED) vs_put(buffer, " inferred");
  if (spelling == VS_AS_STORED) declaration_put_format(buffer, &entry->format);
}

static void declaration_put_entry(vs_buffer *buffer, const vs_column *entry, vs_spelling spelling) {
  vs_put_name(buffer, entry->name);
  if (entry->kind == VS_UNDECLARED) return;
  vs_put(buffer, " ");
  vs_put_kind(buffer, entry, spelling);
}

static void declaration_put_option(vs_buffer *buffer, const vs_declaration *declaration,
                                   vs_option_name name, vs_spelling spelling) {
  const vs_option *option = &declaration->options[name];
  vs_value number = vs_real(option->number);
  vs_putf(buffer, "%s=", vs_option_rule_for(name)->name);
  if (option->given >= VS_GIVEN_AUTO)
    vs_put(buffer, vs_given_word(option->given));
  else if (option->given == VS_GIVEN_NAME)
    vs_put_name(buffer, option->name);
  else
    vs_put_declared_value(buffer, &number, spelling);
  if (option->given == VS_GIVEN_PERCENT) vs_put(buffer, "%");
}

void vs_put_declaration(vs_buffer *buffer, const vs_declaration *declaration,
                        vs_spelling spelling) {
  size_t start = buffer->size;
  for (size_t i = 0; i < declaration->entry_count; i++) {
    if (i) vs_put(buffer, ", ");
    declaration_put_entry(buffer, &declaration->entries[i], spelling);
  }
  for (vs_option_name name = 0; name < VS_OPTION_COUNT; name++) {
    if (!declaration->options[name].given) continue;
    if (buffer->size > start) vs_put(buffer, ", ");
    declaration_put_option(buffer, declaration, name, spelling);
  }
}

/* Writes entry `item` or, past `entries`, an option, for comparing. */
static void declaration_put_item(vs_buffer *buffer, const vs_declaration *declaration, size_t item,
                                 size_t entries) {
  vs_option_name option = (vs_option_name)(item - entries);
  buffer->size = 0;
  if (item < declaration->entry_count) {
    const vs_column *entry = &declaration->entries[item];
    declaration_put_entry(buffer, entry, VS_AS_TYPED);
    if (entry->inferred && entry->kind != VS_IGNORE) vs_put(buffer, " (inferred)");
    declaration_put_format(buffer, &entry->format);
  } else if (item < entries) {
    vs_put(buffer, "no such column");
  } else if (declaration->options[option].given) {
    declaration_put_option(buffer, declaration, option, VS_AS_TYPED);
  } else {
    vs_putf(buffer, "no %s option", vs_option_rule_for(option)->name);
  }
}

bool vs_declarations_agree(vs_context *context, const vs_declaration *a, const vs_declaration *b) {
  vs_pool pool = vs_pool_for(context);
  vs_buffer left = vs_buffer_in(&pool), right = vs_buffer_in(&pool);
  size_t entries = VS_MAX(a->entry_count, b->entry_count);
  for (size_t item = 0; item < entries + VS_OPTION_COUNT && vs_ok(context); item++) {
    if (item >= entries && !a->options[item - entries].given && !b->options[item - entries].given)
      continue;
    declaration_put_item(&left, a, item, entries);
    declaration_put_item(&right, b, item, entries);
    if (vs_ok(context) &&
        (left.size != right.size || memcmp(left.bytes, right.bytes, left.size) != 0))
      vs_fail(context,
              "the declarations differ: one has %.200s where the other has %.200s; learn every "
              "part with the same declaration",
              vs_buffer_text(&left), vs_buffer_text(&right));
  }
  vs_pool_clear(&pool);
  return vs_ok(context);
}
