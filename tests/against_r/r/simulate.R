# The data, all simulated. Each table has its own seed, so that one can change without the others.

people <- function(n, older = 0) {
  data.frame(
    age = round(rnorm(n, 60 + older, 10), 1),
    marker = round(rnorm(n), 3),
    bmi = round(rnorm(n, 27, 4), 1),
    smoker = sample(c("No", "Yes"), n, TRUE, c(0.6, 0.4)),
    stage = sample(c("I", "II", "III"), n, TRUE, c(0.4, 0.35, 0.25)),
    sex = sample(c("F", "M"), n, TRUE),
    hospital = sample(c("East", "North", "West"), n, TRUE),
    seen = as.Date("2020-01-01") + sample(1000, n, TRUE)
  )
}

# BMI, sex, hospital and date have no effect.
true_eta <- function(d) {
  with(d, -1.6 + 0.04 * (age - 60) + 0.001 * (age - 60)^2 + 0.7 * marker + 0.6 * (smoker == "Yes") +
    0.4 * (stage == "II") + 0.9 * (stage == "III"))
}

with_outcomes <- function(d, shift = 0) {
  n <- nrow(d)
  eta <- true_eta(d) + shift
  d$died <- rbinom(n, 1, plogis(eta))
  d$years <- round(runif(n, 0.3, 4), 2)
  d$falls <- rpois(n, d$years * exp(eta / 2))
  d$visits <- rnbinom(n, size = 1.5, mu = d$years * exp(1 + eta / 2))
  d
}

simulations <- list(
  patients = function() {
    d <- with_outcomes(people(506))
    d$marker[sample(506, 6)] <- NA
    d
  },
  new_patients = function() {
    d <- with_outcomes(people(400, older = 4), shift = 0.3)
    d$risk <- round(plogis(1.2 * true_eta(d) + rnorm(400, 0, 0.3)), 6)
    d$rival <- round(plogis(-1 + 0.5 * d$marker + rnorm(400, 0, 0.3)), 6)
    d
  },
  doses = function() {
    d <- expand.grid(dose = c(0.5, 1.5, 2.5, 4.5), sex = c("F", "M"), stage = c("I", "II", "III"))
    d$treated <- sample(12:30, nrow(d), TRUE)
    d$cured <- rbinom(nrow(d), d$treated, with(d, plogis(-1.7 + 0.45 * dose - 0.7 * (stage == "III"))))
    d
  },
  tallies = function() {
    d <- with_outcomes(people(150))[c("age", "marker", "stage", "died", "years", "falls")]
    d$people <- sample(5, 150, TRUE)
    d
  },
  separated = function() {
    d <- with_outcomes(people(80))[c("marker", "stage", "died", "years", "falls")]
    d$shock <- ifelse(d$died == 1 & runif(80) < 0.3, "Yes", "No")
    d$bedbound <- ifelse(d$falls == 0 & runif(80) < 0.3, "Yes", "No")
    d
  },
  repeated = function() {
    patient <- rep(1:100, sample(2:6, 100, TRUE))
    d <- cbind(patient = sprintf("P%03d", patient), people(100)[patient, c("age", "smoker", "stage")])
    d$marker <- round(rnorm(nrow(d)), 3)
    d$flare <- rbinom(nrow(d), 1, plogis(true_eta(d) + 0.5 + rnorm(100, 0, 1.2)[patient]))
    d
  },
  litters = function() {
    d <- data.frame(dose = round(runif(60, 0, 5), 2), diet = sample(c("Lean", "Rich"), 60, TRUE))
    d$pups <- sample(5:13, 60, TRUE)
    d$affected <- rbinom(60, d$pups, plogis(-1.5 + 0.5 * d$dose + rnorm(60)))
    d
  }
)

for (name in names(simulations)) {
  set.seed(sum(utf8ToInt(name)))
  write.csv(simulations[[name]](), sprintf("data/%s.csv", name), quote = FALSE, na = "", row.names = FALSE)
}
