"""Running one network on OpenVINO, through buffers that are reused."""

from functools import cache
from pathlib import Path
from typing import Any

import openvino
from numpy.typing import NDArray


@cache
def _core() -> Any:
    return openvino.Core()


class Network:
    """Fill `inputs` in place, call `run`, and read `outputs` before the next run."""

    def __init__(self, path: Path, *, batch: int | None = None, threads: int = 1) -> None:
        model = _core().read_model(path)
        if batch:
            model.reshape({port: [batch, *list(port.partial_shape)[1:]] for port in model.inputs})
        settings = {
            "INFERENCE_NUM_THREADS": threads,
            # Where the CPU has bfloat16, OpenVINO would use it unasked, and landmarks would move in steps.
            "INFERENCE_PRECISION_HINT": "f32",
            # Pinned threads of several processes would all share the first core.
            "ENABLE_CPU_PINNING": False,
        }
        compiled = _core().compile_model(model, "CPU", settings)
        self._request = compiled.create_infer_request()
        self.inputs: dict[str, NDArray[Any]] = self._buffers(compiled.inputs)
        self.outputs: dict[str, NDArray[Any]] = self._buffers(compiled.outputs)

    def run(self) -> None:
        """Compute `outputs` from `inputs`."""
        self._request.infer(share_outputs=True)

    def _buffers(self, ports: Any) -> dict[str, NDArray[Any]]:
        return {name: self._request.get_tensor(port).data for port in ports for name in port.names}
