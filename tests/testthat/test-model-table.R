# Every model, with each kind of outcome and each family or objective that its package documents,
# against that package's own prediction. Survival models are in test-adapter-survival.R.

withr::local_seed(1)
d <- table_data()
train <- d$train
test <- d$test
numbers <- function(data) data.matrix(data[c("a", "b", "span")])
m <- numbers(test)
flag <- factor(test$flag)
several <- test[c("price", "size")]
in_order <- as.matrix(test[c("size", "price")])
typed <- function(type, ...) function(fit, rows) predict(fit, rows, type = type, ...)
response <- typed("response")
# With an offset of log(span) that predict() leaves out.
rate <- function(fit, rows) response(fit, rows) * rows$span

test_that("lm and glm", {
  expect_scores(lm(size ~ a + kind, train), test$size)
  expect_scores(lm(flag ~ a + kind, train), test$flag)
  expect_scores(lm(cbind(size, price) ~ a + kind, train), several, truth = in_order)
  for (link in c("logit", "probit", "cloglog", "cauchit")) {
    expect_scores(glm(two ~ a + kind, binomial(link), train), test$two, response)
  }
  expect_scores(glm(flag ~ a + kind, quasibinomial, train), test$flag, response, truth = flag)
  expect_scores(glm(share ~ a + kind, quasibinomial, train), test$share, response)
  for (family in list(gaussian("log"), Gamma("log"), inverse.gaussian("log"), quasi("sqrt"))) {
    expect_scores(glm(price ~ a + kind, family, train), test$price, response)
  }
  for (family in list(poisson, quasipoisson)) {
    expect_scores(glm(count ~ a + offset(log(span)), family, train), test$count, response)
    expect_scores(glm(count ~ a, family, train, offset = log(span)), test$count, response)
  }
  expect_refused_model(glm(count ~ a, poisson, train, offset = log(train[[5]])), "offset")
})

test_that("MASS", {
  skip_if_not_installed("MASS")
  expect_scores(MASS::rlm(size ~ a + kind, train), test$size)
  expect_scores(MASS::glm.nb(count ~ a + offset(log(span)), train), test$count, response)
  posterior <- function(fit, rows) predict(fit, rows)$posterior
  for (fit_with in list(MASS::lda, MASS::qda)) {
    expect_scores(fit_with(three ~ a + kind, train), test$three, posterior)
    expect_scores(fit_with(numbers(train), train$two), test$two, posterior, m)
  }
  for (method in c("logistic", "probit", "loglog", "cloglog", "cauchit")) {
    fit <- MASS::polr(three ~ a + kind, train, method = method, start = c(1, 0, 0, -1, 1))
    expect_scores(fit, test$three, typed("probs"))
    # An offset is a column whose coefficient is 1.
    fit <- MASS::polr(three ~ a + offset(b), train, method = method, start = c(1, -1, 1))
    twin <- MASS::polr(three ~ a + b, train, method = method, start = c(1, 1, -1, 1))
    twin$coefficients[] <- c(fit$coefficients, 1)
    twin$zeta <- fit$zeta
    expect_scores(fit, test$three, function(fit, rows) predict(twin, rows, type = "probs"))
  }
})

test_that("nnet", {
  skip_if_not_installed("nnet")
  net <- function(...) nnet::nnet(..., size = 2, decay = 0.1, trace = FALSE)
  expect_scores(net(size ~ a + kind, train, linout = TRUE), test$size)
  expect_scores(net(two ~ a + kind, train), test$two)
  expect_scores(net(three ~ a + kind, train), test$three)
  spare <- transform(train, three = factor(three, c("low", "none", "mid", "high")))
  expect_scores(suppressWarnings(net(three ~ a + kind, spare)), test$three)
  multinom <- function(formula, data = train) nnet::multinom(formula, data, trace = FALSE)
  expect_scores(multinom(two ~ a + kind), test$two, typed("probs"))
  expect_scores(multinom(three ~ a + kind), test$three, typed("probs"))
  expect_scores(suppressWarnings(multinom(three ~ a, spare)), test$three, typed("probs"))
  for (formula in c(two ~ a + offset(b), three ~ a + offset(cbind(0, b, 2 * b)))) {
    fit <- multinom(formula)
    values <- adapter_predict(fit, train)
    expect_same_numbers(if (ncol(values) == 2) values[, 2] else values, fitted(fit))
  }
})

