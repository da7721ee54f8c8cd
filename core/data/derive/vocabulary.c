#include "data/derive/vocabulary.h"

#include "language/substring.h"

/* The screen reads about this many bytes in all, and at least so many of each text. */
#define VOCABULARY_BYTES 8000000
#define VOCABULARY_LEAST_BYTES 512
#define VOCABULARY_SHORT_RUN 3
#define VOCABULARY_STARTS 3
#define VOCABULARY_TELLING_WORD 6
/* Among fewer rows than these, two that share a term may be evidence. Otherwise it takes three. */
#define VOCABULARY_FEW_ROWS 100
/* Stands before a start, to tell it from the same word elsewhere. No search word has it. */
#define VOCABULARY_START_MARK '\1'

typedef enum {
  VOCABULARY_GAP,
  VOCABULARY_SYMBOL,
  VOCABULARY_LETTER,
  VOCABULARY_DIGIT
} vocabulary_sort;

typedef struct {
  double weight;
  size_t rows, last_row; /* the last counts from 1 */
} vocabulary_tally;

typedef struct {
  vs_pool *pool;
  const vs_screen *screen;
  const vs_example_column *texts;
  vs_vocabulary *vocabulary;
  vs_buffer line; /* the mark, and the current row's text in lower case */
  size_t row;
  vs_dictionary tokens;
  vocabulary_tally *tallies; /* by token */
  size_t tally_capacity, found_count, found_capacity;
  /* A trie of the terms. An edge is 256 times its node plus its byte, and leads to the node that is
  ** its code plus one. */
  vs_dictionary edges;
  uint32_t *term_of_edge; /* the term that ends there plus one, or zero */
} vocabulary_builder;

static bool vocabulary_load_line(vocabulary_builder *builder, size_t row) {
  const vs_screen *screen = builder->screen;
  vs_value text = vs_cell_value(builder->texts, builder->texts->cells[screen->rows[row].example]);
  size_t most = VS_MAX(VOCABULARY_BYTES / screen->count, VOCABULARY_LEAST_BYTES);
  size_t size = text.type == VS_TEXT ? VS_MIN(text.size, most) : 0;
  builder->line.size = 0;
  char *room = vs_buffer_room(&builder->line, size + 1);
  if (!room) return false;
  *room = VOCABULARY_START_MARK;
  for (size_t i = 0; i < size; i++) room[i + 1] = vs_lower(text.text[i]);
  builder->line.size = size + 1;
  builder->row = row;
  return vs_work(builder->pool->context, 20 * size + 20);
}

/* In UTF-8, the alphabets start with bytes from C3 to E1. Later ones start punctuation, ideographs
** and emoji, which are written without spaces between them. */
static vocabulary_sort vocabulary_sort_of(char first) {
  unsigned char byte = (unsigned char)first;
  if ((byte >= 'a' && byte <= 'z') || (byte >= 0xc3 && byte <= 0xe1)) return VOCABULARY_LETTER;
  if (vs_is_digit(first)) return VOCABULARY_DIGIT;
  return byte <= ' ' ? VOCABULARY_GAP : VOCABULARY_SYMBOL;
}

static const char *vocabulary_run_end(const char *at, const char *end) {
  vocabulary_sort sort = vocabulary_sort_of(*at);
  for (at++; at < end; at++)
    if ((*at & 0xc0) != 0x80 && (sort < VOCABULARY_LETTER || vocabulary_sort_of(*at) != sort))
      break;
  return at;
}

static void vocabulary_count(vocabulary_builder *builder, const char *from, const char *to) {
  vs_value token = vs_text(from, (size_t)(to - from));
  size_t known = builder->tokens.count;
  if (token.size > VS_LONGEST_SEARCH_WORD ||
      !VS_RESERVE(builder->pool, builder->tallies, builder->tally_capacity, known + 1))
    return;
  uint32_t code = vs_dictionary_add(builder->pool, &builder->tokens, &token);
  if (code == VS_ABSENT) return;
  vocabulary_tally *tally = &builder->tallies[code];
  if (code == known) *tally = (vocabulary_tally){0};
  if (tally->last_row == builder->row + 1) return;
  *tally = (vocabulary_tally){tally->weight + builder->screen->rows[builder->row].weight,
                              tally->rows + 1, builder->row + 1};
}

