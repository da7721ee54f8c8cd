/* The declaration parser.
**
**     declaration := [item {"," item} [","]]
**     item        := word "=" word | word [kind ["(" list ")"]]
**     list        := word ["(" list ")"] {"," ...}         nested only in a tree
**
** A word is quoted as in SQL, or is a run of anything but spaces, quotes and , ( ) = */
#include <stdlib.h>

#include "base/limits.h"
#include "language/declaration.h"
#include "language/literal.h"
#include "language/numeral.h"

typedef struct {
  vs_pool *pool;
  vs_context *context;
  vs_spelling spelling;
  const char *text, *at, *end;
  const char *token; /* where the last word or sign starts */
  bool quoted;       /* whether the last word was */
  size_t parent_capacity, last_capacity;
  const char *subject;    /* what messages call the text */
  unsigned options_given; /* a bit for each */
} parser;

/* Fails with a message that shows where the last token stands. */
static bool parser_fail(parser *p, const char *problem, const char *remedy) {
  size_t place = 1;
  for (const char *at = p->text; at < p->token; at++) place += (*at & 0xc0) != 0x80;
  if (p->token == p->end)
    return vs_fail(p->context, "%s at the end of %s; %s", problem, p->subject, remedy);
  vs_value rest = vs_text(p->token, (size_t)(p->end - p->token));
  return vs_fail(p->context, "%s at character %u of %s, near %s; %s", problem, (unsigned)place,
                 p->subject, vs_quote(p->context, &rest).text, remedy);
}

/* Moves to the next token, and returns its first character, or -1 at the end. */
static int parser_peek(parser *p) {
  while (p->at < p->end && vs_is_space(*p->at)) p->at++;
  p->token = p->at;
  return p->at < p->end ? (unsigned char)*p->at : -1;
}

static bool parser_accept(parser *p, char sign) {
  if (parser_peek(p) != sign) return false;
  p->at++;
  return true;
}

static bool parser_ends_word(int c) {
  return c == ',' || c == '(' || c == ')' || c == '=' || c == '\'' || c == '"' || c == '`' ||
         c < 0 || vs_is_space((char)c);
}

static bool parser_quoted_word(parser *p, char closing, vs_value *word) {
  const char *start = ++p->at;
  for (;; p->at++) {
    if (p->at == p->end) return parser_fail(p, "a quote is never closed", "close it");
    if (*p->at != closing) continue;
    if (closing == ']' || p->at + 1 == p->end || p->at[1] != closing) break;
    p->at++;
  }
  size_t size = 0;
  char *text = vs_new(p->pool, (size_t)(p->at - start) + 1, 1);
  if (!text) return false;
  for (; start < p->at; start += *start == closing ? 2 : 1) text[size++] = *start;
  p->at++;
  *word = vs_text(text, size);
  return true;
}

static bool parser_word(parser *p, const char *problem, vs_value *word) {
  *word = vs_text("", 0);
  int first = parser_peek(p);
  p->quoted = first == '\'' || first == '"' || first == '`' || first == '[';
  if (!vs_work(p->context, 50)) return false;
  if (p->quoted) return parser_quoted_word(p, (char)(first == '[' ? ']' : first), word);
  while (p->at < p->end && !parser_ends_word((unsigned char)*p->at)) p->at++;
  *word = vs_text(p->token, (size_t)(p->at - p->token));
  return word->size || parser_fail(p, problem, "quote text that holds , ( ) or =");
}

static bool parser_is(const vs_value *word, const char *expected) {
  return vs_same_letters(word->text, word->size, expected, strlen(expected));
}

static vs_value parser_interpret(parser *p, const vs_value *word) {
  vs_value value;
  if (p->spelling == VS_AS_STORED && !p->quoted && word->size == 17 && word->text[0] == '#') {
    char digits[17] = "";
    uint64_t bits = strtoull(memcpy(digits, word->text + 1, 16), NULL, 16);
    double real;
    memcpy(&real, &bits, sizeof real);
    return isnan(real) ? vs_missing() : vs_real(real);
  }
  vs_read_text(p->context, word->text, word->size, NULL, &value);
  return vs_plainly(p->context, value);
}