test_that("mgcv", {
  skip_if_not_installed("mgcv")
  gam <- function(formula, family = gaussian(), ...) {
    suppressWarnings(mgcv::gam(formula, family, train, ...))
  }
  # These families look up helpers on the search path.
  withr::local_package("mgcv")
  expect_scores(gam(size ~ s(a, k = 4) + kind + s(site, bs = "re")), test$size, response)
  expect_scores(gam(two ~ s(a, k = 4) + kind, binomial), test$two, response)
  expect_scores(gam(count ~ a + offset(log(span)), poisson), test$count, response)
  expect_scores(mgcv::gam(count ~ a, poisson, train, offset = log(span)), test$count, rate)
  for (family in list(mgcv::nb(), mgcv::negbin(5), mgcv::ziP(), mgcv::Tweedie(1.5), mgcv::tw())) {
    expect_scores(gam(count ~ a + kind, family), test$count, response)
  }
  expect_scores(gam(share ~ a + kind, mgcv::betar()), test$share, response)
  expect_scores(gam(size ~ a + kind, mgcv::scat()), test$size, response)
  grade <- factor(test$grade)
  expect_scores(gam(grade ~ a + kind, mgcv::ocat(R = 3)), test$grade, response, truth = grade)
  train$code <- train$grade - 1
  fit <- gam(list(code ~ a, ~ a + kind), mgcv::multinom(K = 2))
  expect_scores(fit, test$grade - 1, response, truth = grade)
  fit <- gam(list(size ~ a, price ~ a + kind), mgcv::mvn(d = 2))
  expect_scores(fit, several, response, truth = in_order)
  expect_scores(gam(list(count ~ a, ~b), mgcv::ziplss()), test$count, response)
  first <- function(fit, rows) response(fit, rows)[, 1]
  expect_scores(gam(list(size ~ a, ~b), mgcv::gaulss()), test$size, first)
  expect_scores(gam(list(price ~ a, ~b), mgcv::gammals()), test$price, first)
  expect_scores(gam(list(count ~ a, ~1, ~1), mgcv::twlss()), test$count, first)
  fit <- mgcv::bam(size ~ s(a, k = 4) + kind, data = train, discrete = TRUE)
  expect_scores(fit, test$size, typed("response", discrete = FALSE))

  # The first parameter of these is not the mean, which is here the mean of their quantiles.
  grid <- (seq_len(2000) - 0.5) / 2000
  quantiles <- list(
    gumbls = function(p) p[[1]] - exp(p[[2]]) * log(-log(grid)),
    gevlss = function(p) p[[1]] + exp(p[[2]]) * ((-log(grid))^-p[[3]] - 1) / p[[3]],
    shash = function(p) mgcv::shash()$qf(grid, matrix(p, 1))
  )
  for (name in names(quantiles)) {
    family <- getExportedValue("mgcv", name)()
    fit <- gam(c(size ~ a, ~b, rep(c(~1), family$nlp - 2)), family)
    own <- function(fit, rows) apply(response(fit, rows), 1, function(p) mean(quantiles[[name]](p)))
    expect_scores(fit, test$size, own, tolerance = 1e-3)
  }
})

test_that("mgcv's newer families", {
  skip_if_not_installed("mgcv", "1.9-4")
  withr::local_package("mgcv")
  for (family in list(mgcv::cnorm(), mgcv::clog())) {
    expect_scores(mgcv::gam(size ~ a + kind, family, train), test$size, response)
  }
  expect_scores(mgcv::gam(count ~ a + kind, mgcv::cpois(), train), test$count, response)
  fit <- mgcv::gam(price ~ a + kind, mgcv::bcg(), train)
  lambda <- fit$family$getTheta()[[1]]
  expect_scores(fit, test$price, response, truth = (test$price^lambda - 1) / lambda)
  fit <- mgcv::gam(cbind(count, flag + 1) ~ a, mgcv::gfam(list(poisson, gaussian)), train)
  expect_refused_model(fit, "several families")
})

