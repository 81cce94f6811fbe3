"""Drawn cards, tables and hands, and scripted games as video."""
