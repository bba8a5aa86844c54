"""From frames to scenes, for a camera and a recording alike."""
