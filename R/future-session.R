# What a worker needs of the user's session.

# The options that hold plain values, but for those that describe one process.
session_options <- function() {
  settings <- Filter(is.atomic, options())
  settings[!grepl("^(future|parallelly)[.]|^(mc.cores|Ncpus|echo|nwarnings)$", names(settings))]
}

# The user's functions, and the other global variables that some code or an S3 method leads to.
# * `code`: a list of functions, formulas, and objects that hold them.
session_globals <- function(code) {
  if (length(code) == 0) {
    return(list())
  }
  # Dispatch, or a name in a string, can reach any of these, and they are small.
  is_own <- function(value) is.function(value) && identical(environment(value), globalenv())
  found <- Filter(is_own, as.list(globalenv()))
  is_method <- function(name) or_else(utils::isS3method(name, envir = globalenv()), FALSE)
  pending <- code_pieces(c(code, found[vapply(names(found), is_method, logical(1))]))
  seen <- character()
  while (length(pending) > 0) {
    piece <- pending[[1]]
    pending <- pending[-1]
    names <- if (is.function(piece)) globals::findGlobals(piece) else all.names(piece)
    for (name in unique(names)) {
      home <- binding_home(name, environment(piece) %||% globalenv())
      key <- if (!is.null(home)) paste(rlang::obj_address(home), name)
      if (!is.null(key) && !key %in% seen) {
        seen <- c(seen, key)
        value <- or_else(get(name, home))
        # A variable of any other environment travels with its function or formula.
        if (identical(home, globalenv())) found[name] <- list(value)
        pending <- c(pending, code_pieces(value))
      }
    }
  }
  found
}

# The environment in which code finds a name; `NULL` if that is a package's.
binding_home <- function(name, env) {
  while (!isNamespace(env) && !identical(env, emptyenv()) && nzchar(name)) {
    if (exists(name, env, inherits = FALSE)) {
      return(env)
    }
    env <- if (identical(env, globalenv())) emptyenv() else parent.env(env)
  }
}

# The functions, formulas, quosures and offsets inside a value.
code_pieces <- function(value, depth = 12) {
  if (is.function(value)) {
    return(if (!is.primitive(value) && !isNamespace(environment(value))) list(value))
  }
  if (is.call(value)) {
    return(if (inherits(value, "formula")) list(value) else c(value[["offset"]]))
  }
  parts <- c(if (is.list(value) && !is.data.frame(value)) unclass(value), attributes(value))
  # A long list holds trees, not formulas.
  if (depth > 0 && length(parts) < 200) {
    is_searched <- function(part) is.recursive(part) || isS4(part)
    do.call(c, unname(lapply(Filter(is_searched, parts), code_pieces, depth - 1)), quote = TRUE)
  }
}
