"""From a scene to a picture and its truth, with OpenGL."""
