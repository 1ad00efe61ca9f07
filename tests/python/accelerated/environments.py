"""Virtual environments, made in a moment from packages that are here already."""

import shutil
import venv
from pathlib import Path


def python_with(home, *packages):
    venv.create(home, symlinks=True)
    site = next(home.glob("lib/*/site-packages"))
    for package in packages:
        folder = Path(package.__file__).parent
        for part in (folder, folder.with_suffix(".libs")):
            if part.exists():
                (site / part.name).symlink_to(part)
    if (site / "elemtune").exists():
        shutil.copy(Path(__file__).parents[3] / "python/elemtune_start.pth", site)
    return str(home / "bin/python")
