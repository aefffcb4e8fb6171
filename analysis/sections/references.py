"""The sources of the methods. A report lists only those that its study used."""

from enum import Enum


class Reference(Enum):
    ARBORETTI = (
        "Arboretti Giancristofaro R, Salmaso L. Model performance analysis and model validation in "
        "logistic regression. Statistica 2003;63:375–396."
    )
    CAMERON = (
        "Cameron AC, Trivedi PK. Regression-based tests for overdispersion in the Poisson model. "
        "J Econometrics 1990;46:347–364."
    )
    DELONG = (
        "DeLong ER, DeLong DM, Clarke-Pearson DL. Comparing the areas under two or more correlated receiver "
        "operating characteristic curves: a nonparametric approach. Biometrics 1988;44:837–845."
    )
    FIRTH = "Firth D. Bias reduction of maximum likelihood estimates. Biometrika 1993;80:27–38."
    FOX = "Fox J, Monette G. Generalized collinearity diagnostics. J Am Stat Assoc 1992;87:178–183."
    HARRELL = "Harrell FE. Regression Modeling Strategies. 2nd ed. Springer; 2015."
    HEINZE = (
        "Heinze G, Schemper M. A solution to the problem of separation in logistic regression. "
        "Stat Med 2002;21:2409–2419."
    )
    HOLM = "Holm S. A simple sequentially rejective multiple test procedure. Scand J Stat 1979;6:65–70."
    HOSMER = (
        "Hosmer DW, Hosmer T, le Cessie S, Lemeshow S. A comparison of goodness-of-fit tests for the "
        "logistic regression model. Stat Med 1997;16:965–980."
    )
    KLEINBAUM = "Kleinbaum DG, Klein M. Logistic Regression: A Self-Learning Text. 3rd ed. Springer; 2010."
