//! Baselines, error measures, significance tests and intervals for forecasts.
