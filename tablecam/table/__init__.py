"""From frames over time to changes on the table."""
