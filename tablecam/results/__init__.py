"""Rounds and people make matches, an evening and standings. No pixels and no disk."""
