"""Fitting, calibrating and scoring property predictors."""
