import pytest

from cardref.errors import InputError
from cardref.sources.streams import host_of, is_address, parsed


@pytest.mark.parametrize(
    ("typed", "url", "host"),
    [
        ("192.168.1.20:8080/video", "http://192.168.1.20:8080/video", "192.168.1.20:8080"),
        ("rtsp://ann:a%23b@cam/1", "rtsp://ann:a%23b@cam/1", "cam"),
        ("rtsp://ann:a@b@cam/1", "rtsp://ann:a@b@cam/1", "cam"),
        ("localhost/user=ann_password=x", "http://localhost/user=ann_password=x", "localhost"),
        ("rtsp://10.0.0.2/password=a@b", "rtsp://10.0.0.2/password=a@b", None),
        ("[::1]:9/video?pwd=x", "http://[::1]:9/video?pwd=x", "[::1]:9"),
        ("http://ann:x@cam.local/v?mail=a@b.c", "http://ann:x@cam.local/v?mail=a@b.c", None),
        ("http://cam:80/v?pwd=a@b.c", "http://cam:80/v?pwd=a@b.c", None),
        (" 10.0.0.2:81/v?pwd=x ", "http://10.0.0.2:81/v?pwd=x", "10.0.0.2:81"),
        ("Http://cam/v", "http://cam/v", "cam"),
        ("http:/cam/v?pwd=x", "http://cam/v?pwd=x", "cam"),
        ("//ann:x@cam/v", "http://ann:x@cam/v", "cam"),
        ("cam.local/x/video", "http://cam.local/x/video", "cam.local"),
    ],
)
def test_the_host_is_told_from_the_password_or_is_not_shown(typed, url, host):
    assert (is_address(typed), parsed(typed).geturl(), host_of(typed)) == (True, url, host)


@pytest.mark.parametrize(
    "typed",
    [
        "rtsp://ann:hunter#2@cam.local/1",
        "ann:12/hunter@10.0.0.2/1",
        "ann.lee:12/hunter@10.0.0.2/1",
        "http://ann:12?hunter@cam/1",
        "rtsp//ann:hunter@cam/v",
        "http://ann:hunter@[cam/v",
        "http://ann:hunter",
        "http://",
    ],
)
def test_a_malformed_address_is_refused_without_its_password(typed):
    assert (is_address(typed), host_of(typed)) == (True, None)
    with pytest.raises(InputError, match="write # as %23") as refusal:
        parsed(typed)
    assert "hunter" not in str(refusal.value)


@pytest.mark.parametrize(
    "text",
    ["10:30", "game.mp4", r"C:\me@home\a.mp4", "films/a.mp4", "2", "//nas/a.mp4", "http/a.mp4"],
)
def test_a_time_or_a_file_is_no_address(text):
    assert not is_address(text)
