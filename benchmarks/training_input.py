"""The share of a training step that goes to gathering and augmenting the batch.

python benchmarks/training_input.py STORE [NETWORK...]
"""

import argparse
import tempfile
import time
from pathlib import Path

import torch

from gazeline.datasets.store import Store
from gazeline.training.devices import make_fabric
from gazeline.training.loop import Training
from gazeline.training.plan import choose_recipe, make_plan

WARM_UP_STEPS = 3
RECIPES = {"compact-eye": "open"}
"""The shipped weights train with heavy augmentation, which the network's plain recipe lacks."""


def time_steps(store, network, steps):
    """CPU seconds a step, for input and for learning, and the batch size."""
    plan = make_plan([store], *choose_recipe(network, RECIPES.get(network)))
    with tempfile.TemporaryDirectory() as run:
        training = Training(make_fabric(plan.recipe, 1, Path(run)), Path(run), plan)
    input_s = learning_s = 0.0
    for step in range(-WARM_UP_STEPS, steps):
        began = time.process_time()
        batch = training.next_batch()
        fed = time.process_time()
        training.learn(batch)
        if step >= 0:
            input_s += fed - began
            learning_s += time.process_time() - fed
    return input_s / steps, learning_s / steps, plan.recipe.batch_size


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("store", type=Path)
    parser.add_argument("networks", nargs="*", default=["compact-eye", "dpg-small", "age-net-small", "lenet"])
    parser.add_argument("--steps", type=int, default=30)
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    print("| network | batch | input, ms | learning, ms | input's share |\n|---|---|---|---|---|")
    for network in arguments.networks:
        input_s, learning_s, size = time_steps(Store(arguments.store), network, arguments.steps)
        share = input_s / (input_s + learning_s)
        print(f"| `{network}` | {size} | {input_s * 1e3:.1f} | {learning_s * 1e3:.1f} | {share:.0%} |")


if __name__ == "__main__":
    main()
