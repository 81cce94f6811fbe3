"""What is kept of games on disk: the log, the video and the events."""
