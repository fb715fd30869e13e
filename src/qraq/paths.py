"""Where the files that ship with qraq are."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
# A wheel carries conf/ inside the package; a checkout has it at the top level.
CONF = PACKAGE / "conf" if (PACKAGE / "conf").is_dir() else PACKAGE.parents[1] / "conf"
PRETRAINED = PACKAGE / "pretrained.ckpt"
