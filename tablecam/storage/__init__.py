"""The data folder, the settings in it, and the safe writing of files anywhere."""
