"""Run the command line as `python -m cluckwork`."""

from cluckwork.cli import main

if __name__ == "__main__":
    main()
