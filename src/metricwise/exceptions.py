"""The exception for invalid user input."""

RUN_CELLS_ABOVE = (
    "Have you run the cells above since you opened the lesson? "
    "Click on this cell, choose Run > Run All Above Selected Cell, and then run it again."
)


class InputError(ValueError):
    """An invalid file, option or parameter. The message names the cause and the fix."""

    def _render_traceback_(self) -> list[str]:
        # IPython shows this instead of a traceback through the package's internals.
        return [f"{type(self).__name__}: {self}"]
