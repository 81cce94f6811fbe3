"""Calls and corrections on disk, and the report."""
