# Translating lightgbm's export into `native_trees()`.

# lightgbm reads any value this near to 0 as 0. It is 1e-35 as a float.
lightgbm_zero <- 0x1.a95a5cp-117

# The model's columns, with their positions in `x`.
lightgbm_design <- function(x, about) {
  positions <- model_columns(
    x, about$names,
    x_names = gsub(" ", "_", colnames(x), fixed = TRUE),
    default_names = paste0("Column_", seq_along(about$names) - 1L)
  )
  numeric_design(x, positions)
}

# Translate lightgbm's export.
read_lightgbm_export <- function(bytes, x, about) {
  fields <- or_not_native(cpp_parse_lightgbm(bytes, c(
    "split_feature", "threshold", "decision_type", "left_child", "right_child", "leaf_value",
    "num_cat", "cat_boundaries", "cat_threshold", "is_linear"
  )))
  if (any(fields$is_linear$numbers != 0)) {
    stop_not_native("the model has linear trees")
  }
  splits <- lightgbm_splits(fields)
  design <- lightgbm_design(x, about)
  check_native_codes(design$table, splits$column[splits$is_set] + 1)
  if (any(splits$zero_is_missing)) {
    design <- lightgbm_zeros_missing(design, splits)
  }

  # Each tree's inner nodes come first and then its leaves. Child -1 is the first leaf.
  inner <- fields$left_child$sizes
  sizes <- inner + fields$leaf_value$sizes
  is_inner <- sequence(sizes) <= rep(inner, sizes)
  per_node <- function(values) replace(numeric(length(is_inner)), is_inner, values)
  child <- function(ids) per_node(ids + (ids < 0) * (rep(inner, inner) - 1 - 2 * ids))
  rounds <- length(sizes) / about$outputs
  output <- native_output(
    numeric(about$outputs), about$sigmoid / (if (about$is_average) rounds else 1), about$link,
    about$classes,
    # The export keeps six digits of `sigmoid`.
    tolerance = if (about$sigmoid == 1) 1e-9 else 1e-5
  )
  native_trees(
    design, output, sizes, child(fields$left_child$numbers), child(fields$right_child$numbers),
    per_node(splits$column), per_node(splits$threshold),
    replace(numeric(length(is_inner)), !is_inner, fields$leaf_value$numbers),
    per_node(splits$missing_left),
    first_output = if (about$outputs > 1) rep((seq_along(sizes) - 1) %% about$outputs, sizes),
    categories = lightgbm_sets(fields, splits, which(is_inner)[splits$is_set])
  )
}

# Decode the test at each inner node.
lightgbm_splits <- function(fields) {
  flags <- as.integer(fields$decision_type$numbers)
  is_set <- bitwAnd(flags, 1L) != 0
  missing_type <- bitwAnd(flags, 12L) %/% 4L
  threshold <- fields$threshold$numbers
  # Values that count as 0 must all fall on the side where 0 does.
  near <- which(!is_set & abs(threshold) <= lightgbm_zero)
  below_zero <- cpp_last_below(-lightgbm_zero, as_float = FALSE)
  threshold[near] <- ifelse(threshold[near] < 0, below_zero, lightgbm_zero)
  # Where training saw no missing value, one is read as 0.
  missing_left <- ifelse(missing_type == 0, threshold >= 0, bitwAnd(flags, 2L) != 0)
  list(
    column = fields$split_feature$numbers, threshold = threshold, is_set = is_set,
    missing_left = missing_left & !is_set, zero_is_missing = missing_type == 1 & !is_set
  )
}

# Make zeros missing, for a model trained with `zero_as_missing`.
lightgbm_zeros_missing <- function(design, splits) {
  if (any(splits$is_set)) {
    stop_not_native("the model has both categorical columns and `zero_as_missing`")
  }
  design$table <- replace_values(design$table, function(values) abs(values) <= lightgbm_zero, NA)
  design$absent <- NA_real_
  design
}

# The splits by set, which the export holds as runs of 32-bit masks.
lightgbm_sets <- function(fields, splits, nodes) {
  if (!any(splits$is_set)) {
    return(NULL)
  }
  # Only trees with such splits have these lines.
  trees <- rep(cumsum(fields$num_cat$numbers > 0), fields$left_child$sizes)[splits$is_set]
  starts <- function(field) (cumsum(field$sizes) - field$sizes)[trees]
  bounds <- starts(fields$cat_boundaries) + splits$threshold[splits$is_set] + 1
  first <- fields$cat_boundaries$numbers[bounds]
  words <- fields$cat_boundaries$numbers[bounds + 1] - first
  masks <- fields$cat_threshold$numbers
  if (!isTRUE(all(words >= 0, first >= 0) && sum(words) <= length(masks))) {
    stop_not_native("lightgbm's export of the model is damaged")
  }
  masks <- masks[sequence(words, starts(fields$cat_threshold) + first + 1)]
  mask_categories(nodes, masks, words, first = 0L)
}
