"""All that is known of older records.

What the watchers of versions 1 and 2 measured means nothing to today's referee, so those parts of a log are taken by
their calls. `lines` ends such a part with a `recall` line, `start` finds the calls that stand there, and `rounds` makes
rounds of them that can be corrected and played on.
"""