static void vocabulary_count_line(vocabulary_builder *builder) {
  const char *mark = builder->line.bytes, *end = mark + builder->line.size, *word = mark + 1;
  size_t starts = 0;
  for (const char *at = mark + 1, *next; at < end; at = next) {
    next = vocabulary_run_end(at, end);
    vocabulary_sort sort = vocabulary_sort_of(*at);
    bool in_word = sort >= VOCABULARY_LETTER;
    bool goes_on = in_word && next < end && vocabulary_sort_of(*next) >= VOCABULARY_LETTER;
    if (sort == VOCABULARY_SYMBOL || (in_word && next - at > 1))
      vocabulary_count(builder, at, next);
    if (goes_on) continue;
    if (in_word && word < at) vocabulary_count(builder, word, next);
    if (in_word && next - word <= VOCABULARY_SHORT_RUN && word[-1] == ' ' && next < end &&
        *next == ' ')
      vocabulary_count(builder, word - 1, next + 1);
    if (in_word ? starts++ < VOCABULARY_STARTS : sort == VOCABULARY_SYMBOL && at == mark + 1)
      vocabulary_count(builder, mark, next);
    word = next;
  }
}

VS_INLINE vs_value vocabulary_edge(uint32_t node, char byte) {
  return vs_integer(256 * (int64_t)node + (unsigned char)byte);
}

/* Makes terms of the tokens that enough rows have. A rarer one could never pay for being chosen. */
static bool vocabulary_list_terms(vocabulary_builder *builder, double least_weight) {
  vs_vocabulary *vocabulary = builder->vocabulary;
  size_t capacity = 0, edge_capacity = 0;
  for (size_t code = 0; code < builder->tokens.count && vs_work(builder->pool->context, 20);
       code++) {
    const vs_value *token = &builder->tokens.values[code];
    bool is_start = *token->text == VOCABULARY_START_MARK;
    vs_term term = {vs_text(token->text + is_start, token->size - is_start), is_start};
    if (builder->tallies[code].weight < least_weight || !vs_is_search_word(&term.text)) continue;
    if (!VS_RESERVE(builder->pool, vocabulary->terms, capacity, vocabulary->count + 1) ||
        !VS_RESERVE(builder->pool, builder->term_of_edge, edge_capacity,
                    builder->edges.count + token->size))
      return false;
    vocabulary->terms[vocabulary->count++] = term;
    memset(builder->term_of_edge + builder->edges.count, 0, token->size * sizeof(uint32_t));
    uint32_t node = 0;
    for (size_t i = 0; i < token->size; i++) {
      vs_value edge = vocabulary_edge(node, token->text[i]);
      node = vs_dictionary_add(builder->pool, &builder->edges, &edge) + 1;
    }
    if (vs_ok(builder->pool->context))
      builder->term_of_edge[node - 1] = (uint32_t)vocabulary->count;
  }
  return vs_ok(builder->pool->context);
}

/* What the search has found of one term. */
typedef struct {
  size_t rows, last_row;
  uint64_t signature; /* a hash of those rows */
} vocabulary_finds;

static void vocabulary_search_line(vocabulary_builder *builder, vocabulary_finds *finds) {
  vs_vocabulary *vocabulary = builder->vocabulary;
  const char *end = builder->line.bytes + builder->line.size;
  const size_t stamp = builder->row + 1;
  if (!VS_RESERVE(builder->pool, vocabulary->found, builder->found_capacity,
                  builder->found_count + vocabulary->count))
    return;
  for (const char *from = builder->line.bytes; from < end; from++) {
    uint32_t node = 0;
    for (const char *at = from; at < end; at++) {
      vs_value edge = vocabulary_edge(node, *at);
      node = vs_dictionary_find(&builder->edges, &edge) + 1;
      if (!node) break;
      uint32_t term = builder->term_of_edge[node - 1] - 1;
      if (term == VS_ABSENT || finds[term].last_row == stamp) continue;
      finds[term] =
          (vocabulary_finds){finds[term].rows + 1, stamp, finds[term].signature + vs_mix(stamp)};
      vocabulary->found[builder->found_count++] = term;
    }
  }
  vocabulary->starts[stamp] = builder->found_count;
}

