"""Start notebooks in this Python, whatever kernels other projects have registered."""

from subprocess import DEVNULL
from tempfile import TemporaryDirectory
from typing import Any

from ipykernel.kernelspec import get_kernel_dict
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager


class LocalKernelManager(AsyncKernelManager):
    """With no directory of kernels to search, Jupyter falls back on the running interpreter.

    The user's data passes over the connection, so other users of the machine must not reach it.
    """

    def __init__(self, **options: Any) -> None:
        super().__init__(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), **options)
        kernel_encrypts = "supported_encryption" in get_kernel_dict()["metadata"]
        if kernel_encrypts and self.has_trait("transport_encryption"):
            self.transport_encryption = "required"
        else:
            # Older versions, such as Colab's, use sockets in a private directory.
            self._socket_directory = TemporaryDirectory()
            self.transport, self.ip = "ipc", f"{self._socket_directory.name}/kernel"

    async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
        # A cell's errors arrive as messages. An interrupted kernel would also print a traceback.
        await super().start_kernel(stderr=DEVNULL, **options)
