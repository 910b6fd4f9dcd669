"""Has setuptools build the library with make, and put it in a wheel for this platform."""

import subprocess
from pathlib import Path

from setuptools import Distribution
from setuptools.command.build_py import build_py

# Its home depends on the version of setuptools.
bdist_wheel = Distribution().get_command_class("bdist_wheel")


class BuildWithLibrary(build_py):  # type: ignore[misc]
    def run(self) -> None:
        super().run()
        subprocess.run(["make"], check=True)
        for library in Path().glob("outlier.*"):
            self.copy_file(str(library), str(Path(self.build_lib, "sqlite_outlier")))

    def get_source_files(self) -> list[str]:
        sources = [*Path("ext").rglob("*.[ch]"), *Path("ext").rglob("*.py"), Path("Makefile")]
        return [*super().get_source_files(), *map(str, sources)]


class PlatformWheel(bdist_wheel):  # type: ignore[misc, valid-type]
    """The library uses no part of Python, so one wheel serves every version of it."""

    def finalize_options(self) -> None:
        self.distribution.has_ext_modules = lambda: True
        super().finalize_options()

    def get_tag(self) -> tuple[str, str, str]:
        return "py3", "none", super().get_tag()[2]
