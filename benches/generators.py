#!/usr/bin/env python3
"""Times `check` on a generator's sources beside that generator's own build.

    benches/generators.py [--rounds N] FOLDER COMMAND [FOLDER COMMAND]...

COMMAND is run in FOLDER. Have it write outside the project, or `check` reads the output too. As a
build may reach for the web, run this in a network namespace that has only loopback.
"""

import argparse
import shlex
from functools import partial
from pathlib import Path

from harness import LINKWRIGHT, compare, header, row, run_once


def measure(projects: list[tuple[Path, str]], rounds: int) -> None:
    header("Project", "`check`", "Build", "Ratio")
    for folder, command in projects:
        ours, build = compare([
            partial(run_once, [LINKWRIGHT, "check"], folder),
            partial(run_once, shlex.split(command), folder, (0,)),
        ], rounds)
        row(folder.name, ours, build, f"{build.seconds / ours.seconds:.0f}×")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pairs", nargs="+", metavar="FOLDER COMMAND")
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    folders, commands = arguments.pairs[::2], arguments.pairs[1::2]
    if len(folders) != len(commands):
        parser.error("each folder needs a command")
    measure([(Path(folder).absolute(), command) for folder, command in zip(folders, commands)], arguments.rounds)


if __name__ == "__main__":
    main()
