"""The outcome colours and labels that all figures share."""

from typing import Any

# Blue is correct and warm is an error; dark is an actual positive and light an actual negative.
# Hue and lightness both differ, so all four are distinct with colour blindness or in greyscale.
COLOURS = {"TP": "#0B62A4", "FN": "#B2182B", "FP": "#F5A93C", "TN": "#C6DDEE"}
BASELINE: dict[str, Any] = {"color": "0.45", "linestyle": "--", "linewidth": 1.5}

INK = {"TP": "white", "FN": "white", "FP": "black", "TN": "black"}
WORDS = {"TP": "Found", "FN": "Missed", "FP": "False alarms", "TN": "Rightly passed"}
