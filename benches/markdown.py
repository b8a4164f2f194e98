#!/usr/bin/env python3
"""Times `check` on repositories of Markdown beside lychee and rumdl, which must be on PATH.

    benches/markdown.py REPOSITORY...
"""

import sys
from functools import partial
from pathlib import Path

from harness import LINKWRIGHT, compare, header, row, run_once

LYCHEE = ["lychee", "--offline", "--include-fragments", "--no-progress", "--root-dir"]
# Its rules for fragments, references and relative links.
RUMDL = ["rumdl", "check", "--no-cache", "--no-config", "--enable", "MD051,MD052,MD057", "."]


def measure(repositories: list[Path]) -> None:
    header("Repository", "`check`", "lychee", "Ratio", "rumdl", "Ratio")
    for folder in repositories:
        ours, lychee, rumdl = compare([
            partial(run_once, [LINKWRIGHT, "check"], folder),
            partial(run_once, [*LYCHEE, folder, "."], folder, (0, 2)),
            partial(run_once, RUMDL, folder),
        ], 21)
        row(folder.name, ours, lychee, f"{lychee.seconds / ours.seconds:.1f}×", rumdl, f"{rumdl.seconds / ours.seconds:.1f}×")


if __name__ == "__main__":
    measure([Path(folder).absolute() for folder in sys.argv[1:]] or sys.exit(__doc__))
