"""What is made of a game: its report, its statistics, a spreadsheet and a video to share."""
