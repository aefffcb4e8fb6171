# Times R at selection, Firth fits, profile intervals and term tests; prints wall milliseconds as JSON.
# Usage: Rscript peers.R TASK DATA.csv. The first column of DATA.csv is the outcome.
args <- commandArgs(TRUE)
d <- read.csv(args[2], stringsAsFactors = TRUE)
names(d)[1] <- "y"
redraw <- function() d[sample(nrow(d), replace = TRUE), ]

backward <- function() {
  draw <- redraw()
  model <- glm(y ~ ., binomial, draw)
  repeat {
    options <- drop1(model)
    best <- which.min(options$AIC)
    if (best == 1) break
    model <- glm(update(formula(model), paste(". ~ . -", rownames(options)[best])), binomial, draw)
  }
  predict(model, d)
}

task <- switch(args[1],
  backward = backward,
  firth = function() suppressWarnings(logistf::logistf(y ~ ., redraw(), pl = FALSE)),
  profile = {
    model <- glm(y ~ ., binomial, d)
    function() suppressMessages(confint(model))
  },
  drop1 = {
    model <- glm(y ~ . - exposure, poisson, d, offset = log(exposure))
    function() drop1(model, test = "LRT")
  }
)
invisible(task())
began <- Sys.time()
done <- 0
while (Sys.time() - began < as.difftime(3, units = "secs")) {
  task()
  done <- done + 1
}
cat(sprintf('{"%s": %f}\n', args[1], 1000 * as.numeric(Sys.time() - began, units = "secs") / done))
