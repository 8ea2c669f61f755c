"""Access the running IPython shell, if there is one."""

import sys
from typing import Any


def get_ipython_shell() -> Any:
    """Return the running shell, or None. Never import IPython, which is slow to load."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
