"""The networks run on the processor, unless one setting names another provider."""

import pytest

from cardref.models import network
from cardref.sources.video import DEMO
from tests.support.fixtures import DEAL


@pytest.mark.parametrize(("named", "provider"), [("", "CPU"), ("cpu", "CPU"), ("coreml", "CoreML")])
def test_only_the_provider_that_is_named_is_used(monkeypatch, named, provider):
    offered = ["CoreMLExecutionProvider", "CPUExecutionProvider"]
    monkeypatch.setenv("CARDREF_ACCELERATOR", named)
    monkeypatch.setattr(network.onnxruntime, "get_available_providers", lambda: offered)
    monkeypatch.setattr(network.onnxruntime, "InferenceSession", lambda *_, **how: how)
    assert network.open_session(b"") == {
        "providers": [f"{provider}ExecutionProvider"],
        "enable_fallback": 0,
    }


def test_one_that_is_not_installed_is_refused(cardref, monkeypatch):
    monkeypatch.setenv("CARDREF_ACCELERATOR", "Abacus")
    for command in (("demo", "--mute"), ("live", "--camera", DEMO), ("read", DEAL)):
        done = cardref(*command)
        assert done.returncode == 2
        assert "CARDREF_ACCELERATOR=Abacus: this onnxruntime has only" in done.stderr
