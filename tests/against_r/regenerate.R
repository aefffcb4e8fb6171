# Writes data/ and answers/ afresh, in about five minutes:
#
#   Rscript tests/against_r/regenerate.R [CASE ...]
#
# It needs R 4.4 or later with lmtest and the packages below.
# test_against_r.py has the product's study for each case.

suppressPackageStartupMessages({
  library(car)
  library(Hmisc)
  library(jsonlite)
  library(logistf)
  library(pmsampsize)
  library(pROC)
  library(rms)
  library(sandwich)
})
invisible(Sys.setlocale("LC_CTYPE", "C.UTF-8"))
setwd(dirname(sub("--file=", "", grep("--file=", commandArgs(), value = TRUE))))
for (part in c("simulate", "models", "performance", "fitted", "resampled")) source(sprintf("r/%s.R", part))

all_patients <- read_data("patients")
patients <- na.omit(all_patients)
new_patients <- read_data("new_patients")
tallies <- read_data("tallies")
tallied <- written_out(tallies, tallies$people)

DEATH <- died ~ age + marker + smoker + stage
FALLS <- falls ~ age + marker + smoker + stage + offset(log(years))
CANDIDATES <- died ~ age + marker + bmi + smoker + stage + sex

fit_sections <- function(fit) {
  list(
    coefficients = coefficients_section(fit),
    lrt = lrt_section(fit),
    goodness_of_fit = if (is_binary(fit)) logistic_fit_section(fit) else poisson_fit_section(fit),
    discrimination = discrimination_section(predicted(fit))
  )
}

resampled_sections <- function(fit) {
  p <- predicted(fit)
  draws <- bootstrap_draws(p, refitting(fit))
  sections <- list(
    splits = splits_section(p, refitting(fit)),
    bootstrap = bootstrap_section(p, draws),
    calibration = corrected_calibration_section(p, draws),
    stability = stability_section(p, draws)
  )
  if (is_binary(fit)) sections$decision <- corrected_decision_section(p, draws)
  sections
}

whole_report <- function(fit) {
  c(fit_sections(fit), resampled_sections(fit), list(
    data = data_section(all_patients, patients, all.vars(formula(fit))[1], "age"),
    cross_validation = cross_validation_section(fit, patients$hospital, patients$seen),
    subgroups = subgroups_section(predicted(fit), patients$sex),
    external = external_section(predicted(fit, new_patients), predicted(fit)),
    diagnostics = diagnostics_section(fit, c("age", "marker"))
  ))
}

validation_report <- function(p, development = NULL) {
  sections <- list(
    discrimination = discrimination_section(p),
    calibration = calibration_section(p),
    subgroups = subgroups_section(p, new_patients$sex),
    external = external_section(p, development)
  )
  if (has_risks(p)) sections$decision <- decision_section(p)
  sections
}

