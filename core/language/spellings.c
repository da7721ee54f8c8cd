#include "language/spellings.h"

#include "language/dictionary.h"

#define SPELLINGS_SLOTS_PER_WORD 16
#define SPELLINGS_MOST_SLOTS 65536

/* Two hashes of a text's ends, of which one is blind to case. */
typedef struct {
  uint64_t blind, exact;
} spelling_keys;

/* Most texts are a known word or like none, and a slot shows that with no branch to mispredict. */
typedef struct {
  spelling_keys keys;
  const vs_value *word; /* NULL if there is none */
  bool crowded;
} spelling_slot;

struct vs_spellings {
  spelling_slot *slots;
  size_t mask;
  vs_case letters;
  vs_dictionary known, folded;
  const vs_value **originals; /* by the code of the folded word */
};

VS_INLINE spelling_keys spelling_keys_of(const vs_value *text) {
  const uint64_t lower = 0x2020202020202020U, odd = 0x9e3779b97f4a7c15U;
  size_t size = VS_MIN(text->size, 8);
  uint64_t head = vs_load_short(text->text, size);
  uint64_t tail = vs_load_short(text->text + text->size - size, size);
  return (spelling_keys){((head | lower) * odd + (tail | lower)) * odd, head * odd + tail};
}

VS_INLINE spelling_slot *spelling_slot_of(const vs_spellings *spellings, spelling_keys keys) {
  return &spellings->slots[keys.blind >> 48 & spellings->mask];
}

static void spellings_add(vs_pool *pool, vs_spellings *spellings, const vs_value *word) {
  size_t count = spellings->known.count, folds = spellings->folded.count;
  vs_value folded = *word;
  if (vs_dictionary_add(pool, &spellings->known, word) != count ||
      !vs_fold_case(&folded, spellings->letters, pool))
    return;
  if (vs_dictionary_add(pool, &spellings->folded, &folded) == folds)
    spellings->originals[folds] = word;
  spelling_keys keys = spelling_keys_of(word);
  spelling_slot *slot = spelling_slot_of(spellings, keys);
  *slot = (spelling_slot){keys, word, slot->word != NULL};
}

vs_spellings *vs_spellings_new(vs_pool *pool, const vs_value *values, size_t count,
                               vs_case letters) {
  size_t slots = 1;
  while (slots < VS_MIN(count * SPELLINGS_SLOTS_PER_WORD, SPELLINGS_MOST_SLOTS)) slots *= 2;
  vs_spellings spellings = {VS_NEW(pool, spelling_slot, slots), slots - 1, letters,
                            .originals = VS_NEW(pool, const vs_value *, count)};
  for (size_t i = 0; i < count && vs_work(pool->context, 200); i++)
    if (values[i].type == VS_TEXT && values[i].size) spellings_add(pool, &spellings, &values[i]);
  bool useful = spellings.known.count && vs_ok(pool->context);
  return useful ? vs_copy(pool, &spellings, sizeof spellings) : NULL;
}

bool vs_respell(const vs_spellings *spellings, vs_value *text, vs_pool *scratch) {
  if (!text->size) return true;
  spelling_keys keys = spelling_keys_of(text);
  const spelling_slot *slot = spelling_slot_of(spellings, keys);
  bool alike = (slot->keys.blind == keys.blind) & (slot->keys.exact != keys.exact);
  /* The keys do not see the middle of a longer text. */
  if (text->size > 16 && slot->word && slot->keys.blind == keys.blind)
    alike = !vs_value_equal(slot->word, text);
  bool padded = VS_MIN((uint8_t)text->text[0], (uint8_t)text->text[text->size - 1]) <= ' ';
  /* Nor are they blind to any case but ASCII's. */
  alike |= spellings->letters == VS_UNICODE_CASE;
  if (!VS_RARELY(alike | padded | slot->crowded) ||
      vs_dictionary_find(&spellings->known, text) != VS_ABSENT)
    return true;
  vs_value folded = *text;
  if (!vs_fold_case(&folded, spellings->letters, scratch)) return false;
  uint32_t code = vs_dictionary_find(&spellings->folded, &folded);
  if (code != VS_ABSENT)
    *text = vs_text(spellings->originals[code]->text, spellings->originals[code]->size);
  return true;
}
