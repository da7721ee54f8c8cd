/* Status and questions. Questions are found by hill climbing from seeded random hypotheses. */
#include "base/sort.h"
#include "families/objects/concept.h"
#include "families/questions.h"

#define CLIMB_STARTS 32
#define CLIMB_MOST_STEPS 200
/* Hypotheses that the votes of one search may visit, roughly. */
#define CLIMB_BUDGET 40000000

/* Whether an unlisted column has shown only one value, so that a question has to say "any other"
** with a missing one. */
static bool climb_needs_other(const vs_bag_vocabulary *vocabulary, size_t c) {
  const vs_dictionary *known = &vocabulary->unlisted[c];
  return known->count == 1 && known->values[0].type != VS_MISSING;
}

/* The known values that the terms of a hypothesis cover, summed. */
static uint64_t climb_breadth(const vs_bag_vocabulary *vocabulary, vs_bag hypothesis) {
  uint64_t breadth = 0;
  for (size_t i = 0; i < hypothesis.count * vocabulary->width; i++) {
    size_t c = i % vocabulary->width;
    vs_bag_term top = hypothesis.terms[i];
    bool any = top == VS_WILDCARD;
    size_t end = any ? vs_term_count(vocabulary, c) : vs_term_last(vocabulary, c, top) + 1;
    for (vs_bag_term term = any ? 0 : top; term < end; term++)
      breadth += vs_term_last(vocabulary, c, term) == term;
    breadth += any && climb_needs_other(vocabulary, c);
  }
  return breadth;
}

/* Two hypotheses cover the same instances only if their terms cover the same values, as a node
** with one child does. S is below G, so for them it is enough that the sums agree. */
vs_status vs_objects_status(void *learnt) {
  vs_objects_concept *model = learnt;
  const vs_bag_vocabulary *vocabulary = &model->vocabulary;
  const vs_bags *specific = &model->stored.specific, *general = &model->stored.general;
  if (model->stored.stage == VS_NO_POSITIVE) {
    vs_size size = vs_unrefuted_size(&model->unrefuted);
    return size.certainty && size.count == 0 ? VS_CONVERGED : VS_OPEN;
  }
  bool converged = specific->count == 1 && general->count == 1 &&
                   climb_breadth(vocabulary, vs_bags_at(specific, vocabulary->width, 0)) ==
                       climb_breadth(vocabulary, vs_bags_at(general, vocabulary->width, 0));
  return converged ? VS_CONVERGED : VS_OPEN;
}

typedef struct {
  vs_objects_concept *model;
  uint64_t seed;
  size_t cells; /* the terms in a question */
} climber;

typedef struct {
  vs_bag_term *terms;
  double vote;
  /* What may be hard to supply: missing values, and objects that equal an earlier one. */
  size_t oddities;
} climb_question;

/* A known value below a term. Each child is as likely as its siblings, however few its leaves. */
static vs_bag_term climb_draw(climber *job, size_t c, vs_bag_term top) {
  const vs_bag_vocabulary *vocabulary = &job->model->vocabulary;
  size_t count = vs_term_count(vocabulary, c);
  if (!vocabulary->schema->columns[c].last) {
    if (top != VS_WILDCARD || !count) return top;
    uint64_t drawn = vs_random(&job->seed) % (count + climb_needs_other(vocabulary, c));
    return drawn < count ? (vs_bag_term)drawn : VS_WILDCARD;
  }
  size_t end = top == VS_WILDCARD ? count : vs_term_last(vocabulary, c, top) + 1, children = 0;
  vs_bag_term chosen = top;
  for (vs_bag_term child = top == VS_WILDCARD ? 0 : top + 1; child < end;
       child = vs_term_last(vocabulary, c, child) + 1)
    if (vs_random(&job->seed) % ++children == 0) chosen = child;
  vs_work(job->model->pool->context, 10 * children);
  return children ? climb_draw(job, c, chosen) : top;
}

static void climb_assess(climber *job, climb_question *question) {
  size_t width = job->model->vocabulary.width;
  question->vote =
      vs_objects_vote(job->model, (vs_bag){question->terms, job->model->vocabulary.wanted});
  question->oddities = 0;
  for (size_t a = 0; a < job->cells; a += width) {
    const vs_bag_term *object = question->terms + a;
    for (size_t c = 0; c < width; c++)
      question->oddities += !vs_term_value(&job->model->vocabulary, c, object[c]).type;
    for (size_t b = 0; b < a; b += width)
      question->oddities += !vs_terms_order(object, question->terms + b, &width);
  }
}

