import ast
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).parents[1]
DEVICE = ROOT / "device" / "ishara"
STAGES = ["vision", "hands", "readers", "decoder", "dialogue", "outputs"]


def nodes(folder, kind):
    return [
        (path, node)
        for path in folder.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, kind)
    ]


def test_a_class_name_means_one_thing():
    places = defaultdict(list)
    for path, node in nodes(DEVICE, ast.ClassDef) + nodes(ROOT / "scripts" / "ishara_train", ast.ClassDef):
        if not node.name.startswith("_"):
            places[node.name].append(path.name)
    assert {name: files for name, files in places.items() if len(files) > 1} == {}


def test_no_stage_imports_a_later_one():
    for number, stage in enumerate(STAGES):
        later = tuple(f"ishara.{name}" for name in STAGES[number + 1 :])
        assert [
            path.name for path, node in nodes(DEVICE / stage, ast.ImportFrom) if node.module.startswith(later)
        ] == []
