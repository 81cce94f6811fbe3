"""The pile network, the films that it learns from, and how it is scored and exported."""