test_that("lme4", {
  skip_if_not_installed("lme4")
  expect_scores(quietly(lme4::lmer(size ~ a + kind + (a | site), train)), test$size)
  glmer <- function(formula, family) quietly(lme4::glmer(formula, train, family, nAGQ = 0))
  expect_scores(glmer(two ~ a + kind + (1 | site), binomial), test$two, response)
  expect_scores(glmer(price ~ a + (1 | site), Gamma("log")), test$price, response)
  expect_scores(glmer(count ~ a + offset(log(span)) + (1 | site), poisson), test$count, response)
  expect_scores(glmer(count ~ a + (1 | site), lme4::negative.binomial(5)), test$count, response)
  fit <- quietly(lme4::glmer(count ~ a + (1 | site), train, poisson, offset = log(span), nAGQ = 0))
  expect_same_numbers(adapter_predict(fit, train), fitted(fit))
  fit <- quietly(lme4::lmer(size ~ a + (1 | site), train[train$site != "a", ]))
  expect_scores(fit, test$size, typed("response", allow.new.levels = TRUE))
})

test_that("glmmTMB", {
  suppressWarnings(skip_if_not_installed("glmmTMB"))
  tmb <- function(formula, family, ...) {
    suppressWarnings(glmmTMB::glmmTMB(formula, train, family, ...))
  }
  expect_scores(tmb(size ~ a + kind + (1 | site), gaussian), test$size, response)
  expect_scores(tmb(two ~ a + (1 | site), binomial), test$two, response)
  expect_scores(tmb(count ~ a, glmmTMB::nbinom2, ziformula = ~b), test$count, response)
  expect_scores(tmb(share ~ a, glmmTMB::beta_family, dispformula = ~b), test$share, response)
  family <- function(name) getExportedValue("glmmTMB", name)
  counts <- c("nbinom1", "nbinom12", "genpois", "compois", "tweedie")
  for (name in counts) {
    expect_scores(tmb(count ~ a + offset(log(span)), family(name)), test$count, response)
  }
  for (name in paste0("truncated_", c("poisson", "nbinom1", "nbinom2", "genpois", "compois"))) {
    expect_scores(tmb(count ~ a, family(name), ziformula = ~1), test$count, response)
  }
  for (name in c("lognormal", "skewnormal", "t_family", "ziGamma")) {
    expect_scores(tmb(price ~ a, family(name)(link = "log")), test$price, response)
  }
  expect_scores(tmb(share ~ a, glmmTMB::ordbeta), test$share, response)
  expect_scores(tmb(cbind(grade, 3 - grade) ~ a, glmmTMB::betabinomial), test$grade / 3, response)
  fit <- glmmTMB::glmmTMB(count ~ a, train, poisson, offset = log(span), weights = grade)
  expect_same_numbers(adapter_predict(fit, train[1:5]), fitted(fit), 1e-6)
})

test_that("nlme", {
  skip_if_not_installed("nlme")
  skip_if_not_installed("MASS")
  expect_scores(nlme::lme(size ~ a + kind, train, ~ 1 | site), test$size)
  expect_scores(nlme::gls(size ~ a + kind, train), test$size)
  fit <- nlme::gnls(price ~ exp(u + v * a), train, start = c(u = 0, v = 0.3))
  expect_scores(fit, test$price)
  fit <- nlme::nlme(price ~ exp(u + v * a), train, u + v ~ 1, u ~ 1 | site, start = c(0, 0.3))
  expect_scores(fit, test$price)
  fit <- MASS::glmmPQL(two ~ a, ~ 1 | site, binomial, train, verbose = FALSE)
  expect_scores(fit, test$two, response)
  fit <- nlme::lme(size ~ a, train[train$site != "a", ], ~ 1 | site)
  expect_scores(fit, test$size, function(fit, rows) {
    ifelse(rows$site == "a", predict(fit, rows, level = 0), predict(fit, rows))
  })
})

