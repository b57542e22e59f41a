# Dependence that was not declared: how often the warning fires ("warning <design> <rows>"), and
# which public tables are taken to hold copies or ordered rows ("copies").

source("bench/common.R")
source("bench/time-designs.R")

units_of <- function(x, y) {
  is_warned <- FALSE
  units <- withCallingHandlers(
    featsift:::independent_units(suppressMessages(featsift:::sift_data(x, y))),
    featsift_warning_dependence = function(warning) {
      is_warned <<- TRUE
      invokeRestart("muffleWarning")
    }
  )
  list(is_warned = is_warned, has_copies = units$kind == "copies")
}

# Independent rows whose columns are closely related, skewed, rare or categories.
related_table <- function(rows) {
  size <- stats::rnorm(rows)
  near <- function(noise) size + stats::rnorm(rows, sd = noise)
  data.frame(
    size, close = near(0.1), skewed = exp(near(1)), count = stats::rpois(rows, exp(size)),
    rare = near(1) > 3, site = c("c", "a", "d", "b")[cut(near(0.5), 4)], noise_matrix(rows, 10),
    y = near(0.3)
  )
}
in_classes <- function(table) replace(table, "y", list(cut(table$y, c(-Inf, -0.5, 1, Inf))))
sorted_by <- function(key, change = identity) {
  function(rows) {
    table <- change(related_table(rows))
    table[order(table[[key]]), ]
  }
}
as_table <- function(design, is_dated = FALSE) {
  function(rows) {
    data <- draw_series(design, rows, 5, 2, 0.6)
    data.frame(c(as.data.frame(data$x), y = list(data$y), if (is_dated) list(day = seq_len(rows))))
  }
}

series <- c("ar_70", "ar_95", "moving_20", "cycle_24", "lags", "runs", "fleet_10", "season_12")
designs <- c(
  list(
    independent = related_table, by_outcome = sorted_by("y"), by_class = sorted_by("y", in_classes),
    by_number = sorted_by("size"), by_count = sorted_by("count"), by_text = sorted_by("site"),
    classes_by_number = sorted_by("size", in_classes), ar_70_dated = as_table("ar_70", TRUE)
  ),
  lapply(rlang::set_names(series), as_table)
)

for (design in names(designs)) {
  for (rows in c(300, 5000)) {
    case <- paste("warning", design, rows)
    if (!is_wanted(case)) next
    set.seed(1)
    share <- mean(replicate(sets(200), units_of(designs[[design]](rows), "y")$is_warned))
    cat(
      sprintf(
        "%-34s %5.1f%% (s.e. %.1f)\n", case, 100 * share,
        100 * sqrt(share * (1 - share) / sets(200))
      )
    )
  }
}

if (is_wanted("copies")) {
  from <- function(package, name) get(
    utils::data(list = name, package = package, envir = environment())
  )
  tables <- list(
    iris = list(iris, "Species"), mtcars = list(mtcars, "mpg"),
    airquality = list(airquality, "Ozone"),
    titanic = list(as.data.frame(Titanic)[rep(1:32, c(Titanic)), 1:4], "Survived"),
    pbc = list(survival::pbc[-1], "stage"), ames = list(modeldata::ames, "Sale_Price"),
    concrete = list(concrete(), "y"), credit = list(modeldata::credit_data, "Status"),
    cancer = list(from("mlbench", "BreastCancer")[-1], "Class"),
    votes = list(from("mlbench", "HouseVotes84"), "Class"),
    zoo = list(from("mlbench", "Zoo"), "type"),
    soybean = list(from("mlbench", "Soybean"), "Class"), tooth = list(ToothGrowth, "len"),
    chicago = list(modeldata::Chicago[1:21], "ridership")
  )
  set.seed(1)
  for (name in names(tables)) {
    table <- tables[[name]][[1]]
    own <- units_of(table, tables[[name]][[2]])
    drawn <- units_of(table[sample(nrow(table), replace = TRUE), ], tables[[name]][[2]])
    cat(sprintf(
      "%-11s %4d equal rows; copies %-5s in a bootstrap sample %-5s; warning %s\n", name,
      sum(duplicated(table)), own$has_copies, drawn$has_copies, own$is_warned
    ))
  }
}
