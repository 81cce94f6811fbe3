"""Training of the shipped models. The only package that imports PyTorch."""
