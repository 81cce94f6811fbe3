"""A game for other programs: a spreadsheet, subtitles, and a video with the calls drawn in."""
