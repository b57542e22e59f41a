test_that("measurements read as text are refused with their cause", {
  read <- function(width) select_variance(data.frame(width))
  commas <- chartr(".", ",", iris$Sepal.Width)
  expect_error(read(commas), "width.*decimal comma", class = "featsift_error_text")
  expect_error(read(factor(commas)), "decimal comma", class = "featsift_error_text")
  expect_error(read(c(1:99, "")), "blank", class = "featsift_error_text")
  expect_error(read(factor(c(iris$Sepal.Width, "?"))), "stray", class = "featsift_error_text")
  expect_error(read(as.character(sqrt(1:99))), class = "featsift_error_text")
  expect_error(read(paste(iris$Sepal.Width, "cm")), class = "featsift_error_text")
  expect_error(select_variance(as.matrix(iris)), "Sepal.Length", class = "featsift_error_text")
  expect_error(select_distance(iris[-2], commas), "decimal comma", class = "featsift_error_text")
})

test_that("numbers that are labels stay categories", {
  x <- data.frame(
    chosen = factor(rep(1:20, 3)), few = as.character(1:3), zip = sprintf("%05d", 1:20),
    dose = factor(c(0.5, 1, 1.5, 2, 2.5, 3.5))
  )
  expect_true(all(vapply(selector_input(x, outcome = "none")$table, is.factor, logical(1))))
})

test_that("dates and times score the same after read.csv()", {
  x <- data.frame(day = .Date(c(NA, 1:19 %% 7)), time = .POSIXct(86400 + 0:19 * 5430, "UTC"))
  path <- withr::local_tempfile()
  utils::write.csv(x, path, row.names = FALSE, na = "")
  expect_equal(select_variance(utils::read.csv(path)), select_variance(x))
  times <- parse_iso_times(c("1970-01-02", "1970-01-01T00:01Z", "1970-01-01 00:00:01.5"))
  expect_equal(as.double(times), c(86400, 60, 1.5))
})

test_that("dates with the year first are read, and others are pointed out", {
  days <- .Date(1:20 %% 7)
  read <- function(format) select_variance(data.frame(day = format(days, format)))
  expect_equal(read("%Y/%m/%d"), read("%Y-%m-%d"))
  for (format in c("%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y %H:%M", "%d Jan %Y", "Jan %d, %Y")) {
    expect_message(read(format), "day", class = "featsift_message_dates")
  }
})

test_that("spaces around a value make no new category", {
  clean <- c("north", "north", "Z\u00fcrich", "Z\u00fcrich", NA, "east side")
  padded <- c("north", " north", "Z\u00fcrich ", "Z\u00fcrich", " ", "east side")
  expect_equal(
    select_variance(data.frame(site = padded)), select_variance(data.frame(site = clean))
  )
})

test_that("labels that differ only in case or by a full stop are pointed out", {
  x <- data.frame(site = rep(c("north", "North", "south"), 4), size = 1:12)
  alike <- "featsift_message_alike_labels"
  expect_message(select_variance(x), "site.*north.*North", class = alike)
  expect_message(select_distance(x["size"], rep(c("no", "yes", "yes."), 4)), class = alike)
  expect_silent(select_variance(transform(x, site = factor(site))))
})

test_that("a file that was read wrongly gets its remedy", {
  rows <- c("a;b;y", "1;2;u", "3;4;v")
  expect_error(select_distance(read.csv(text = rows), "y"), "sep", class = "featsift_error_names")
  titled <- read.csv(text = c("Report,,", gsub(";", ",", rows)))
  expect_error(select_distance(titled, "y"), "skip", class = "featsift_error_names")
})
