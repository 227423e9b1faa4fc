"""The documented code, and life in a restricted environment."""

import ast
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

import skmodelsel

ROOT = Path(__file__).parents[1]
CODE = {
    page.name: "\n".join(
        re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    )
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}


@pytest.mark.parametrize("page", [page for page, code in CODE.items() if code])
def test_documented_code_runs(page):
    exec(compile(CODE[page], page, "exec"), {})
    plt.close("all")


def test_the_readme_prints_what_it_says(capsys):
    exec(CODE["README.md"], {})
    printed = capsys.readouterr().out.splitlines()
    comments = re.findall(r"^print.*  # (.*)", CODE["README.md"], re.MULTILINE)
    assert printed
    for line, comment in zip(printed, comments, strict=True):
        assert comment == line or comment.startswith(f"{line}, ")


def run(code, folder, **environment):
    inherited = {
        name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"
    }
    return subprocess.run(
        [sys.executable, "-c", code],
        cwd=folder,
        env=inherited | environment,
        capture_output=True,
        text=True,
    )


def test_without_matplotlib(tmp_path):
    code = """
import sys
sys.modules["matplotlib"] = None
import skmodelsel as sms
model = sms.PolynomialAICRegressor().fit(*sms.datasets.make_noisy_sine(random_state=0))
sms.CriterionDisplay.from_estimator(model)
"""
    assert "ImportError: Plotting needs matplotlib" in run(code, tmp_path).stderr


def test_without_compiling():
    code = """
import numpy as np, skmodelsel as sms
from tests.stored.store import X, Y
print(
    sms.PolynomialAICRegressor().fit(X[:, :1], Y).coef_[0],
    sms.LassoPathSelector("min").fit(X, Y).alpha_,
    sms.ForwardSelector().fit(X, Y).weights_[0, 0],
    sms.logistic_lasso_path(X[:, :3], np.arange(40) % 3, alphas=3).coefs[0, 0, -1],
    sms.SignalFeatures().fit_transform(X[:4]).mean(),
    sms.HaarPoolingTransformer().fit_transform(X[:4]).mean(),
)
"""
    plain, compiled = (run(code, ROOT, NUMBA_DISABLE_JIT=flag) for flag in "10")
    assert not plain.stderr
    expected = list(map(float, compiled.stdout.split()))
    assert list(map(float, plain.stdout.split())) == pytest.approx(expected, rel=1e-3)


def test_without_a_writable_cache(tmp_path):
    package = tmp_path / "skmodelsel"
    shutil.copytree(
        Path(skmodelsel.__file__).parent,
        package,
        ignore=shutil.ignore_patterns("__pycache__"),
    )
    # A file in each cache folder's place blocks it, even for root.
    for module in list(package.rglob("__init__.py")):
        module.with_name("__pycache__").touch()
    blocked = str(package / "__pycache__")
    code = (
        "import skmodelsel as s; print(s.HaarWaveletTransformer().fit_transform([[1] *"
        " 4])[0, 0].round(9), s.__file__)"
    )
    result = run(code, tmp_path, HOME=blocked, XDG_CACHE_HOME=blocked)
    assert result.stdout.strip() == f"2.0 {package / '__init__.py'}", result.stderr
    assert not list(tmp_path.rglob("*.nbi"))


def test_kernels_import_nothing_that_their_cache_would_freeze():
    sources = [
        file.read_text() for file in Path(skmodelsel.__file__).parent.rglob("*.py")
    ]
    n_kernels = 0
    for tree in map(ast.parse, sources):
        imported = {
            alias.name
            for node in tree.body
            if isinstance(node, ast.ImportFrom) and "skmodelsel" in node.module
            for alias in node.names
        }
        for node in tree.body:
            if any(
                re.search("kernel|inner", ast.dump(d))
                for d in getattr(node, "decorator_list", [])
            ):
                n_kernels += 1
                parts = [part for line in node.body for part in ast.walk(line)]
                names = {part.id for part in parts if isinstance(part, ast.Name)}
                assert names & imported <= {"EPSILON"}  # a fact of float64
    assert n_kernels > 20