test_that("gbm", {
  skip_if_not_installed("gbm")
  gbm <- function(formula, distribution, ...) {
    suppressWarnings(gbm::gbm(formula, distribution, train, n.trees = 15, shrinkage = 0.3, ...))
  }
  own <- function(fit, rows) suppressWarnings(suppressMessages(drop(response(fit, rows))))
  for (name in list("gaussian", "laplace", "tdist", list(name = "quantile", alpha = 0.6))) {
    expect_scores(gbm(size ~ a + kind, name), test$size, own)
  }
  expect_scores(gbm(size ~ a + kind, "gaussian", train.fraction = 0.8), test$size, own)
  for (name in c("bernoulli", "adaboost")) {
    expect_scores(gbm(flag ~ a + kind, name), test$flag, own, truth = flag)
  }
  is_positive <- function(fit, rows) as.numeric(own(fit, rows) > 0)
  expect_scores(gbm(flag ~ a + kind, "huberized"), test$flag, is_positive, truth = flag)
  expect_scores(gbm(three ~ a + kind, "multinomial"), test$three, own)
  expect_scores(gbm(count ~ a + kind, "poisson"), test$count, own)
  fit <- gbm(count ~ a + b + offset(log(span)), "poisson")
  expect_scores(fit, test$count, function(fit, rows) own(fit, rows) * rows$span)
  expect_same_numbers(adapter_predict(fit, train), exp(fit$fit) * train$span)
  plain <- function(...) {
    gbm::gbm.fit(numbers(train), train$count, ..., distribution = "poisson", verbose = FALSE)
  }
  expect_scores(plain(shrinkage = 0.1), test$count, own, m)
  expect_refused_model(plain(offset = log(train$span)), "offset")
  expect_refused_model(gbm(grade ~ a + b, list(name = "pairwise", group = "site")), "ranks")
})

test_that("earth", {
  skip_if_not_installed("earth")
  withr::local_package("earth")
  earth <- earth::earth
  expect_scores(earth(size ~ a + kind, train, degree = 2), test$size)
  own <- function(fit, rows) predict(fit, rows[1:3])
  expect_scores(earth(train[1:3], train$size), test$size, own)
  fit <- earth(cbind(size, price) ~ a + kind, train)
  expect_scores(fit, several, truth = in_order)
  logistic <- list(family = binomial)
  expect_scores(earth(two ~ a + kind, train, glm = logistic), test$two, response)
  expect_scores(earth(flag ~ a + kind, train, glm = logistic), test$flag, response, truth = flag)
  fit <- suppressWarnings(earth(three ~ a + kind, train, glm = logistic))
  expect_scores(fit, test$three, function(fit, rows) proportions(response(fit, rows), 1))
  expect_scores(earth(three ~ a + kind, train), test$three, typed("class"))
  fit <- earth(count ~ a + offset(log(span)), train, glm = list(family = poisson))
  expect_scores(fit, test$count, response)
  expect_same_numbers(adapter_predict(fit, train), fitted(fit, type = "response"))
})

test_that("e1071", {
  skip_if_not_installed("e1071")
  for (type in c("eps-regression", "nu-regression")) {
    expect_scores(e1071::svm(size ~ a + kind, train, type = type), test$size)
  }
  shares <- function(fit, rows) {
    attr(predict(fit, rows, probability = TRUE), "probabilities")[, fit$levels]
  }
  for (type in c("C-classification", "nu-classification")) {
    expect_scores(e1071::svm(two ~ a + kind, train, type = type), test$two)
    expect_scores(e1071::svm(three ~ a, train, type = type, probability = TRUE), test$three, shares)
  }
  weights <- c(yes = 1, no = 6)
  fit <- e1071::svm(two ~ a + b, train, probability = TRUE, class.weights = weights)
  expect_scores(fit, test$two)
  expect_scores(e1071::naiveBayes(three ~ a + kind, train), test$three, typed("raw"))
})

