skip_if_not_installed("workflows")
skip_if_not_installed("recipes")
withr::local_seed(1)
d <- model_data()
x <- cbind(id = paste0("row", 1:120), with_missing(d$x, 1))
fit_workflow <- function(preprocessor, spec = parsnip::linear_reg(), y = d$number, ...) {
  parsnip::fit(workflows::workflow(preprocessor, spec, ...), cbind(x, y))
}
start_recipe <- function(y = d$number) {
  recipes::update_role(recipes::recipe(y ~ ., cbind(x, y)), "id", new_role = "id")
}

test_that("a recipe that keeps columns apart is read through", {
  skip_if_not_installed("xgboost")
  recipe <- start_recipe(d$two) |>
    recipes::step_indicate_na("a") |>
    recipes::step_impute_median("a") |>
    recipes::step_ns("b", deg_free = 3) |>
    recipes::step_mutate(flag = as.numeric(flag), root = sqrt(count)) |>
    recipes::step_dummy("colour") |>
    recipes::step_normalize("count") |>
    recipes::step_rm("noise")
  for (spec in list(parsnip::logistic_reg(), parsnip::boost_tree("classification", trees = 4))) {
    fit <- fit_workflow(recipe, spec, d$two)
    expect_same_numbers(predict_in_order(fit, x, d$two), predict(fit, x, type = "prob"))
    expect_reads(fit, x)
    result <- expect_engines_agree(fit, x, d$two, times = 2, tolerance = 1e-5)
    expect_identical(result$importance[result$feature %in% c("id", "noise")], c(0, 0))
    expect_setequal(unlist(read_model(fit, x)$design$sources), 2:6)
  }
})

test_that("sparse dummies are read as the engine gets them", {
  skip_if_not_installed("xgboost")
  recipe <- start_recipe() |>
    recipes::step_rm("flag") |>
    recipes::step_dummy("colour", sparse = "yes")
  expect_reads(fit_workflow(recipe, parsnip::boost_tree("regression", trees = 4)), x)
})

test_that("text that a recipe turns into numbers is read as those numbers", {
  skip_if_not_installed("ranger")
  x <- data.frame(size = sub(".", ",", d$x$a, fixed = TRUE), b = d$x$b)
  recipe <- recipes::recipe(y ~ ., cbind(x, y = d$number), strings_as_factors = FALSE) |>
    recipes::step_mutate(size = as.numeric(sub(",", ".", size)))
  workflow <- workflows::workflow(recipe, parsnip::rand_forest("regression", trees = 5))
  expect_reads(parsnip::fit(workflow, cbind(x, y = d$number)), x)
})

test_that("formulas and plain variables are read through", {
  skip_if_not_installed("ranger")
  expect_reads(fit_workflow(y ~ log(b + 1) + colour + poly(count, 2)), x)
  spec <- parsnip::rand_forest("classification", trees = 5)
  expect_reads(fit_workflow(y ~ b + colour + flag, spec, d$three), x)
  expect_reads(fit_workflow(workflows::workflow_variables("y", c("colour", "b")), spec, d$two), x)
})

test_that("preprocessing that mixes columns says so", {
  expect_not_native(fit_workflow(y ~ b * colour), x, "b:colour")
  mixers <- list(
    step_pca = recipes::step_pca(start_recipe(), "b", "count", num_comp = 1),
    step_mutate = recipes::step_mutate(start_recipe(), b = b * count),
    "other rows" = recipes::step_mutate(start_recipe(), noise = noise - mean(noise))
  )
  for (reason in names(mixers)) {
    fit <- fit_workflow(mixers[[reason]])
    expect_not_native(fit, x, reason)
  }
})

test_that("rows that a recipe drops are NA", {
  fit <- fit_workflow(recipes::step_naomit(start_recipe(), "a", skip = FALSE))
  values <- adapter_predict(fit, x)
  expect_equal(is.na(values), is.na(x$a))
  expect_equal(values[!is.na(x$a)], predict(fit, x)$.pred)
  expect_not_native(fit, x, "drops rows")
})

test_that("labels follow a postprocessor's threshold", {
  skip_if_not_installed("tailor")
  post <- tailor::adjust_probability_threshold(tailor::tailor(), 0.2)
  fit <- fit_workflow(y ~ b + colour, parsnip::logistic_reg(), d$two, postprocessor = post)
  expect_equal(as_sift_model(fit, x = x)$labels(fit, x), predict(fit, x)$.pred_class)
  expect_not_native(fit, x, "postprocessor")
})

test_that("a workflow that is not fitted is an error", {
  expect_error(as_sift_model(workflows::workflow()), class = "featsift_error_model")
})

test_that("a network, a machine and a GAM are read through a recipe", {
  for (package in c("nnet", "kernlab", "mgcv")) {
    skip_if_not_installed(package)
  }
  recipe <- start_recipe(d$two) |>
    recipes::step_impute_median("a") |>
    recipes::step_mutate(flag = as.numeric(flag)) |>
    recipes::step_dummy("colour") |>
    recipes::step_normalize(recipes::all_numeric_predictors())
  additive <- workflows::add_model(
    workflows::workflow(recipe), parsnip::gen_additive_mod("classification"),
    formula = y ~ te(a, b, k = 3) + colour_red
  )
  fits <- list(
    fit_workflow(recipe, parsnip::mlp("classification", hidden_units = 2), d$two),
    fit_workflow(recipe, parsnip::svm_rbf("classification"), d$two),
    parsnip::fit(additive, cbind(x, y = d$two))
  )
  for (fit in fits) {
    expect_wrapper_read(fit, x, d$two, predict(fit, x, type = "prob"))
  }
})
