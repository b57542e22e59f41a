# The predict engine on a slow single-threaded model: two workers against one process.
source("bench/common.R")

set.seed(1)
x <- as.data.frame(matrix(rnorm(3000 * 10), ncol = 10))
y <- x$V1 * x$V2 + x$V3 + rnorm(3000)
model <- e1071::svm(x, y)
run <- function() permutation_importance(model, x, y, engine = "predict", threads = 1)

serial <- time_call(run)
future::plan("multisession", workers = 2)
report("svm, 2 workers, loading their packages", time_call(run, most = 1), c(serial = serial))
report("svm, 2 workers, next call", time_call(run), c(serial = serial), "1.7x")
