# Five-fold cv.glmnet on the files in a folder; see glmnet.py.
suppressMessages({library(glmnet); library(survival)})
args <- commandArgs(TRUE)
setwd(args[1])
family <- args[2]
l1_ratio <- as.numeric(args[3])
n_turns <- as.integer(args[4])

read <- function(name) {
  numbers <- readBin(name, "double", file.size(name) / 8)
  matrix(numbers[-1], ncol = numbers[1], byrow = TRUE)
}
X <- if (file.exists("X.mtx")) as(readMM("X.mtx"), "CsparseMatrix") else read("X")
y <- read("y")
y <- if (family == "cox") Surv(y[, 2], y[, 1]) else y[, 1]
weights <- if (file.exists("weights")) read("weights")[, 1]

seconds <- Inf
for (turn in seq_len(n_turns)) {
  set.seed(0)
  start <- Sys.time()
  fit <- suppressWarnings(cv.glmnet(
    X, y, weights = weights, family = family, alpha = l1_ratio, nfolds = 5,
    type.multinomial = "grouped", cox.ties = "breslow"
  ))
  seconds <- min(seconds, as.numeric(Sys.time() - start, units = "secs"))
  if (seconds > 5) break
}
scores <- if (file.exists("new")) predict(fit, read("new"), s = "lambda.min")
writeBin(c(seconds, scores), "result")
