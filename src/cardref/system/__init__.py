"""All that differs between macOS, Windows and Linux. No other package asks which one this is."""
