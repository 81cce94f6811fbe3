"""From a camera, stream, phone or file to frames."""
