"""What `replay` and `report` hand back: the page, the spreadsheet and the annotated video."""
