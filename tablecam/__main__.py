"""`python -m tablecam`."""

from tablecam.cli.app import main

main()