cases <- list(
  logistic = function() {
    fit <- fit_glm(DEATH, patients)
    report <- whole_report(fit)
    report$bootstrap <- validated_by_rms(report$bootstrap, fit)
    c(report, list(sample_size = sample_size_section(fit)))
  },
  poisson = function() whole_report(fit_glm(FALLS, patients, poisson())),
  spline_and_interaction = function() {
    knots <- rcspline.eval(patients$age, nk = 4, knots.only = TRUE)
    fit <- fit_glm(died ~ rcs(age, knots) + marker * smoker + stage, patients)
    straightened <- list(age = fit_glm(died ~ age + marker * smoker + stage, patients))
    p <- predicted(fit)
    c(fit_sections(fit), list(
      sample_size = sample_size_section(fit, cox_snell = 0.12),
      bootstrap = bootstrap_section(p, bootstrap_draws(p, refitting(fit))),
      external = external_section(predicted(fit, new_patients), p),
      diagnostics = diagnostics_section(fit, "marker", straightened)
    ))
  },
  added_value = function() {
    without <- fit_glm(died ~ age + smoker, patients)
    list(lrt = lrt_section(fit_glm(DEATH, patients), holm = TRUE, without_block = without))
  },
  trials = function() {
    doses <- read_data("doses")
    fit <- fit_glm(y ~ dose + sex + stage, trials_written_out(doses, doses$cured, doses$treated))
    c(fit_sections(fit), resampled_sections(fit), list(sample_size = sample_size_section(fit)))
  },
  weights = function() {
    fit <- fit_glm(died ~ age + marker + stage, tallied)
    p <- predicted(fit)
    c(fit_sections(fit), list(
      data = data_section(tallies, tallied, "died", "age"),
      bootstrap = bootstrap_section(p, bootstrap_draws(p, refitting(fit))),
      cross_validation = list(metrics = fold_metrics(p, refitting(fit))),
      diagnostics = diagnostics_section(fit, c("age", "marker"), by_row = FALSE)
    ))
  },
  separated = function() firth_sections(died ~ marker + stage + shock, read_data("separated")),
  separated_counts = function() {
    firth_poisson_sections(falls ~ marker + bedbound + offset(log(years)), read_data("separated"))
  },
  firth = function() firth_sections(DEATH, patients),
  backward_by_aic = function() {
    full <- glm(CANDIDATES, binomial, patients, control = TIGHT)
    fit <- step(full, trace = 0)
    steps <- fit$anova[-1, ]
    p <- predicted(fit)
    c(selection_sections(fit, fit_glm(CANDIDATES, patients), steps$Deviance, steps$Df), list(
      splits = splits_section(p, stepping(full), repeats = 1000),
      bootstrap = bootstrap_section(p, bootstrap_draws(p, stepping(full), repeats = 1000))
    ))
  },
  backward_by_p = function() {
    fit <- fit_glm(CANDIDATES, patients)
    steps <- NULL
    repeat {
      tests <- drop1(fit, setdiff(labels(terms(fit)), "sex"), test = "LRT") # sex is pinned
      weakest <- tests[which.max(tests$`Pr(>Chi)`), ]
      if (weakest$`Pr(>Chi)` <= 0.001) break
      steps <- rbind(steps, weakest)
      fit <- fit_glm(update(formula(fit), paste("~ . -", rownames(weakest))), patients)
    }
    selection_sections(fit, fit_glm(CANDIDATES, patients), steps$LRT, steps$Df)
  },
  repeated_subjects = function() {
    d <- read_data("repeated")
    fit <- fit_glm(flare ~ age + marker + smoker + stage, d)
    p <- predicted(fit, subject = d$patient)
    bootstrap <- bootstrap_section(p, bootstrap_draws(p, refitting(fit)))
    c(clustered_sections(fit, d$patient), list(bootstrap = bootstrap))
  },
  related_trials = function() {
    litters <- read_data("litters")
    pups <- trials_written_out(litters, litters$affected, litters$pups)
    clustered_sections(fit_glm(y ~ dose + diet, pups), pups$row)
  },
  overdispersed = function() {
    fit <- fit_glm(update(FALLS, visits ~ .), patients, poisson())
    list(
      coefficients = list(metrics = likelihood_metrics(fit), coefficients = cells(cbind(coef(fit)), 2)),
      goodness_of_fit = list(metrics = dispersion_metrics(fit)),
      discrimination = discrimination_section(predicted(fit))
    )
  },
  typed_coefficients = function() {
    eta <- with(new_patients, -2.4 + 0.45 * (age - 60) / 10 + 0.8 * marker + 0.5 * (smoker == "Yes") +
      0.4 * log(bmi) - 0.2 * marker * (sex == "M"))
    validation_report(predictions(new_patients$died, eta))
  },
  typed_rate_ratios = function() {
    eta <- with(new_patients, -0.5 + log(1.4) * marker + log(1.3) * (smoker == "Yes"))
    validation_report(predictions(new_patients$falls, eta, poisson(), new_patients$years))
  },
  column_of_predictions = function() {
    p <- with(new_patients, predictions(died, qlogis(risk)))
    report <- validation_report(p)
    rival <- with(new_patients, predictions(died, qlogis(rival)))
    report$external$metrics <- c(report$external$metrics, rival_metrics(p, rival))
    report
  },
  model_file = function() {
    fit <- fit_glm(DEATH, patients)
    validation_report(predicted(fit, new_patients), predicted(fit))
  }
)

chosen <- commandArgs(trailingOnly = TRUE)
for (name in if (length(chosen)) chosen else names(cases)) {
  set.seed(sum(utf8ToInt(name)))
  answers <- cases[[name]]()
  write_json(answers, sprintf("answers/%s.json", name), auto_unbox = TRUE, digits = I(10), pretty = TRUE)
  message(name)
}
