/* Builds the grid: picks the rows, bins each column, and says what its conditions cost. */
#include "families/rules/grid.h"

#define LAYOUT_MAX_ROWS 1000000000
#define LAYOUT_MAX_WEIGHT ((uint64_t)1 << 30)
/* Up to this many bins, bitsets count faster than bytes. */
#define LAYOUT_NARROW_BINS 7
/* Numbers with so few values may be codes, so they can be tested as a category too. */
#define LAYOUT_CODE_VALUES 12

/* Finds a divisor that brings the weights within 32 bits, exactly where that is possible. */
static double layout_weight_divisor(const vs_examples *examples, vs_training *sample) {
  __extension__ unsigned __int128 total = 0;
  uint64_t common = 0, count = 0;
  for (size_t i = 0; i < examples->count; i++) {
    uint64_t weight = (uint64_t)examples->weights[i];
    total += weight;
    count += weight > 0;
    for (uint64_t rest; weight && weight != common; common = weight, weight = rest)
      rest = common % weight;
  }
  if (!count) return 1;
  double divisor = VS_MAX((double)common, (double)total / LAYOUT_MAX_WEIGHT);
  /* Weights count rows, unless they are so small that they can only be certainties. */
  sample->unit = VS_MIN(VS_WEIGHT_ONE, (double)total / (double)count) / divisor;
  sample->scale = divisor / VS_WEIGHT_ONE;
  return divisor;
}

static bool layout_sample(vs_pool *pool, const vs_examples *examples, vs_training *sample) {
  if (examples->count > LAYOUT_MAX_ROWS)
    return vs_fail(pool->context,
                   "rules are learnt from at most 1,000,000,000 rows; take a sample");
  *sample = (vs_training){.examples = examples,
                          .index = VS_NEW(pool, uint32_t, examples->count + 1),
                          .unit = 1,
                          .scale = 1};
  if (examples->weighted) sample->weights = VS_NEW(pool, uint32_t, examples->count + 1);
  if (!vs_work(pool->context, 4 * examples->count)) return false;
  double divisor = sample->weights ? layout_weight_divisor(examples, sample) : 1;
  for (int positive = 0; positive < 2; positive++) {
    sample->negatives = sample->count;
    for (size_t i = 0; i < examples->count; i++) {
      uint32_t weight = examples->positive[i] == positive;
      if (sample->weights) {
        weight *= (uint32_t)ceil((double)examples->weights[i] / divisor);
        sample->weights[sample->count] = weight;
      }
      sample->index[sample->count] = (uint32_t)i;
      sample->weight[positive] += weight;
      sample->count += weight > 0;
    }
  }
  return true;
}

/* Lists the nodes that hold whole bins. Of those that hold the same, the lowest is kept. */
static void layout_branches(vs_pool *pool, const vs_column *tree, vs_feature *feature) {
  const vs_bins *bins = &feature->bins;
  vs_branch *branches = feature->branches = VS_NEW(pool, vs_branch, 2 * bins->count);
  size_t count = 0;
  for (uint32_t node = 0; branches && node < tree->listed.count && vs_work(pool->context, 50);
       node++) {
    vs_value low = vs_integer(node), beyond = vs_integer(tree->last[node] + 1);
    size_t first = 1 + vs_values_below(bins->first + 1, bins->count - 1, &low);
    size_t last = vs_values_below(bins->last + 1, bins->count - 1, &beyond);
    if (first > last) continue;
    if (count && branches[count - 1].first == first && branches[count - 1].last == last) count--;
    branches[count++] = (vs_branch){node, (uint8_t)first, (uint8_t)last};
  }
  feature->branch_count = count;
}

