"""Running one network on OpenVINO, through buffers that are reused."""

import hashlib
import io
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import openvino
from numpy.typing import NDArray

from gazeline.files import whole_or_absent

_CORE: Any = openvino.Core()
_SETTINGS = {
    # Where the CPU has bfloat16, OpenVINO would use it unasked, and landmarks would move in steps.
    "INFERENCE_PRECISION_HINT": "f32",
    # Pinned threads of several processes would all share the first core.
    "ENABLE_CPU_PINNING": False,
}


class Network:
    """Fill `inputs` in place, call `run`, and read `outputs` before the next run."""

    def __init__(self, path: Path, *, batch: int | None = None, threads: int = 1) -> None:
        load = _compile_through_cache if path.is_relative_to(Path(__file__).parent) else _compile
        compiled = load(path, batch, {**_SETTINGS, "INFERENCE_NUM_THREADS": threads})
        self._request = compiled.create_infer_request()
        self.inputs: dict[str, NDArray[Any]] = self._buffers(compiled.inputs)
        self.outputs: dict[str, NDArray[Any]] = self._buffers(compiled.outputs)

    def run(self) -> None:
        """Compute `outputs` from `inputs`."""
        self._request.infer(share_outputs=True)

    def _buffers(self, ports: Any) -> dict[str, NDArray[Any]]:
        return {name: self._request.get_tensor(port).data for port in ports for name in port.names}


def _compile(path: Path, batch: int | None, settings: dict[str, object]) -> Any:
    model = _CORE.read_model(path)
    if batch:
        model.reshape({port: [batch, *list(port.partial_shape)[1:]] for port in model.inputs})
    return _CORE.compile_model(model, "CPU", settings)


def _compile_through_cache(path: Path, batch: int | None, settings: dict[str, object]) -> Any:
    """For the package's own networks, whose compiling would be half of the start-up.

    OpenVINO's own cache writes in place, so parallel jobs could read half a file.
    """
    machine = openvino.__version__, _CORE.get_property("CPU", "FULL_DEVICE_NAME"), batch, settings
    key = hashlib.sha256(path.read_bytes() + repr(machine).encode()).hexdigest()[:24]
    folder = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache") / "gazeline"
    with suppress(OSError, RuntimeError):
        content = (folder.expanduser() / key).read_bytes()
        if hashlib.sha256(content[32:]).digest() == content[:32]:
            return _CORE.import_model(io.BytesIO(content[32:]), "CPU", settings)
    compiled = _compile(path, batch, settings)
    with suppress(OSError, RuntimeError), whole_or_absent(folder.expanduser() / key) as draft:
        blob = compiled.export_model().getvalue()
        draft.write_bytes(hashlib.sha256(blob).digest() + blob)
    return compiled
