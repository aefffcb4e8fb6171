# The sections that describe one fit.

data_section <- function(read, used, outcome, number) {
  by_outcome <- split(used[[number]], used[[outcome]] > 0)
  means <- sapply(c(list(used[[number]]), by_outcome), mean)
  sds <- sapply(c(list(used[[number]]), by_outcome), sd)
  described <- c(rbind(means, sds), (means[3] - means[2]) / sqrt(mean(sds[2:3]^2)))
  list(
    metrics = list(rows_read = nrow(read), rows_used = sum(complete.cases(read))),
    characteristics = cells(t(described), 2:8, 2)
  )
}

sample_size_section <- function(fit, cox_snell = NULL) {
  parameters <- fit$rank - 1
  chi2 <- fit$null.deviance - fit$deviance
  cox_snell <- cox_snell %||% ((1 - parameters / chi2) * (1 - exp(-chi2 / nobs(fit))))
  riley <- pmsampsize("b", csrsquared = cox_snell, parameters = parameters, prevalence = mean(fit$y))
  list(
    metrics = list(needed = riley$sample_size, available = nobs(fit), cox_snell = cox_snell),
    criteria = cells(riley$results_table[1:3, "Samp_size"], 2, 1:3)
  )
}

likelihood_metrics <- function(fit) {
  list(
    n = nobs(fit), events = sum(fit$y), parameters = fit$rank, log_likelihood = c(logLik(fit)),
    null_log_likelihood = c(logLik(fit)) - (fit$null.deviance - fit$deviance) / 2,
    aic = AIC(fit), bic = BIC(fit)
  )
}

# confint() interpolates the profile, which is good to about four digits only.
profile_limits <- function(fit, name) {
  x <- model.matrix(fit)
  excess <- function(value) {
    offset <- (fit$offset %||% 0) + value * x[, name]
    held <- glm.fit(x[, colnames(x) != name], fit$y, family = fit$family, offset = offset, control = TIGHT)
    held$deviance - fit$deviance - qchisq(0.95, 1)
  }
  reach <- c(-3, 3) * sqrt(vcov(fit)[name, name])
  sapply(coef(fit)[name] + reach, \(far) uniroot(excess, c(coef(fit)[name], far), tol = 1e-12)$root)
}

coefficients_section <- function(fit) {
  slopes <- grep("Intercept|rcs", names(coef(fit)), value = TRUE, invert = TRUE)
  limits <- t(sapply(slopes, \(name) profile_limits(fit, name)))
  stopifnot(abs(limits - suppressMessages(confint(fit, slopes))) < 1e-3)
  list(
    metrics = likelihood_metrics(fit),
    coefficients = cells(cbind(coef(summary(fit)), confint.default(fit)), 2:7),
    ratios = cells(exp(cbind(coef(fit)[slopes], limits)), 2:4)
  )
}

chi2_metrics <- function(name, chi2, df) {
  setNames(list(chi2, df, pchisq(chi2, df, lower.tail = FALSE)), paste0(name, c("_chi2", "_df", "_p")))
}

lrt_section <- function(fit, holm = FALSE, without_block = NULL) {
  tests <- as.matrix(Anova(fit, type = 2, test.statistic = "LR"))
  metrics <- chi2_metrics("model", fit$null.deviance - fit$deviance, fit$rank - 1)
  if (!is.null(without_block)) {
    block <- anova(without_block, fit)
    metrics <- c(metrics, chi2_metrics("added", block$Deviance[2], block$Df[2]))
  }
  values <- cbind(tests, tests[, 1] - 2 * tests[, 2], if (holm) p.adjust(tests[, 3], "holm"))
  list(metrics = metrics, lrt = cells(values, 3 + seq_len(ncol(values))))
}

risk_bands <- function(p) {
  band <- cut(p$mu, unique(quantile(p$mu, 0:10 / 10)), include.lowest = TRUE)
  rowsum(cbind(n = 1, observed = p$y, expected = p$mu), band)
}

hosmer_lemeshow <- function(p, df_lost) {
  bands <- as.data.frame(risk_bands(p))
  chi2 <- with(bands, sum((observed - expected)^2 / expected + (observed - expected)^2 / (n - expected)))
  metrics <- chi2_metrics("hosmer_lemeshow", chi2, nrow(bands) - df_lost)
  setNames(metrics, sub("_chi2", "", names(metrics)))
}

