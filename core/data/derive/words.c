/* The features of a text: its length, its longest run of digits, and the terms worth testing.
**
** The terms that say most alone tend to say the same, as all the words of one log message do. So a
** decision tree is grown on the screen, in which each term is judged on the rows that the others
** have left unexplained. Its terms are kept, and then some of those that say most alone,
** however little that is, since a word may matter only together with another column. */
#include "base/sort.h"
#include "data/derive/vocabulary.h"
#include "data/evidence.h"

#define WORDS_SCREEN_ROWS 32768
#define WORDS_DEEPEST_TREE 128
/* A split needs this share of a term's price in evidence. The search itself asks for more. */
#define WORDS_LEAST_SHARE 0.75
/* A small node can prove nothing, so a term that has shown that much alone need only help there. */
#define WORDS_LEAST_HELP 1
/* What an obscure term pays besides, so that a word which does about as well is preferred. */
#define WORDS_OBSCURITY_NATS 5

typedef struct {
  uint32_t term;
  double in_tree, alone; /* its evidence */
  double promise; /* the second, and the logarithm of its rows: a rare word has no partners */
} words_merit;

typedef struct {
  vs_context *context;
  vs_screen screen;
  vs_vocabulary vocabulary;
  double least_evidence;
  words_merit *merits; /* by term */
  /* While a node is counted: the rows that have each term, and the terms that some row has. */
  vs_class_weights *having;
  bool *is_met;
  uint32_t *met;
} words_tree;

/* Counts a node's rows into `whole` and by term. Returns how many terms it met. */
static size_t words_count(words_tree *tree, const uint32_t *rows, size_t count,
                          vs_class_weights *whole) {
  const vs_vocabulary *vocabulary = &tree->vocabulary;
  size_t met = 0;
  for (size_t i = 0; i < count && vs_work(tree->context, 100); i++) {
    const vs_screen_row row = tree->screen.rows[rows[i]];
    whole->of[row.class] += row.weight;
    for (size_t at = vocabulary->starts[rows[i]]; at < vocabulary->starts[rows[i] + 1]; at++) {
      uint32_t term = vocabulary->found[at];
      if (!tree->is_met[term]) tree->met[met++] = term;
      tree->is_met[term] = true;
      tree->having[term].of[row.class] += row.weight;
    }
  }
  return met;
}

/* The term that splits a node best, or VS_ABSENT. */
static uint32_t words_best_split(words_tree *tree, const uint32_t *rows, size_t count) {
  const vs_screen *screen = &tree->screen;
  vs_class_weights whole = {0};
  size_t met = words_count(tree, rows, count, &whole);
  double entropy = vs_screen_entropy(screen, &whole), most = WORDS_LEAST_HELP;
  uint32_t best = VS_ABSENT;
  for (size_t i = 0; i < met; i++) {
    uint32_t term = tree->met[i];
    if (tree->vocabulary.terms[term].is_useful && entropy > WORDS_LEAST_HELP) {
      double evidence = entropy - vs_screen_split_entropy(screen, &whole, &tree->having[term]);
      evidence -= WORDS_OBSCURITY_NATS * tree->vocabulary.terms[term].is_obscure;
      if (count == screen->count) {
        tree->merits[term].alone = evidence;
        tree->merits[term].promise =
            evidence + vs_ln(1 + vs_screen_total(screen, &tree->having[term]));
      }
      bool proven = VS_MAX(evidence, tree->merits[term].alone) > tree->least_evidence;
      if (proven && evidence > most) most = evidence, best = term;
    }
    tree->having[term] = (vs_class_weights){0};
    tree->is_met[term] = false;
  }
  if (best != VS_ABSENT) tree->merits[best].in_tree += most;
  return vs_work(tree->context, 50 * met) ? best : VS_ABSENT;
}

static bool words_row_has(const vs_vocabulary *vocabulary, uint32_t row, uint32_t term) {
  for (size_t at = vocabulary->starts[row]; at < vocabulary->starts[row + 1]; at++)
    if (vocabulary->found[at] == term) return true;
  return false;
}

static void words_grow(words_tree *tree, uint32_t *rows, size_t count, size_t depth) {
  uint32_t term = depth < WORDS_DEEPEST_TREE ? words_best_split(tree, rows, count) : VS_ABSENT;
  if (term == VS_ABSENT) return;
  size_t having = 0;
  for (size_t i = 0; i < count; i++) {
    uint32_t row = rows[i];
    if (!words_row_has(&tree->vocabulary, row, term)) continue;
    rows[i] = rows[having];
    rows[having++] = row;
  }
  words_grow(tree, rows, having, depth + 1);
  words_grow(tree, rows + having, count - having, depth + 1);
}

static int words_by_merit(const void *a, const void *b, const void *unused) {
  (void)unused;
  const words_merit *x = a, *y = b;
  return x->in_tree != y->in_tree ? VS_ORDER(y->in_tree, x->in_tree)
                                  : VS_ORDER(y->promise, x->promise);
}

/* Leaves the merits in order, the best first. */
static bool words_rank(vs_pool *pool, words_tree *tree) {
  const size_t terms = tree->vocabulary.count;
  uint32_t *rows = VS_NEW(pool, uint32_t, tree->screen.count);
  tree->merits = VS_NEW(pool, words_merit, terms);
  tree->having = VS_NEW(pool, vs_class_weights, terms);
  tree->is_met = VS_NEW(pool, bool, terms);
  tree->met = VS_NEW(pool, uint32_t, terms);
  if (!vs_ok(pool->context)) return false;
  for (uint32_t row = 0; row < tree->screen.count; row++) rows[row] = row;
  for (uint32_t term = 0; term < terms; term++) tree->merits[term].term = term;
  words_grow(tree, rows, tree->screen.count, 0);
  return vs_sort(pool->context, tree->merits, terms, sizeof *tree->merits, words_by_merit, NULL);
}

void vs_derive_from_text(vs_deriver *deriver, uint32_t input) {
  words_tree tree = {deriver->pool->context};
  if (!vs_screen_draw(deriver, WORDS_SCREEN_ROWS, &tree.screen) ||
      !vs_vocabulary_build(deriver->scratch, &tree.screen, &deriver->examples->columns[input],
                           &tree.vocabulary))
    return;
  const double price = vs_selection_nats(tree.vocabulary.useful_count);
  tree.least_evidence = WORDS_LEAST_SHARE * price + 0.5 * ((double)tree.screen.class_count - 2);
  if (!words_rank(deriver->scratch, &tree)) return;
  const size_t room = vs_deriver_room(deriver, VS_FREE_TEXT);
  const words_merit *end = tree.merits + VS_MIN(room, tree.vocabulary.count);
  size_t alone = 0;
  for (const words_merit *merit = tree.merits; merit < end; merit++) {
    if (merit->in_tree == 0 && (merit->promise <= 0 || alone++ == room / 4)) break;
    const vs_term *term = &tree.vocabulary.terms[merit->term];
    vs_derivation search = {term->is_start ? VS_STARTS_WITH : VS_CONTAINS, {input}, term->text};
    vs_deriver_compute(deriver, search, price + WORDS_OBSCURITY_NATS * term->is_obscure);
  }
  /* Where a word does as well it reads better, so these two pay half of a word's price as well. */
  vs_deriver_compute(deriver, (vs_derivation){VS_LENGTH, {input}},
                     vs_selection_nats(2) + price / 2);
  vs_deriver_compute(deriver, (vs_derivation){VS_DIGIT_RUN, {input}},
                     vs_selection_nats(2) + price / 2);
}
