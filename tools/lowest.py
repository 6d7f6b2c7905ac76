"""Print the requirements of `make test-lowest`: the lowest versions that are allowed, and the tests' tools."""

import re
import tomllib

from tests.support.paths import ROOT

# The tests run without these, some of which would ask for later versions.
UNUSED = ("import-linter", "mypy", "ruff", "schemathesis", "types-")


def requirements():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = project["optional-dependencies"]
    yield from (tool for tool in extras.pop("dev") if not tool.startswith(UNUSED))
    for requirement in [*project["dependencies"], *(line for lines in extras.values() for line in lines)]:
        if ">=" not in requirement:
            raise SystemExit(f"{requirement} has no lower bound.")
        yield re.sub(r">=([\w.]+)[^;]*", r"==\1", requirement)


if __name__ == "__main__":
    print("\n".join(requirements()))