logistic_fit_section <- function(fit) {
  p <- predicted(fit)
  x <- model.matrix(fit)
  pattern <- apply(x, 1, paste, collapse = " ")
  counts <- rowsum(cbind(p$y, 1 - p$y), pattern, reorder = FALSE)
  by_pattern <- glm(counts ~ x[!duplicated(pattern), -1], binomial, start = coef(fit), control = TIGHT)
  pearson <- sum(residuals(by_pattern, "pearson")^2)

  size <- rowSums(counts)
  variance <- size * fitted(by_pattern) * (1 - fitted(by_pattern))
  unexplained <- lm((1 - 2 * fitted(by_pattern)) / variance ~ model.matrix(by_pattern), weights = variance)
  osius_rojek <- (pearson - by_pattern$df.residual) / sqrt(2 * sum(1 - 1 / size) + deviance(unexplained))

  harrell <- lrm(p$y ~ x[, -1], x = TRUE, y = TRUE, eps = 1e-12)
  stukel <- glm(p$y ~ x[, -1] + I(pmax(p$eta, 0)^2) + I(pmin(p$eta, 0)^2), binomial, control = TIGHT)
  metrics <- list(
    patterns = nrow(counts), deviance_by_subject = fit$deviance, deviance_by_pattern = by_pattern$deviance,
    pattern_df = by_pattern$df.residual, pearson = pearson, osius_rojek_z = osius_rojek,
    sum_of_squares_z = residuals(harrell, "gof")[["Z"]], stukel = fit$deviance - stukel$deviance,
    link_test_z = coef(summary(fit_glm(y ~ eta + I(eta^2), p)))[3, 3],
    r2_mcfadden = 1 - fit$deviance / fit$null.deviance, r2_nagelkerke = harrell$stats[["R2"]],
    r2_cox_snell = 1 - exp((fit$deviance - fit$null.deviance) / nobs(fit)),
    r2_tjur = mean(p$mu[p$y == 1]) - mean(p$mu[p$y == 0])
  )
  bands <- risk_bands(p)
  list(metrics = c(metrics, hosmer_lemeshow(p, 2)), hosmer_lemeshow = cells(bands, 4:6, seq_len(nrow(bands))))
}

dispersion_metrics <- function(fit) {
  y <- fit$y
  mu <- fitted(fit)
  pearson <- sum(residuals(fit, "pearson")^2)
  list(
    deviance = fit$deviance, df = fit$df.residual, deviance_explained = 1 - fit$deviance / fit$null.deviance,
    pearson = pearson, dispersion = pearson / fit$df.residual, variance_ratio = sum((y - mu)^2) / sum(mu),
    cameron_trivedi_z = coef(summary(lm(((y - mu)^2 - y) / mu ~ 0 + mu)))[1, 3]
  )
}

poisson_fit_section <- function(fit) {
  metrics <- dispersion_metrics(fit)
  plain <- diag(vcov(fit))
  errors <- sqrt(cbind(plain, plain * metrics$dispersion, diag(vcovHC(fit, "HC0"))))
  list(metrics = metrics, standard_errors = cells(errors, 2:4))
}

# Each of `straight` gets a score test of four knots. `straightened` names refits without a spline.
diagnostics_section <- function(fit, straight, straightened = list(), by_row = TRUE) {
  score_test <- function(name) {
    d <- fit$data
    d$bends <- rcspline.eval(d[[name]], nk = 4)
    bent <- fit_glm(update(formula(fit), ~ . + bends), d, fit$family)
    anova(fit, bent, test = "Rao")[2, c("Rao", "Df", "Pr(>Chi)")]
  }
  ratio_test <- function(smaller) anova(smaller, fit, test = "LRT")[2, c("Deviance", "Df", "Pr(>Chi)")]
  tests <- c(sapply(straight, score_test, simplify = FALSE), lapply(straightened, ratio_test))
  cook <- cooks.distance(fit)
  worst <- order(-cook)[1:5]
  row_in_file <- as.numeric(names(cook)) + 1 # the header is row 1
  influence <- cbind(row_in_file, residuals(fit, "pearson"), hatvalues(fit), cook)[worst, ]
  c(
    list(
      metrics = list(largest_cook = max(cook), largest_leverage = max(hatvalues(fit))),
      non_linearity = cells(t(sapply(tests, unlist)), 3:5),
      gvif = cells(suppressMessages(car::vif(fit)), 2:4)
    ),
    if (by_row) list(influence = cells(influence, 1:4, 1:5))
  )
}

