import re

from tests.helpers import ROOT

LAYERS = [
    {"storage", "jit", "errors", "arrays"},
    {"corpus"},
    {"mcmc"},
    {"segmentation", "tagging"},
    {"api", "report"},
    {"pipeline"},
]


def test_imports_go_one_way():
    for depth, layer in enumerate(LAYERS[1:], 1):
        for package in layer:
            source = "".join(
                path.read_text("utf-8") for path in (ROOT / "segmenter" / package).rglob("*.py")
            )
            imported = set(re.findall(r"from segmenter\.(\w+)", source))
            assert imported and imported <= {package}.union(*LAYERS[:depth]), package
