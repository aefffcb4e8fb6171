# The sections that refit the model, by plain loops.

# A Monte Carlo figure. Its standard error over any number of repeats is spread / sqrt(repeats).
estimate <- function(value, spread, repeats) {
  list(value = unname(value), spread = unname(spread), repeats = repeats)
}

mean_of <- function(values) estimate(mean(values), sd(values), length(values))

quantile_of <- function(values, share) {
  sparsity <- diff(quantile(values, share + c(-0.05, 0.05))) / 0.1
  estimate(quantile(values, share), sparsity * sqrt(share * (1 - share)), length(values))
}

# A procedure takes the rows to fit, and gives its predictions for every row.
refitting <- function(fit) {
  x <- model.matrix(fit)
  p <- predicted(fit)
  offset <- log(p$exposure)
  function(rows) {
    refit <- glm.fit(x[rows, ], p$y[rows], family = fit$family, offset = offset[rows], start = coef(fit))
    predictions(p$y, x %*% refit$coefficients, fit$family, p$exposure)
  }
}

stepping <- function(fit) {
  function(rows) {
    full <- do.call(glm, list(formula(fit), fit$family, fit$data[rows, ]))
    predicted(step(full, trace = 0), fit$data)
  }
}

splits_section <- function(p, procedure, repeats = 3000) {
  strata <- split(seq_len(nrow(p)), p$y > 0)
  scores <- replicate(repeats, {
    rows <- unlist(lapply(strata, \(stratum) sample(stratum, round(0.75 * length(stratum)))))
    refit <- procedure(rows)
    c(fitting = ranking(refit[rows, ]), validation = ranking(refit[-rows, ]))
  })
  metrics <- list(full = ranking(p))
  for (part in rownames(scores)) {
    quartiles <- lapply(1:3 / 4, \(share) quantile_of(scores[part, ], share))
    metrics[paste(part, c("q1", "median", "q3"), sep = "_")] <- quartiles
  }
  list(metrics = setNames(metrics, paste(ranking_name(p), names(metrics), sep = "_")))
}

bootstrap_measures <- function(p) {
  family <- family_of(p)
  line <- glm.fit(cbind(1, p$eta), p$y, family = family, offset = log(p$exposure), start = 0:1)
  deviance_of <- function(mu) sum(family$dev.resids(p$y, mu, 1))
  null <- deviance_of(p$exposure * sum(p$y) / sum(p$exposure))
  shared <- c(intercept = line$coefficients[1], slope = line$coefficients[2])
  if (!has_risks(p)) {
    return(c(shared, gini = ranking(p), deviance_explained = 1 - deviance_of(p$mu) / null))
  }
  nagelkerke <- expm1((line$deviance - null) / nrow(p)) / expm1(-null / nrow(p))
  c(shared, auc = ranking(p), brier = mean((p$y - p$mu)^2), r2 = nagelkerke)
}

# Each draw's predictions for its own rows and for the original ones. Subjects are drawn whole.
bootstrap_draws <- function(p, procedure, repeats = 3000) {
  subjects <- split(seq_len(nrow(p)), p$subject %||% seq_len(nrow(p)))
  replicate(repeats, simplify = FALSE, {
    rows <- unlist(sample(subjects, replace = TRUE), use.names = FALSE)
    refit <- procedure(rows)
    list(drawn = refit[rows, ], original = refit)
  })
}

corrected_by_draw <- function(p, draws, measure) {
  sapply(draws, \(draw) measure(draw$original) - measure(draw$drawn)) + measure(p)
}

bootstrap_section <- function(p, draws) {
  apparent <- bootstrap_measures(p)
  corrected <- apply(corrected_by_draw(p, draws, bootstrap_measures), 1, mean_of)
  list(metrics = c(
    setNames(as.list(apparent), paste0(names(apparent), "_apparent")),
    setNames(corrected, paste0(names(apparent), "_corrected"))
  ))
}

# The values of rms::validate in place of the loop's, which still gives their spread.
validated_by_rms <- function(section, fit, repeats = 3000) {
  x <- model.matrix(fit)[, -1]
  corrected <- validate(lrm(fit$y ~ x, x = TRUE, y = TRUE), B = repeats)[, "index.corrected"]
  corrected[["C"]] <- (1 + corrected[["Dxy"]]) / 2
  rms_names <- c(auc = "C", slope = "Slope", intercept = "Intercept", brier = "B", r2 = "R2")
  for (name in names(rms_names)) {
    key <- paste0(name, "_corrected")
    section$metrics[[key]] <- estimate(corrected[[rms_names[name]]], section$metrics[[key]]$spread, repeats)
  }
  section
}

# The curves are fitted to many draws stacked together. Batches of draws show how much that varies.
corrected_calibration_section <- function(p, draws, batch = 50) {
  stacked_curve <- function(some, part) calibration_curve(data.table::rbindlist(lapply(some, `[[`, part)), p)
  observed <- sapply(split(draws, (seq_along(draws) - 1) %/% batch), \(some) {
    optimism <- stacked_curve(some, "drawn") - stacked_curve(some, "original")
    family_of(p)$linkinv(calibration_curve(p) - optimism)
  })
  over_batches <- function(values) estimate(mean(values), sd(values) * sqrt(batch), length(draws))
  calibration_section(p, apply(observed, 1, over_batches))
}

corrected_decision_section <- function(p, draws) {
  decision_section(p, list(net_benefit = mean_of(corrected_by_draw(p, draws, \(each) mean(benefits(each))))))
}

stability_section <- function(p, draws) {
  others <- sapply(draws, \(draw) draw$original$mu)
  metrics <- list(mean_absolute_error = mean_of(colMeans(abs(others - p$mu) / p$exposure)))
  if (has_risks(p)) metrics$share_reclassified <- mean_of(colMeans((others >= MIDDLE) != (p$mu >= MIDDLE)))
  list(metrics = metrics)
}

fold_metrics <- function(p, procedure, repeats = 300) {
  scores <- replicate(repeats, {
    fold <- integer(nrow(p))
    fold[order(p$y > 0, runif(nrow(p)))] <- rep_len(1:10, nrow(p))
    held_out <- lapply(1:10, \(each) procedure(which(fold != each))[fold == each, ])
    pooled <- unlist(performance_metrics(do.call(rbind, held_out)))
    pooled[ranking_name(p)] <- mean(sapply(held_out, ranking))
    pooled[!grepl("_low|_high", names(pooled))]
  })
  apply(scores, 1, mean_of)
}

cross_validation_section <- function(fit, site, date) {
  d <- fit$data
  held_out <- function(rows) predicted(fit_glm(formula(fit), d[!rows, ], fit$family), d[rows, ])
  day <- as.numeric(as.Date(date))
  later <- held_out(day > quantile(day, 0.67, type = 1))
  list(
    metrics = c(fold_metrics(predicted(fit), refitting(fit)), performance_metrics(later, "later_")),
    sites = performance_cells(sapply(levels(site), \(level) held_out(site == level), simplify = FALSE))
  )
}