test_that("kernlab", {
  skip_if_not_installed("kernlab")
  own <- kernlab::predict
  shares <- function(fit, rows) own(fit, rows, type = "probabilities")
  quietly <- function(code) {
    utils::capture.output(value <- code)
    value
  }
  for (type in c("eps-svr", "nu-svr", "eps-bsvr")) {
    fit <- quietly(kernlab::ksvm(size ~ a + kind + site, train, type = type))
    expect_scores(fit, test$size, own)
  }
  for (type in c("C-svc", "nu-svc", "C-bsvc", "spoc-svc", "kbb-svc")) {
    expect_scores(kernlab::ksvm(three ~ site + a + kind, train, type = type), test$three, own)
  }
  fit <- kernlab::ksvm(two ~ a + kind, train, prob.model = TRUE, class.weights = c(yes = 1, no = 6))
  # The weights make it worse than a constant guess.
  suppressWarnings(expect_scores(fit, test$two, shares), "featsift_warning")
  suppressWarnings(expect_scores(fit, test$two, own), "featsift_warning")
  fit <- kernlab::ksvm(numbers(train), train$three, prob.model = TRUE)
  expect_scores(fit, test$three, shares, m)
  expect_scores(quietly(kernlab::gausspr(two ~ a + kind, train)), test$two, shares)
  expect_scores(quietly(kernlab::gausspr(size ~ a + kind, train)), test$size, own)
  expect_scores(quietly(kernlab::rvm(size ~ a + b, train, iterations = 10)), test$size, own)
  expect_scores(quietly(kernlab::lssvm(three ~ a + b, train)), test$three, own)
  expect_scores(quietly(kernlab::kqr(numbers(train), train$size)), test$size, own, m)
  expect_refused_model(kernlab::ksvm(numbers(train)), "outliers")
})

test_that("rpart", {
  skip_if_not_installed("rpart")
  tree <- function(formula, ...) rpart::rpart(formula, train, xval = 0, ...)
  expect_scores(tree(size ~ a + kind), test$size)
  expect_scores(tree(two ~ a + kind), test$two)
  expect_scores(tree(three ~ a + kind), test$three)
  fit <- tree(two ~ a + b, parms = list(loss = cbind(c(0, 3), 1:0)))
  expect_scores(fit, test$two, typed("class"))
  expect_scores(tree(count ~ a + kind, method = "poisson"), test$count)
  for (formula in c(cbind(span, count) ~ a + kind, count ~ a + offset(log(span)))) {
    own <- function(fit, rows) predict(fit, rows) * rows$span
    expect_scores(tree(formula, method = "poisson"), test$count, own)
  }
  own <- function(fit, rows) predict(fit, rows) + rows$b
  expect_scores(tree(size ~ a + offset(b)), test$size, own)
})

test_that("partykit", {
  skip_if_not_installed("partykit")
  for (grow in list(partykit::ctree, function(...) partykit::cforest(..., ntree = 3, mtry = 2))) {
    expect_scores(grow(size ~ a + kind + log(b), train), test$size)
    expect_scores(grow(two ~ a + kind, train), test$two, typed("prob"))
    expect_scores(grow(three ~ a + kind, train), test$three, typed("prob"))
  }
  fit <- partykit::ctree(size + price ~ a + kind, train)
  expect_scores(fit, several, truth = in_order)
  expect_scores(partykit::lmtree(size ~ a | kind + b, train), test$size)
  expect_scores(partykit::glmtree(two ~ a | kind, train, family = binomial), test$two)
  expect_scores(partykit::glmtree(count ~ a | kind, train, family = poisson), test$count)
})

test_that("C5.0 and Cubist", {
  skip_if_not_installed("C50")
  skip_if_not_installed("Cubist")
  expect_scores(C50::C5.0(three ~ a + kind, train, trials = 3), test$three, typed("prob"))
  expect_scores(C50::C5.0(train[1:3], train$two, rules = TRUE), test$two, typed("prob"))
  costs <- matrix(c(0, 3, 1, 0), 2, dimnames = rep(list(levels(train$two)), 2))
  expect_scores(C50::C5.0(train[1:3], train$two, costs = costs), test$two)
  expect_scores(Cubist::cubist(train[1:3], train$size, committees = 2), test$size)
})

test_that("randomForest", {
  skip_if_not_installed("randomForest")
  grow <- function(...) randomForest::randomForest(..., ntree = 9)
  expect_scores(grow(size ~ a + kind, train), test$size)
  expect_scores(grow(train[1:3], train$three), test$three, function(fit, rows) {
    unclass(predict(fit, rows, type = "prob"))
  })
  expect_scores(grow(two ~ a + kind, train, cutoff = c(0.3, 0.7)), test$two)
})

