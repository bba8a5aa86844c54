"""Pictures and reports, as the routes send them."""

from pathlib import Path

import cv2
from flask import Response, request

from cardref.referee.record import Record
from cardref.report.page import report_html
from cardref.storage.records import own_video
from cardref.vision.types import Image

QUALITY = 75


def jpeg(picture: Image) -> Response:
    encoded = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, QUALITY])[1]
    return Response(encoded.tobytes(), mimetype="image/jpeg")


def report(record: Record, path: Path | None) -> Response:
    """With `?download`, the browser saves it."""
    title = record.details.get("title") or record.details.get("date", "")
    remarks: list[str] = []
    with own_video(record, path, remarks) as video:
        page = report_html([record], title, video, remarks, saved_as=path)
    # It is one file, whose own policy allows its inline parts and nothing else.
    response = Response(page, headers={"Content-Security-Policy": "frame-ancestors 'none'"})
    if "download" in request.args:
        response.headers.set("Content-Disposition", "attachment", filename="cardref-report.html")
    return response
