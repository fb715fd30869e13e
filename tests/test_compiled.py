import shutil

from qraq import compiled


def test_editing_any_compiled_helper_moves_the_cache(tmp_path, monkeypatch):
    sources = [
        path.relative_to(compiled.PACKAGE)
        for path in compiled.PACKAGE.rglob("*.py")
        if "@kernel" in path.read_text()
    ]
    monkeypatch.setattr(compiled, "PACKAGE", shutil.copytree(compiled.PACKAGE, tmp_path / "qraq"))
    folders = {compiled._cache_folder()}
    for source in sources:
        with (compiled.PACKAGE / source).open("a") as file:
            file.write("# edited\n")
        folders.add(compiled._cache_folder())
    assert len(folders) == len(sources) + 1 > 5
