"""Names for the kinds of array that cross module boundaries."""

from typing import Any

from numpy.typing import NDArray

Floats = NDArray[Any]
"""Real numbers of any precision."""

Pixels = NDArray[Any]
"""8-bit pictures: (..., height, width) grey or (..., height, width, 3) RGB."""

Indices = NDArray[Any]
"""Integer positions or a boolean mask."""
