"""Has setuptools put the library in a wheel, and build it with make unless it is prebuilt."""

import os
import subprocess
import sys
from pathlib import Path

from setuptools import Distribution
from setuptools.command.build_py import build_py

# Its home depends on the version of setuptools.
bdist_wheel = Distribution().get_command_class("bdist_wheel")

PACKAGE = "sqlite_outlier"
SUFFIXES = {"win32": "dll", "darwin": "dylib"}


def find_or_build_library() -> Path:
    """`make dist` names a library in OUTLIER_PREBUILT, which may be for another platform."""
    if "OUTLIER_PREBUILT" in os.environ:
        return Path(os.environ["OUTLIER_PREBUILT"])
    name = "outlier." + SUFFIXES.get(sys.platform, "so")
    subprocess.run(["make", name], check=True)
    return Path(name)


class BuildWithLibrary(build_py):  # type: ignore[misc]
    def run(self) -> None:
        super().run()
        library = find_or_build_library()
        if self.editable_mode:
            # A link, so that a later `make` takes effect with no new install.
            link = Path(self.get_package_dir(PACKAGE), library.name)
            link.unlink(missing_ok=True)
            link.symlink_to(os.path.relpath(library, link.parent))
        else:
            self.copy_file(str(library), str(Path(self.build_lib, PACKAGE)))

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
