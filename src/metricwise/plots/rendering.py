"""Render a figure as a PNG with alt text."""

from io import BytesIO
from pathlib import Path
from typing import Any, override

import matplotlib.pyplot as plt
from matplotlib.figure import Figure

_SCREEN_DPI, _IMAGE_DPI = 96, 160


def show(alt: str, *, save_as: str | Path | None = None) -> None:
    """Display the current figure with alt text, and close it.

    Parameters
    ----------
    alt : str
        What the figure shows, for a reader who cannot see it.
    save_as : path, optional
        Also save the figure to this path as a PNG, creating missing parent directories.

    Examples
    --------
    >>> _ = plt.plot([0, 1], [0, 1])
    >>> show("A rising line.")
    A rising line.
    """
    from IPython.display import display  # Imported lazily: only notebooks need IPython.

    figure = plt.gcf()
    png, metadata = as_png(figure, alt)
    plt.close(figure)
    if save_as:
        Path(save_as).parent.mkdir(parents=True, exist_ok=True)
        Path(save_as).write_bytes(png)
    display(_DescribedImage(png, metadata))


def as_png(figure: Figure, alt: str) -> tuple[bytes, dict[str, Any]]:
    """Return `figure` as a high-resolution PNG, and its notebook display metadata.

    Examples
    --------
    >>> as_png(Figure(figsize=(2, 1)), "Nothing yet.")[1]
    {'alt': 'Nothing yet.', 'width': 192}
    """
    buffer = BytesIO()
    figure.savefig(buffer, format="png", dpi=_IMAGE_DPI)
    return buffer.getvalue(), {"alt": alt, "width": round(figure.get_figwidth() * _SCREEN_DPI)}


class _DescribedImage:
    """A PNG whose text/plain form is its alt text, which IPython's Image does not support."""

    def __init__(self, png: bytes, metadata: dict[str, Any]) -> None:
        self._png, self._metadata = png, metadata

    @override
    def __repr__(self) -> str:
        return str(self._metadata["alt"])

    def _repr_png_(self) -> tuple[bytes, dict[str, Any]]:
        return self._png, self._metadata
