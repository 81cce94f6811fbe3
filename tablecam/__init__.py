"""tablecam: a camera referee for the card games Speed and Spit."""