/* Returns false for a few letters that are seldom a word, since a rule on them reads as
** nonsense. */
static bool vocabulary_judge(const vocabulary_builder *builder, vs_term *term, size_t rows) {
  const vs_value token =
      vs_text(term->text.text - term->is_start, term->text.size + term->is_start);
  const size_t whole = builder->tallies[vs_dictionary_find(&builder->tokens, &token)].rows;
  const bool symbol = token.size == 1 && !strchr("$@", *token.text);
  const bool fragment = 2 * whole < rows;
  term->is_obscure = symbol || fragment;
  return !fragment || token.size >= VOCABULARY_TELLING_WORD;
}

/* A word reads better than a number, and both better than a start, of which the shorter is enough.
** Of words that are long enough to tell much, the first is kept: details come late in a message. */
static int vocabulary_readability(const vs_term *term) {
  int size = (int)term->text.size;
  if (term->is_obscure) return size - 3 * VS_LONGEST_SEARCH_WORD;
  if (term->is_start) return -size;
  bool word = vocabulary_sort_of(*term->text.text) == VOCABULARY_LETTER;
  return VS_MIN(size, VOCABULARY_TELLING_WORD) + word * VOCABULARY_TELLING_WORD;
}

static bool vocabulary_mark_useful(vocabulary_builder *builder, const vocabulary_finds *finds) {
  vs_vocabulary *vocabulary = builder->vocabulary;
  vs_term **best = VS_NEW(builder->pool, vs_term *, vocabulary->count);
  vs_dictionary signatures = {0};
  for (size_t t = 0; t < vocabulary->count && vs_work(builder->pool->context, 50); t++) {
    vs_term *term = &vocabulary->terms[t];
    if (finds[t].rows == builder->screen->count || !vocabulary_judge(builder, term, finds[t].rows))
      continue;
    vs_value signature = vs_integer((int64_t)(finds[t].signature >> 11));
    uint32_t code = vs_dictionary_add(builder->pool, &signatures, &signature);
    if (code != VS_ABSENT &&
        (!best[code] || vocabulary_readability(term) > vocabulary_readability(best[code])))
      best[code] = term;
  }
  vocabulary->useful_count = signatures.count;
  for (size_t code = 0; code < signatures.count; code++) best[code]->is_useful = true;
  return vs_ok(builder->pool->context);
}

bool vs_vocabulary_build(vs_pool *pool, const vs_screen *screen, const vs_example_column *texts,
                         vs_vocabulary *vocabulary) {
  *vocabulary = (vs_vocabulary){.starts = VS_NEW(pool, size_t, screen->count + 1)};
  vocabulary_builder builder = {pool, screen, texts, vocabulary, vs_buffer_in(pool)};
  for (size_t row = 0; row < screen->count && vocabulary_load_line(&builder, row); row++)
    vocabulary_count_line(&builder);
  /* Halves, since a weight of 2 or 3 rows may be a little off. */
  if (!vocabulary_list_terms(&builder, screen->count < VOCABULARY_FEW_ROWS ? 1.5 : 2.5))
    return false;
  vocabulary_finds *finds = VS_NEW(pool, vocabulary_finds, vocabulary->count);
  for (size_t row = 0; row < screen->count && vocabulary_load_line(&builder, row); row++)
    vocabulary_search_line(&builder, finds);
  return vs_ok(pool->context) && vocabulary_mark_useful(&builder, finds);
}
