# Giving a model its categories as it knew them in training.

# The levels of text columns, for a model that would code each batch by its own values.
# * `names`: the model's columns for which it stored no levels.
text_levels <- function(x, names) {
  if (!is.data.frame(x)) {
    return(list())
  }
  columns <- .subset(x, intersect(names, names(x)))
  levels <- lapply(Filter(is.character, columns), function(values) levels(factor(values)))
  # A model that stored no levels may have been trained on numbers, read with a decimal comma.
  has_commas <- function(values) is.factor(values) && any(matches_text("\\d,\\d", levels(values)))
  labels <- c(levels, lapply(Filter(has_commas, columns), used_labels))
  Map(check_not_numbers, labels, names(labels))
  levels
}

# Warn where a forest splits text above its last code, so that training had more values.
# * `column`, `threshold`: each split's column, from 1, and its value.
check_text_complete <- function(levels, names, column, threshold) {
  for (name in names(levels)) {
    if (any(threshold[column == match(name, names)] >= length(levels[[name]]))) {
      warn_featsift("text_codes", c(
        "{.val {name}} has fewer values than in training, so the model may take one for another.",
        i = "Train on a factor, or give rows that hold every value."
      ))
    }
  }
}

# Refuse categories where a model was trained on numbers: it would take their codes for values.
# * `names`: the model's columns that were no factors in training.
# * `is_refused`, a `function(values)`: whether a column cannot be one of those.
check_not_categories <- function(x, names, is_refused) {
  refused <- if (is.data.frame(x)) names(Filter(is_refused, .subset(x, intersect(names, names(x)))))
  if (length(refused) > 0) {
    stop_featsift("model_columns", c(
      "{.arg x} has categories in {.val {refused}}, where the model was trained on none.",
      i = "Give each column the type that it had in training."
    ))
  }
}

# Recode columns as factors with the levels of training, matched by label; a new label is `NA`.
restore_levels <- function(frame, levels) {
  for (name in intersect(names(levels), names(frame))) {
    if (!identical(levels(frame[[name]]), levels[[name]])) {
      frame[[name]] <- factor(frame[[name]], levels[[name]], exclude = NULL)
    }
  }
  frame
}

# Which rows have a label that a model has not seen; `NULL` if none can.
# * `levels`: levels, named by column or by a variable such as `factor(gear)`.
unseen_rows <- function(frame, levels) {
  Reduce(`|`, Filter(length, Map(function(name, known) {
    # A variable that only its formula can compute is left to the model.
    values <- frame[[name]] %||% or_else(eval(str2lang(name), frame, asNamespace("stats")))
    if (!is.atomic(values) || length(values) != nrow(frame)) {
      return(NULL)
    }
    labels <- levels(values) %||% unique(as.character(values[!is.na(values)]))
    if (all(labels %in% known)) {
      return(NULL)
    }
    if (!any(labels %in% known) && length(labels) > 1) {
      stop_featsift("model_columns", c(
        "The model has seen none of the values of {.field {name}}, such as {.val {labels[[1]]}}.",
        i = "In training it had values such as {.val {known[[1]]}}: spell them alike."
      ))
    }
    !is.na(values) & !values %in% known
  }, names(levels), levels)))
}

# The levels of the factors and text in a model frame.
frame_levels <- function(frame, except = character()) {
  lapply(Filter(holds_labels, as.list(frame)[setdiff(names(frame), except)]), function(values) {
    levels(as.factor(values))
  })
}

# The levels of training, for a model that stored only the names of its dummy columns.
# * `dummies`: the names of the columns of its model matrix.
# * `first_is_full`: whether the first factor has a column for its first level.
dummy_levels <- function(x, variables, dummies, first_is_full = FALSE) {
  present <- frame_levels(if (is.data.frame(x)) .subset(x, intersect(variables, names(x))))
  levels <- Map(function(labels, name, position) {
    coded <- dummy_labels(name, variables, dummies)
    # Some models make the names syntactic.
    spelt <- match(paste0(name, coded), make.names(paste0(name, labels)))
    is_respelt <- !is.na(spelt) & !coded %in% labels
    coded[is_respelt] <- labels[spelt[is_respelt]]
    is_full <- first_is_full && position == 1
    # Other contrasts do not name the levels.
    if (!any(labels %in% coded) || getOption("contrasts")[[1]] != "contr.treatment") {
      return(labels)
    }
    if (is_full) coded else c(c(setdiff(labels, coded), "(first level)")[[1]], coded)
  }, present, names(present), seq_along(present))
  Filter(length, levels)
}

# The levels of training, for a model that stored those of its factors but not those of text.
formula_levels <- function(stored, x, terms, dummies) {
  first_is_full <- identical(attr(terms, "intercept"), 0L)
  found <- dummy_levels(x, attr(terms, "term.labels"), dummies, first_is_full)
  c(stored, found[setdiff(names(found), names(stored))])
}

# The labels in the names of one factor's dummy columns.
# * `separator`: what stands between its name and a label.
dummy_labels <- function(name, variables, dummies, separator = "") {
  prefix <- paste0(name, separator)
  own <- dummies[startsWith(dummies, prefix)]
  for (other in setdiff(variables, name)) {
    is_longer <- startsWith(other, prefix) & startsWith(own, other)
    own <- own[!is_longer & !grepl(paste0(":", other), own, fixed = TRUE)]
  }
  substring(own, nchar(prefix) + 1)
}

# Refuse to read category codes with a fraction, which each library cuts off in its own way.
check_native_codes <- function(table, positions) {
  codes <- as_model_matrix(slice_columns(table, unique(as.integer(positions)), plain = TRUE))
  codes <- if (is_sparse(codes)) codes@x else codes
  if (any(codes != trunc(codes), na.rm = TRUE)) {
    stop_not_native("a categorical column holds numbers that are not whole")
  }
}
