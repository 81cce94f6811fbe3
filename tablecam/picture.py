"""The array types that every layer with pixels shares."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

Picture: TypeAlias = NDArray[Any]
"""Rows, columns and, unless it is grey, channels in OpenCV's order: blue, green, red."""

Array: TypeAlias = NDArray[Any]

Quad: TypeAlias = NDArray[Any]
"""A card's four corners as (x, y), clockwise on the screen, starting along a short side."""
