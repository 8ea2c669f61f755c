"""The weekly homework. Each sheet's text is in its notebook, and its answers in a module.

Each week's `questions(rng)` returns one student's input values, keyed by the variable names in the
sheet's `numbers` cells, and a `Number` for each question. A draw is rejected if a known error is
close to the expected answer or to another known error, or if a value is NaN, which is how a week
rejects a draw explicitly. All answers are plain arithmetic on the printed values, so they do not
depend on library versions.
"""
