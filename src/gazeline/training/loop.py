"""The training loop, on Lightning Fabric: any device, mixed precision, several processes."""

import logging
import tempfile
import time
from contextlib import nullcontext
from copy import deepcopy
from functools import partial
from pathlib import Path
from statistics import fmean

import msgspec
import numpy as np
import torch
from lightning.fabric import Fabric
from torch.multiprocessing.spawn import ProcessException

from gazeline.errors import GazelineError
from gazeline.networks.base import Batch, FittedModel
from gazeline.networks.registry import build_network, network_class
from gazeline.training import checkpoint
from gazeline.training.augmentation import make_augmentations
from gazeline.training.checkpoint import Progress
from gazeline.training.devices import leave_other_processes, make_fabric
from gazeline.training.feeding import (
    FedNetwork,
    errors_by_store_deg,
    input_names,
    to_tensors,
    torch_predictor,
)
from gazeline.training.optimization import (
    WeightAverage,
    learning_rate,
    make_optimizer,
    optimizer_tensors,
    restore_optimizer,
)
from gazeline.training.order import BatchOrder
from gazeline.training.plan import CHECKPOINT_NAME, Plan, open_run, read_plan
from gazeline.training.stopping import StoppedError, stop_requests

CHECKPOINT_EVERY_S = 30.0
MAX_SHARE_SPENT_SAVING = 0.02
LOG_EVERY_STEPS = 100
INTERIM_VALIDATION_SAMPLES = 2000

log = logging.getLogger(__name__)


def train_run(run: Path, plan: Plan, *, devices: int | None = None, threads: int | None = None) -> Progress:
    """Train, or go on training, until the plan is done. A signal to stop raises `StoppedError`."""
    # Faults in the data or the recipe show before a folder is made, and in one process.
    plan.samples()
    make_augmentations(plan.recipe)
    with tempfile.TemporaryDirectory() as meeting_folder:
        fabric = make_fabric(plan.recipe, devices, Path(meeting_folder))
        open_run(run, plan)
        if issubclass(network_class(plan.network), FittedModel):
            return _fit_at_once(run, plan)
        several = fabric.world_size > 1
        work = partial(_train_in_process, run, threads, several and log.isEnabledFor(logging.INFO))
        with stop_requests(tell_children=True) if several else nullcontext():
            try:
                outcome = fabric.launch(work)
            except ProcessException as error:
                cause = str(error).strip().splitlines()[-1]
                raise GazelineError(f"{run}: a training process ended early ({cause})") from error
    if isinstance(outcome, GazelineError):
        raise outcome
    assert isinstance(outcome, Progress)
    if not outcome.finished:
        raise StoppedError(
            f"{run}: saved and stopped at step {outcome.step} of {outcome.steps}; the same command resumes it"
        )
    return outcome


def _fit_at_once(run: Path, plan: Plan) -> Progress:
    if (run / CHECKPOINT_NAME).exists():
        return checkpoint.read_checkpoint(run)[0]
    samples, model = plan.samples(), FedNetwork(build_network(plan.network, plan.recipe.settings))
    assert isinstance(model.network, FittedModel)
    model.network.fit(model.stretch(to_tensors(samples.gather(np.arange(len(samples))))), plan.recipe.seed)
    errors_deg = errors_by_store_deg(torch_predictor(model, plan.inputs), plan.samples(validation=True))
    progress = Progress(1, 1, errors_deg)
    checkpoint.write_checkpoint(run, progress, {"network": model.state_dict()})
    return progress


def _train_in_process(
    run: Path, threads: int | None, verbose: bool, fabric: Fabric
) -> Progress | GazelineError:
    if verbose:  # A spawned process has lost its parent's handlers.
        log.setLevel(logging.INFO)
        log.addHandler(logging.StreamHandler())
    if threads:
        torch.set_num_threads(threads)
    try:
        return Training(fabric, run, read_plan(run)).run_to_end()
    except GazelineError as error:
        return error  # Raised, it would leave a spawned process as a traceback.
    finally:
        leave_other_processes(fabric)


