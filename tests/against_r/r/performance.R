# Measures of predictions, and the sections that need no refit.

# The AUC from Wilcoxon's rank sum; for counts, the Gini from the area under the Lorenz curve.
ranking <- function(p) {
  if (has_risks(p)) {
    return(somers2(p$eta, p$y)[["C"]])
  }
  steps <- rowsum(cbind(p$exposure / sum(p$exposure), p$y / sum(p$y)), rank(p$eta))
  1 - 2 * sum(steps[, 1] * (cumsum(steps[, 2]) - steps[, 2] / 2))
}

roc_of <- function(p) roc(p$y, p$eta, levels = 0:1, direction = "<")
delong <- function(p) c(ci.auc(roc_of(p), method = "delong"))[c(2, 1, 3)]

# Obuchowski (1997), from every pair of an event and a non-event.
obuchowski <- function(p) {
  wins <- (sign(outer(p$eta[p$y == 1], p$eta[p$y == 0], "-")) + 1) / 2
  share <- numeric(nrow(p))
  share[p$y == 1] <- (rowMeans(wins) - mean(wins)) / nrow(wins)
  share[p$y == 0] <- (colMeans(wins) - mean(wins)) / ncol(wins)
  totals <- rowsum(share, p$subject)
  wald(mean(wins), sqrt(length(totals) * var(c(totals))))
}

ranking_with_limits <- function(p) if (has_risks(p)) delong(p) else ranking(p)
mean_with_limits <- function(values) wald(mean(values), sd(values) / sqrt(length(values)))

recalibration <- function(p, formula) {
  fit <- fit_glm(formula, p, family_of(p))
  errors <- sqrt(diag(if (has_risks(p)) vcov(fit) else vcovHC(fit, "HC0")))
  wald(tail(coef(fit), 1), tail(errors, 1))
}

calibration_slope <- function(p) recalibration(p, y ~ eta + offset(log(exposure)))
calibration_intercept <- function(p) recalibration(p, y ~ offset(eta + log(exposure)))

# The delta method for a ratio of two totals.
observed_over_expected <- function(p) {
  ratio <- sum(p$y) / sum(p$mu)
  exp(wald(log(ratio), sqrt(sum((p$y - ratio * p$mu)^2)) / sum(p$y)))
}

performance_metrics <- function(p, prefix = "") {
  metrics <- c(
    if (has_risks(p)) with_limits("auc", delong(p)) else list(gini = ranking(p)),
    if (has_risks(p)) with_limits("brier", mean_with_limits((p$y - p$mu)^2)),
    with_limits("calibration_intercept", calibration_intercept(p)),
    with_limits("calibration_slope", calibration_slope(p)),
    with_limits("observed_over_expected", observed_over_expected(p))
  )
  setNames(metrics, paste0(prefix, names(metrics)))
}

# A row for each of a named list of predictions.
performance_cells <- function(groups) {
  row <- \(p) c(nrow(p), sum(p$y), ranking_with_limits(p), observed_over_expected(p), calibration_slope(p))
  cells(t(sapply(groups, row)), if (has_risks(groups[[1]])) 2:12 else c(2:4, 7:12))
}

discrimination_section <- function(p) {
  if (!has_risks(p)) {
    return(list(metrics = list(gini = ranking(p))))
  }
  curve <- roc_of(p)
  precision <- sapply(p$eta[p$y == 1], \(eta) mean(p$y[p$eta >= eta]))
  list(metrics = c(
    with_limits("auc", delong(p)), with_limits("gini", 2 * delong(p) - 1),
    ks = max(curve$sensitivities + curve$specificities - 1), average_precision = mean(precision)
  ))
}

subgroups_section <- function(p, group) {
  groups <- split(p, group)
  ratios <- sapply(groups, \(each) sum(each$y) / sum(each$mu))
  list(
    metrics = list(groups = length(groups), lowest_ratio = min(ratios), highest_ratio = max(ratios)),
    subgroups = performance_cells(groups)
  )
}

