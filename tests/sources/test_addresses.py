import pytest

from cardref.sources.addresses import as_url, host_of, is_address


@pytest.mark.parametrize(
    ("typed", "url", "host"),
    [
        ("192.168.1.20:8080/video", "http://192.168.1.20:8080/video", "192.168.1.20:8080"),
        ("rtsp://ann:a#b/c@d@cam.local/1", "rtsp://ann:a%23b%2Fc%40d@cam.local/1", "cam.local"),
        ("rtsp://ann:a%23b@cam/1", "rtsp://ann:a%23b@cam/1", "cam"),
        ("ann:12/34@10.0.0.2/1", "http://ann:12%2F34@10.0.0.2/1", "10.0.0.2"),
        ("localhost/user=ann_password=x", "http://localhost/user=ann_password=x", "localhost"),
        ("[::1]:9/video?pwd=x", "http://[::1]:9/video?pwd=x", "[::1]:9"),
        ("http://ann:x@cam.local/v?mail=a@b.c", "http://ann:x@cam.local/v?mail=a@b.c", None),
        ("http://cam:80/v?pwd=a@b.c", "http://cam:80/v?pwd=a@b.c", None),
        (" 10.0.0.2:81/v?pwd=x ", "http://10.0.0.2:81/v?pwd=x", "10.0.0.2:81"),
        ("Http://cam/v", "http://cam/v", "cam"),
        ("http:/cam/v?pwd=x", "http://cam/v?pwd=x", "cam"),
        ("rtsp//ann:x@cam/v", "rtsp://ann:x@cam/v", "cam"),
        ("//ann:x@cam/v", "http://ann:x@cam/v", "cam"),
        ("cam.local/x/video", "http://cam.local/x/video", "cam.local"),
    ],
)
def test_the_host_is_told_from_the_password_or_is_not_shown(typed, url, host):
    assert (is_address(typed), as_url(typed), host_of(typed)) == (True, url, host)


@pytest.mark.parametrize(
    "text",
    ["10:30", "game.mp4", r"C:\me@home\a.mp4", "films/a.mp4", "2", "//nas/a.mp4", "http/a.mp4"],
)
def test_a_time_or_a_file_is_no_address(text):
    assert not is_address(text)
