"""Metrics, confidence intervals and paired tests. All of the package's statistics are here.

`evaluation` validates the arguments (`validation`, `labels`, `arrays`) and builds a `Sample`
(`sampling`). From it, `counts`, `ranking` (with `score_levels`), `losses` and `averages` build each
`Metric`, which takes its interval from `intervals` and its paired test from `differences`.
"""
