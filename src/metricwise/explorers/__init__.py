"""Interactive figures. Every slider position is precomputed, so they need no running kernel."""

from .averaging_view import averaging
from .base_rate_view import base_rate
from .explorer import Explorer
from .threshold_view import threshold

__all__ = ["Explorer", "averaging", "base_rate", "threshold"]
