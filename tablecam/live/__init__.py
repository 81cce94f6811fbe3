"""The live engine: a sitting at a table, from its camera to its calls and records. It knows no HTTP and no terminal."""
