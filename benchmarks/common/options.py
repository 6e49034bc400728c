"""The command line of a benchmark."""

import argparse


def parser_for(description: str | None) -> argparse.ArgumentParser:
    """Its help keeps the lines of the script's docstring, some of which are tables."""
    return argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
