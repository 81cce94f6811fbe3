"""Bots that play by the rules, slip up, and write down what really happened. Plain Python."""
