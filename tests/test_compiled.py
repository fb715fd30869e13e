import shutil

import pytest

from qraq import compiled


def test_editing_any_compiled_helper_moves_the_cache(tmp_path, monkeypatch):
    sources = [
        path.relative_to(compiled.PACKAGE)
        for path in compiled.PACKAGE.rglob("*.py")
        # No other file calls the kernels of that one, and numba notices edits within a file.
        if "kernel\ndef " in path.read_text() and path.name != "deduction.py"
    ]
    monkeypatch.setattr(compiled, "PACKAGE", shutil.copytree(compiled.PACKAGE, tmp_path / "qraq"))
    folders = {compiled._cache_folder()}
    for source in sources:
        with (compiled.PACKAGE / source).open("a") as file:
            file.write("# edited\n")
        folders.add(compiled._cache_folder())
    assert len(folders) == len(sources) + 1 > 5


def doubled(number):
    return 2 * number


@pytest.mark.parametrize("kept", [0, 0.5])
@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"])
def test_a_damaged_cache_mends_itself(pattern, kept, tmp_path, monkeypatch):
    monkeypatch.setattr(compiled, "_CACHE", tmp_path)
    compiled.kernel(doubled)(1)
    (file,) = tmp_path.rglob(pattern)
    file.write_bytes(file.read_bytes()[: int(kept * file.stat().st_size)])
    assert compiled.kernel(doubled)(2) == 4
    again = compiled.kernel(doubled)
    assert (again(3), sum(again.stats.cache_hits.values())) == (6, 1)


def test_a_kernel_runs_with_nowhere_to_keep_it(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setattr(compiled, "_CACHE", tmp_path / "file" / "cache")
    uncached = compiled.kernel(doubled)
    assert (uncached(2), uncached.stats.cache_path) == (4, None)


def test_the_user_s_cache_folder_is_used(tmp_path, monkeypatch):
    monkeypatch.setattr(compiled._NUMBA, "CACHE_DIR", str(tmp_path))
    assert compiled._cache_folder().is_relative_to(tmp_path)
