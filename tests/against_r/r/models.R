# Data, fits and predictions, and the forms in which answers are written.

read_data <- function(name) read.csv(sprintf("data/%s.csv", name), stringsAsFactors = TRUE)

# R is always given a row for each subject, so it shares none of the product's pooling.
written_out <- function(d, times) d[rep(seq_len(nrow(d)), times), ]

trials_written_out <- function(d, events, trials) {
  d$row <- seq_len(nrow(d))
  rbind(cbind(written_out(d, events), y = 1), cbind(written_out(d, trials - events), y = 0))
}

TIGHT <- glm.control(epsilon = 1e-14, maxit = 100)

# glm's covariance is that of its last step but one, so it is started again from the answer.
fit_glm <- function(formula, d, family = binomial()) {
  fit <- function(start) do.call(glm, list(formula, family, d, start = start, control = TIGHT))
  fit(coef(fit(NULL)))
}

is_binary <- function(fit) fit$family$family == "binomial"

# Outcomes beside their predictions. Rounding keeps like rows tied, whatever order the sums were taken in.
predictions <- function(y, eta, family = binomial(), exposure = 1, subject = NULL) {
  eta <- round(as.vector(eta), 11)
  p <- data.frame(y, eta, exposure, mu = exposure * family$linkinv(eta))
  p$subject <- subject
  structure(p, family = family)
}

predicted <- function(fit, d = fit$data, subject = NULL) {
  frame <- model.frame(terms(fit), d)
  offset <- model.offset(frame) %||% 0
  predictions(model.response(frame), predict(fit, d) - offset, fit$family, exp(offset), subject)
}

family_of <- function(p) attr(p, "family")
has_risks <- function(p) family_of(p)$family == "binomial"
ranking_name <- function(p) if (has_risks(p)) "auc" else "gini"

# R's names of terms and coefficients, as the product writes them.
product_names <- function(names) {
  names <- gsub("rcs\\((\\w+), \\w+\\)(\\1)?", "\\1", names)
  names <- gsub("(smoker|stage|sex|shock|bedbound|diet)([A-Z])", "\\1 = \\2", names)
  gsub(":", " × ", gsub("'", "′", names))
}

# Cells of a table. Rows and columns are counted from 1; a row can also be named by its first cell.
cells <- function(values, columns, rows = product_names(rownames(values))) {
  values <- as.matrix(values)
  stopifnot(dim(values) == c(length(rows), length(columns)), is.finite(values))
  list(rows = I(rows), columns = I(columns), values = unname(values))
}

with_limits <- function(name, three) setNames(as.list(three), paste0(name, c("", "_low", "_high")))
wald <- function(value, se, quantile = qnorm(0.975)) unname(value + c(0, -1, 1) * quantile * se)
