"""Puts the library in the wheel, and builds it first where it must.

In a checkout the Makefile builds it. An sdist has the amalgamation in the
folder `extension`, and `make dist` puts a finished library there.
"""

import os
import re
import shlex
import subprocess
import sys
import sysconfig
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py

ROOT = Path("../../..")
EXTENSION = Path("extension")
IN_CHECKOUT = not EXTENSION.is_dir()
LIBRARY = "vs.dylib" if sys.platform == "darwin" else "vs.so"


def build_products() -> list[Path]:
    """Return the library and the notice that goes with it."""
    if IN_CHECKOUT:
        products = [f"build/{LIBRARY}", "build/NOTICE"]
        subprocess.run(["make", *products], cwd=ROOT, check=True)
        return [ROOT / product for product in products]
    if (EXTENSION / "sqlite-vs.c").exists():
        compiler = shlex.split(os.environ.get("CC", "cc"))
        flags = "-std=c23 -O3 -shared -fPIC -fvisibility=hidden -I.".split()
        flags += shlex.split(os.environ.get("CFLAGS", ""))
        command = [*compiler, *flags, "sqlite-vs.c", "-o", LIBRARY, "-lm"]
        subprocess.run(command, cwd=EXTENSION, check=True)
    return [*EXTENSION.glob("vs.*"), EXTENSION / "NOTICE"]


class BuildWithLibrary(build_py):
    def run(self) -> None:
        super().run()
        for product in build_products():
            self.copy_file(str(product), f"{self.build_lib}/sqlite_vs")


# The library is for one platform, but for any version of Python.
options = {"bdist_wheel": {"plat_name": sysconfig.get_platform()}}
if IN_CHECKOUT:
    work = ROOT / "build" / "python" / "checkout"
    work.mkdir(parents=True, exist_ok=True)
    options["build"] = {"build_base": str(work)}
    options["egg_info"] = {"egg_base": str(work)}

header = (ROOT / "ext" if IN_CHECKOUT else EXTENSION) / "sqlite-vs.h"
setup(
    version=re.findall(r'SQLITE_VS_VERSION "(.*)"', header.read_text())[0],
    cmdclass={"build_py": BuildWithLibrary},
    options=options,
)
