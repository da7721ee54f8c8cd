#include "render/text/wording.h"

#include "base/utf8.h"
#include "data/copies.h"
#include "language/literal.h"
#include "language/numeral.h"
#include "language/related.h"
#include "render/text/features.h"

/* A list of more values than these, in a rule or in a reason, is cut to half as many. */
#define SAY_MOST_IN_RULE VS_MAX_NAMED_VALUES
#define SAY_MOST_IN_REASON 6
/* From this many examples on, the least and greatest of a column are taken for its range. */
#define SAY_ROWS_FOR_RANGE 20

void vs_say_value(vs_buffer *buffer, const vs_column *column, const vs_value *value) {
  char room[VS_DATE_SIZE];
  vs_value shown = vs_column_shown(column, value, room);
  const char *name = vs_calendar_name(column, value);
  if (name) shown = vs_text(name, strlen(name));
  vs_put_word(buffer, &shown);
}

static void say_bound(vs_buffer *buffer, const vs_column *column, const vs_bound *bound,
                      bool upper) {
  static const char *const words[2][2][2] = {{{"at least ", "above "}, {"at most ", "below "}},
                                             {{"on or after ", "after "}, {"up to ", "before "}}};
  vs_put(buffer, words[column->kind == VS_DATE][upper][bound->open]);
  vs_say_value(buffer, column, &bound->value);
}

static void say_interval(vs_buffer *buffer, const vs_column *column, const vs_test *test) {
  bool low = test->low.value.type, high = test->high.value.type;
  if (column->kind == VS_TREE || vs_test_is_point(test)) {
    vs_say_value(buffer, column, &test->low.value);
  } else if (low && high && !test->low.open && !test->high.open) {
    vs_put(buffer, "from ");
    vs_say_value(buffer, column, &test->low.value);
    vs_put(buffer, " to ");
    vs_say_value(buffer, column, &test->high.value);
  } else {
    if (low) say_bound(buffer, column, &test->low, false);
    if (low && high) vs_put(buffer, " but ");
    if (high) say_bound(buffer, column, &test->high, true);
    if (!low && !high) vs_put(buffer, test->missing ? "any number" : "not missing");
  }
  if (test->missing) vs_put(buffer, " or missing");
}

static void say_members(vs_buffer *buffer, const vs_schema *schema, const vs_test *test,
                        size_t most) {
  /* Where no example was missing, "not oak" need not go on about missing values. */
  bool named = test->negated ? !test->missing &&
                                   (!test->count || vs_saw_missing(&schema->seen[test->feature]))
                             : test->missing;
  size_t count = test->count + named;
  if (!count) vs_put(buffer, test->negated ? "anything" : "nothing");
  if (count && test->negated) vs_put(buffer, count == 2 ? "neither " : "not ");
  for (size_t i = 0; i < count && vs_work(buffer->pool->context, 50); i++) {
    if (count > most && i == most / 2) {
      vs_put(buffer, " or any of ");
      vs_say_count(buffer, count - i, "other", "others");
      return;
    }
    vs_value value = i < test->count ? test->values[i] : vs_missing();
    if (i) vs_put(buffer, i + 1 < count ? ", " : test->negated && count == 2 ? " nor " : " or ");
    /* Without quotes, "not no credit" and "all paid or no credit" are hard to take apart. */
    bool phrase = value.type == VS_TEXT && memchr(value.text, ' ', value.size);
    if (phrase && (count > 1 || test->negated))
      vs_put_visibly(buffer, &value);
    else
      vs_say_value(buffer, &schema->columns[test->feature], &value);
  }
}

/* What a test accepts, without its column's name: oak; oak or ash; at most 30. */
static void say_accepted(vs_buffer *buffer, const vs_schema *schema, const vs_test *test,
                         size_t most) {
  if (test->is_interval)
    say_interval(buffer, &schema->columns[test->feature], test);
  else
    say_members(buffer, schema, test, most);
}

static void say_subject(vs_buffer *buffer, const vs_schema *schema, const vs_test *test) {
  vs_say_feature(buffer, schema, test->feature);
  vs_put(buffer, " is ");
}

