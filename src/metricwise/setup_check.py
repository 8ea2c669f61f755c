"""Check that the course's libraries can be imported, and report a fix for each failure."""

import sys
from importlib import import_module

from .exceptions import InputError

# The notebooks' imports, and the compiled dependencies of the table reader and the HTML export.
LIBRARIES = {
    "numpy": "NumPy",
    "scipy": "SciPy",
    "pandas": "pandas",
    "matplotlib.pyplot": "Matplotlib",
    "sklearn": "scikit-learn",
    "imblearn": "imbalanced-learn",
    "xgboost": "XGBoost",
    "threadpoolctl": "threadpoolctl",
    "jinja2": "Jinja",
    "pyarrow": "pyarrow",
    "python_calamine": "calamine",
    "math_core": "math-core",
}
# XGBoost needs an OpenMP runtime, which Python's installers do not include.
_OPENMP_FIXES = {
    "darwin": "Run `brew install libomp` in a terminal (Homebrew is at https://brew.sh).",
    "win32": "Install the Microsoft Visual C++ Redistributable.",
}
_REINSTALL_FIX = (
    "Install the course again: in its directory, run `uv sync --reinstall` or `pip install .`."
)


def check_setup() -> None:
    """Import every library that the course needs, and print a confirmation if all succeed.

    Raises
    ------
    ValueError
        Names each library that does not load, with the fix and the library's own message.

    Examples
    --------
    >>> check_setup()
    Your set-up works: all of the course's libraries load.
    """
    error_messages = []
    for module_name, display_name in LIBRARIES.items():
        try:
            import_module(module_name)
        except Exception as error:
            lacks_openmp = module_name == "xgboost" and not isinstance(error, ImportError)
            fix = (
                _OPENMP_FIXES.get(sys.platform, _REINSTALL_FIX) if lacks_openmp else _REINSTALL_FIX
            )
            error_messages.append(
                f"{display_name} does not load. {fix} Then restart the kernel.\n"
                f"Its own message was: {str(error).strip()}"
            )
    if error_messages:
        raise InputError("\n\n".join(error_messages))
    print("Your set-up works: all of the course's libraries load.")
