import time
from contextlib import ExitStack
from threading import Thread

import httpx
import pytest
import uvicorn
from aligner.app.server import create_app


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("ALIGNER_HOME", str(tmp_path / "home"))


@pytest.fixture
def app_with(monkeypatch):
    """Makes the application with these ALIGNER_* settings."""

    def app_with(**settings):
        for name, value in settings.items():
            monkeypatch.setenv(f"ALIGNER_{name.upper()}", str(value))
        return create_app()

    return app_with


@pytest.fixture
def wait_until():
    def wait_until(condition):
        deadline = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.01)

    return wait_until


@pytest.fixture
def serve(port, wait_until):
    """Runs an application under plain uvicorn in this process, and gives a client of it."""

    def serve(app, lifespan="off"):
        server = uvicorn.Server(uvicorn.Config(app, lifespan=lifespan, log_config=None))
        thread = Thread(target=server.run, args=[[port]], daemon=True)
        thread.start()
        stack.callback(thread.join)
        stack.callback(setattr, server, "should_exit", True)
        wait_until(lambda: server.started)
        url = f"http://127.0.0.1:{port.getsockname()[1]}"
        return stack.enter_context(httpx.Client(base_url=url, timeout=120, trust_env=False))

    with ExitStack() as stack:
        yield serve
