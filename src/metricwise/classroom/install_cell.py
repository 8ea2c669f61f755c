"""The cell that installs metricwise on a hosted notebook service, such as Google Colab."""

import re
from importlib.metadata import requires
from pprint import pformat
from textwrap import indent
from typing import Any
from urllib.parse import urlsplit

from ..exceptions import InputError

_CELL_TEMPLATE = """\
# Run this cell first. It installs metricwise where that is missing, as on Google Colab.
import subprocess
import sys
from importlib.util import find_spec


def pip_install(*arguments):
    command = [sys.executable, "-m", "pip", "install", *arguments]
    result = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if result.returncode:
        raise RuntimeError(f"The installation failed. pip's output:\\n{{result.stderr}}")


if not find_spec("metricwise"):
    libraries = (
{libraries}
    )
    if not find_spec("xgboost"):  # its two builds would overwrite each other
        libraries.append("xgboost" if sys.platform == "darwin" else "xgboost-cpu")
    pip_install(*libraries)
    pip_install("--no-deps", {requirement!r})
    print("metricwise is installed.")"""


def create_install_cell(url: str) -> dict[str, Any]:
    """Create a code cell that installs the package from a git URL or a wheel, if it is missing.

    pip keeps every library that the host has, unless it is too old for the course.
    """
    # The host has its own JupyterLab, and requirements with a marker are platform-specific.
    requirements = [
        requirement
        for requirement in requires("metricwise") or []
        if not re.search("^jupyterlab|;", requirement)
    ]
    libraries = indent(pformat(requirements, compact=True), " " * 8)
    source = _CELL_TEMPLATE.format(libraries=libraries, requirement=_format_requirement(url))
    execution_state: dict[str, Any] = {"execution_count": None, "outputs": []}
    return {
        "cell_type": "code",
        "id": "install",
        "metadata": {},
        "source": source,
        **execution_state,
    }


def _format_requirement(url: str) -> str:
    """Validate `url`, and add the `git+` prefix that pip requires for a repository."""
    parts = urlsplit(url)
    if parts.password or (parts.username and "http" in parts.scheme):
        raise InputError(
            "--install-from contains a user name, password or token, which every student would "
            "see. Use a URL without credentials."
        )
    if parts.scheme.startswith("git+") or (parts.path.endswith(".whl") and url[0] != "-"):
        return url
    if parts.scheme and parts.path.partition("@")[0].endswith(".git"):
        return f"git+{url}"
    raise InputError(
        f"--install-from {url!r} is neither a git URL nor a wheel. "
        "Use a URL that starts with git+https://, or ends in .git or .whl."
    )
