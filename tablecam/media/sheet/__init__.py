"""An event's bracket or table: for its page, the second screen and the printer."""