static bool parser_value(parser *p, vs_value *value) {
  vs_value word;
  if (!parser_word(p, "a value is missing", &word)) return false;
  *value = parser_interpret(p, &word);
  if (value->type != VS_MISSING) return true;
  return parser_fail(p, "a value is blank", "missing values need no declaring");
}

static bool parser_close(parser *p) {
  return parser_accept(p, ')') ||
         parser_fail(p, "a comma or ) is missing", "quote values that hold spaces or signs");
}

static bool parser_list(parser *p, vs_column *entry, uint32_t parent, int depth) {
  if (depth > VS_MAX_TREE_DEPTH)
    return parser_fail(p, "the tree is deeper than the limit of 64 levels", "flatten it");
  const vs_column folding = {.kind = VS_NOCASE, .needs_reading = VS_STORED_AS_TEXT};
  do {
    vs_value value;
    if (!parser_value(p, &value)) return false;
    if (entry->kind == VS_NOCASE) vs_column_read(&folding, &value, p->pool);
    size_t node = entry->listed.count;
    if (vs_dictionary_add(p->pool, &entry->listed, &value) != node)
      return parser_fail(p, "a value is listed twice", "list each once");
    if (entry->kind != VS_TREE) continue;
    if (!VS_RESERVE(p->pool, entry->parent, p->parent_capacity, node + 1) ||
        !VS_RESERVE(p->pool, entry->last, p->last_capacity, node + 1))
      return false;
    entry->parent[node] = parent;
    if (parser_accept(p, '(') && !parser_list(p, entry, (uint32_t)node, depth + 1)) return false;
    entry->last[node] = (uint32_t)entry->listed.count - 1;
  } while (parser_accept(p, ','));
  return parser_close(p);
}

static bool parser_range(parser *p, vs_column *entry) {
  static const char form[] = "write range(low, high) or range(low, high, step)";
  vs_value numbers[3] = {vs_missing(), vs_missing(), vs_real(0)};
  size_t count = 0;
  do {
    if (!parser_value(p, &numbers[count])) return false;
    if (numbers[count].type != VS_NUMBER || fabs(numbers[count].number) > 1e300)
      return parser_fail(p, "a finite number is needed", form);
    if (count == 1 && vs_below(&numbers[1], &numbers[0]))
      return parser_fail(p, "the bounds are reversed", form);
  } while (++count < 3 && parser_accept(p, ','));
  if (count < 2) return parser_fail(p, "the high bound is missing", form);
  if (count == 3 && numbers[2].number < 1e-300)
    return parser_fail(p, "the step must be above zero", form);
  if (count == 3 && (numbers[1].number - numbers[0].number) / numbers[2].number > 0x1p64)
    return parser_fail(p, "the range has more than 2^64 steps", "leave the step out");
  entry->low = numbers[0];
  entry->high = numbers[1];
  entry->step = numbers[2].number;
  return parser_accept(p, ')') || parser_fail(p, "a ) is missing", form);
}

static bool parser_kind(parser *p, vs_column *entry) {
  vs_value word;
  if (!parser_word(p, "a comma or a kind is missing", &word)) return false;
  for (vs_kind kind = VS_CATEGORY; kind <= VS_IGNORE && !p->quoted; kind++)
    if (parser_is(&word, vs_kind_name(kind))) entry->kind = kind;
  entry->counts_rows = !p->quoted && parser_is(&word, "count");
  if (entry->counts_rows) entry->kind = VS_WEIGHT;
  entry->partitions = !p->quoted && parser_is(&word, "partition");
  if (entry->partitions && p->spelling != VS_AS_TABLE)
    return parser_fail(p, "only a vs table has partition columns",
                       "leave the column out, and call vs_learn with GROUP BY for a model of each "
                       "of its values");
  if (entry->partitions) entry->kind = VS_IGNORE;
  if (entry->kind == VS_UNDECLARED)
    return parser_fail(
        p, "unknown kind",
        "use category, nocase, set, tree, range, ordered, date, time, weight, count or ignore, "
        "and quote names that hold spaces");
  p->parent_capacity = p->last_capacity = 0;
  if (parser_accept(p, '(')) {
    if (entry->kind >= VS_DATE) return parser_fail(p, "this kind takes no list", "remove it");
    return entry->kind == VS_RANGE ? parser_range(p, entry) : parser_list(p, entry, VS_ABSENT, 1);
  }
  if (entry->kind != VS_TREE && entry->kind != VS_ORDERED) return true;
  return parser_fail(p, "a list of values is missing",
                     "write ordered(small, large) or tree(red(hearts, diamonds), black)");
}

