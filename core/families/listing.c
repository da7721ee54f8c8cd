#include "families/listing.h"

typedef struct {
  vs_listing listing;
  vs_predicate hypothesis;
  const char *sides; /* those that are left */
} listing_of_one;

static bool listing_next_side(vs_listing *listing, vs_pool *pool, vs_member *member) {
  (void)pool;
  listing_of_one *state = (listing_of_one *)listing;
  if (!*state->sides) return false;
  *member = (vs_member){*state->sides++, state->hypothesis};
  return true;
}

vs_listing *vs_listing_of_one(vs_pool *pool, vs_predicate hypothesis, const char *sides) {
  listing_of_one state = {{listing_next_side}, hypothesis, sides};
  return vs_copy(pool, &state, sizeof state);
}
