"""An accelerator is used only while it is right, quick and working."""

import numpy as np
import pytest

from cardref.models import network

CUDA = "CUDAExecutionProvider"


class FakeSession:
    def __init__(self, answer, seconds):
        self.answer, self.seconds = answer, seconds

    def run(self, *_):
        if self.answer is None:
            raise RuntimeError("the device was lost")
        return [np.array([self.answer])]


def tried(monkeypatch, accelerated):
    sessions = {network.CPU: FakeSession(0, seconds=1), CUDA: accelerated}
    monkeypatch.setattr(network.onnxruntime, "get_available_providers", lambda: [*sessions])
    monkeypatch.setattr(network, "_seconds", lambda session, _: session.seconds)
    monkeypatch.setattr(network, "open_session", lambda _, on=network.CPU, **__: sessions[on])
    made = network.Network(b"")
    made.run(None)
    made.trial.join()
    return made


@pytest.mark.parametrize(
    ("answer", "seconds", "used"),
    [(0.1, 0.5, True), (0.1, 2, False), (5, 0.5, False), (None, 0.5, False)],
)
def test_an_accelerator_must_agree_and_be_quicker(monkeypatch, answer, seconds, used):
    assert tried(monkeypatch, FakeSession(answer, seconds)).run(None) == (answer if used else 0)


def test_one_that_fails_later_gives_way_to_the_cpu(monkeypatch):
    made = tried(monkeypatch, accelerated := FakeSession(0.1, 0.5))
    accelerated.answer = None
    assert made.run(None) == 0