/* Takes a word that only the stored dialect has. */
static bool parser_accept_stored(parser *p, const char *word) {
  size_t size = strlen(word);
  if (p->spelling != VS_AS_STORED || parser_peek(p) < 0 || (size_t)(p->end - p->at) < size ||
      memcmp(p->at, word, size) != 0)
    return false;
  p->at += size;
  return true;
}

static bool parser_format(parser *p, vs_format *format) {
  uint32_t numbers[5];
  vs_value word;
  for (size_t i = 0; i < VS_COUNT(numbers); i++) {
    if (!parser_value(p, &word) || word.type != VS_NUMBER || word.number < 0 ||
        word.number > (i ? UINT8_MAX : UINT32_MAX) || !parser_accept(p, ','))
      return vs_fail_damaged(p->context);
    numbers[i] = (uint32_t)word.number;
  }
  *format = (vs_format){numbers[0],          "",        (uint8_t)numbers[1], (uint8_t)numbers[2],
                        (uint8_t)numbers[3], numbers[4]};
  if (!parser_word(p, "a value is missing", &word) || word.size >= VS_AFFIX_SIZE ||
      !parser_accept(p, ')') || !vs_format_is_sound(format))
    return vs_fail_damaged(p->context);
  memcpy(format->affix, word.text, word.size);
  return true;
}

static bool parser_entry(parser *p, const vs_value *name, vs_column *entry) {
  *entry = (vs_column){.name = vs_copy(p->pool, name->text, name->size)};
  if (!entry->name) return false;
  int next = parser_peek(p);
  if (next < 0 || next == ',') return true;
  if (!parser_kind(p, entry)) return false;
  entry->inferred = parser_accept_stored(p, "inferred");
  return !parser_accept_stored(p, "format(") || parser_format(p, &entry->format);
}

/* Gives the declared ranges and dates the formats that decimal= and dates= stand for. */
static void parser_apply_options(vs_declaration *declaration) {
  vs_given decimal = declaration->options[VS_OPTION_DECIMAL].given;
  vs_given dates = declaration->options[VS_OPTION_DATES].given;
  for (size_t i = 0; i < declaration->entry_count; i++) {
    vs_column *entry = &declaration->entries[i];
    if (decimal && entry->kind == VS_RANGE)
      entry->format.rewrites = vs_grouped_rewrites(decimal == VS_GIVEN_COMMA);
    if (dates && entry->kind == VS_DATE)
      entry->format = (vs_format){.layout = (uint8_t)(VS_LAYOUT_YMD + dates - VS_GIVEN_YMD),
                                  .clock = VS_CLOCK_LOOSE};
  }
}

static vs_option parser_option_value(parser *p, vs_value word) {
  for (vs_given given = VS_GIVEN_AUTO; given < VS_GIVEN_COUNT; given++)
    if (parser_is(&word, vs_given_word(given))) return (vs_option){given, 0};
  bool percent = word.size && word.text[word.size - 1] == '%';
  word.size -= percent;
  vs_value value = parser_interpret(p, &word);
  if (value.type != VS_NUMBER || (percent && value.number >= 100))
    return (vs_option){VS_NOT_GIVEN, 0};
  return (vs_option){percent ? VS_GIVEN_PERCENT : VS_GIVEN_NUMBER, value.number};
}

static bool parser_refuse_option(parser *p) {
  vs_buffer remedy = vs_buffer_in(p->pool);
  for (vs_option_name option = 0; option < VS_OPTION_COUNT; option++)
    vs_putf(&remedy, "%s%s",
            !option                        ? "use "
            : option + 1 < VS_OPTION_COUNT ? ", "
                                           : " or ",
            vs_option_rule_for(option)->name);
  return parser_fail(p, "unknown option", vs_buffer_text(&remedy));
}