test_that("ranger", {
  skip_if_not_installed("ranger", "0.15.0")
  grow <- function(...) ranger::ranger(..., data = train, num.trees = 9, num.threads = 1)
  own <- function(fit, rows) predict(fit, rows, num.threads = 1)$predictions
  for (rule in c("variance", "extratrees", "maxstat", "beta", "poisson")) {
    expect_scores(grow(share ~ a + kind, splitrule = rule, mtry = 2), test$share, own)
  }
  for (rule in c("gini", "hellinger")) {
    expect_scores(grow(two ~ a + kind, splitrule = rule), test$two, own)
  }
  expect_scores(grow(three ~ a + kind, probability = TRUE), test$three, own)
})

test_that("grf", {
  skip_if_not_installed("grf")
  grow <- function(forest, y, ...) forest(numbers(train), y, ..., num.trees = 30, num.threads = 1)
  own <- function(fit, rows) predict(fit, rows, num.threads = 1)$predictions
  for (forest in list(grf::regression_forest, grf::ll_regression_forest)) {
    expect_scores(grow(forest, train$size), test$size, own, m)
  }
  fit <- grf::boosted_regression_forest(
    numbers(train), train$size,
    num.trees = 100, boost.steps = 2, num.threads = 1
  )
  expect_scores(fit, test$size, own, m)
  fit <- grow(grf::multi_regression_forest, as.matrix(train[c("size", "price")]))
  expect_scores(fit, several, own, m, in_order)
  expect_scores(grow(grf::probability_forest, train$three), test$three, own, m)
  expect_scores(grow(grf::quantile_forest, train$size, quantiles = 0.5), test$size, own, m)
  expect_refused_model(grow(grf::quantile_forest, train$size), "several quantiles")
  fit <- grow(grf::causal_forest, train$size, train$flag, Y.hat = 0, W.hat = 0.5)
  expect_refused_model(fit, "treatment")
})

test_that("dbarts", {
  skip_if_not_installed("dbarts")
  bart <- function(x, y, ...) {
    dbarts::bart(x, y, ..., ntree = 10, ndpost = 10, nskip = 20, keeptrees = TRUE, verbose = FALSE)
  }
  own <- function(fit, rows) colMeans(predict(fit, rows))
  expect_scores(bart(numbers(train), train$size), test$size, own, m)
  expect_scores(bart(train[1:3], train$flag), test$flag, own, truth = flag)
  fit <- bart(train[1:3], train$flag, binaryOffset = 0.5)
  expect_same_numbers(adapter_predict(fit, train)[, 2], fitted(fit))
  fit <- dbarts::bart2(
    log(price) ~ a + kind + log(b), train,
    n.trees = 10, n.samples = 5, n.burn = 20, n.threads = 1, keepTrees = TRUE, verbose = FALSE
  )
  expect_scores(fit, test$price, own, truth = log(test$price))
  expect_refused_model(unserialize(serialize(fit, NULL)), "storeState")
})

test_that("pls", {
  skip_if_not_installed("pls")
  own <- function(fit, rows) drop(predict(fit, rows, ncomp = 2))
  expect_scores(pls::plsr(size ~ a + b + kind, 2, data = train), test$size, own)
  expect_scores(pls::pcr(size ~ a + b + span, 2, data = train, scale = TRUE), test$size, own)
  fit <- pls::plsr(cbind(size, price) ~ a + b + kind, 2, data = train)
  expect_scores(fit, several, own, truth = in_order)
  block <- numbers(train)
  expect_scores(pls::plsr(train$size ~ block, 2), test$size, own, m)
})

test_that("glmnet", {
  skip_if_not_installed("glmnet")
  net <- function(y, family) glmnet::glmnet(numbers(train), y, family, lambda = 0.02)
  own <- function(fit, rows) drop(response(fit, rows))
  expect_scores(net(train$size, "gaussian"), test$size, own, m)
  expect_scores(net(train$count, "poisson"), test$count, own, m)
  expect_scores(net(train$price, Gamma("log")), test$price, own, m)
  expect_scores(net(train$two, "binomial"), test$two, own, m)
  expect_scores(net(train$flag, binomial("probit")), test$flag, own, m, flag)
  expect_scores(net(train$three, "multinomial"), test$three, own, m)
  fit <- net(as.matrix(train[c("size", "price")]), "mgaussian")
  expect_scores(fit, several, own, m, in_order)
})

