"""Builds the library with the checkout's Makefile and puts it in the wheel."""

import re
import subprocess
import sysconfig
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py

ROOT = Path("../../..")
WORK = ROOT / "build" / "python"
PRODUCTS = ["build/vs.so", "build/NOTICE"]


class BuildWithLibrary(build_py):
    def run(self) -> None:
        super().run()
        subprocess.run(["make", *PRODUCTS], cwd=ROOT, check=True)
        for product in PRODUCTS:
            self.copy_file(str(ROOT / product), f"{self.build_lib}/sqlite_vs")


header = (ROOT / "ext" / "sqlite-vs.h").read_text()
WORK.mkdir(parents=True, exist_ok=True)
setup(
    version=re.findall(r'SQLITE_VS_VERSION "(.*)"', header)[0],
    cmdclass={"build_py": BuildWithLibrary},
    options={
        "build": {"build_base": str(WORK)},
        "egg_info": {"egg_base": str(WORK)},
        # The library is for one platform, but for any version of Python.
        "bdist_wheel": {"plat_name": sysconfig.get_platform()},
    },
)
