"""Where a run trains: the accelerator, its precision, and processes that talk over loopback only."""

import gc
import logging
import os
import sys
from pathlib import Path

import torch
from lightning.fabric import Fabric
from lightning.fabric.plugins.environments.lightning import LightningEnvironment
from lightning.fabric.strategies.ddp import DDPStrategy

from gazeline.errors import GazelineError
from gazeline.training.recipe import Recipe


class _LocalProcesses(DDPStrategy):
    """Processes that meet through a file, since torch's own meeting point listens on every interface."""

    def __init__(self, meeting_folder: Path) -> None:
        super().__init__(start_method="spawn")
        self._meeting_uri = (meeting_folder / "meeting").as_uri()

    def setup_environment(self) -> None:
        for library in ("GLOO", "NCCL"):
            os.environ.setdefault(f"{library}_SOCKET_IFNAME", "lo0" if sys.platform == "darwin" else "lo")
        torch.distributed.init_process_group(
            "nccl" if self.root_device.type == "cuda" else "gloo",
            self._meeting_uri,
            rank=self.local_rank,
            world_size=self.num_processes,
        )
        super().setup_environment()


def make_fabric(recipe: Recipe, devices: int | None, meeting_folder: Path) -> Fabric:
    """Every GPU if there are any, or else the CPU, at the lowest precision that is fast there."""
    for name in ("lightning.fabric", "lightning.pytorch"):
        logging.getLogger(name).setLevel(logging.WARNING)
    gpus = torch.cuda.device_count()
    devices = devices or gpus or 1
    if devices > gpus > 0:
        raise GazelineError(f"--devices is {devices}, and there are {gpus} GPUs")
    if recipe.batch_size % (devices * (2 if recipe.pair_looks else 1)):
        raise GazelineError(
            f"batch_size {recipe.batch_size} does not divide among {devices} devices"
            + (", in pairs" if recipe.pair_looks else "")
        )
    if gpus:
        mixed = "bf16-mixed" if torch.cuda.is_bf16_supported(including_emulation=False) else "16-mixed"
    else:
        mixed = "bf16-mixed" if torch.cpu._is_avx512_bf16_supported() else "32-true"
    return Fabric(
        accelerator="cuda" if gpus else "cpu",
        devices=devices,
        strategy=_LocalProcesses(meeting_folder) if devices > 1 else "auto",
        precision=mixed if recipe.mixed_precision else "32-true",  # type: ignore[arg-type]
        # A run starts its own processes, so that a job array's task is not taken for one rank of many.
        plugins=LightningEnvironment(),
    )


def leave_other_processes(fabric: Fabric) -> None:
    """End the threads that talk to the others: one that outlives the interpreter aborts the process."""
    if fabric.world_size > 1:
        gc.collect()  # The wrapped network holds the group too.
        torch.distributed.destroy_process_group()