static int climb_merit_order(const climb_question *a, const climb_question *b) {
  int order = VS_ORDER(vs_minority(b->vote), vs_minority(a->vote));
  return order ? order : VS_ORDER(a->oddities, b->oddities);
}

static int climb_order(const void *a, const void *b, const void *cells) {
  const climb_question *left = a, *right = b;
  int order = climb_merit_order(left, right);
  return order ? order : vs_terms_order(left->terms, right->terms, cells);
}

/* Fills a hypothesis in with known values, then changes one at a time unless that is worse. */
static void climb_from(climber *job, climb_question *question, size_t steps) {
  vs_context *context = job->model->pool->context;
  size_t width = job->model->vocabulary.width;
  for (size_t i = 0; i < job->cells; i++)
    question->terms[i] = climb_draw(job, i % width, question->terms[i]);
  climb_assess(job, question);
  for (size_t step = 0; job->cells && step < steps && vs_work(context, 100); step++) {
    size_t cell = (size_t)(vs_random(&job->seed) % job->cells);
    vs_bag_term before = question->terms[cell];
    question->terms[cell] = climb_draw(job, cell % width, VS_WILDCARD);
    climb_question changed = *question;
    climb_assess(job, &changed);
    if (climb_merit_order(&changed, question) <= 0)
      *question = changed;
    else
      question->terms[cell] = before;
  }
  vs_sort(context, question->terms, job->model->vocabulary.wanted, width * sizeof(vs_bag_term),
          vs_terms_order, &width);
}

/* Climbs from members of S, of G and of the whole space in turn, and keeps the undecided ends. */
static size_t climb_search(climber *job, vs_pool *pool, climb_question *found) {
  vs_objects_concept *model = job->model;
  bool bounded = model->stored.stage == VS_BOUNDED;
  const vs_candidate_list *starts[] = {&model->specific, &model->general, &model->space};
  if (bounded && !vs_objects_space(model)) return 0;
  size_t steps = bounded ? CLIMB_BUDGET / CLIMB_STARTS / model->space.count : 0, count = 0;
  steps = VS_MIN(steps + 4, CLIMB_MOST_STEPS);
  /* Few instances may be undecided, so the search goes on for longer while it has found none. */
  for (size_t start = 0; start < CLIMB_STARTS * (count ? 1 : 32); start++) {
    climb_question question = {VS_NEW(pool, vs_bag_term, job->cells)};
    if (!vs_ok(pool->context)) return 0;
    const vs_candidate_list *list = starts[start % VS_COUNT(starts)];
    if (bounded)
      vs_candidate_at(list, (size_t)(vs_random(&job->seed) % list->count), question.terms);
    else
      memset(question.terms, 0xff, job->cells * sizeof(vs_bag_term));
    climb_from(job, &question, steps);
    if (vs_minority(question.vote) > 0) found[count++] = question;
  }
  return vs_sort_distinct(pool->context, found, count, sizeof *found, climb_order, &job->cells);
}

vs_question *vs_objects_ask(void *learnt, vs_pool *pool, size_t *count) {
  vs_objects_concept *model = learnt;
  const vs_bag_vocabulary *vocabulary = &model->vocabulary;
  climber job = {model, 0, vocabulary->wanted * vocabulary->width};
  for (size_t c = 0; c < vocabulary->width; c++)
    if (!vs_term_count(vocabulary, c))
      vs_fail(pool->context,
              "no value of column %.100s is known yet; declare its values, or add an example",
              vocabulary->schema->columns[c].name);
  climb_question found[CLIMB_STARTS];
  size_t size = vs_objects_status(model) == VS_OPEN ? climb_search(&job, pool, found) : 0;
  vs_questions questions = {pool, SIZE_MAX};
  vs_instance instance = {VS_NEW(pool, vs_value, job.cells), job.cells};
  for (size_t q = 0; q < size && vs_ok(pool->context); q++) {
    for (size_t i = 0; i < job.cells; i++)
      instance.values[i] = vs_term_value(vocabulary, i % vocabulary->width, found[q].terms[i]);
    vs_offer_question(&questions, instance, found[q].vote);
  }
  *count = questions.count;
  return questions.list;
}
