#include "data/dataset.h"

#include "base/vector.h"

/* Words at a time, so that the planes are read from memory only once. */
#define DATASET_BLOCK_WORDS 128

static uint32_t dataset_weigh_words(vs_dataset *dataset, const uint64_t *a, const uint64_t *b,
                                    size_t from, size_t to) {
  const uint32_t *weights = dataset->sample.weights;
  if (!weights) return (uint32_t)vs_bits_count_both(a + from, b + from, to - from);
  uint32_t weight = 0;
  size_t rows = 0;
  for (size_t w = from; w < to; w++) {
    const uint32_t *own = weights + vs_dataset_row(dataset, 64 * w);
    for (uint64_t word = a[w] & b[w]; word; word &= word - 1, rows++)
      weight += own[__builtin_ctzll(word)];
  }
  vs_dataset_work(dataset, rows);
  return weight;
}

static vs_counts dataset_weigh_classes(vs_dataset *dataset, const uint64_t *a, const uint64_t *b,
                                       bool sought) {
  uint32_t negative = dataset_weigh_words(dataset, a, b, 0, dataset->negative_words);
  uint32_t positive = dataset_weigh_words(dataset, a, b, dataset->negative_words, dataset->words);
  vs_dataset_work(dataset, dataset->words / 2 + 10);
  return sought ? (vs_counts){positive, negative} : (vs_counts){negative, positive};
}

vs_counts vs_dataset_weigh(vs_dataset *dataset, const uint64_t *a, const uint64_t *b, bool sought) {
  if (!dataset->residuals) return dataset_weigh_classes(dataset, a, b, sought);
  vs_residual sum = 0;
  for (size_t w = 0; w < dataset->words; w++)
    for (uint64_t word = a[w] & b[w]; word; word &= word - 1)
      sum += dataset->residuals[64 * w + (size_t)__builtin_ctzll(word)];
  vs_dataset_work(dataset, 16 * dataset->words);
  return vs_residual_counts(sum);
}

vs_observed vs_dataset_observe(vs_dataset *dataset, const uint64_t *a, const uint64_t *b,
                               bool sought) {
  const vs_sample *sample = &dataset->sample;
  const uint32_t *evidence = sample->of_examples.evidence;
  if (!evidence) {
    vs_counts counts = dataset_weigh_classes(dataset, a, b, sought);
    return (vs_observed){counts.right / sample->of_examples.unit,
                         counts.wrong / sample->of_examples.unit};
  }
  uint64_t sums[2] = {0}, rows = 0;
  for (size_t w = 0; w < dataset->words; w++) {
    const uint32_t *index = sample->index + vs_dataset_row(dataset, 64 * w);
    for (uint64_t word = a[w] & b[w]; word; word &= word - 1, rows++)
      sums[w >= dataset->negative_words] += evidence[index[__builtin_ctzll(word)]];
  }
  vs_dataset_work(dataset, dataset->words + rows);
  return (vs_observed){(double)sums[sought] / VS_ONE_OBSERVATION,
                       (double)sums[!sought] / VS_ONE_OBSERVATION};
}

double vs_dataset_significance(vs_dataset *dataset, const uint64_t *part, const uint64_t *whole,
                               bool sought) {
  vs_observed in = vs_dataset_observe(dataset, part, whole, sought);
  vs_observed all = vs_dataset_observe(dataset, whole, whole, sought);
  return vs_significance(in, (vs_observed){all.right - in.right, all.wrong - in.wrong});
}

/* Flips the rows whose bin is at least `bin`, comparing from the lowest bit that matters. */
VS_INLINE void dataset_flip_from(const vs_binned_feature *feature, size_t stride, size_t start,
                                 size_t words, unsigned bin, uint64_t *restrict rows) {
  uint64_t reached[DATASET_BLOCK_WORDS];
  unsigned plane = (unsigned)__builtin_ctz(bin);
  const uint64_t *bits = feature->planes + plane * stride + start;
  for (size_t w = 0; w < words; w++) reached[w] = bits[w];
  while (++plane < feature->plane_count) {
    bits += stride;
    uint64_t unset = (uint64_t)(bin >> plane & 1) - 1;
    for (size_t w = 0; w < words; w++)
      reached[w] = (reached[w] & bits[w]) | (unset & (reached[w] | bits[w]));
  }
  for (size_t w = 0; w < words; w++) rows[w] ^= reached[w];
}

/* `edges` are the bins at which acceptance changes, starting from `flip` at bin 0. */
VS_INLINE void dataset_select_body(const vs_dataset *dataset, const vs_binned_feature *feature,
                                   const uint8_t *edges, size_t count, uint64_t flip,
                                   uint64_t *restrict rows) {
  for (size_t start = 0; start < dataset->words; start += DATASET_BLOCK_WORDS) {
    size_t words = VS_MIN(dataset->words - start, DATASET_BLOCK_WORDS);
    for (size_t w = 0; w < words; w++) rows[start + w] = dataset->all[start + w] & flip;
    for (size_t i = 0; i < count; i++)
      dataset_flip_from(feature, dataset->words, start, words, edges[i], rows + start);
  }
}

VS_KERNEL(void, dataset_select,
          (const vs_dataset *dataset, const vs_binned_feature *feature, const uint8_t *edges,
           size_t count, uint64_t flip, uint64_t *rows),
          dataset_select_body(dataset, feature, edges, count, flip, rows))

void vs_dataset_select(vs_dataset *dataset, const vs_binned_feature *feature, const uint64_t *bins,
                       uint64_t *rows) {
  uint8_t edges[VS_MAX_BINS];
  size_t count = 0;
  /* An empty bin 0 may as well go with bin 1, which saves an edge. */
  uint64_t lowest = vs_bit(bins, !feature->bins.has_missing), carry = lowest;
  for (unsigned w = 0; 64 * w < feature->bins.count; w++) {
    uint64_t word = w ? bins[w] : (bins[0] & ~(uint64_t)1) | lowest;
    for (uint64_t changes = word ^ (word << 1 | carry); changes; changes &= changes - 1) {
      unsigned bin = 64 * w + (unsigned)__builtin_ctzll(changes);
      if (bin < feature->bins.count) edges[count++] = (uint8_t)bin;
    }
    carry = word >> 63;
  }
  VS_CHOOSE(dataset_select)(dataset, feature, edges, count, 0 - lowest, rows);
  vs_dataset_work(dataset, (count * feature->plane_count + 1) * (dataset->words / 4 + 4));
}

void vs_dataset_unpack(const vs_dataset *dataset, const vs_binned_feature *feature, uint8_t *bins,
                       size_t stride) {
  for (size_t group = 0; group < 8 * dataset->words; group++) {
    uint64_t bytes = 0;
    for (unsigned plane = 0; plane < feature->plane_count; plane++) {
      uint64_t bits = ((const uint8_t *)(feature->planes + plane * dataset->words))[group];
      uint64_t spread = (bits * 0x0101010101010101U & 0x8040201008040201U) + 0x7f7f7f7f7f7f7f7fU;
      bytes |= (spread >> 7 & 0x0101010101010101U) << plane;
    }
    for (size_t i = 0; i < 8; i++) bins[(8 * group + i) * stride] = (uint8_t)(bytes >> 8 * i);
  }
}