/* A condition costs the nats that single it out: a fixed part, its column, and the choice within
** the column. Columns with many choices thus have to show more for them. */
static void layout_costs(vs_grid *grid, vs_feature *feature) {
  const vs_bins *bins = &feature->bins;
  bool tree = grid->schema->columns[feature->column].kind == VS_TREE;
  double typical = grid->typical_nats, fixed = typical - 3 * VS_LN_2;
  unsigned values = bins->count - 1 + bins->has_missing;
  feature->missing_cost = (fixed + 2 * VS_LN_2) / typical;
  if (tree) {
    layout_branches(grid->pool, &grid->schema->columns[feature->column], feature);
    feature->branch_cost = (fixed + vs_ln((double)feature->branch_count + 1)) / typical;
  } else if (bins->ordered && bins->count > 2) {
    feature->bound_cost = (fixed + vs_ln(2 * (bins->count - 2))) / typical;
  }
  if (bins->ordered) {
    if (!bins->single || bins->count <= 3 || (!tree && values > LAYOUT_CODE_VALUES)) return;
    fixed += 2 * VS_LN_2;
  }
  feature->set_costs = VS_NEW(grid->pool, double, values / 2 + 1);
  double choices = values > 2 ? VS_LN_2 : 0;
  for (unsigned size = 1; feature->set_costs && size <= values / 2; size++) {
    choices += vs_ln((values - size + 1.0) / size);
    feature->set_costs[size] = (fixed + choices) / typical + 0.1 * (size - 1);
  }
}

/* The bits of 64 bytes at position `plane`, as a word. */
VS_INLINE uint64_t layout_plane_word(const uint8_t *bytes, unsigned plane) {
  uint64_t word = 0;
  for (unsigned i = 0; i < 64; i += 8)
    word |= ((vs_load_u64(bytes + i) >> plane & 0x0101010101010101U) * 0x0102040810204080U >> 56)
            << i;
  return word;
}

static bool layout_planes(vs_grid *grid, vs_feature *feature, const uint8_t *of_bit) {
  while (1U << feature->plane_count < feature->bins.count) feature->plane_count++;
  feature->planes = VS_NEW(grid->pool, uint64_t, feature->plane_count * grid->words);
  for (size_t w = 0; feature->planes && w < grid->words; w++)
    for (unsigned plane = 0; plane < feature->plane_count; plane++)
      feature->planes[plane * grid->words + w] = layout_plane_word(of_bit + 64 * w, plane);
  return vs_work(grid->pool->context, 64 * grid->words);
}

/* Bins a column, and adds it as a feature unless all its rows are alike. `of_bit` gets the bins. */
static bool layout_feature(vs_grid *grid, vs_pool *scratch, size_t column, uint8_t *of_bit) {
  const vs_training *sample = &grid->sample;
  vs_feature *feature = &grid->features[grid->feature_count];
  vs_bins *bins = &feature->bins;
  vs_shape shape = vs_schema_shape(grid->schema, column);
  double fitting = 2 * sqrt(vs_training_size(sample));
  unsigned wanted = shape == VS_SHAPE_NODE ? 240 : (unsigned)VS_MIN(VS_MAX(fitting, 64), 240);
  if (shape == VS_SHAPE_NODE || shape == VS_SHAPE_INTERVAL
          ? !vs_bin_numbers(grid->pool, scratch, sample, column, wanted, bins, of_bit)
          : !vs_bin_categories(grid->pool, scratch, sample, column, bins, of_bit))
    return false;
  if (bins->count - 1 + bins->has_missing < 2) return true;
  size_t positives_from = 64 * grid->negative_words;
  memmove(of_bit + positives_from, of_bit + sample->negatives, sample->count - sample->negatives);
  memset(of_bit + sample->negatives, 0, positives_from - sample->negatives);
  feature->column = column;
  feature->offset = grid->bin_count;
  grid->bin_count += bins->count;
  grid->feature_count++;
  return layout_planes(grid, feature, of_bit);
}

static bool layout_is_narrow(const vs_grid *grid, const vs_feature *feature) {
  return !grid->sample.weights && feature->bins.count <= LAYOUT_NARROW_BINS;
}

