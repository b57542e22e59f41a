# Fails if files of R/ depend on each other in a circle, or on a file that stands higher in the
# table of CONTRIBUTING.md. A file depends on another when it refers to a function or value that the
# other defines. Run it from the package root.

is_assignment <- function(code) {
  is.call(code) && identical(code[[1]], quote(`<-`)) && !is.call(code[[2]])
}

defined_in <- function(code) {
  vapply(Filter(is_assignment, code), function(assignment) as.character(assignment[[2]]), "")
}

# Message templates hold calls too, as in "{format_count(rows)} rows".
called_in_templates <- function(code) {
  tokens <- utils::getParseData(code)
  strings <- grep("{", tokens$text[tokens$token == "STR_CONST"], fixed = TRUE, value = TRUE)
  unlist(regmatches(strings, gregexpr("[{(]\\K[\\w.]+(?=\\()", strings, perl = TRUE)))
}

used_in <- function(code) {
  globals <- lapply(code, function(statement) {
    value <- if (is_assignment(statement)) statement[[3]] else statement
    suppressWarnings(codetools::findGlobals(as.function(list(value), envir = baseenv())))
  })
  unique(c(unlist(globals), called_in_templates(code)))
}

# Whether each file reaches each other one, in any number of steps.
reachable <- function(direct) {
  further <- direct | (direct %*% direct > 0)
  if (identical(further, direct)) direct else reachable(further)
}

# The first row of the table with a pattern that matches each file.
layer_of <- function(paths) {
  lines <- readLines("CONTRIBUTING.md")
  rows <- lines[seq(grep("^\\| In `R/`", lines) + 2, grep("^\\| In `src/`", lines) - 2)]
  patterns <- strsplit(gsub("[ `]", "", sub("^\\|([^|]*)\\|.*", "\\1", rows)), ",")
  expressions <- vapply(patterns, function(own) paste(utils::glob2rx(own), collapse = "|"), "")
  vapply(sub("\\.R$", "", basename(paths)), function(name) {
    Position(function(expression) grepl(expression, name), expressions)
  }, integer(1))
}

paths <- list.files("R", "\\.R$", full.names = TRUE)
sources <- lapply(stats::setNames(nm = paths), parse, keep.source = TRUE, encoding = "UTF-8")
homes <- utils::stack(lapply(sources, defined_in))
references <- merge(
  stats::setNames(utils::stack(lapply(sources, used_in)), c("name", "from")),
  stats::setNames(homes, c("name", "to"))
)
references <- references[references$from != references$to, ]

reach <- reachable(unclass(table(references$from, references$to)) > 0)
layers <- layer_of(paths)
writeLines(paste("In no row of the table:", paths[is.na(layers)], recycle0 = TRUE))
is_upward <- layers[references$to] < layers[references$from]
wrong <- references[which(reach[cbind(references$to, references$from)] | is_upward), ]
links <- split(wrong$name, paste(wrong$from, "->", wrong$to, recycle0 = TRUE))
writeLines(paste0(names(links), ": ", vapply(links, toString, ""), recycle0 = TRUE))
repeated <- unique(homes$values[duplicated(homes$values)])
writeLines(paste("Defined more than once:", repeated, recycle0 = TRUE))
cat(sum(diag(reach)), "of", length(paths), "files are in a circle\n")
quit(status = as.integer(length(links) + length(repeated) + anyNA(layers) > 0))
