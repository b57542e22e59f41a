# Runs the main job and renders the report template from the library given as the argument.
library(featsift, lib.loc = commandArgs(trailingOnly = TRUE))
set.seed(1)
forest <- ranger::ranger(type ~ ., MASS::Pima.tr, probability = TRUE)
result <- permutation_importance(forest, MASS::Pima.te, "type")
stopifnot(attr(result, "engine") == "native", result$feature[[1]] == "glu")

report <- rmarkdown::draft(
  tempfile(fileext = ".Rmd"), "feature-report", "featsift",
  create_dir = FALSE, edit = FALSE
)
page <- readLines(rmarkdown::render(report, quiet = TRUE))
stopifnot(sum(grepl("<img ", page, fixed = TRUE)) >= 2, !any(grepl("## (Error|Warning)", page)))