static bool parser_option(parser *p, const char *start, const vs_value *name, vs_option *options) {
  vs_option_name which = 0;
  while (which < VS_OPTION_COUNT && !parser_is(name, vs_option_rule_for(which)->name)) which++;
  p->token = start;
  if (which == VS_OPTION_COUNT) return parser_refuse_option(p);
  if (p->options_given >> which & 1) return parser_fail(p, "an option is given twice", "keep one");
  p->options_given |= 1U << which;

  vs_value word;
  if (!parser_word(p, "an option's value is missing", &word)) return false;
  const vs_option_rule *rule = vs_option_rule_for(which);
  vs_option option =
      rule->accepts >> VS_GIVEN_NAME & 1
          ? (vs_option){VS_GIVEN_NAME, .name = vs_copy(p->pool, word.text, word.size)}
          : parser_option_value(p, word);
  bool fits = option.given >= VS_GIVEN_AUTO ||
              (option.number >= rule->least && option.number <= rule->most &&
               (!rule->whole || option.number == floor(option.number)));
  if (!(rule->accepts >> option.given & 1) || !fits) {
    vs_buffer remedy = vs_buffer_in(p->pool);
    vs_putf(&remedy, "%s takes %s", rule->name, rule->expected);
    return parser_fail(p, "unusable value", vs_buffer_text(&remedy));
  }
  if (option.given != (which == VS_OPTION_DERIVE ? VS_GIVEN_ON : VS_GIVEN_OFF))
    options[which] = option;
  return true;
}

bool vs_declaration_parse(vs_pool *pool, const char *text, size_t size, vs_spelling spelling,
                          vs_declaration *declaration) {
  *declaration = (vs_declaration){0};
  if (size > VS_MAX_DECLARATION_BYTES)
    return vs_fail(pool->context, "the declaration is longer than the limit of 16 MiB; shorten "
                                  "its lists, or leave them out");
  parser p = {pool, pool->context, spelling, text,
              text, text + size,   text,     .subject = "the declaration"};
  size_t capacity = 0;
  while (parser_peek(&p) >= 0 && declaration->entry_count <= VS_MAX_COLUMNS) {
    vs_value name;
    const char *start = p.token;
    if (!parser_word(&p, "a name is missing", &name)) return false;
    if (memchr(name.text, 0, name.size))
      return parser_fail(&p, "a name holds a NUL character", "remove it");
    if (parser_accept(&p, '=')) {
      if (!parser_option(&p, start, &name, declaration->options)) return false;
    } else if (!VS_RESERVE(pool, declaration->entries, capacity,
                           VS_MAX(declaration->entry_count + 1, 8)) ||
               !parser_entry(&p, &name, &declaration->entries[declaration->entry_count++])) {
      return false;
    }
    if (!parser_accept(&p, ',') && parser_peek(&p) >= 0)
      return parser_fail(&p, "a comma is missing", "put one between columns and options");
  }
  if (spelling != VS_AS_STORED) parser_apply_options(declaration);
  return vs_ok(pool->context) && vs_declaration_complete(pool, declaration);
}

bool vs_parse_settings(vs_pool *pool, const char *text, size_t size, const char *const *names,
                       size_t count, const char **values, const char *remedy) {
  parser p = {pool, pool->context, VS_AS_TYPED, text,
              text, text + size,   text,        .subject = "the options"};
  while (parser_peek(&p) >= 0) {
    vs_value word;
    size_t i = 0;
    if (!parser_word(&p, "a name is missing", &word)) return false;
    while (i < count && !parser_is(&word, names[i])) i++;
    if (i == count) return parser_fail(&p, "unknown option", remedy);
    if (values[i]) return parser_fail(&p, "an option is given twice", "remove one");
    if (!parser_accept(&p, '=')) return parser_fail(&p, "= is missing", "write name=value");
    if (!parser_word(&p, "a value is missing", &word)) return false;
    values[i] = vs_copy(pool, word.text, word.size);
    if (!parser_accept(&p, ',') && parser_peek(&p) >= 0)
      return parser_fail(&p, "a comma is missing", "put one between options");
  }
  return vs_ok(pool->context);
}
