"""Checking settings from a recipe against the keyword arguments that they are meant for."""

from collections.abc import Callable, Mapping
from inspect import signature
from typing import Any

import msgspec

from gazeline.errors import GazelineError


def checked_settings(name: str, target: Callable[..., Any], settings: Mapping[str, Any]) -> dict[str, Any]:
    """Convert `settings` to the types of the keyword-only arguments of `target`."""
    known = {
        key: parameter.annotation
        for key, parameter in signature(target).parameters.items()
        if parameter.kind is parameter.KEYWORD_ONLY
    }
    checked = {}
    for key, value in settings.items():
        if key not in known:
            raise GazelineError(f"{name}: has no setting `{key}`; it has {', '.join(known) or 'none'}")
        try:
            checked[key] = msgspec.convert(value, known[key], strict=False)
        except msgspec.ValidationError as error:
            raise GazelineError(f"{name}: setting `{key}`: {error}") from error
    return checked
