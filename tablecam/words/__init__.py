"""Text for people: translation, right-to-left scripts, templates, names, errors and remarks."""
