import pytest
from lab import CHROMIUM, chromium, jupyterlab


@pytest.fixture(scope="session")
def browser():
    if not CHROMIUM:
        pytest.skip("Chromium is not on PATH. Install it, or name a browser in GDVIZ_CHROMIUM.")
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def lab(browser):
    with jupyterlab(browser) as server:
        yield server