test_that("xgboost", {
  skip_if_not_installed("xgboost", "3.0.0")
  boost <- function(y, objective, ...) fit_xgboost(numbers(train), y, objective = objective, ...)
  check <- function(fit, y, own = predict, truth = y) expect_scores(fit, y, own, m, truth, 1e-4)
  losses <- c("squarederror", "squaredlogerror", "pseudohubererror", "absoluteerror", "gamma")
  for (objective in c(paste0("reg:", c(losses, "tweedie")), "count:poisson")) {
    check(boost(train$price, objective), test$price)
  }
  check(boost(train$size, "reg:quantileerror", quantile_alpha = 0.5), test$size)
  check(boost(train$share, "reg:logistic"), test$share)
  for (objective in c("binary:logistic", "binary:hinge")) {
    check(boost(train$flag, objective), test$flag, truth = flag)
  }
  own <- function(fit, rows) plogis(predict(fit, rows))
  check(boost(train$flag, "binary:logitraw"), test$flag, own, flag)
  codes <- test$grade - 1
  check(boost(train$grade - 1, "multi:softprob", num_class = 3), codes, truth = factor(codes))
  own <- function(fit, rows) factor(predict(fit, rows))
  check(boost(train$grade - 1, "multi:softmax", num_class = 3), codes, own, factor(codes))
  fit <- xgboost::xgboost(numbers(train), train[c("size", "price")], nrounds = 4, nthreads = 1)
  check(fit, several, truth = in_order)
  fit <- boost(train$size, "reg:quantileerror", quantile_alpha = 1:2 / 3)
  expect_refused_model(fit, "quantiles")
  for (objective in c("rank:pairwise", "rank:ndcg", "rank:map")) {
    expect_refused_model(boost(train$flag, objective), "ranks")
  }
  fit <- xgboost::xgboost(
    numbers(train), train$count, "count:poisson",
    nrounds = 2, nthreads = 1, base_margin = log(train$span)
  )
  expect_refused_model(fit, "base_margin")
})

test_that("lightgbm", {
  skip_if_not_installed("lightgbm")
  boost <- function(y, objective, ...) fit_lightgbm(numbers(train), y, objective = objective, ...)
  losses <- c("regression", "regression_l1", "huber", "fair", "poisson", "quantile", "mape")
  for (objective in c(losses, "gamma", "tweedie")) {
    expect_scores(boost(train$price, objective, alpha = 0.6), test$price, x = m)
  }
  expect_scores(boost(train$flag, "binary"), test$flag, x = m, truth = flag)
  expect_scores(boost(train$share, "cross_entropy"), test$share, x = m)
  own <- function(fit, rows) 1 - exp(-predict(fit, rows))
  expect_scores(boost(train$share, "cross_entropy_lambda"), test$share, own, m)
  own <- function(fit, rows) proportions(predict(fit, rows), 1)
  for (objective in c("multiclass", "multiclassova")) {
    fit <- boost(train$grade - 1, objective, num_class = 3)
    expect_scores(fit, test$grade - 1, own, m, factor(test$grade))
  }
  fit_with <- function(objective, ...) {
    data <- lightgbm::lgb.Dataset(numbers(train), label = train$grade, ...)
    lightgbm::lgb.train(list(objective = objective, num_threads = 1, verbose = -1), data, 2)
  }
  for (objective in c("lambdarank", "rank_xendcg")) {
    expect_refused_model(fit_with(objective, group = c(70, 70)), "ranks")
  }
  expect_refused_model(fit_with("poisson", init_score = log(train$span)), "init_score")
})