/* Copies a wide feature from its planes into every row's byte number `at`. */
static void layout_wide(vs_grid *grid, const vs_feature *feature, size_t at) {
  grid->wide_offsets[at] = (uint32_t)feature->offset;
  for (size_t group = 0; group < 8 * grid->words; group++) {
    uint64_t bytes = 0;
    for (unsigned plane = 0; plane < feature->plane_count; plane++) {
      uint64_t bits = ((const uint8_t *)(feature->planes + plane * grid->words))[group];
      uint64_t spread = (bits * 0x0101010101010101U & 0x8040201008040201U) + 0x7f7f7f7f7f7f7f7fU;
      bytes |= (spread >> 7 & 0x0101010101010101U) << plane;
    }
    for (size_t i = 0; i < 8; i++)
      grid->wide[(8 * group + i) * grid->wide_count + at] = (uint8_t)(bytes >> 8 * i);
  }
}

/* Writes the rows of one bin as the narrow bitset number `at`. */
static void layout_narrow(vs_grid *grid, const vs_feature *feature, unsigned bin, size_t at,
                          uint64_t *rows) {
  const uint64_t only[VS_MAX_BINS / 64] = {(uint64_t)1 << bin};
  grid->narrow_offsets[at] = (uint32_t)(feature->offset + bin);
  vs_grid_select(grid, feature, only, rows);
  for (size_t w = 0; w < grid->words; w++) grid->narrow[w * grid->narrow_count + at] = rows[w];
}

static bool layout_for_counting(vs_grid *grid) {
  vs_pool *pool = grid->pool;
  const vs_feature *end = grid->features + grid->feature_count;
  for (const vs_feature *feature = grid->features; feature < end; feature++) {
    bool narrow = layout_is_narrow(grid, feature);
    grid->wide_count += !narrow;
    grid->narrow_count += narrow ? feature->bins.count - !feature->bins.has_missing : 0;
  }
  /* Whole vectors. The spare bitsets count into a spare bin at the end of the histogram. */
  grid->narrow_count = (grid->narrow_count + 7) / 8 * 8;
  grid->wide_offsets = VS_NEW(pool, uint32_t, grid->wide_count);
  grid->wide = VS_NEW(pool, uint8_t, 64 * grid->words * grid->wide_count);
  grid->narrow_offsets = VS_NEW(pool, uint32_t, grid->narrow_count);
  grid->narrow = VS_NEW(pool, uint64_t, grid->words * grid->narrow_count);
  uint64_t *rows = vs_grid_set(grid);
  size_t wide = 0, narrow = 0;
  for (vs_feature *feature = grid->features; feature < end; feature++) {
    if (!vs_work(pool->context, 128 * grid->words)) return false;
    layout_costs(grid, feature);
    if (!layout_is_narrow(grid, feature))
      layout_wide(grid, feature, wide++);
    else
      for (unsigned bin = !feature->bins.has_missing; bin < feature->bins.count; bin++)
        layout_narrow(grid, feature, bin, narrow++, rows);
  }
  if (!vs_ok(pool->context)) return false;
  while (narrow < grid->narrow_count) grid->narrow_offsets[narrow++] = (uint32_t)grid->bin_count;
  grid->bin_count++;
  return true;
}

bool vs_grid_build(vs_pool *pool, const vs_schema *schema, const vs_examples *examples,
                   vs_grid *grid) {
  *grid = (vs_grid){.pool = pool, .schema = schema};
  if (!layout_sample(pool, examples, &grid->sample)) return false;
  size_t negatives = grid->sample.negatives, positives = grid->sample.count - negatives;
  grid->negative_words = vs_words(negatives);
  grid->words = grid->negative_words + vs_words(positives);
  grid->all = vs_grid_set(grid);
  grid->features = VS_NEW(pool, vs_feature, schema->width);
  uint8_t *of_bit = VS_NEW(pool, uint8_t, 64 * grid->words);
  if (!vs_ok(pool->context)) return false;
  vs_bits_fill(grid->all, negatives);
  vs_bits_fill(grid->all + grid->negative_words, positives);
  vs_pool scratch = vs_pool_for(pool->context);
  for (size_t c = 0; negatives && positives && c < schema->width; c++) {
    if (!layout_feature(grid, &scratch, c, of_bit)) break;
    vs_pool_reset(&scratch);
  }
  vs_pool_clear(&scratch);
  grid->typical_nats = 6 * VS_LN_2 + vs_ln((double)VS_MAX(grid->feature_count, 1));
  return vs_ok(pool->context) && layout_for_counting(grid);
}
