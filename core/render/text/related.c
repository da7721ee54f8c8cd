#include "render/text/related.h"

#include "language/literal.h"
#include "language/numeral.h"
#include "render/text/wording.h"

/* The step whose rows are counted. */
static size_t having_counted_step(const vs_path *path) {
  size_t step = path->length - 1;
  while (step && !path->steps[step].many) step--;
  return step;
}

static bool having_is_plural(const char *table) {
  size_t size = strlen(table);
  return size && vs_lower(table[size - 1]) == 's';
}

/* A table's name as a noun. One that is plural stays so, since no rule undoes that safely: one of
** the orders is a row in orders. */
static void having_say_noun(vs_buffer *buffer, const vs_step *step, bool plural) {
  const char *name = step->table;
  size_t size = strlen(name);
  bool inflects = plural && size > 1 && !having_is_plural(name) && vs_is_plain_word(name, size) &&
                  name[size - 1] >= 'a' && name[size - 1] <= 'z';
  if (!plural && having_is_plural(name)) vs_put(buffer, "row in ");
  if (inflects && name[size - 1] == 'y' && !strchr("aeiou", name[size - 2])) {
    vs_putf(buffer, "%.*sies", (int)size - 1, name);
  } else {
    vs_put_name(buffer, name);
    bool hisses = inflects && (name[size - 1] == 'x' || !strcmp(name + size - 2, "ch") ||
                               !strcmp(name + size - 2, "sh"));
    if (inflects) vs_put(buffer, hisses ? "es" : "s");
  }
}

/* Names the key of a step, if it is one of several between two tables. */
static void having_say_key(vs_buffer *buffer, const vs_step *step, const char *before,
                           const char *after) {
  if (!strcmp(step->role, step->table)) return;
  vs_put(buffer, before);
  vs_put_name(buffer, step->parts->far);
  vs_put(buffer, after);
}

/* The parents that a path goes through before a step: account's district. */
static void having_say_owner(vs_buffer *buffer, const vs_path *path, size_t from, size_t to) {
  for (size_t step = from; step < to; step++) {
    if (step > from) vs_put(buffer, having_is_plural(path->steps[step - 1].role) ? "' " : "'s ");
    vs_put_name(buffer, path->steps[step].role);
  }
}

/* Says which table a column is in, unless that is the counted one. */
static void having_qualify(vs_buffer *buffer, const vs_path *path, size_t step) {
  if (step != having_counted_step(path)) vs_putf(buffer, "%s.", path->steps[step].role);
}

static void having_say_test(vs_buffer *buffer, const vs_path *path, const char *joint,
                            vs_path_column column, vs_test test) {
  vs_schema schema = vs_related_schema(column.column);
  vs_predicate leaf = vs_leaf(test);
  /* "Is not returned" is enough, though a missing value does not pass either. */
  leaf.test.missing |= test.negated;
  vs_put(buffer, joint);
  having_qualify(buffer, path, column.step);
  vs_say_predicate(buffer, &schema, &leaf);
}

/* How the counted rows are reached, in brackets, so that what follows is not read as being about
** a table on the way. */
static void having_say_route(vs_buffer *buffer, const vs_path *path) {
  size_t counted = having_counted_step(path), first = vs_path_first_read(path);
  for (size_t step = first; step < counted; step++) {
    vs_put(buffer, step == first ? " (through its " : " and their ");
    if (path->steps[step].many) {
      having_say_noun(buffer, &path->steps[step], true);
      having_say_key(buffer, &path->steps[step], " by ", "");
    } else {
      vs_put_name(buffer, path->steps[step].role);
    }
  }
  if (first < counted) {
    having_say_key(buffer, &path->steps[counted], ", by ", "");
    vs_put(buffer, ")");
  } else {
    having_say_key(buffer, &path->steps[counted], " (by ", ")");
  }
}

