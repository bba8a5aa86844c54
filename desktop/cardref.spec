"""Builds the app for this system, in dist/: `pyinstaller --noconfirm desktop/cardref.spec`."""

import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE
from PyInstaller.config import CONF
from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

import cardref
from cardref.catalogue import tr
from cardref.storage.log import LIBRARIES

HERE = Path(CONF["specpath"])
ICON = None if sys.platform == "linux" else str(HERE / "icon.png")
LOADED_BY_NAME = ("cardref", "pyttsx3.drivers", "cv2_enumerate_cameras")
MAC_PROPERTIES = {
    "NSCameraUsageDescription": tr("app.camera_usage"),
    "NSLocalNetworkUsageDescription": tr("app.network_usage"),
    "NSCameraUseContinuityCameraDeviceType": True,
    "LSUIElement": True,  # its window is the page, so it has no place in the Dock
}

analysis = Analysis(
    [str(HERE / "launch.py")],
    pathex=[str(Path(cardref.__file__).parent.parent)],
    datas=[
        *collect_data_files("cardref"),
        *collect_data_files("piper", subdir="espeak-ng-data"),
        *(each for library in LIBRARIES for each in copy_metadata(library)),
        (str(HERE.parent / "LICENSE"), "."),
    ],
    hiddenimports=["_cffi_backend", *(e for at in LOADED_BY_NAME for e in collect_submodules(at))],
    excludes=["matplotlib", "onnx", "pytest", "scipy", "setuptools", "sympy", "tkinter", "torch"],
    module_collection_mode={"cardref": "pyz+py"},  # the cache goes by the source's checksum
)
program = EXE(
    PYZ(analysis.pure),
    analysis.scripts,
    exclude_binaries=True,
    name="cardref",
    console=False,
    icon=ICON,
    upx=False,
)
# A folder, since one file would be unpacked again at every start.
folder = COLLECT(program, analysis.binaries, analysis.datas, name="cardref", upx=False)
BUNDLE(
    folder,
    name="cardref.app",
    icon=ICON,
    bundle_identifier="org.cardref.cardref",
    version=version("cardref"),
    info_plist=MAC_PROPERTIES,
)
