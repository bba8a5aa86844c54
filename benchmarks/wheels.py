"""Whether cardref installs without a compiler on each system: `python -m benchmarks.wheels`.

An installer takes the newest release, even if that has no wheel. So the dependencies are resolved
twice, as usual and from wheels alone, and the two must agree. It needs uv, and a package index.
"""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

PROJECT = Path(__file__).parent.parent / "pyproject.toml"
PYTHONS = ("3.11", "3.12", "3.13")
MACS = {"Apple silicon": "aarch64-apple-darwin", "Intel": "x86_64-apple-darwin"}
SYSTEMS = {
    **{
        f"macOS {release}, {processor}": (platform, f"{release}.0")
        for release, (processor, platform) in product((13, 14, 15, 26), MACS.items())
    },
    "Windows, x64": ("x86_64-pc-windows-msvc", ""),
    "Linux, x64": ("x86_64-manylinux_2_28", ""),
    "Linux, Arm": ("aarch64-manylinux_2_28", ""),
}
SHOWN = ("av==", "onnxruntime==", "opencv-python-headless==")


def resolved(project: Path, system: str, python: str, *options: str) -> set[str]:
    """Each package as `name==version`. There are none if no set of them fits."""
    platform, macos = SYSTEMS[system]
    target = ["--python-platform", platform, "--python-version", python]
    plain = ["--no-header", "--no-annotate", "--quiet", "--no-python-downloads"]
    done = subprocess.run(
        [sys.executable, "-m", "uv", "pip", "compile", project, *target, *plain, *options],
        env=os.environ | ({"MACOSX_DEPLOYMENT_TARGET": macos} if macos else {}),
        stdout=subprocess.PIPE,
        text=True,
        check=False,
    )
    return set(done.stdout.split())


def verdict(project: Path, system: str, python: str) -> tuple[bool, str]:
    usual = resolved(project, system, python)
    wheels = resolved(project, system, python, "--only-binary", ":all:")
    if not usual or not wheels:
        return False, "CANNOT BE RESOLVED"
    if usual != wheels:
        return False, f"WOULD COMPILE {' '.join(sorted(usual - wheels))}"
    return True, f"wheels alone: {' '.join(sorted(e for e in usual if e.startswith(SHOWN)))}"


def main(project: Path) -> None:
    targets = list(product(SYSTEMS, PYTHONS))
    with ThreadPoolExecutor(2) as pool:
        verdicts = list(pool.map(lambda target: verdict(project, *target), targets))
    for (system, python), (_, words) in zip(targets, verdicts, strict=True):
        print(f"{system:24} Python {python}: {words}")
    sys.exit(not all(is_fine for is_fine, _ in verdicts))


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else PROJECT)