static void say_children(vs_buffer *buffer, const vs_schema *schema, const vs_predicate *node) {
  for (size_t i = 0; i < node->count && vs_work(buffer->pool->context, 100); i++) {
    const vs_predicate *child = &node->children[i];
    bool bracketed =
        node->op == VS_OBJECTS || (node->count > 1 && child->count > 1 && !vs_is_link_group(child));
    if (i) vs_put(buffer, node->op == VS_OR ? " or " : " and ");
    if (node->op == VS_OBJECTS) vs_put(buffer, i ? "another " : "one object ");
    if (bracketed) vs_put(buffer, "(");
    vs_say_predicate(buffer, schema, child);
    if (bracketed) vs_put(buffer, ")");
  }
}

static void say_part(vs_buffer *buffer, vs_part part) {
  if (part.kind == VS_PART_NAMED)
    vs_put_word(buffer, part.name);
  else if (part.kind == VS_PART_NUMBERED)
    vs_putf(buffer, "part%u", part.number + 1);
  else
    vs_put(buffer, part.kind == VS_PART_OUTSIDE ? "another part" : "a further part");
}

vs_link_words vs_word_link(vs_pool *pool, const vs_link *link) {
  vs_buffer subject = vs_buffer_in(pool), relation = subject, object = subject;
  bool property = link->is_attribute && !link->column;
  say_part(&subject, link->subject);
  vs_put(&relation, link->never ? "never " : "");
  if (property) vs_put(&relation, "is");
  vs_put_word(property ? &object : &relation, link->relation);
  if (!link->is_attribute) say_part(&object, link->object);
  for (size_t i = 0; link->column && i < link->value_count && vs_work(pool->context, 50); i++) {
    if (i) vs_put(&object, " or ");
    vs_say_value(&object, link->column, &link->values[i]);
  }
  return (vs_link_words){vs_buffer_text(&subject), vs_buffer_text(&relation),
                         vs_buffer_text(&object)};
}

static void say_link(vs_buffer *buffer, const char *before, const vs_link *link) {
  vs_link_words words = vs_word_link(buffer->pool, link);
  vs_putf(buffer, "%s%s %s %s", before, words.subject, words.relation, words.object);
}

static void say_link_group(vs_buffer *buffer, const vs_predicate *group) {
  vs_put(buffer, "at least one must hold: ");
  for (size_t i = 0; i < group->count; i++) {
    const vs_link *link = &group->children[i].link;
    if (i) vs_put(buffer, " or ");
    say_link(buffer, link->emphasis == VS_LINK_MUST ? "(" : "not (", link);
    vs_put(buffer, ")");
  }
}

void vs_say_predicate(vs_buffer *buffer, const vs_schema *schema, const vs_predicate *predicate) {
  static const char *const emphases[] = {"", "must: ", "must not: "};
  const vs_link *link = &predicate->link;
  if (predicate->op == VS_TEST) {
    if (vs_say_relation(buffer, schema, &predicate->test)) return;
    say_subject(buffer, schema, &predicate->test);
    say_accepted(buffer, schema, &predicate->test, SAY_MOST_IN_RULE);
  } else if (predicate->op == VS_LINK) {
    say_link(buffer, emphases[link->emphasis], link);
  } else if (vs_is_link_group(predicate)) {
    say_link_group(buffer, predicate);
  } else if (predicate->op == VS_NOT) {
    vs_put(buffer, "not (");
    say_children(buffer, schema, predicate);
    vs_put(buffer, ")");
  } else if (predicate->count) {
    say_children(buffer, schema, predicate);
  } else {
    vs_put(buffer, predicate->op == VS_OR ? "nothing" : "anything");
  }
}

/* The test without what it says of values that the column never had: those past an end of its
** range, and missing ones. */
static vs_test say_within_range(const vs_schema *schema, vs_test test) {
  const vs_span *seen = &schema->seen[test.feature].span;
  /* "Has orders" reads better than "has exactly 1 order", and stays true. */
  if (vs_is_aggregate(&schema->columns[test.feature])) return test;
  if (!test.is_interval || schema->positives + schema->negatives < SAY_ROWS_FOR_RANGE ||
      vs_span_is_empty(seen))
    return test;
  if (test.low.value.type || test.high.value.type)
    test.missing &= vs_saw_missing(&schema->seen[test.feature]);
  if (!test.low.value.type && !test.high.open && vs_value_equal(&test.high.value, &seen->low))
    test.low = test.high;
  if (!test.high.value.type && !test.low.open && vs_value_equal(&test.low.value, &seen->high))
    test.high = test.low;
  return test;
}

