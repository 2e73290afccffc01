"""The Bayesian mixed xG model of Iapteff et al.: a few linear effects, and how teams differ in them."""
