# Installs what is missing and the package, fits a random forest, prints which features matter to it
# on held-out rows, and saves the plot as featsift-demo.png.
#
#   Rscript tools/demo.R                    the Pima diabetes data that come with R
#   Rscript tools/demo.R data.csv outcome   your own file

arguments <- commandArgs(trailingOnly = TRUE)
if (!length(arguments) %in% c(0, 2)) {
  stop("Give no arguments, or a CSV file and the name of its outcome column.", call. = FALSE)
}
if (length(arguments) == 2 && !file.exists(arguments[[1]])) {
  stop("There is no file ", arguments[[1]], call. = FALSE)
}
source("tools/install.R")
install_dependencies(c("ranger", "MASS", if (length(arguments) == 2) "data.table"))
sources <- c("DESCRIPTION", list.files(c("R", "src"), recursive = TRUE, full.names = TRUE))
built <- file.mtime(system.file("Meta", "package.rds", package = "featsift"))
if (!isTRUE(built > max(file.mtime(sources)))) {
  install_package()
}
library(featsift)

if (length(arguments) == 2) {
  # fread() finds the separator and the decimal mark itself, and file() undoes compression.
  lines <- readLines(arguments[[1]], warn = FALSE)
  data <- data.table::fread(text = lines, na.strings = c("NA", ""), data.table = FALSE)
  outcome <- arguments[[2]]
} else {
  data <- rbind(MASS::Pima.tr, MASS::Pima.te)
  outcome <- "type"
}
if (!outcome %in% names(data)) {
  stop("There is no column ", outcome, ". The columns are: ", toString(names(data)), call. = FALSE)
}

# The variance filter refuses numbers that were read as text, and finds constant and ID columns.
data <- data[!is.na(data[[outcome]]), ]
x <- data[intersect(names(data), selected_features(select_variance(data[names(data) != outcome])))]
y <- data[[outcome]]
if (!is.numeric(y) || length(unique(y)) == 2) {
  y <- factor(y)
}
# Older versions of ranger take no missing values: a number gets the median, and text a level.
x[] <- lapply(x, function(column) {
  if (is.character(column) || is.factor(column)) {
    return(factor(ifelse(is.na(column), "(missing)", as.character(column))))
  }
  column <- as.double(column)
  replace(column, is.na(column), stats::median(column, na.rm = TRUE))
})

set.seed(1)
train <- sample(nrow(x), round(0.7 * nrow(x)))
forest <- ranger::ranger(
  x = x[train, , drop = FALSE], y = y[train],
  probability = is.factor(y), respect.unordered.factors = "order", verbose = FALSE
)
result <- permutation_importance(
  forest, x[-train, , drop = FALSE], y[-train],
  metrics = if (is.factor(y)) c("brier", "roc_auc") else c("rmse", "r2")
)
print(result, n = 40, width = 120)
ggplot2::ggsave("featsift-demo.png", autoplot(result), width = 8, height = 4.5, dpi = 120)
cat("The plot is in featsift-demo.png\n")