/* The rows that count, but for their condition: items (through its orders) in the last 30 days. */
static void having_say_rows(vs_buffer *buffer, const vs_related *related, bool plural) {
  const vs_path *path = related->path;
  size_t counted = having_counted_step(path);
  having_say_noun(buffer, &path->steps[counted], plural);
  having_say_route(buffer, path);
  size_t last = path->length - 1;
  if (counted < last && !(related->filter.column && related->filter.step == last) &&
      !(related->measure.column && related->measure.step == last))
    vs_putf(buffer, " with their %s", path->steps[last].role);
  if (related->days) vs_putf(buffer, " in the last %u days", related->days);
}

void vs_say_related(vs_buffer *buffer, const vs_related *related) {
  static const char *const words[] = {"",           "the number",  "the lowest ", "the highest ",
                                      "the total ", "the average "};
  const vs_path *path = related->path;
  size_t first = vs_path_first_read(path);
  if (related->aggregate == VS_VALUE) {
    for (size_t step = 0; step < path->length; step++)
      vs_putf(buffer, "%s.", path->steps[step].role);
    vs_put_name(buffer, related->measure.column->column.name);
    return;
  }
  vs_put(buffer, words[related->aggregate]);
  if (related->measure.column) {
    having_qualify(buffer, path, related->measure.step);
    vs_put_name(buffer, related->measure.column->column.name);
  }
  vs_put(buffer, " of its ");
  having_say_owner(buffer, path, 0, first);
  if (first) vs_put(buffer, having_is_plural(path->steps[first - 1].role) ? "' " : "'s ");
  having_say_rows(buffer, related, true);
  if (!related->filter.column) return;
  /* A test of the aggregate comes next, and its "is" must not run into this one's. */
  bool joins_route = buffer->size && buffer->bytes[buffer->size - 1] == ')';
  buffer->size -= joins_route;
  having_say_test(buffer, path, joins_route ? ", where " : " (where ", related->filter,
                  related->test);
  vs_put(buffer, ")");
}

/* How many rows, up to the noun. Returns whether that is plural. */
static bool having_say_count(vs_buffer *buffer, double least, double most) {
  vs_put(buffer, least == most ? "exactly "
                 : least <= 0  ? "at most "
                 : isinf(most) ? "at least "
                               : "");
  if (least > 0) vs_put_real(buffer, least);
  if (least > 0 && least != most && !isinf(most)) vs_put(buffer, " to ");
  if (least != most && !isinf(most)) vs_put_real(buffer, most);
  vs_put(buffer, " ");
  return most != 1;
}

bool vs_say_having(vs_buffer *buffer, const vs_related *related, const vs_test *test) {
  const vs_path *path = related->path;
  const char *table = path->steps[having_counted_step(path)].table;
  vs_existence existence;
  double least = 0, most = INFINITY;
  bool exists = vs_as_existence(related, test, &existence), plural = true;
  if (related->aggregate == VS_ROW_COUNT && test->is_interval && !test->negated)
    vs_accepted_counts(test, &least, &most);
  if (!exists && (least > most || (least <= 0 && isinf(most)))) return false;
  size_t first = vs_path_first_read(path);
  if (first) vs_put(buffer, "its ");
  having_say_owner(buffer, path, 0, first);
  vs_put(buffer, first ? " has " : "has ");
  if (!exists) {
    plural = having_say_count(buffer, least, most);
  } else if (!existence.wanted) {
    vs_put(buffer, "no ");
  } else if (!having_is_plural(table)) {
    vs_put(buffer, strchr("aeio", vs_lower(*table)) ? "an " : "a ");
    plural = false;
  }
  having_say_rows(buffer, related, plural);
  if (related->filter.column)
    having_say_test(buffer, path, " whose ", related->filter, related->test);
  if (related->measure.column)
    having_say_test(buffer, path, related->filter.column ? " and whose " : " whose ",
                    related->measure, existence.bound);
  return true;
}
