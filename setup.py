"""Builds the scanner. Without a compiler the install goes on, and NumPy reads the text."""

import sys
from glob import glob

from setuptools import Extension, setup

# To fuse a multiplication with an addition would round otherwise than NumPy does.
GNU_FLAGS = ["-std=c++17", "-O2", "-g0", "-ffp-contract=off"]
FLAGS = ["/std:c++17", "/EHsc"] if sys.platform == "win32" else GNU_FLAGS

setup(
    ext_modules=[
        Extension(
            "svmloss_cli.scanner._scanner",
            ["svmloss_cli/scanner/_scanner.cpp"],
            depends=sorted(glob("svmloss_cli/scanner/*.h")),
            extra_compile_args=FLAGS,
            optional=True,
        )
    ]
)
