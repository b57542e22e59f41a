# nolint start: line_length_linter. A row of a table cannot be wrapped.
#' Models that need no `predict_fn`
#'
#' @description
#' [permutation_importance()] knows how to call the models below. It also reads many of them, and
#' then computes their predictions itself in its native engine, which is much faster than calling
#' `predict()`. Both engines give the same result up to rounding. On every call the reading is
#' checked against the model's own predictions; if they differ, or the model cannot be read, the
#' predict engine is used and the printed result says why.
#'
#' A model of any other class is called as `predict(object, new_data)`. A subclass of a model
#' below is called like its parent, but is not read unless the table names it.
#'
#' @section Models:
#' | Model | What is scored | Native engine |
#' |---|---|---|
#' | `lm()`, `aov()`, `MASS::rlm()` | Predictions, of one or several outcomes | Yes |
#' | `glm()`, `MASS::glm.nb()` | The outcome's scale: probabilities, never log-odds | With any of R's named links |
#' | `mgcv::gam()`, `bam()` | The outcome's scale | No |
#' | `glmnet()`, `cv.glmnet()` | The outcome's scale, at the only `lambda` or at `lambda.1se` | Except Cox models |
#' | `rpart()` | Predictions or probabilities; labels follow the loss matrix | Yes, with surrogate splits; not for splits on a matrix column |
#' | `randomForest()` | Predictions or vote shares; labels follow `cutoff` | Yes |
#' | `ranger()` | Predictions, probabilities, or vote shares (by default for accuracy) | Except for `NA` in a factor split by `"partition"` |
#' | xgboost 1.7 and 3 | Predictions or probabilities, up to the best round; also probabilities for `binary:logitraw` and `multi:softmax` | Tree, dart and linear boosters; not vector leaves |
#' | lightgbm | Predictions or probabilities, up to the best round; `multiclassova` is scaled to sum to 1 | Except linear trees, and `zero_as_missing` together with categories |
#' | `nnet()`, `multinom()` | Predictions or probabilities | No |
#' | `e1071::svm()` | Probabilities if fitted with `probability = TRUE`, else labels or predictions | No |
#' | `e1071::naiveBayes()`, `MASS::lda()`, `qda()`, `polr()` | Probabilities | No |
#' | A PyTorch module, through reticulate | Its outputs; logits become probabilities | No |
#'
#' In `lm()` and `glm()`, factors, splines, interactions and offsets are all read. A single
#' variable made from several columns, such as `I(a * b)`, is read only if these columns are
#' shuffled together or not at all.
#'
#' A glmnet path with several penalties, a glmnet model with an offset and a survival forest need a
#' `predict_fn`.
#'
#' @section Wrappers:
#' parsnip fits (with bonsai), workflows, caret models and mlr3 learners are scored on
#' probabilities where they have them. Importance is reported for the columns of `x`, not for the
#' dummies or splines made from them. A wrapper reaches the native engine if its model does and its
#' preprocessing keeps each column apart.
#'
#' | Wrapper | Native engine | Predict engine |
#' |---|---|---|
#' | parsnip | Any encoding of factors | An interaction that parsnip multiplies out before the model |
#' | workflows | Formulas; recipe steps that drop, rename, scale, transform, bin or encode single columns, or impute a constant | Steps that mix columns or drop rows (`step_pca()`, `step_interact()`, `step_impute_knn()`), unknown steps, postprocessors, a sparse `x` |
#' | caret | Formulas, recipes as above, and `preProcess` by single columns | `"pca"`, `"ica"`, `"spatialSign"`, `"knnImpute"`, `"bagImpute"`, interactions, `predictionBounds` |
#' | mlr3 | The lm, log_reg, glmnet, cv_glmnet, rpart, ranger and xgboost learners | Other learners, pipelines, tuners, tasks with an offset |
#'
#' @section Columns, levels and missing values:
#' * Columns are matched by the names that the model stored, so `x` may have others and any order.
#'   Where the model or `x` has no names, `x` must hold the training columns in their order.
#' * Levels are matched by label where the model stored them. xgboost, ranger before 0.15 and
#'   older versions of e1071 store none, so a factor needs the levels of training, in their order.
#'   Text for which no levels were stored is coded by the sorted values of all of `x`; a warning
#'   says so where a forest's splits show that training had more values. A factor in place of
#'   numbers is an error where the model shows which columns were factors.
#' * xgboost, lightgbm and glmnet cannot know how a factor was turned into numbers, so a factor is
#'   an error, unless xgboost was trained on it as a factor.
#' * A sparse matrix is never made dense. An absent entry is missing to xgboost, and 0 to lightgbm,
#'   glmnet and ranger.
#' * Rows that a model would refuse or drop for a missing value are left out, with a message.
#' * Forests are scored on vote shares because their own labels break ties at random. Here a tie
#'   always goes the same way.
#'
#' @examples
#' fit <- glm(am ~ wt + hp, binomial, mtcars)
#' result <- permutation_importance(fit, mtcars[c("wt", "hp")], mtcars$am, threads = 1)
#' attr(result, "engine")
#'
#' # One variable from two columns cannot be read, and the header says so.
#' fit <- lm(mpg ~ I(hp / wt), mtcars)
#' permutation_importance(fit, mtcars[c("wt", "hp")], mtcars$mpg, threads = 1)
#' @name featsift-models
NULL
# nolint end
