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
    LEDELL = (
        "LeDell E, Petersen M, van der Laan M. Computationally efficient confidence intervals for"
        " cross-validated area under the ROC curve estimates. Electron J Stat 2015;9:1583–1607."
    )
    OBUCHOWSKI = (
        "Obuchowski NA. Nonparametric analysis of clustered ROC curve data. Biometrics 1997;53:567–578."
    )
    PUHR = (
        "Puhr R, Heinze G, Nold M, Lusa L, Geroldinger A. Firth’s logistic regression with rare events: "
        "accurate effect estimates and predictions? Stat Med 2017;36:2302–2317."
    )
    RILEY_SIZE = (
        "Riley RD, Ensor J, Snell KIE, et al. Calculating the sample size required for developing a clinical "
        "prediction model. BMJ 2020;368:m441."
    )
    RILEY_STABILITY = (
        "Riley RD, Collins GS. Stability of clinical prediction models developed using statistical or machine"
        " learning methods. Biom J 2023;65:2200302."
    )
    TRIPOD = (
        "Collins GS, Moons KGM, Dhiman P, et al. TRIPOD+AI statement: updated guidance for reporting clinical"
        " prediction models that use regression or machine learning methods. BMJ 2024;385:e078378."
    )
    VICKERS = (
        "Vickers AJ, Elkin EB. Decision curve analysis: a novel method for evaluating prediction models. "
        "Med Decis Making 2006;26:565–574."
    )
