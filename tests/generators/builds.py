"""Builds some of `projects` with the real generators, and holds the verdict on the sources against
that on the output. `.ci/steps/generators` runs it; arguments name the projects."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

LINKWRIGHT = os.environ["LINKWRIGHT"]
# Each finding's rule, and the last word of its URL, which a build leaves as it is.
Verdict = set[tuple[str, str]]
PLANTED: Verdict = {("missing-file", "grafting"), ("missing-fragment", "autumn")}


@dataclass(frozen=True)
class Project:
    # The output folder is added to it.
    build: str
    pages: str
    # What the build makes of `care/pruning.md`.
    built_page: str
    other_moves: list[str]


PROJECTS = {
    "mkdocs": Project("mkdocs build --site-dir", "docs/", "care/pruning/index.html", ["docs/img docs/art", "parts bits"]),
    "mdbook": Project("mdbook build --dest-dir", "src/", "care/pruning.html", ["src/img src/art", "parts bits"]),
    "hugo": Project("hugo --destination", "content/", "care/pruning/index.html", ["static/img static/art"]),
    "vitepress": Project("vitepress build --outDir", "", "care/pruning.html", ["img art", "parts bits"]),
}


def run(command: list[str], folder: Path, status: int = 0) -> str:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode != status:
        sys.exit(f"{' '.join(command)} ended with status {done.returncode}\n{done.stdout}{done.stderr}")
    return done.stdout


def verdict(folder: Path, *options: str) -> Verdict:
    report = json.loads(run([LINKWRIGHT, "check", "--format", "json", *options], folder, status=1))
    errors = [finding for finding in report["findings"] if finding["severity"] == "error"]
    return {(error["rule"], re.findall(r"\w+", re.sub(r"\.(md|html)\b", "", error["url"]))[-1]) for error in errors}


def build_and_compare(project: Project, sources: Path, output: Path) -> None:
    of_sources = verdict(sources)
    run([*project.build.split(), str(output)], sources)
    of_output = verdict(output, "--site-url", "https://example.com/orchard/")
    if not of_sources == of_output == PLANTED:
        sys.exit(f"{output.name}\n  sources: {of_sources}\n  output: {of_output}\n  planted: {PLANTED}")


def try_project(name: str, scratch: Path) -> None:
    project = PROJECTS[name]
    sources = scratch / name
    shutil.copytree(Path(__file__).with_name("projects") / name, sources)
    run(["git", "init"], sources)
    build_and_compare(project, sources, scratch / f"{name}-before")

    old, new = f"{project.pages}care/pruning.md", f"{project.pages}work/trees/shaping.md"
    for move in [
        # Hugo drops the HTML that would keep the old id.
        f"{old}#winter #january" + ("" if name == "hugo" else " --redirect"),
        f"{old} {new} --redirect",
        f"{project.pages}care/watering.md {project.pages}care/weekly/watering.md",
        *project.other_moves,
    ]:
        run([LINKWRIGHT, "mv", *move.split()], sources)
    output = scratch / f"{name}-after"
    build_and_compare(project, sources, output)
    stub = output / project.built_page
    if not stub.exists() or "work/trees/shaping" not in stub.read_text():
        sys.exit(f"{name}: nothing leads on from {project.built_page}")
    print(f"{name}: sources and output agree, before and after the moves")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        # VitePress looks for Vue above the project.
        Path(folder, "node_modules").symlink_to(os.environ["NODE_MODULES"])
        for chosen in sys.argv[1:] or PROJECTS:
            try_project(chosen, Path(folder))
