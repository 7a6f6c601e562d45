@"%~dp0runtime\python.exe" -I -m tracer_core.cli.main %*