void vs_say_rule(vs_buffer *buffer, const vs_schema *schema, const vs_predicate *rule) {
  vs_predicate plain = *rule;
  if (rule->op == VS_TEST) plain.test = say_within_range(schema, rule->test);
  if (vs_is_conjunction(rule)) {
    plain = vs_node(buffer->pool, VS_AND, rule->count);
    for (size_t i = 0; i < rule->count; i++)
      vs_append(&plain, vs_leaf(say_within_range(schema, rule->children[i].test)));
  }
  vs_say_predicate(buffer, schema, &plain);
}

void vs_say_selection(vs_buffer *buffer, const vs_schema *schema, const vs_predicate *conjunction) {
  if (conjunction->count)
    vs_say_rule(buffer, schema, conjunction);
  else
    vs_put(buffer, "all rows");
  vs_make_printable(buffer);
}

static void say_outcomes(vs_buffer *buffer, const vs_schema *schema,
                         const vs_predicate *conjunction, const vs_value *row, bool passed) {
  size_t said = 0;
  for (size_t i = 0; i < conjunction->count; i++) {
    const vs_test *test = &conjunction->children[i].test;
    if (vs_test_holds(test, &row[test->feature]) != passed) continue;
    const vs_test plain = say_within_range(schema, *test);
    if (vs_test_holds(&plain, &row[test->feature]) == passed) test = &plain;
    if (said++) vs_put(buffer, " and ");
    vs_test outcome = vs_test_equal(test->feature, &row[test->feature]);
    if (vs_say_relation(buffer, schema, &outcome)) continue;
    say_subject(buffer, schema, test);
    vs_say_value(buffer, &schema->columns[test->feature], &row[test->feature]);
    bool one_value = test->is_interval ? vs_test_is_point(test) && !test->missing
                                       : !test->negated && test->count + test->missing == 1;
    /* The value alone says it all if it is the only one that passes, or one that is ruled out. */
    if (passed ? one_value : test->negated) continue;
    vs_put(buffer, passed ? " (" : " (not ");
    say_accepted(buffer, schema, test, SAY_MOST_IN_REASON);
    vs_put(buffer, ")");
  }
}

void vs_say_passes(vs_buffer *buffer, const vs_schema *schema, const vs_predicate *conjunction,
                   const vs_value *row) {
  say_outcomes(buffer, schema, conjunction, row, true);
}

void vs_say_failures(vs_buffer *buffer, const vs_schema *schema, const vs_predicate *conjunction,
                     const vs_value *row) {
  say_outcomes(buffer, schema, conjunction, row, false);
}

static void say_thousands(vs_buffer *buffer, uint64_t count) {
  char room[32], *end = room + sizeof room, *at = end;
  for (int digits = 0; count || !digits; count /= 10, digits++) {
    if (digits && digits % 3 == 0) *--at = ',';
    *--at = (char)('0' + count % 10);
  }
  vs_put_bytes(buffer, at, (size_t)(end - at));
}

void vs_say_count(vs_buffer *buffer, uint64_t count, const char *singular, const char *plural) {
  say_thousands(buffer, count);
  vs_putf(buffer, " %s", count == 1 ? singular : plural);
}

void vs_say_amount(vs_buffer *buffer, double amount) {
  if ((amount >= 9.95 || (amount >= 0 && amount == floor(amount))) && amount < VS_EXACT_BELOW)
    say_thousands(buffer, (uint64_t)round(amount));
  else
    vs_put_real(buffer, amount >= 0.05 && amount < 10 ? round(10 * amount) / 10 : amount);
}

void vs_say_percent(vs_buffer *buffer, double share) {
  double scale = share > 0 && share < 0.001 ? 100 : 10,
         percent = round(100 * scale * share) / scale;
  if (share > 0 && percent == 0) vs_put(buffer, "under ");
  vs_put_real(buffer, share > 0 && share < 1 ? VS_MAX(VS_MIN(percent, 99.9), 0.01) : percent);
  vs_put(buffer, "%");
}