test_that("caret", {
  for (package in c("caret", "gbm", "kernlab", "earth", "pls", "rpart", "C50")) {
    skip_if_not_installed(package)
  }
  suppressPackageStartupMessages(withr::local_package("caret"))
  expect_scores(caret::knn3(three ~ a + kind, train), test$three)
  expect_scores(caret::knn3(numbers(train), train$two), test$two, x = m)
  expect_scores(caret::knnreg(size ~ a + kind, train), test$size)
  fit_with <- function(formula, method, grid, ...) {
    control <- caret::trainControl("none", classProbs = is.factor(train[[all.vars(formula)[1]]]))
    suppressWarnings(suppressPackageStartupMessages(
      caret::train(formula, train, method = method, trControl = control, tuneGrid = grid, ...)
    ))
  }
  grids <- list(
    gbm = data.frame(n.trees = 10, interaction.depth = 2, shrinkage = 0.3, n.minobsinnode = 5),
    svmRadial = data.frame(sigma = 0.3, C = 1), earth = data.frame(nprune = 5, degree = 1),
    pls = data.frame(ncomp = 2), knn = data.frame(k = 5)
  )
  for (method in names(grids)) {
    utils::capture.output(fits <- lapply(c(size ~ a + kind, two ~ a + kind), function(formula) {
      fit_with(formula, method, grids[[method]])
    }))
    expect_scores(fits[[1]], test$size)
    expect_scores(fits[[2]], test$two, typed("prob"))
  }
  expect_scores(fit_with(log(price) ~ a, "lm", NULL), test$price, truth = log(test$price))
  loss <- list(loss = cbind(c(0, 3), 1:0))
  expect_scores(fit_with(two ~ a + b, "rpart", data.frame(cp = 0.01), parms = loss), test$two)
  fit <- fit_with(two ~ a + b, "svmRadial", grids$svmRadial, class.weights = c(yes = 1, no = 6))
  expect_scores(fit, test$two)
})

test_that("parsnip and workflows", {
  for (package in c("workflows", "kernlab", "rpart", "mgcv", "C50", "earth", "tailor")) {
    skip_if_not_installed(package)
  }
  own <- function(fit, rows) predict(fit, rows)[[1]]
  specs <- list(
    parsnip::svm_rbf(), parsnip::mars(), parsnip::mlp(hidden_units = 2, penalty = 0.1),
    parsnip::decision_tree()
  )
  for (spec in specs) {
    fit <- parsnip::fit(parsnip::set_mode(spec, "regression"), size ~ a + kind, train)
    expect_scores(fit, test$size, own)
    spec <- parsnip::set_mode(spec, "classification")
    fit <- parsnip::fit(workflows::workflow(two ~ a + kind, spec), train)
    expect_scores(fit, test$two, typed("prob"))
    expect_scores(fit, test$two, own)
  }
  fit <- parsnip::fit(parsnip::gen_additive_mod("regression"), size ~ s(a, k = 4) + kind, train)
  expect_scores(fit, test$size, own)
  costs <- matrix(c(0, 3, 1, 0), 2, dimnames = rep(list(levels(train$two)), 2))
  tree <- parsnip::decision_tree("classification")
  engines <- list(
    parsnip::set_engine(tree, "rpart", parms = list(loss = !!costs)),
    parsnip::set_engine(tree, "C5.0", costs = !!costs),
    parsnip::set_engine(
      parsnip::svm_rbf("classification"), "kernlab",
      class.weights = c(yes = 1, no = 6)
    )
  )
  for (spec in engines) {
    expect_scores(parsnip::fit(spec, two ~ a + b, train), test$two, own)
  }
  post <- tailor::adjust_probability_threshold(tailor::tailor(), 0.2)
  workflow <- workflows::workflow(two ~ a + kind, parsnip::logistic_reg(), post)
  expect_scores(parsnip::fit(workflow, train), test$two, own)
})

test_that("mlr3", {
  for (package in c("mlr3learners", "mlr3pipelines", "e1071", "rpart")) {
    skip_if_not_installed(package)
  }
  task <- mlr3::as_task_classif(train[c("a", "b", "two")], target = "two", positive = "no")
  labels <- function(fit, rows) fit$predict_newdata(rows)$response
  shares <- function(fit, rows) fit$predict_newdata(rows)$prob[, levels(test$two)]
  for (id in c("classif.log_reg", "classif.svm", "classif.rpart")) {
    fit <- mlr3::lrn(id, predict_type = "prob")$train(task)
    expect_scores(fit, test$two, shares)
    expect_identical(as_sift_model(fit)$event, "no")
  }
  graph <- mlr3pipelines::concat_graphs(
    mlr3::lrn("classif.log_reg", predict_type = "prob"),
    mlr3pipelines::po("threshold", thresholds = 0.2)
  )
  fit <- mlr3::as_learner(graph)$train(task)
  expect_scores(fit, test$two, labels)
  expect_scores(fit, test$two, shares)
})
