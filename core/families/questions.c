#include "families/questions.h"

static bool questions_same(vs_instance a, vs_instance b) {
  for (size_t i = 0; i < a.count; i++)
    if (!vs_value_equal(&a.values[i], &b.values[i])) return false;
  return true;
}

bool vs_offer_question(vs_questions *questions, vs_instance instance, double vote) {
  vs_pool *pool = questions->pool;
  size_t at = questions->count;
  while (at && vs_minority(vote) > vs_minority(questions->list[at - 1].vote)) at--;
  if (vs_minority(vote) <= 0 || at == questions->most) return false;
  for (size_t i = 0; i < at; i++)
    if (!vs_work(pool->context, instance.count) ||
        questions_same(questions->list[i].instance, instance))
      return false;
  instance.values = vs_copy(pool, instance.values, instance.count * sizeof *instance.values);
  if (!instance.values ||
      !VS_RESERVE(pool, questions->list, questions->capacity, questions->count + 1))
    return false;
  questions->count = VS_MIN(questions->count + 1, questions->most);
  memmove(&questions->list[at + 1], &questions->list[at],
          (questions->count - 1 - at) * sizeof *questions->list);
  questions->list[at] = (vs_question){instance, vote};
  return at == 0;
}
