"""Recipes: how to train, as a YAML file. Those that ship lie in `recipes/`."""

from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal

import msgspec
import yaml

from gazeline.errors import GazelineError

RECIPE_FOLDER = Path(__file__).with_name("recipes")
RECIPE_VERSION = 1
MAX_RECIPE_BYTES = 1 << 20

Count = Annotated[int, msgspec.Meta(ge=1, le=1 << 40)]
Positive = Annotated[float, msgspec.Meta(gt=0, le=1e9)]
NonNegative = Annotated[float, msgspec.Meta(ge=0, le=1e9)]
Share = Annotated[float, msgspec.Meta(ge=0, lt=1)]
Settings = dict[str, Any]


class Recipe(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """Everything about a training but its stores. `docs/training.md` explains each field."""

    network: str | None = None
    settings: Settings = {}

    shares: dict[str, NonNegative] = {}
    """By store name: its weight in the batches. A store with 0 is for validation only."""
    hold_out: dict[str, tuple[str, ...]] = {}
    """By store name: people for validation."""
    validation_share: Share = 0.0
    """The share of people to hold out of each store that `hold_out` does not name."""
    labels: Literal["2018", "scaled"] | None = None
    mirror_right_eye: bool = True
    pair_looks: bool = False
    """Follow each sample in a batch with another of the same person and eye."""
    augment: dict[Literal["camera_faults", "jitter", "mirror", "shadows"], Settings] = {}

    steps: Count | None = None
    epochs: Positive = 10.0
    """Passes over the samples, unless `steps` is given."""
    batch_size: Count = 64
    optimizer: Literal["adamw", "adam", "sgd", "muon"] = "adamw"
    learning_rate: Positive = 1e-3
    weight_decay: NonNegative = 0.0
    betas: tuple[Share, Share] = (0.9, 0.999)
    """The first is also the momentum of `sgd`."""
    clip_norm: Positive | None = None
    schedule: Literal["cosine", "step", "constant"] = "cosine"
    warmup_share: Share = 0.0
    decay_every_steps: Count = 10_000
    decay_factor: Positive = 0.1
    average_decay: Share = 0.0
    """Above 0, the result is a moving average of the weights."""
    mixed_precision: bool = True

    validations: Count = 10
    keep: Literal["last", "best"] = "last"
    seed: Annotated[int, msgspec.Meta(ge=0, lt=1 << 32)] = 0
    format_version: int = RECIPE_VERSION


class _TextLoader(yaml.BaseLoader):
    """Leaves numbers as text for the field's type to settle: YAML would turn the person 0010 into 8."""

    WORDS: ClassVar = {
        "": None,
        "null": None,
        "~": None,
        "true": True,
        "yes": True,
        "false": False,
        "no": False,
    }

    def construct_scalar(self, node: Any) -> Any:
        text = super().construct_scalar(node)
        return text if node.style else self.WORDS.get(str(text).lower(), text)

    def compose_node(self, parent: Any, index: Any) -> Any:
        if self.check_event(yaml.AliasEvent):
            raise yaml.YAMLError("aliases can grow without bound; write the value out")
        return super().compose_node(parent, index)


def recipe_names(folder: Path = RECIPE_FOLDER) -> list[str]:
    """The recipes that ship."""
    return sorted(path.stem for path in folder.glob("*.yaml"))


def read_fields(name_or_path: str | Path, *folders: Path) -> tuple[Path, dict[str, Any]]:
    """Find a recipe that ships in one of the folders, or a file, and read its fields unchecked."""
    shipped = {name: folder / f"{name}.yaml" for folder in folders for name in recipe_names(folder)}
    path = shipped.get(str(name_or_path), Path(name_or_path))
    if not path.is_file():
        raise GazelineError(f"{path}: no such file, and not one of {', '.join(shipped)}")
    if path.stat().st_size > MAX_RECIPE_BYTES:
        raise GazelineError(f"{path}: too large for a recipe, which has {MAX_RECIPE_BYTES} bytes at most")
    try:
        fields = yaml.load(path.read_bytes(), _TextLoader)
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise GazelineError(f"{path}: not readable as YAML: {' '.join(str(error).split())}") from error
    if not isinstance(fields, dict):
        raise GazelineError(f"{path}: a recipe is a list of `field: value` lines")
    if str(fields.get("format_version", RECIPE_VERSION)) != str(RECIPE_VERSION):
        raise GazelineError(f"{path}: this gazeline reads recipes of format version {RECIPE_VERSION}")
    return path, fields


def recipe_from_fields(fields: dict[str, Any], path: Path) -> Recipe:
    """Check fields. `extends` names a shipped recipe whose fields they replace."""
    fields = dict(fields)
    while (parent := fields.pop("extends", None)) is not None:
        if parent not in recipe_names():
            raise GazelineError(f"{path}: `extends` takes one of {', '.join(recipe_names())}")
        inherited = read_fields(parent, RECIPE_FOLDER)[1]
        if "epochs" in fields:
            fields.setdefault("steps", None)
        fields = inherited | fields
    try:
        # Not strict, since numbers arrive as text.
        return msgspec.convert(fields, Recipe, strict=False)
    except msgspec.ValidationError as error:
        raise GazelineError(f"{path}: {error}") from error


def load_recipe(name_or_path: str | Path) -> Recipe:
    """Read a shipped recipe or a file."""
    path, fields = read_fields(name_or_path, RECIPE_FOLDER)
    return recipe_from_fields(fields, path)
