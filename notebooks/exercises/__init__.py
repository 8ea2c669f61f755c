"""Each lesson's expected answers, known errors and hints, in one module per lesson."""
