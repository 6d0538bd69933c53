"""PyInstaller's recipe for a folder that runs without Python: `make bundle`."""

import re
import shutil
import sys
from pathlib import Path

HERE = Path(SPECPATH)
ROOT = HERE.parent.parent
ICON = ROOT / "resources" / "icons" / "chunkstudio.png"

# Commands, models and workspaces are imported by name, which PyInstaller cannot follow.
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in sorted((ROOT / "chunkstudio").rglob("*.py"))
}
WITH_KERNELS = [name for name, path in MODULES.items() if b"base.jit" in path.read_bytes()]
# A cluster's workers need a Python install, and the same one as the client's.
CLUSTER = ["chunkstudio.experiments.cluster", "dask", "distributed"]
# Libraries import these if they find them, and a development environment has them.
UNUSED = ["cleanlab", "datasets", "hypothesis", "IPython", "mypy", "pandas", "pytest", "tkinter"]
# Datasets on the Hugging Face hub are Parquet, and a bundle's user cannot install an extra.
PARQUET = ["pyarrow.compute", "pyarrow.ipc", "pyarrow.parquet"]
# Whoever has .spacy files has Python too.
SPACY = ["spacy", "srsly", "thinc"]
# PyTorch would multiply the bundle's size.
ENCODER = ["diskcache", "huggingface_hub", "torch", "transformers"]
# NLTK's hook takes whatever corpora the building machine has, which are not ours to ship.
# pyarrow's takes its headers, its tests and its clients for servers.
UNWANTED_FILES = re.compile(
    r"nltk_data/|pyarrow/(include|src|tests)/|.*arrow.*_(flight|s3|gcs|azure)"
)

analysis = Analysis(
    [str(ROOT / "chunkstudio" / "__main__.py")],
    pathex=[str(ROOT)],
    datas=[(str(ROOT / "resources"), "chunkstudio/resources")],
    hiddenimports=[*(name for name in MODULES if name not in CLUSTER), *PARQUET],
    excludes=[*CLUSTER, *ENCODER, *SPACY, *UNUSED],
    hooksconfig={"matplotlib": {"backends": ["Agg", "PDF", "SVG"]}},
    # numba uses our cache folder only for a module that was loaded from its source file.
    module_collection_mode=dict.fromkeys(WITH_KERNELS, "py"),
)
files = [
    entry
    for entry in [*analysis.binaries, *analysis.datas]
    if not UNWANTED_FILES.match(Path(entry[0]).as_posix())
]
program = EXE(
    PYZ(analysis.pure),
    analysis.scripts,
    exclude_binaries=True,
    name="chunkstudio",
    # The same program is the command line. On Windows, a double click hides the console.
    console=True,
    hide_console="hide-early" if sys.platform == "win32" else None,
    icon=None if sys.platform == "linux" else str(ICON),
)
folder = COLLECT(program, files, name="chunkstudio")

shutil.copy(ROOT / "LICENSE", folder.name)
if sys.platform == "linux":
    for extra in (ICON, HERE / "chunkstudio.desktop", HERE / "add-to-menu.sh"):
        shutil.copy(extra, folder.name)
elif sys.platform == "darwin":
    BUNDLE(folder, name="ChunkStudio.app", icon=str(ICON), info_plist={"LSBackgroundOnly": False})