firth_sections <- function(formula, d) {
  control <- logistf.control(maxit = 500, lconv = 1e-12, gconv = 1e-11, xconv = 1e-11)
  profile <- logistpl.control(maxit = 2000, lconv = 1e-11, xconv = 1e-11)
  fit <- do.call(logistf, list(formula, d, control = control, plcontrol = profile))
  predicting <- predictions(fit$y, qlogis(flic(fit)$predict))
  list(
    discrimination = discrimination_section(predicting),
    goodness_of_fit = list(metrics = hosmer_lemeshow(predicting, 2)),
    coefficients = list(
      coefficients = cells(cbind(coef(fit)), 2),
      ratios = cells(cbind(exp(cbind(coef(fit), fit$ci.lower, fit$ci.upper)), fit$prob)[-1, ], 2:5)
    ),
    lrt = list(
      metrics = chi2_metrics("model", 2 * (fit$loglik[["full"]] - fit$loglik[["null"]]), fit$df),
      lrt = cells(drop1(fit, data = d), 4:6)
    )
  )
}

# For counts, Firth's estimates are those of adding half its leverage to each count (Firth 1993).
firth_poisson_sections <- function(formula, d) {
  frame <- model.frame(formula, d)
  x <- model.matrix(formula, d)
  leverage <- ncol(x) / nrow(x)
  for (pass in 1:100) {
    adjusted <- model.response(frame) + leverage / 2
    fit <- glm.fit(x, adjusted, family = quasipoisson(), offset = model.offset(frame))
    leverage <- hat(x * sqrt(fit$fitted.values), intercept = FALSE)
  }
  eta <- x %*% fit$coefficients
  shift <- log(sum(model.response(frame)) / sum(fit$fitted.values))
  predicting <- predictions(model.response(frame), eta + shift, poisson(), exp(model.offset(frame)))
  list(
    coefficients = list(coefficients = cells(cbind(fit$coefficients), 2)),
    discrimination = discrimination_section(predicting)
  )
}

# The selected model gives only estimates; errors and intervals are the full model's.
selection_sections <- function(fit, candidates, chi2, df) {
  full <- coefficients_section(candidates)
  steps <- cbind(chi2, df, pchisq(chi2, df, lower.tail = FALSE))
  list(
    coefficients = list(
      metrics = likelihood_metrics(fit), coefficients = cells(cbind(coef(fit)), 2),
      full_coefficients = full$coefficients, ratios = full$ratios
    ),
    lrt = list(selection_steps = cells(steps, 3:5, seq_along(chi2))),
    discrimination = list(metrics = list(auc = ranking(predicted(fit))))
  )
}

# The generalised score test of one term (Boos 1992), in Hotelling's form.
robust_score_p <- function(fit, term, subject) {
  smaller <- fit_glm(update(formula(fit), paste("~ . -", term)), fit$data)
  x <- model.matrix(fit)
  tested <- x[, !colnames(x) %in% names(coef(smaller)), drop = FALSE]
  adjusted <- lm.wfit(model.matrix(smaller), tested, smaller$weights)$residuals
  scores <- rowsum(adjusted * residuals(smaller, "response"), subject)
  groups <- nrow(scores)
  df <- ncol(scores)
  t2 <- groups * mahalanobis(colMeans(scores), 0 * seq_len(df), cov(scores))
  pf(t2 * (groups - df) / (df * (groups - 1)), df, groups - df, lower.tail = FALSE)
}

clustered_sections <- function(fit, subject) {
  df <- length(unique(subject)) - 1
  robust <- lmtest::coeftest(fit, vcovCL(fit, subject, type = "HC0"), df = df)
  values <- cbind(coef(summary(fit))[, 1:2], robust[, 2:4], confint(robust))
  p <- sapply(labels(terms(fit)), \(term) robust_score_p(fit, term, subject))
  list(
    coefficients = list(metrics = likelihood_metrics(fit), coefficients = cells(values, 2:8)),
    lrt = list(lrt = cells(cbind(p), 8)),
    discrimination = list(metrics = with_limits("auc", obuchowski(predicted(fit, subject = subject))))
  )
}