CENTILES <- c(10, 50, 90)
at_centiles <- function(name, values) setNames(as.list(values), paste0(name, "_at_", CENTILES))

# The smooth calibration curve of `p` on the scale of eta, with the knots and centiles of `original`.
calibration_curve <- function(p, original = p) {
  fewest <- min(sum(original$y), if (has_risks(original)) sum(1 - original$y))
  knots <- rcspline.eval(original$eta, nk = 3 + (fewest >= 100) + (fewest >= 500), knots.only = TRUE)
  basis <- function(eta) cbind(1, rcspline.eval(eta, knots, inclx = TRUE))
  fit <- glm.fit(basis(p$eta), p$y, family = family_of(original), offset = log(p$exposure))
  c(basis(quantile(original$eta, CENTILES / 100)) %*% fit$coefficients)
}

calibration_section <- function(p, observed = family_of(p)$linkinv(calibration_curve(p))) {
  expected <- family_of(p)$linkinv(quantile(p$eta, CENTILES / 100))
  list(metrics = c(at_centiles("predicted", expected), at_centiles("observed", observed)))
}

THRESHOLDS <- c(0.2, 0.3, 0.45)
MIDDLE <- THRESHOLDS[2]
benefits <- function(p) (p$mu >= MIDDLE) * ifelse(p$y == 1, 1, -MIDDLE / (1 - MIDDLE))

decision_section <- function(p, net_benefit = with_limits("net_benefit", mean_with_limits(benefits(p)))) {
  wilson <- function(threshold) {
    flagged <- p$mu >= threshold
    right <- flagged == p$y
    among <- cbind(p$y == 1, p$y == 0, flagged, !flagged)
    limits <- function(rows) prop.test(sum(right[rows]), sum(rows), correct = FALSE)$conf.int
    t(apply(among, 2, \(rows) c(mean(right[rows]), limits(rows))))
  }
  middle <- wilson(MIDDLE)
  list(
    metrics = c(net_benefit, threshold = MIDDLE, sensitivity = middle[1, 1], specificity = middle[2, 1]),
    decision_measures_1 = cells(do.call(cbind, lapply(THRESHOLDS, wilson)), 2:10, 1:4)
  )
}

# Over the tenths of the old values, with each edge midway between two of them.
population_stability <- function(old, new) {
  tops <- quantile(old, 1:9 / 10, type = 1)
  edges <- c(-Inf, (tops + sapply(tops, \(top) min(old[old > top]))) / 2, Inf)
  shares <- sapply(list(old, new), \(values) proportions(table(cut(values, edges))))
  sum((shares[, 2] - shares[, 1]) * log(shares[, 2] / shares[, 1]))
}

external_section <- function(p, development = NULL) {
  metrics <- c(list(n = nrow(p), events = sum(p$y)), performance_metrics(p))
  if (!is.null(development)) metrics$psi <- population_stability(development$eta, p$eta)
  if (!has_risks(p)) {
    return(list(metrics = metrics))
  }
  harrell <- val.prob(p$mu, p$y, pl = FALSE)
  stopifnot(abs(harrell[c("Brier", "Slope")] - c(metrics$brier, metrics$calibration_slope)) < 1e-4)
  bands <- risk_bands(p)
  tails <- apply(bands, 1, \(band) {
    one_sided <- \(side) binom.test(band[2], band[1], band[3] / band[1], alternative = side)$p.value
    min(1, 2 * one_sided("less"), 2 * one_sided("greater"))
  })
  list(metrics = c(metrics, hosmer_lemeshow(p, 0)), back_test = cells(cbind(bands, tails), 3:6, 1:10))
}

rival_metrics <- function(p, rival) {
  test <- roc.test(roc_of(p), roc_of(rival), method = "delong", paired = TRUE)
  difference <- c(-diff(test$estimate), test$conf.int)
  c(with_limits("rival", delong(rival)), with_limits("difference", difference), difference_p = test$p.value)
}
