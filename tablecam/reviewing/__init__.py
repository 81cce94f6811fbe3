"""The engine of a review, behind the command, the page and `tablecam.review`. It has no HTTP and no terminal."""
