"""From changes and the rules to calls."""