class Training:
    """One process's part of a run."""

    def __init__(self, fabric: Fabric, run: Path, plan: Plan) -> None:
        self.fabric, self.run, self.plan, self.recipe = fabric, run, plan, plan.recipe
        self.samples, self.held_out = plan.samples(), plan.samples(validation=True)
        self.order = BatchOrder(self.samples, self.recipe)
        self.augmentations = make_augmentations(self.recipe)
        self.full_steps = self.recipe.steps or max(round(self.recipe.epochs * self.order.steps_per_pass), 1)

        resuming = (run / CHECKPOINT_NAME).exists()
        self.progress, saved = checkpoint.read_checkpoint(run) if resuming else (Progress(), {})
        self.progress.steps = min(self.full_steps, plan.max_steps or self.full_steps)
        self.model = self._build_model(saved.get("network"))
        self.best = saved.get("best", {})
        self.result = deepcopy(self.model) if self.recipe.average_decay else self.model
        if "average" in saved:
            checkpoint.load_weights(self.result, saved["average"], run)
        self.average = WeightAverage(self.model, self.result, self.recipe.average_decay)
        # Lightning cannot clip gradients that a fused optimizer would unscale itself.
        scaled = fabric.strategy.precision.precision == "16-mixed"
        optimizer = make_optimizer(self.model, self.recipe, fused=not scaled)
        restore_optimizer(optimizer, saved.get("optimizer", {}))
        self.forward, self.optimizer = fabric.setup(self.model, optimizer)

    def _build_model(self, weights: checkpoint.Tensors | None) -> FedNetwork:
        torch.manual_seed(self.recipe.seed)
        model = FedNetwork(build_network(self.plan.network, self.recipe.settings))
        model.to(self.fabric.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        if weights:
            checkpoint.load_weights(model, weights, self.run)
        elif self.plan.started_from:
            earlier = Path(self.plan.started_from)
            weights = checkpoint.kept_weights(checkpoint.read_checkpoint(earlier)[1])
            checkpoint.load_weights(model, weights, earlier)
        else:
            model.network.initialize()
        return model

    def run_to_end(self) -> Progress:
        """Step, validate, log and save."""
        progress, losses = self.progress, []
        # A run that is cut to a few steps, as a trial, should not spend its time on validation.
        spread_steps = max(progress.steps, min(self.full_steps, LOG_EVERY_STEPS * self.recipe.validations))
        validate_every = -(-spread_steps // self.recipe.validations)
        save_at_s = time.monotonic() + CHECKPOINT_EVERY_S
        with stop_requests() as requested:
            stop = False
            while not (progress.finished or stop):
                losses.append(self.learn(self.next_batch()))
                stop, save = requested.is_set(), time.monotonic() > save_at_s
                if self.fabric.world_size > 1:
                    stop, save = self._mean_of_processes(torch.tensor([stop, save]).float()).bool().tolist()
                validate = progress.finished or progress.step % validate_every == 0
                save = save or stop or progress.finished
                if validate or save or progress.step % LOG_EVERY_STEPS == 0:
                    self._report(self._mean_of_processes(torch.stack(losses).mean()).item(), validate)
                    losses.clear()
                if save:
                    began_s = time.monotonic()
                    self._save()
                    took_s = time.monotonic() - began_s
                    save_at_s = began_s + max(CHECKPOINT_EVERY_S, took_s / MAX_SHARE_SPENT_SAVING)
        return progress

    def next_batch(self) -> Batch:
        """This process's part of the step's batch, augmented. It has `progress` too, from 0 to 1."""
        step, rank, device = self.progress.step, self.fabric.global_rank, self.fabric.device
        seed = int(np.random.SeedSequence([self.recipe.seed, step, rank]).generate_state(1)[0])
        torch.default_generator.manual_seed(seed)
        if device.type == "cuda":
            torch.cuda.manual_seed(seed)
        positions = self.order.positions(step).reshape(self.fabric.world_size, -1)[rank]
        batch = to_tensors(self.samples.gather(positions), device)
        batch["progress"] = torch.tensor(step / self.progress.steps)
        for augment in self.augmentations:
            batch = augment(batch)
        return batch

    def learn(self, batch: Batch) -> torch.Tensor:
        """Take one step, and give its loss."""
        progress = self.progress
        for group in self.optimizer.param_groups:
            group["lr"] = learning_rate(self.recipe, progress.step, progress.steps, self.full_steps)
        outputs = self.forward({name: batch[name] for name in input_names(self.plan.inputs)})
        loss = self.model.network.loss(outputs, batch)
        self.fabric.backward(loss)
        if self.recipe.clip_norm:
            self.fabric.clip_gradients(
                self.forward, self.optimizer, max_norm=self.recipe.clip_norm, error_if_nonfinite=False
            )
        self.optimizer.step()
        self.optimizer.zero_grad()
        if self.recipe.average_decay:
            self.average.update(progress.step)
        progress.step += 1
        if not self.best:
            progress.errors_deg = {}
        return loss.detach()

    def _mean_of_processes(self, values: torch.Tensor) -> torch.Tensor:
        return torch.as_tensor(self.fabric.all_reduce(values))

    def _report(self, loss: float, validate: bool) -> None:
        progress = self.progress
        if not np.isfinite(loss):
            raise GazelineError(
                f"{self.run}: the loss is {loss} by step {progress.step}; lower learning_rate"
            )
        if not self.fabric.is_global_zero:
            return
        errors_deg = self._validate() if validate else {}
        rate = self.optimizer.param_groups[0]["lr"]
        line = {"step": progress.step, "loss": loss, "learning_rate": rate, "errors_deg": errors_deg}
        with (self.run / "metrics.jsonl").open("ab") as file:
            file.write(msgspec.json.encode(line) + b"\n")
        if validate:
            measured = "".join(f", {name} {error:.2f} deg" for name, error in errors_deg.items())
            log.info(
                "%s: step %d of %d, loss %.4g%s", self.run, progress.step, progress.steps, loss, measured
            )

    def _validate(self) -> dict[str, float]:
        progress, choosing = self.progress, self.recipe.keep == "best"
        limit = None if choosing or progress.finished else INTERIM_VALIDATION_SAMPLES
        predictor = torch_predictor(self.result, self.plan.inputs, self.fabric.device)
        errors_deg = errors_by_store_deg(predictor, self.held_out, limit)
        self.model.train()
        if not (choosing and errors_deg):
            progress.errors_deg = errors_deg
        elif not self.best or fmean(errors_deg.values()) < fmean(progress.errors_deg.values()):
            progress.errors_deg = errors_deg
            self.best = {name: tensor.cpu().clone() for name, tensor in self.result.state_dict().items()}
        return errors_deg

    def _save(self) -> None:
        if self.fabric.is_global_zero:
            groups = {
                "network": self.model.state_dict(),
                "average": self.result.state_dict() if self.recipe.average_decay else {},
                "best": self.best,
                "optimizer": {} if self.progress.finished else optimizer_tensors(self.optimizer),
            }
            checkpoint.write_checkpoint(self.run, self.progress, groups)
