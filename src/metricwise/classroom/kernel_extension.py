"""An IPython extension for `lab`'s kernels: after a NameError, suggest running earlier cells."""

from typing import Any

from ..exceptions import RUN_CELLS_ABOVE


def load_ipython_extension(shell: Any) -> None:
    """Register the hook. IPython calls this function when the kernel starts."""
    shell.events.register("post_run_cell", _print_name_error_hint)


def _print_name_error_hint(result: Any) -> None:
    if isinstance(result.error_in_exec, NameError):
        print(RUN_CELLS_ABOVE)
