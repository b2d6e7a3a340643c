"""Back-tests of the forecast and the warnings, on simulated flocks and a public laying log."""
