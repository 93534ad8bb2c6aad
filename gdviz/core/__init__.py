"""Numbers only: problems, rules, the loop, the verdict and the trace."""
