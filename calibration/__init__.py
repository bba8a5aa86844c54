"""The table's plane, the camera's movement and its aim."""
